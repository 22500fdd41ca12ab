(** One pass in topological order finds what every path gives, however many paths there are. *)

From Sheafcheck Require Export Definitions.Paths.

Section Propagation.
  Context {Map V : Type} `{Key V}.
  Variable restrictions : list (restriction Map).
  Variables (apply : Map -> V -> option V) (section : string -> option V).

  (** The outcome of each view that reaches one open. *)
  Definition row : Type := list (string * outcome V).

  (** What comes down one restriction: a map's result, or [None] from a broken view. *)
  Definition arrival : Type := option (option V).

  Definition push (r : restriction Map) (state : outcome V) : arrival :=
    match state with Value x => Some (apply (along r) x) | _ => None end.

  Definition settle (arrived : list arrival) : outcome V :=
    if member None arrived then Hidden
    else if member (Some None) arrived then Undefined
    else match arrived with
         | Some (Some x) :: rest =>
             if forallb (equal (Some (Some x))) rest then Value x else PathDependent
         | _ => Hidden
         end.

  Definition arrivals (o : string) (above : list (restriction Map * option row)) :=
    (each x <- optional (section o); [(o, Some (Some x))]) +++
    (each from <- above; each known <- optional (snd from); each entry <- known;
     [(fst entry, push (fst from) (snd entry))]).

  Definition row_at o above : row :=
    tmap (fun g => (fst g, settle (tmap snd (snd g)))) (groups fst (arrivals o above)).

  Definition is_known (from : restriction Map * option row) : bool :=
    match snd from with Some _ => true | None => false end.

  Fixpoint sweep (into : table string (list (restriction Map))) (order : list string)
      (rows : table string row) (done : list (string * row)) : option (list (string * row)) :=
    match order with
    | [] => Some done
    | o :: rest =>
        let above := tmap (fun r => (r, get rows (outer r))) (lookup into o) in
        if forallb is_known above
        then let new := row_at o above in sweep into rest (put rows o new) ((o, new) :: done)
        else None
    end.

  (** Each open's row; [None] if the order is not topological. *)
  Definition propagate (order : list string) := sweep (index_by inner restrictions) order Empty [].

  Local Notation Yields := (Yields restrictions apply section).
  Local Notation Broken := (Broken restrictions apply section).
  Local Notation Silenced := (Silenced restrictions apply section).
  Local Notation Outcome := (Outcome restrictions apply section).

  Lemma yields_here view x : section view = Some x -> Yields view view (Some x).
  Proof. exists x, []. repeat split; [easy|constructor]. Qed.

  Lemma yields_below view r result :
    In r restrictions -> Yields view (outer r) result ->
      Yields view (inner r) (step apply r result).
  Proof.
    intros Hr (x & p & Hx & Hp & <-). exists x, (r :: p). repeat split; [easy|now constructor].
  Qed.

  Lemma tainted_reached view o :
    Broken view o \/ Silenced view o -> exists result, Yields view o result.
  Proof.
    assert (Reached : forall u, Broken view u -> exists result, Yields view u result).
    { intros u [?|(x & _ & ? & _)]; eauto. }
    intros [?|(u & r & Hu%Reached & [p Hp] & Hr & <-)]; [auto|].
    apply (descend _ _ _ _ Hr) in Hp. induction Hp as [|r' p' Hr' _ [result IH]]; [easy|].
    eauto using yields_below.
  Qed.

  Lemma silenced_unfold view o : Silenced view o <->
    exists r, In r restrictions /\ inner r = o /\
      (Broken view (outer r) \/ Silenced view (outer r)).
  Proof.
    split.
    - intros (u & r & Hu & [p Hp] & Hr & Ho). exists r. repeat split; auto.
      destruct Hp as [|r' p Hr' Hp]; [now left|right]. exists u, r'. repeat split; auto.
      now exists p.
    - intros (r & Hr & Ho & [Hu|(u & r' & Hu & [p Hp] & Hr' & Joins)]).
      + exists (outer r), r. repeat split; auto. exists []. constructor.
      + exists u, r. repeat split; auto. exists (r' :: p). rewrite <- Joins. now constructor.
  Qed.

  Lemma value_on_every_path view o x result :
    Outcome view o (Value x) -> Yields view o result -> result = Some x.
  Proof.
    intros (_ & Sound & Hx) Hy. destruct result as [y|]; [|destruct Sound; now left].
    destruct (equalP y x) as [->|]; [easy|]. destruct Sound. right. now exists y, x.
  Qed.

  Lemma outcome_unique view o s t : Outcome view o s -> Outcome view o t -> s = t.
  Proof.
    destruct s as [x| | |], t as [y| | |]; try (cbn; unfold Paths.Broken; tauto).
    intros Hx (_ & _ & Hy). apply (value_on_every_path _ _ _ _ Hx) in Hy. congruence.
  Qed.

  Lemma outcome_cases view o s :
    Outcome view o s -> (exists x, s = Value x) \/ (Broken view o \/ Silenced view o) /\
      forall r, push r s = None.
  Proof. destruct s; [eauto|right..]; cbn in *; unfold Paths.Broken; tauto. Qed.

  Definition RightRow (o : string) (entries : row) : Prop :=
    (forall view s, In (view, s) entries -> Outcome view o s) /\
    (forall view result, Yields view o result -> exists s, In (view, s) entries).

  Section OneOpen.
    Variables (o : string) (rows : string -> option row).
    Hypothesis above_right : forall r, In r restrictions -> inner r = o ->
      exists entries, rows (outer r) = Some entries /\ RightRow (outer r) entries.

    Let above := tmap (fun r => (r, rows (outer r))) (having inner o restrictions).
    Let Arrives view a := In (view, a) (arrivals o above).

    Lemma arrives_cases view a : Arrives view a ->
      a = None /\ Silenced view o \/ exists result, a = Some result /\ Yields view o result.
    Proof.
      unfold Arrives, arrivals, above. comprehend. setoid_rewrite in_having.
      intros [(x & Hx & [= -> ->])|(? & (r & [Hr Ho] & ->) & entries & Got & [v s] & Hs &
                                    [= -> ->])].
      - eauto using yields_here.
      - destruct (above_right r Hr Ho) as (? & Same & Sound & _). cbn in *.
        rewrite Got in Same. injection Same as <-. apply Sound in Hs.
        destruct (outcome_cases _ _ _ Hs) as [[x ->]|[Tainted ->]].
        + right. eexists. split; [reflexivity|]. rewrite <- Ho.
          apply (yields_below _ r (Some x)), Hs. easy.
        + left. rewrite silenced_unfold. eauto.
    Qed.

    Lemma arrives_down view r result :
      In r restrictions -> inner r = o -> Yields view (outer r) result ->
      exists s, Outcome view (outer r) s /\ Arrives view (push r s).
    Proof.
      intros Hr Ho Reached. destruct (above_right r Hr Ho) as (entries & Got & Sound & Total).
      destruct (Total _ _ Reached) as [s Hs]. exists s. split; [auto|].
      unfold Arrives, arrivals, above. comprehend. setoid_rewrite in_having. right.
      exists (r, rows (outer r)). split; [eauto|]. exists entries. split; [easy|].
      now exists (view, s).
    Qed.

    Lemma silence_arrives view : Silenced view o -> Arrives view None.
    Proof.
      intros (r & Hr & Ho & Tainted)%silenced_unfold.
      destruct (tainted_reached _ _ Tainted) as [result Reached].
      destruct (arrives_down _ _ _ Hr Ho Reached) as ([] & Hs & Arrived); try exact Arrived.
      cbn in Hs. tauto.
    Qed.

    Lemma yield_arrives view result :
      Yields view o result -> Arrives view (Some result) \/ Arrives view None.
    Proof.
      intros (x & p & Hx & Hp & <-). inversion Hp as [|r q Hr Hq Hpath Ho].
      - left. apply in_tapp. left. subst view. rewrite Hx. now left.
      - assert (Reached : Yields view (outer r) (fold_right (step apply) (Some x) q))
          by now exists x, q.
        destruct (arrives_down _ _ _ Hr Ho Reached) as ([y| | |] & Hs & Arrived); auto.
        left. cbn [fold_right]. now rewrite (value_on_every_path _ _ _ _ Hs Reached).
    Qed.

    Lemma settle_right view arrived :
      arrived <> [] -> (forall a, In a arrived <-> Arrives view a) ->
        Outcome view o (settle arrived).
    Proof.
      intros Some_arrival All. unfold settle. destruct (member None arrived) eqn:Silent.
      { apply member_spec, All, arrives_cases in Silent as [[]|(? & ? & _)]; easy. }
      apply not_true_iff_false in Silent. rewrite member_spec in Silent.
      assert (Heard : ~ Silenced view o) by now intros ?%silence_arrives%All.
      assert (Results : forall result, In (Some result) arrived <-> Yields view o result).
      { intros result. split.
        - now intros [[]|(? & [= <-] & ?)]%All%arrives_cases.
        - now intros [?%All|?%All]%yield_arrives. }
      destruct (member (Some None) arrived) eqn:Fails;
        [split; [easy|now apply Results, member_spec]|].
      apply not_true_iff_false in Fails. rewrite member_spec in Fails.
      destruct arrived as [|[[x|]|] rest]; try (cbn [In] in Silent, Fails; tauto).
      assert (Hx : Yields view o (Some x)) by (apply Results; now left).
      destruct (forallb _ rest) eqn:Same.
      - rewrite forallb_forall in Same. setoid_rewrite equal_spec in Same. repeat split; auto.
        intros [?%Results|(y & z & Hy%Results & Hz%Results & Differ)]; [easy|].
        destruct Hy as [|?%Same], Hz as [|?%Same]; congruence.
      - repeat split; [easy|now rewrite <- Results|].
        apply negb_true_iff, not_all in Same as (a & Ha & Differ%differ_spec).
        destruct a as [[y|]|]; try (cbn [In] in Silent, Fails; tauto).
        exists x, y. repeat split; [easy|apply Results; now right|congruence].
    Qed.

    Lemma row_at_right : RightRow o (row_at o above).
    Proof.
      unfold row_at. split.
      - intros view s ([v items] & [-> Some_item]%in_groups & [= -> ->])%in_tmap.
        cbn [snd]. rewrite tmap_eq. apply settle_right; [now intros ?%map_eq_nil|].
        intros a. rewrite in_map_iff. setoid_rewrite in_having.
        split; [now intros ([] & <- & ? & <-)|now exists (v, a)].
      - intros view result Reached.
        assert (exists a, Arrives view a) as [a Ha%(group_of fst)]
          by (destruct (yield_arrives _ _ Reached); eauto).
        eexists. apply in_tmap. eexists. now split; [exact Ha|].
    Qed.
  End OneOpen.

  Lemma sweep_right order : forall rows done result,
    (forall o entries, get rows o = Some entries -> RightRow o entries) ->
    (forall o entries, In (o, entries) done -> RightRow o entries) ->
    sweep (index_by inner restrictions) order rows done = Some result ->
    map fst result = rev order ++ map fst done /\
    forall o entries, In (o, entries) result -> RightRow o entries.
  Proof.
    induction order as [|o order IH]; intros rows done result Rows Done; cbn; [now intros [= <-]|].
    rewrite lookup_index. destruct (forallb _ _) eqn:Known; [|easy].
    set (new := row_at o _). assert (New : RightRow o new).
    { unfold new. apply (row_at_right o (get rows)). intros r Hr Ho.
      rewrite forallb_forall in Known.
      specialize (Known (r, get rows (outer r))). unfold is_known in Known. cbn in Known.
      destruct (get rows (outer r)) eqn:Got; [eauto|]. discriminate Known.
      apply in_tmap. exists r. now rewrite in_having, Got. }
    rewrite <- app_assoc. apply IH.
    - intros u entries. unfold put. rewrite get_update.
      destruct (equalP u o) as [->|]; [now intros [= <-]|auto].
    - intros u entries [[= <- <-]|]; auto.
  Qed.

  Definition outcomes (rows : list (string * row)) : list (string * string * outcome V) :=
    each r <- rows; each entry <- snd r; [(fst entry, fst r, snd entry)].

  (** [each x <- outcomes rows; f x], without the list in between. *)
  Definition each_outcome {B} (rows : list (string * row))
      (f : string * string * outcome V -> list B) : list B :=
    each r <- rows; each entry <- snd r; f (fst entry, fst r, snd entry).

  Lemma in_each_outcome {B} rows f (y : B) :
    In y (each_outcome rows f) <-> exists x, In x (outcomes rows) /\ In y (f x).
  Proof.
    unfold each_outcome, outcomes. comprehend. split.
    - intros (r & Hr & entry & Hentry & Hy). eauto 8.
    - intros (x & (r & Hr & entry & Hentry & ->) & Hy). eauto.
  Qed.

  (** The pass gives a value only if every path gives it, and reports a path dependence or a
      failure only if there is one; and it misses none of them. *)
  Theorem propagation_follows_every_path order rows : propagate order = Some rows ->
    forall view o state, In (view, o, state) (outcomes rows) <-> In o order /\ Outcome view o state.
  Proof.
    intros [Opens Rows]%sweep_right; [|easy..]. intros view o state.
    rewrite app_nil_r in Opens. rewrite (in_rev order), <- Opens. unfold outcomes.
    comprehend. split.
    - intros ([u entries] & Hu & [v s] & Hs & [= -> -> ->]).
      split; [now apply (in_map fst) in Hu|now apply (Rows _ _ Hu)].
    - intros [([u entries] & <- & Hu)%in_map_iff Hs]. destruct (Rows _ _ Hu) as [Sound Total].
      assert (exists result, Yields view u result) as [result [s Found]%Total].
      { destruct (outcome_cases _ _ _ Hs) as [[x ->]|[?%tainted_reached _]];
       [eexists; apply Hs|easy]. }
      exists (u, entries). split; [easy|]. exists (view, s). split; [easy|].
      now rewrite (outcome_unique _ _ _ _ Hs (Sound _ _ Found)).
  Qed.

  Theorem propagation_succeeds order : Topological restrictions order -> propagate order <> None.
  Proof.
    intros Sorted. unfold propagate. generalize (@nil (string * row)).
    enough (Sweep : forall rest before rows, order = before ++ rest ->
              (forall o, In o before -> get rows o <> None) ->
              forall done, sweep (index_by inner restrictions) rest rows done <> None)
      by now apply (Sweep order []).
    induction rest as [|o rest IH]; intros before rows Split Rows done; cbn; [easy|].
    replace (forallb _ _) with true.
    - apply (IH (before ++ [o])); [now rewrite <- app_assoc|]. intros u. unfold put.
      rewrite get_update, in_app_iff, in_one. destruct (equalP u o); [easy|]. intros []; auto.
    - symmetry. apply forallb_forall. intros ? (r & [Hr <-]%in_lookup & ->)%in_tmap.
      specialize (Rows _ (Sorted _ _ _ Hr Split)). unfold is_known. cbn. now destruct (get rows _).
  Qed.
End Propagation.
