(** Sparse Gaussian elimination finds the dimension of a kernel, and there is only one. *)

From Coq Require Import Morphisms Ring.
From Sheafcheck Require Export Definitions.Dimension.

Lemma loop_invariant {S R} (step : S -> S + R) (P : S -> Prop) (Done : R -> Prop) :
  (forall s, P s -> match step s with inl next => P next | inr r => Done r end) ->
  forall s r, P s -> loop step s = Ok r -> Done r.
Proof.
  intros Kept s r Start. unfold loop. generalize 40%nat. intros depth.
  enough (All : match run_steps depth step s with inl next => P next | inr r => Done r end)
    by (destruct (run_steps _ _ _); [easy|now intros [= <-]]).
  revert s Start. induction depth as [|depth IH]; intros s Start; [now apply Kept|].
  cbn [run_steps].
  pose proof (IH s Start). destruct (run_steps depth step s); [now apply IH|easy].
Qed.

(** Unfolding it would take 2^40 steps. *)
Global Opaque loop.

Section Algorithm.
  Context {A : Type} (embed : Q -> A) (add multiply : A -> A -> A).
  Variables (shorten : A -> A) (is_null : A -> bool) (invert : A -> option A).

  (** Rows are kept with their columns descending, though no proof needs that. *)
  Definition sparse : Type := list (Z * A).

  Definition push_entry (j : Z) (a : A) (done : sparse) : sparse :=
    let a := shorten a in if is_null a then done else (j, a) :: done.

  (** [l + c m], after the reverse of [done]. *)
  Fixpoint add_scaled (c : A) (l : sparse) : sparse -> sparse -> sparse :=
    fix onto m done :=
      match m, l with
      | [], _ => rev_append done l
      | (j, b) :: m', [] => onto m' (push_entry j (multiply c b) done)
      | (j, b) :: m', (i, a) :: l' =>
          if j <? i then add_scaled c l' m ((i, a) :: done)
          else if j =? i then add_scaled c l' m' (push_entry i (add a (multiply c b)) done)
          else onto m' (push_entry j (multiply c b) done)
      end.

  Definition sorted_row (row : list (Z * Q)) : sparse :=
    fold_left (fun l entry => add_scaled (embed (snd entry)) l [(fst entry, embed 1)] []) row [].

  (** [solved] gives some columns in terms of lower ones. A step takes the first row's leading entry
      away, or solves for it. The answer is [solved], or an entry that could not be a pivot. *)
  Definition elimination_step (n : Z) (state : table Z sparse * list sparse)
      : (table Z sparse * list sparse) + (table Z sparse + A) :=
    let '(solved, rows) := state in
    match rows with
    | [] => inr (inl solved)
    | [] :: later => inl (solved, later)
    | ((k, a) :: rest) :: later =>
        match get solved k with
        | Some lower => inl (solved, add_scaled a rest lower [] :: later)
        | None =>
            match invert a with
            | Some b =>
                let lower := add_scaled (multiply (embed (-1)) b) [] rest [] in
                if (0 <=? k) && (k <? n) && forallb (fun e => (0 <=? fst e) && (fst e <? k)) lower
                then inl (put solved k lower, later) else inr (inr a)
            | None => inr (inr a)
            end
        end
    end.

  Definition free_columns (n : Z) (solved : table Z sparse) : list Z :=
    distinct (tfilter (fun j => negb (is_some (get solved j))) (range n)).

  Definition eliminate (a : matrix) : attempt (Z + A) :=
    do outcome <- loop (elimination_step (column_count a)) (Empty, tmap sorted_row (matrix_rows a));
    Ok match outcome with
       | inl solved => inl (size (free_columns (column_count a) solved))
       | inr entry => inr entry
       end.
End Algorithm.

(** A commutative ring without zero divisors, in which zero can be recognised. *)
Record IsDomain (F : scalars) : Prop := {
  same_equivalence : Equivalence (Same F);
  add_respects : Proper (Same F ==> Same F ==> Same F) (add F);
  multiply_respects : Proper (Same F ==> Same F ==> Same F) (multiply F);
  ring_laws : ring_theory (embed F 0) (embed F 1) (add F) (multiply F)
    (fun a b => add F a (multiply F (embed F (-1)) b)) (multiply F (embed F (-1))) (Same F);
  one_remains : ~ Vanishes F (embed F 1);
  no_divisors : forall a b, Vanishes F (multiply F a b) -> Vanishes F a \/ Vanishes F b;
  vanishes_or_not : forall a, Vanishes F a \/ ~ Vanishes F a
}.

Section Correct.
  Variable F : scalars.
  Hypothesis domain : IsDomain F.

  Local Notation zero := (embed F 0).
  Local Notation one := (embed F 1).
  Let negate := multiply F (embed F (-1)).
  Let subtract a b := add F a (negate b).
  Local Infix "+" := (add F).
  Local Infix "*" := (multiply F).
  Local Infix "==" := (Same F).

  Local Instance same_is_equivalence : Equivalence (Same F) := same_equivalence F domain.
  Local Instance add_is_proper : Proper _ (add F) := add_respects F domain.
  Local Instance multiply_is_proper : Proper _ (multiply F) := multiply_respects F domain.
  Local Instance negate_is_proper : Proper (Same F ==> Same F) negate.
  Proof. intros a b Equal. unfold negate. now rewrite Equal. Qed.

  Let laws : ring_theory zero one (add F) (multiply F) subtract negate (Same F) :=
    ring_laws F domain.
  Let respected : ring_eq_ext (add F) (multiply F) negate (Same F) :=
    mk_reqe add_is_proper multiply_is_proper negate_is_proper.
  Add Ring scalars_ring : laws (setoid same_is_equivalence respected).

  Section Unique.
    Variable a : matrix.
    Notation space := ((Z -> carrier F) -> Prop).

    Definition Subspace (V : space) : Prop :=
      forall c d x y, V x -> V y -> V (fun j => c * x j + d * y j).

    Lemma kernel_is_subspace : Subspace (InKernel F a).
    Proof.
      intros c d x y Hx Hy row Hrow. specialize (Hx row Hrow). specialize (Hy row Hrow).
      unfold Vanishes in *. transitivity (c * row_times F x row + d * row_times F y row).
      - clear Hx Hy Hrow. unfold row_times.
        induction row as [|e row IH]; cbn [fold_right]; [|rewrite IH]; ring.
      - rewrite Hx, Hy. ring.
    Qed.

    (** [x] is not zero at [g], and is zero at the other [columns]. *)
    Definition Isolates (columns : list Z) (g : Z) (x : Z -> carrier F) : Prop :=
      ~ x g == zero /\ forall j, In j columns -> j <> g -> x j == zero.

    (** Steinitz's exchange: there are no more independent columns than determining ones. *)
    Lemma exchange determining : forall (V : space) independent, Subspace V -> NoDup independent ->
      (forall g, In g independent -> exists x, V x /\ Isolates independent g x) ->
      (forall x, V x -> (forall j, In j determining -> x j == zero) ->
                 forall g, In g independent -> x g == zero) ->
      (length independent <= length determining)%nat.
    Proof.
      induction determining as [|f rest IH]; intros V columns Closed Unique Isolated Determined.
      { destruct columns as [|g columns]; [easy|].
        destruct (Isolated g) as (x & Hx & [] & _); [now left|]. apply Determined; cbn; tauto. }
      set (W := fun x => V x /\ x f == zero).
      assert (Smaller : forall kept, NoDup kept -> incl kept columns ->
                (forall g, In g kept -> exists x, W x /\ Isolates kept g x) ->
                (length kept <= length rest)%nat).
      { intros kept Once Within Each. apply (IH W); [|easy..|].
        - intros c d x y [Hx Xf] [Hy Yf]. split; [now apply Closed|]. rewrite Xf, Yf. ring.
        - intros x [Hx Xf] Zeros g ?%Within. apply Determined; [easy| |easy].
          intros j [<-|]; auto. }
      assert (Cases : forall some, incl some columns ->
                (forall g, In g some -> exists x, W x /\ Isolates columns g x) \/
                exists g y, In g columns /\ V y /\ Isolates columns g y /\ ~ y f == zero).
      { induction some as [|g some More]; [now left|].
        intros [Hg [All|]%More]%incl_cons_inv; [|auto].
        destruct (Isolated g Hg) as (x & Hx & Alone), (vanishes_or_not F domain (x f)); [|eauto 7].
        left. intros j [<-|]; [now exists x|auto]. }
      destruct (Cases columns (incl_refl _)) as [All|(g & y & Hg & Hy & [_ Others] & Yf)];
        [apply le_S, Smaller; auto using incl_refl|].
      destruct (in_split _ _ Hg) as (front & back & Split).
      assert (Within : incl (front ++ back) columns)
        by (intros j; rewrite Split, !in_app_iff; cbn; tauto).
      rewrite Split in Unique. apply NoDup_remove in Unique as [Once Gone].
      enough (length (front ++ back) <= length rest)%nat
        by (rewrite Split; rewrite app_length in *; cbn [length]; lia).
      assert (Silent : forall j, In j (front ++ back) -> y j == zero)
        by (intros j Hj; apply Others; [auto|congruence]).
      apply Smaller; [easy..|]. intros k Hk.
      destruct (Isolated k (Within k Hk)) as (x & Hx & Xk & Zeros).
      exists (fun j => y f * x j + negate (x f) * y j). repeat split; [now apply Closed|ring|..].
      - intros Null. destruct (no_divisors F domain (y f) (x k)); [|easy..]. unfold Vanishes in *.
        rewrite <- Null, (Silent k Hk). ring.
      - intros j Hj Other. rewrite (Silent j Hj), (Zeros j); auto. ring.
    Qed.

    Lemma dimension_unique k d : KernelDimension F a k -> KernelDimension F a d -> k = d.
    Proof.
      enough (Half : forall k d, KernelDimension F a k -> KernelDimension F a d -> k <= d)
        by (intros; apply Z.le_antisymm; now apply Half).
      clear k d. intros k d (free & (Once & <- & Range) & Chosen & _)
        (other & (_ & <- & _) & _ & Determined).
      rewrite !size_eq. apply inj_le, (exchange _ _ _ kernel_is_subspace Once).
      - intros g Hg. destruct (Chosen (fun j => if j =? g then one else zero)) as (x & Hx & Values).
        exists x. split; [easy|]. split.
        + rewrite (Values g Hg), Z.eqb_refl. apply (one_remains F domain).
        + intros j Hj Other%Z.eqb_neq. now rewrite (Values j Hj), Other.
      - intros x Hx Zeros g Hg. apply Determined; auto.
    Qed.
  End Unique.

  Variables (shorten : carrier F -> carrier F) (is_null : carrier F -> bool).
  Variable invert : carrier F -> option (carrier F).
  Hypothesis shorten_keeps : forall a, shorten a == a.
  Hypothesis null_vanishes : forall a, is_null a = true -> a == zero.
  Hypothesis invert_inverts : forall a b, invert a = Some b -> a * b == one.

  Local Notation add_scaled := (add_scaled (add F) (multiply F) shorten is_null).

  Fixpoint dot (x : Z -> carrier F) (l : sparse) : carrier F :=
    match l with [] => zero | e :: l => snd e * x (fst e) + dot x l end.

  Lemma dot_push x j a l : dot x (push_entry shorten is_null j a l) == a * x j + dot x l.
  Proof.
    unfold push_entry. rewrite <- (shorten_keeps a) at 3. destruct (is_null _) eqn:Null; [|easy].
    rewrite (null_vanishes _ Null). ring.
  Qed.

  Lemma dot_rev_append x l : forall m, dot x (rev_append l m) == dot x l + dot x m.
  Proof. induction l as [|e l IH]; intros m; cbn; [|rewrite IH; cbn]; ring. Qed.

  Lemma dot_add_scaled x c l : forall m done,
    dot x (add_scaled c l m done) == dot x done + dot x l + c * dot x m.
  Proof.
    induction l as [|[i a] l IHl]; induction m as [|[j b] m IHm]; intros done;
      cbn [Elimination.add_scaled] in *; try (rewrite dot_rev_append; cbn; ring).
    - rewrite IHm, dot_push. cbn. ring.
    - destruct (j <? i);
      [rewrite IHl|destruct (Z.eqb_spec j i) as [->|]; [rewrite IHl|rewrite IHm]];
        rewrite ?dot_push; cbn; ring.
  Qed.

  Lemma dot_sorted x row :
    dot x (sorted_row (embed F) (add F) (multiply F) shorten is_null row) == row_times F x row.
  Proof.
    unfold sorted_row. set (insert := fun l entry => _).
    enough (From : forall l, dot x (fold_left insert row l) == dot x l + row_times F x row)
      by (rewrite From; cbn [dot]; ring).
    unfold row_times. induction row as [|e row IH]; intros l; cbn [fold_left fold_right]; [ring|].
    rewrite IH. unfold insert. rewrite dot_add_scaled. cbn [dot fst snd]. ring.
  Qed.

  Lemma dot_same x y l : (forall e, In e l -> x (fst e) == y (fst e)) -> dot x l == dot y l.
  Proof.
    induction l as [|e l IH]; intros Each; [easy|]. cbn [dot].
    rewrite IH, (Each e) by auto with datatypes. easy.
  Qed.

  Definition Triangular (n : Z) (solved : table Z (@sparse (carrier F))) : Prop :=
    forall k lower, get solved k = Some lower ->
      0 <= k < n /\ forall e, In e lower -> 0 <= fst e < k.

  Definition Obeys (solved : table Z sparse) (x : Z -> carrier F) : Prop :=
    forall k lower, get solved k = Some lower -> x k == dot x lower.

  Lemma back_substitution n solved chosen : Triangular n solved ->
    exists x, Obeys solved x /\ forall j, get solved j = None -> x j = chosen j.
  Proof.
    intros Lower.
    assert (UpTo : forall top, 0 <= top -> exists x,
              (forall k lower, k < top -> get solved k = Some lower -> x k == dot x lower) /\
              forall j, get solved j = None -> x j = chosen j).
    { apply natlike_ind; [exists chosen; split; [intros k lower ? ?%Lower; lia|easy]|].
      intros top _ (x & Below & Free). destruct (get solved top) as [own|] eqn:Got.
      - exists (fun j => if j =? top then dot x own else x j). split.
        + intros k lower Small Hk. rewrite (dot_same _ x lower).
          * destruct (Z.eqb_spec k top); [now replace own with lower by congruence|].
            apply Below; [lia|easy].
          * intros e He%(Lower _ _ Hk). now destruct (Z.eqb_spec (fst e) top); [lia|].
        + intros j Hj. destruct (Z.eqb_spec j top); [congruence|auto].
      - exists x. split; [|easy]. intros k lower Small Hk. apply Below; [|easy].
        assert (k <> top) by congruence. lia. }
    destruct (UpTo (Z.abs n)) as (x & Below & Free); [lia|]. exists x. split; [|easy].
    intros k lower Hk. apply Below; [apply Lower in Hk; lia|easy].
  Qed.

  Lemma triangular_dimension a solved :
    Triangular (column_count a) solved -> (forall x, InKernel F a x <-> Obeys solved x) ->
    KernelDimension F a (size (free_columns (column_count a) solved)).
  Proof.
    intros Lower Kernel. exists (free_columns (column_count a) solved).
    assert (Free : forall j, In j (free_columns (column_count a) solved) <->
                             0 <= j < column_count a /\ get solved j = None).
    { intros j. unfold free_columns. rewrite in_distinct, in_tfilter, in_range.
      apply and_iff_compat_l. now destruct (get solved j). }
    split; [|split].
    - split; [apply distinct_unique|]. split; [easy|now intros j ?%Free].
    - intros chosen. destruct (back_substitution _ _ chosen Lower) as (x & Hx%Kernel & Values).
      exists x. split; [easy|]. now intros j [_ ->%Values]%Free.
    - intros x Hx%Kernel Zeros j [Positive Small]. revert Small. pattern j.
      apply Zlt_0_ind; [|easy]. clear j Positive. intros j IH Positive Small. unfold Vanishes in *.
      destruct (get solved j) as [lower|] eqn:Got; [|now apply Zeros, Free].
      rewrite (Hx _ _ Got), (dot_same x (fun _ => zero)).
      + clear Got. induction lower as [|e l Rest]; cbn [dot]; [|rewrite Rest]; ring.
      + intros e He%(Lower _ _ Got). apply IH; lia.
  Qed.

  Lemma solved_for x k a b rest : a * b == one ->
    x k == dot x (add_scaled (negate b) [] rest []) <-> dot x ((k, a) :: rest) == zero.
  Proof.
    intros Unit. rewrite dot_add_scaled. cbn [dot fst snd]. split; intros Holds.
    - rewrite Holds. transitivity (subtract one (a * b) * dot x rest); [ring|].
      unfold subtract. rewrite Unit. ring.
    - transitivity (a * b * x k); [rewrite Unit; ring|].
      transitivity (b * (a * x k + dot x rest) + negate b * dot x rest); [|rewrite Holds]; ring.
  Qed.

  Definition Equivalent (a : matrix) (state : table Z sparse * list sparse) : Prop :=
    Triangular (column_count a) (fst state) /\
    forall x, InKernel F a x <->
      Obeys (fst state) x /\ Forall (fun l => dot x l == zero) (snd state).

  Lemma step_keeps_kernel a state : Equivalent a state ->
    match elimination_step (embed F) (add F) (multiply F) shorten is_null invert
            (column_count a) state with
    | inl next => Equivalent a next
    | inr outcome => forall solved, outcome = inl solved -> Equivalent a (solved, [])
    end.
  Proof.
    destruct state as [solved [|[|[k c] rest] later]]; cbn [elimination_step].
    { now intros ? ? [= <-]. }
    all: intros [Lower Kernel]; cbn [fst snd] in *.
    { split; [easy|]. intros x. rewrite Kernel, Forall_cons_iff. cbn. intuition. }
    destruct (get solved k) as [lower|] eqn:Got.
    - split; [easy|]. intros x. rewrite Kernel. cbn [fst snd]. rewrite !Forall_cons_iff.
      enough (Equal : Obeys solved x ->
                      dot x ((k, c) :: rest) == dot x (add_scaled c rest lower [])).
      { split; intros (Hx & Null & Later); refine (conj Hx (conj _ Later));
          [rewrite <- (Equal Hx)|rewrite (Equal Hx)]; exact Null. }
      intros Hx. rewrite dot_add_scaled. cbn [dot fst snd]. rewrite (Hx _ _ Got). ring.
    - destruct (invert c) as [b|] eqn:Unit; [apply invert_inverts in Unit|easy].
      fold negate. destruct (_ && _) eqn:Checked; [|easy].
      rewrite !andb_true_iff, forallb_forall in Checked. destruct Checked as [Range Below].
      split; cbn [fst snd].
      + intros j lower. unfold put. rewrite get_update. destruct (equalP j k) as [->|]; [|auto].
        intros Found%(f_equal (default [])). cbn [default] in Found. subst lower.
        split; [lia|]. intros e He%Below. lia.
      + intros x. rewrite Kernel, Forall_cons_iff, <- (solved_for x k c b rest Unit), <- and_assoc.
        apply and_iff_compat_r. generalize (add_scaled (negate b) [] rest []). intros new.
        unfold Obeys, put. split.
        * intros [Old New] j lower. rewrite get_update.
          destruct (equalP j k) as [->|]; [now intros [= <-]|auto].
        * intros All. split; [intros j lower Hj|]; apply All; rewrite get_update;
            [destruct (equalP j k); congruence|now rewrite equal_refl].
  Qed.

  Lemma eliminate_finds_dimension a k :
    eliminate (embed F) (add F) (multiply F) shorten is_null invert a = Ok (inl k) ->
    KernelDimension F a k.
  Proof.
    unfold eliminate. destruct (loop _ _) as [[solved|]| |] eqn:Ended; try easy. intros [= <-].
    pose proof (fun Start => loop_invariant _ _ _ (step_keeps_kernel a) _ _ Start Ended) as Kept.
    lapply Kept; clear Kept Ended.
    - intros Final. destruct (Final _ eq_refl) as [Lower Kernel].
      apply triangular_dimension; [easy|].
      intros x. rewrite Kernel. cbn. intuition.
    - split; [easy|]. intros x. cbn [fst snd]. rewrite tmap_eq, Forall_map, Forall_forall. split.
      + intros Hx. split; [easy|]. intros row Hrow. rewrite dot_sorted. now apply Hx.
      + intros [_ All] row Hrow. unfold Vanishes in *. rewrite <- dot_sorted. auto.
  Qed.
End Correct.
