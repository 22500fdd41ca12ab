(** The claims and faults of a site, by propagation. *)

From Sheafcheck Require Export Definitions.Site Theorems.Propagation Checker.Overlaps.

(** The pairs of an open from [marked] and an open inside it: where a constant section on each
    marked open reaches. *)
Definition containments (s : site) (marked : list string) : option (list (string * string)) :=
  if is_empty marked then Some [] else
  let marks := set_of marked in
  option_map (fun rows => each (u, o, state) <- outcomes rows; match state with Value _ =>
    [(u, o)] | _ => [] end)
    (propagate (restrictions s) (fun _ x => Some x) (fun u => if contains marks u then Some 0
                                                     else None) (opens s)).

Lemma containments_spec s marked pairs : containments s marked = Some pairs ->
  forall u o, In (u, o) pairs <-> In u marked /\ Inside s o u.
Proof.
  unfold containments. destruct (is_empty marked) eqn:None_marked.
  { apply is_empty_spec in None_marked as ->. intros [= <-]. cbn. tauto. }
  set (mark := fun u => if contains (set_of marked) u then Some 0 else None).
  destruct (propagate _ _ _ _) as [rows|] eqn:Swept; [|easy]. intros [= <-] u o.
  pose proof (propagation_follows_every_path _ _ _ _ _ Swept) as Rows.
  assert (Constant : forall o result, Yields (restrictions s) (fun _ x =>
    Some x) mark u o result <->
                                      In u marked /\ Contains (restrictions s) u o /\
                                        result = Some 0).
  { assert (Stays : forall p,
            fold_right (step (fun (_ : site_map) x => Some x)) (Some 0) p = Some 0)
      by (induction p as [|r p IH]; cbn; now rewrite ?IH).
    intros v result. unfold Yields, Contains, mark. rewrite <- contains_spec.
    destruct (contains _ u); [|split; [now intros (? & ? & ? & _)|easy]]. split.
    - intros (x & p & [= <-] & Hp & <-). eauto.
    - intros (_ & [p Hp] & ->). eauto. }
  assert (Whole : forall o, ~ Broken (restrictions s) (fun _ x => Some x) mark u o).
  { intros v [?%Constant|(x & y & ?%Constant & ?%Constant & ?)]; intuition congruence. }
  rewrite in_each. split.
  - intros ([[v w] [x| | |]] & Hin & Pair); try easy. apply in_one in Pair as [= <- <-].
    apply Rows in Hin as (? & _ & _ & ?%Constant). unfold Inside. tauto.
  - intros (Hu & Ho & Below). exists (u, o, Value 0). split; [|now left]. apply Rows.
    repeat split; [easy|now intros (v & _ & ?%Whole & _)|apply Whole|now apply Constant].
Qed.

Lemma in_numbered {A} (l : list A) i x : In (i, x) (numbered l) -> In x l.
Proof.
  unfold numbered. rewrite reverse_eq, <- in_rev. induction l as [|y l IH] using rev_ind; [easy|].
  rewrite fold_left_app, in_app_iff. cbn [fold_left]. destruct (fold_left _ l _). cbn in *.
  intros [[= _ <-]|]; auto.
Qed.

(** The opens whose insides are asked about. *)
Definition marked_opens (s : site) : list string :=
  tmap target (covers s) +++
  each listings <- optional (intersections s);
  (each c <- covers s; members c) +++ (each l <- listings; [one_side l; other_side l]).

Definition agree_where_claimed (t : tolerance) : value -> value -> bool :=
  pairwise (fun a b => equal a Blank || (equal b Blank || scalars_agree t a b)).

Lemma agree_where_claimed_spec t u v : agree_where_claimed t u v = true <-> AgreeWhereClaimed t u v.
Proof.
  apply pairwise_spec. intros a b.
  do 2 (apply orb_spec; [apply equal_spec|]). apply scalars_agree_spec.
Qed.

Section Survey.
  Variables (s : site) (rows : list (string * @row vector)).
  Variables (above below : table string (list (string * string))).

  Definition inside (o u : string) : bool := existsb (fun p => equal (fst p) u) (lookup above o).

  Definition covers_of (by_target : table string (list (Z * cover))) (view : string) : list Z :=
    (when is_empty (covers s); [0]) +++ each p <- lookup above view;
      tmap fst (lookup by_target (fst p)).

  Definition site_claims (covering : string -> list Z) : list claim :=
    each_outcome rows (fun '(view, o, state) =>
      each k <- covering view;
      match state with
      | Value x => when says_something x; [Claim view (open_in k o) (value_in (site_ring s) x) 0]
      | _ => []
      end).

  Definition path_faults (covering : string -> list Z) : list obstruction :=
    each_outcome rows (fun '(view, o, state) =>
      match state with
      | Undefined => each k <- covering view; [Obstruction "undefined_value" (open_in k o) [view] 0]
      | PathDependent =>
          each k <- covering view; [Obstruction "path_dependent" (open_in k o) [view] 0]
      | _ => []
      end).

  Definition listed_pairs (listings : list intersection) :=
    set_of (each l <- listings; [(one_side l, other_side l); (other_side l, one_side l)]).

  Definition cover_faults (listed : option (table (string * string) unit))
      (k : Z) (c : cover) : list obstruction :=
    let positions := index_by snd (numbered (members c)) in
    let kept := tfilter (fun u => inside u (target c)) (members c) in
    (when is_empty (members c); [structural "invalid_cover" k [] 0]) +++
    (each m <- numbered (members c);
     when negb (inside (snd m) (target c)) ||
       existsb (fun n => fst n <? fst m) (lookup positions (snd m));
     [structural "invalid_cover" k [snd m] (fst m)]) +++
    (each u <- kept; when negb (is_some (section s u)); [structural "missing_section" k [u] 0]) +++
    (each pairs <- optional listed; each u <- kept; each v <- kept;
     when text_before u v &&
       (negb (inside u v) && (negb (inside v u) && negb (contains pairs (u, v))));
     [structural "missing_overlap" k [u; v] 0]).

  Definition wrongly_listed (l : intersection) : bool :=
    match meet l with
    | Some o => negb (inside o (one_side l) && inside o (other_side l))
    | None => existsb (fun p => inside (snd p) (other_side l)) (lookup below (one_side l))
    end.

  Definition structure_faults : list obstruction :=
    let listed := option_map listed_pairs (intersections s) in
    (each c <- numbered (covers s); cover_faults listed (fst c) (snd c)) +++
    (each l <- numbered (default [] (intersections s)); when wrongly_listed (snd l);
     [structural "invalid_overlap" 0 [one_side (snd l); other_side (snd l)] (fst l)]).

  Definition survey_from : survey :=
    let by_target := index_by (fun c => target (snd c)) (numbered (covers s)) in
    {| claim_list := site_claims (covers_of by_target);
       fault_list := path_faults (covers_of by_target) +++ structure_faults;
       excused _ := site_disjoint s; agrees _ := agree_where_claimed (site_tolerance s) |}.
End Survey.

(** [None] if the opens are not in topological order. *)
Definition site_survey (s : site) : option survey :=
  match propagate (restrictions s) (apply_map (site_ring s)) (section s) (opens s),
        containments s (marked_opens s) with
  | Some rows, Some pairs =>
      Some (survey_from s rows (index_by snd pairs) (index_by fst pairs))
  | _, _ => None
  end.

Definition structure_survey (s : site) : option survey :=
  option_map (fun pairs =>
    {| claim_list := []; fault_list := structure_faults s (index_by snd pairs) (index_by fst pairs);
       excused _ := true; agrees _ := agree_where_claimed (site_tolerance s) |})
    (containments s (marked_opens s)).

Section Correct.
  Variables (s : site) (pairs : list (string * string)).
  Hypothesis pairs_spec : forall u o, In (u, o) pairs <-> In u (marked_opens s) /\ Inside s o u.

  Local Notation inside := (inside (index_by snd pairs)).

  Lemma inside_spec u : In u (marked_opens s) -> forall o, inside o u = true <-> Inside s o u.
  Proof.
    intros Marked o. unfold Site.inside. rewrite existsb_exists.
    setoid_rewrite in_lookup. setoid_rewrite equal_spec. split.
    - now intros ([] & [?%pairs_spec <-] & <-).
    - intros Ho. exists (u, o). now rewrite pairs_spec.
  Qed.

  Lemma target_marked k c : In (k, c) (numbered (covers s)) -> In (target c) (marked_opens s).
  Proof. intros Hc%in_numbered. apply in_tapp. left. apply in_tmap. eauto. Qed.

  Lemma covers_of_spec view k :
    In k (covers_of s (index_by snd pairs) (index_by (fun c =>
      target (snd c)) (numbered (covers s))) view)
    <-> InCover s k view.
  Proof.
    unfold covers_of, InCover. comprehend. rewrite is_empty_spec. apply or_iff_compat_l.
    setoid_rewrite in_lookup. split.
    - intros ([u o] & [[_ Ho]%pairs_spec <-] & [j c] & [Hc Hu] & ->). cbn in *. subst u. eauto.
    - intros (c & Hc & Ho). exists (target c, view). rewrite pairs_spec.
      split; [eauto using target_marked|]. now exists (k, c).
  Qed.

  Lemma listed_spec listings u v : contains (listed_pairs listings) (u, v) = true <->
    Listed listings u v.
  Proof.
    unfold listed_pairs. rewrite contains_spec, in_each. cbn [In].
    split; intros [l Hl]; exists l; intuition congruence.
  Qed.

  Lemma cover_faults_spec k c f : In (k, c) (numbered (covers s)) ->
    In f (cover_faults s (index_by snd pairs) (option_map listed_pairs (intersections s)) k c) <->
    CoverFault s k c f.
  Proof.
    intros Hc. pose proof (inside_spec _ (target_marked _ _ Hc)) as Under.
    assert (Kept : forall u, In u (tfilter (fun u => inside u (target c)) (members c)) <->
            Member s c u)
      by (intros u; now rewrite in_tfilter, Under).
    unfold cover_faults, CoverFault. rewrite !in_tapp.
    repeat apply Morphisms_Prop.or_iff_morphism.
    - now rewrite in_when, in_one, is_empty_spec.
    - assert (Invalid : forall i u,
        negb (inside u (target c)) ||
        existsb (fun n => fst n <? i) (lookup (index_by snd (numbered (members c))) u) = true <->
        ~ Inside s u (target c) \/ Repeated c i u).
      { intros i u. rewrite orb_true_iff, (negb_spec _ _ (Under u)),
       existsb_exists. apply or_iff_compat_l.
        setoid_rewrite in_lookup. setoid_rewrite Z.ltb_lt.
        split; [intros ([j w] & [? <-] & ?); now exists j|intros (j & ? & ?); now exists (j, u)]. }
      comprehend. setoid_rewrite Invalid.
      split; [intros ([i u] & H); eauto|intros (i & u & H); now exists (i, u)].
    - rewrite in_each. setoid_rewrite Kept. comprehend.
      split; intros [u H]; exists u; destruct (section s u); intuition easy.
    - destruct (intersections s) as [listings|] eqn:Given;
        [|split; [easy|now intros (? & ? & ? & ? & _)]].
      assert (Unlisted : forall u v, Member s c u -> Member s c v ->
        text_before u v && (negb (inside u v) &&
          (negb (inside v u) && negb (contains (listed_pairs listings) (u, v)))) = true
        <-> text_before u v = true /\ ~ Inside s u v /\ ~ Inside s v u /\ ~ Listed listings u v).
      { assert (Marked : forall u, Member s c u -> In u (marked_opens s)).
        { intros u [Hu _]. apply in_numbered in Hc. unfold marked_opens. rewrite Given. comprehend.
         eauto 7. }
        intros u v Hu Hv.
        repeat apply andb_spec; try apply negb_spec; auto using inside_spec, listed_spec. easy. }
      do 3 setoid_rewrite in_each. setoid_rewrite Kept. comprehend. split.
      + intros (? & [= <-] & u & Hu & v & Hv & H%Unlisted & ->); eauto 9.
      + intros (? & u & v & [= <-] & Hu & Hv & H%Unlisted & ->); [|easy..]. eexists.
        split; [reflexivity|eauto 9].
  Qed.

  Lemma wrongly_listed_spec i l : In (i, l) (numbered (default [] (intersections s))) ->
    wrongly_listed (index_by snd pairs) (index_by fst pairs) l = true <-> WronglyListed s l.
  Proof.
    intros Hl%in_numbered.
    assert (In (one_side l) (marked_opens s) /\ In (other_side l) (marked_opens s)) as [One Other].
    { unfold marked_opens. destruct (intersections s) as [listings|]; [|easy].
      split; apply in_tapp; right; apply in_each; exists listings; (split; [now left|]);
        apply in_tapp; right; apply in_each; exists l; cbn [In]; auto. }
    unfold wrongly_listed, WronglyListed. destruct (meet l).
    - apply negb_spec, andb_spec; now apply inside_spec.
    - rewrite existsb_exists. setoid_rewrite in_lookup. setoid_rewrite (inside_spec _ Other). split.
      + intros ([u o] & [[_ ?]%pairs_spec <-] & ?). eauto.
      + intros (o & ? & ?). exists (one_side l, o). now rewrite pairs_spec.
  Qed.

  Lemma structure_faults_spec f :
    In f (structure_faults s (index_by snd pairs) (index_by fst pairs)) <-> StructureFault s f.
  Proof.
    unfold structure_faults, StructureFault. rewrite in_tapp. apply Morphisms_Prop.or_iff_morphism.
    - rewrite in_each. split.
      + intros ([k c] & Hc & Hf%cover_faults_spec); eauto.
      + intros (k & c & Hc & Hf%cover_faults_spec); [|easy]. now exists (k, c).
    - comprehend. split.
      + intros ([i l] & Hl & Wrong%(wrongly_listed_spec _ _ Hl) & ->). eauto.
      + intros (i & l & Hl & Wrong%(wrongly_listed_spec _ _ Hl) & ->). now exists (i, l).
  Qed.

  Lemma survey_from_realises rows :
    (forall view o state, In (view, o, state) (outcomes rows) <-> Becomes s view o state) ->
    Realises (survey_from s rows (index_by snd pairs) (index_by fst pairs)) (site_meaning s).
  Proof.
    intros States.
    split; [| |easy|intros p; apply agree_where_claimed_spec];
      cbn [survey_from claim_list fault_list site_meaning Claims Fault].
    - intros c. unfold site_claims. rewrite in_each_outcome. split.
      + intros ([[view o] state] & Hs%States & (k & Hk%covers_of_spec & Hc)%in_each).
        destruct state as [x| | |]; try easy. apply in_when in Hc as [? ?%in_one].
        now exists view, o, x, k.
      + intros (view & o & x & k & Hs%States & Hk%covers_of_spec & ? & ->).
        eexists. split; [exact Hs|]. apply in_each. exists k. now rewrite in_when, in_one.
    - intros f. rewrite in_tapp, structure_faults_spec. apply or_iff_compat_r.
      unfold path_faults. rewrite in_each_outcome. split.
      + intros ([[view o] []] & Hs%States & Hf); try easy;
          apply in_each in Hf as (k & Hk%covers_of_spec & ->%in_one); exists view, o, k; auto.
      + intros (view & o & k & Hk%covers_of_spec & [[Hs%States ->]|[Hs%States ->]]);
          (eexists; split; [exact Hs|]); apply in_each; exists k; now rewrite in_one.
  Qed.
End Correct.

Theorem site_survey_realises s found :
  site_survey s = Some found -> Realises found (site_meaning s).
Proof.
  unfold site_survey. destruct (propagate _ _ _ _) as [rows|] eqn:Swept; [|easy].
  destruct (containments _ _) as [pairs|] eqn:Pairs; [|easy]. intros [= <-].
  apply survey_from_realises;
    [now apply containments_spec|now apply propagation_follows_every_path].
Qed.

Lemma structure_survey_realises s found :
  structure_survey s = Some found -> Realises found (structure_meaning s).
Proof.
  unfold structure_survey. destruct (containments _ _) as [pairs|] eqn:Pairs; [|easy].
  intros [= <-]. split; [easy| |easy|intros p; apply agree_where_claimed_spec].
  now apply structure_faults_spec, containments_spec.
Qed.

Lemma containments_succeed s marked :
  Topological (restrictions s) (opens s) -> containments s marked <> None.
Proof.
  intros Sorted. unfold containments. destruct (is_empty _); [easy|].
  destruct (propagate _ _ _ _) eqn:Marked; [easy|now apply propagation_succeeds in Marked].
Qed.

Lemma site_survey_succeeds s : Topological (restrictions s) (opens s) -> site_survey s <> None.
Proof.
  intros Sorted. unfold site_survey. pose proof (containments_succeed s (marked_opens s) Sorted).
  destruct (propagate _ _ _ _) eqn:Swept; [|now apply propagation_succeeds in Swept].
  now destruct (containments _ _).
Qed.

Lemma structure_survey_succeeds s :
  Topological (restrictions s) (opens s) -> structure_survey s <> None.
Proof.
  intros Found%(containments_succeed s (marked_opens s)). unfold structure_survey.
  now destruct (containments _ _).
Qed.
