(** Results of threads, parts and checkpoints merge to the result of one whole run. *)

From Coq Require Import Permutation Sorted.
From Sheafcheck Require Export Base.Rational.

Section Merge.
  (** Findings have a total order, and a result keeps the first [limit] of them. *)
  Context {Finding : Type}.
  Variables (precedes : Finding -> Finding -> bool) (limit : nat).
  Hypothesis total : forall a b, precedes a b = false -> precedes b a = true.
  Hypothesis antisymmetric : forall a b, precedes a b = true -> precedes b a = true -> a = b.
  Hypothesis transitive : forall a b c, precedes a b = true -> precedes b c = true ->
    precedes a c = true.

  (** What some work came to. [tally] has every counter, those of coverage too, by name. *)
  Record result := { tally : string -> Z; widest : Q; kept : list Finding }.

  Definition Same (r s : result) : Prop :=
    (forall name, tally r name = tally s name) /\ (widest r == widest s)%Q /\ kept r = kept s.

  Fixpoint insert (x : Finding) (l : list Finding) : list Finding :=
    match l with
    | [] => [x]
    | y :: rest => if precedes x y then x :: l else y :: insert x rest
    end.

  Definition first_findings (l : list Finding) : list Finding :=
    firstn limit (fold_right insert [] l).

  Definition merge (r s : result) : result :=
    {| tally name := tally r name + tally s name;
       widest := Qmax (widest r) (widest s);
       kept := first_findings (kept r ++ kept s) |}.

  (** One run over all the places, given what each place comes to: it drops no finding until
      the end. *)
  Definition whole_run (places : list result) : result :=
    {| tally name := fold_right Z.add 0 (map (fun p => tally p name) places);
       widest := fold_right Qmax 0%Q (map widest places);
       kept := first_findings (flat_map kept places) |}.

  Lemma insert_commutes x y l : insert x (insert y l) = insert y (insert x l).
  Proof.
    assert (Front : forall rest, (if precedes x y then x :: y :: rest else y :: x :: rest) =
                                 (if precedes y x then y :: x :: rest else x :: y :: rest)).
    { intros rest. destruct (precedes x y) eqn:XY, (precedes y x) eqn:YX; try easy.
      - now rewrite (antisymmetric x y).
      - apply total in XY. congruence. }
    induction l as [|z l IH]; cbn; [apply Front|].
    destruct (precedes x z) eqn:XZ, (precedes y z) eqn:YZ; cbn; rewrite ?XZ, ?YZ, ?IH; auto.
    - destruct (precedes y x) eqn:YX; [|easy]. now rewrite (transitive y x z) in YZ.
    - destruct (precedes x y) eqn:XY; [|easy]. now rewrite (transitive x y z) in XZ.
  Qed.

  Lemma insert_all_permutation base l m :
    Permutation l m -> fold_right insert base l = fold_right insert base m.
  Proof. induction 1; cbn; [easy|congruence|apply insert_commutes|congruence]. Qed.

  Lemma first_findings_permutation l m : Permutation l m -> first_findings l = first_findings m.
  Proof. intros Shuffled. unfold first_findings. f_equal. now apply insert_all_permutation. Qed.

  Let InOrder := Sorted (fun a b => precedes a b = true).

  Lemma insert_in_order x l : InOrder l -> InOrder (insert x l).
  Proof.
    induction 1 as [|y l Rest IH Head]; cbn; [repeat constructor|].
    destruct (precedes x y) eqn:XY; [now repeat constructor|]. constructor; [easy|].
    destruct Head as [|z l]; cbn; [|destruct (precedes x z)]; auto.
  Qed.

  Lemma sort_in_order l : InOrder l -> forall n, fold_right insert [] (firstn n l) = firstn n l.
  Proof.
    induction 1 as [|y l _ IH Head]; intros [|n]; cbn; try easy. rewrite IH.
    destruct Head as [|z l YZ], n; cbn; now rewrite ?YZ.
  Qed.

  Lemma firstn_insert x l : forall n, firstn n (insert x (firstn n l)) = firstn n (insert x l).
  Proof.
    induction l as [|y l IH]; intros [|n]; try easy. rewrite firstn_cons. cbn [insert].
    destruct (precedes x y); [|now rewrite !firstn_cons, IH].
    rewrite <- (firstn_cons n y l), !(firstn_cons n x), firstn_firstn. do 2 f_equal. lia.
  Qed.

  (** A finding that one part dropped could not have been among the first of the whole. *)
  Lemma dropping_early_right l m : first_findings (l ++ first_findings m) = first_findings (l ++ m).
  Proof.
    unfold first_findings. rewrite !fold_right_app, sort_in_order.
    - induction l as [|x l IH]; cbn; [now rewrite firstn_firstn, Nat.min_id|].
      now rewrite <- firstn_insert, IH, firstn_insert.
    - induction m; cbn; [constructor|now apply insert_in_order].
  Qed.

  Lemma dropping_early_left l m : first_findings (first_findings l ++ m) = first_findings (l ++ m).
  Proof.
    now rewrite !(first_findings_permutation _ _ (Permutation_app_comm _ m)), dropping_early_right.
  Qed.

  Theorem merge_commutative r s : Same (merge r s) (merge s r).
  Proof.
    repeat split; cbn;
      [lia|apply Q.max_comm|apply first_findings_permutation, Permutation_app_comm].
  Qed.

  Theorem merge_associative r s t : Same (merge r (merge s t)) (merge (merge r s) t).
  Proof.
    repeat split; cbn; [lia|apply Q.max_assoc|].
    now rewrite dropping_early_left, dropping_early_right, app_assoc.
  Qed.

  Lemma whole_run_permutation l m : Permutation l m -> Same (whole_run l) (whole_run m).
  Proof.
    intros Shuffled. repeat split; cbn.
    - intros name. induction Shuffled; cbn; lia.
    - induction Shuffled as [|? ? ? _ IH|x y|? ? ? _ IH]; cbn;
        [easy|now rewrite IH| |now rewrite IH].
      now rewrite !Q.max_assoc, (Q.max_comm (widest y)).
    - now apply first_findings_permutation, Permutation_flat_map.
  Qed.

  Lemma merge_whole_runs l m r :
    Same r (whole_run m) -> Same (merge (whole_run l) r) (whole_run (l ++ m)).
  Proof.
    intros (Tally & Widest & Kept). repeat split; cbn in *.
    - intros name. rewrite Tally. induction l; cbn; lia.
    - rewrite Widest. induction l as [|p l IH]; cbn; [|now rewrite <- Q.max_assoc, IH].
      apply Q.max_r. clear. induction m; cbn; [easy|]. apply Q.max_le_iff. now right.
    - now rewrite Kept, dropping_early_left, dropping_early_right, flat_map_app.
  Qed.

  (** However the places are dealt into parts, in whatever order. *)
  Theorem merged_parts_equal_whole_run places parts : Permutation (concat parts) places ->
    Same (fold_right merge (whole_run []) (map whole_run parts)) (whole_run places).
  Proof.
    intros (Tally & Widest & Kept)%whole_run_permutation. unfold Same.
    setoid_rewrite <- Tally. rewrite <- Widest, <- Kept. clear Tally Widest Kept.
    induction parts as [|part parts IH]; [easy|]. now apply merge_whole_runs.
  Qed.
End Merge.
