(** One weighted sum shows that a system has no solution, and so that a site has no global section
    that fits its views. *)

From Coq Require Import Lqa.
From Sheafcheck Require Export Definitions.Sheaf Theorems.Sums.

Local Open Scope Q_scope.

Definition weighted_residual x (rows : list (Q * equation)) : Q :=
  sum (fun we => fst we * residual x (snd we)) rows.

Lemma left_total_value x rows :
  form_value x (left_total rows) == weighted_residual x rows + right_total rows.
Proof.
  unfold form_value, left_total, weighted_residual, right_total. rewrite sum_each, <- sum_plus.
  apply sum_same. intros [w e] _. rewrite sum_map. cbn [fst snd].
  transitivity (w * form_value x (left_side e)); [|unfold residual; lra].
  unfold form_value. rewrite <- sum_times. apply sum_same. intros. lra.
Qed.

Lemma cancelled r modulus rows x :
  (r = Rationals -> modulus = 0%Z) -> Cancels rows modulus -> (forall u, InRing r (x u)) ->
  Multiple modulus (weighted_residual x rows + right_total rows).
Proof.
  intros Exact Vanish Integral. rewrite <- left_total_value.
  rewrite (form_value_collected _ _ _ (distinct_unique (map fst (left_total rows))))
    by (intros u; apply in_distinct).
  apply multiple_sum. intros u _. now apply (multiple_in_ring r).
Qed.

Lemma oriented_residual x rows :
  Oriented rows -> Solves Rationals x (map snd rows) -> 0 <= weighted_residual x rows.
Proof.
  intros Signs [_ Solved]. rewrite <- (sum_zero rows). apply sum_le. intros we Hin.
  specialize (Signs we Hin). specialize (Solved _ (in_map snd _ _ Hin)). unfold Satisfies in Solved.
  destruct (sense_of _); [apply multiple_of_zero in Solved|..]; nra.
Qed.

Theorem certificate_rules_out_solution r rows modulus :
  Refutes rows r modulus -> forall x, ~ Solves r x (map snd rows).
Proof.
  intros ([Exact Divides] & Vanish & False_sum) x Solved.
  pose proof (cancelled r modulus rows x Exact Vanish (proj1 Solved)) as Total.
  destruct False_sum as [[Plain Remains]|(-> & Signs & Positive)].
  - apply Remains. setoid_replace (right_total rows) with
      (weighted_residual x rows + right_total rows + inject_Z (-1) * weighted_residual x rows)
      by (unfold inject_Z; lra).
    apply multiple_plus, multiple_times, multiple_sum; [easy|]. intros we Hin.
    specialize (Plain we Hin). apply (in_map snd), Solved in Hin. unfold Satisfies in Hin.
    destruct (sense_of _); [|rewrite Plain, Qmult_0_l; apply multiple_zero..].
    apply (multiple_in_ring r); [easy..|]. destruct Hin as [k ->].
    rewrite inject_Z_mult. now apply multiple_times.
  - rewrite Exact, multiple_of_zero in Total by easy.
    pose proof (oriented_residual x rows Signs Solved). lra.
Qed.

Lemma compared_residual x s g : residual x (compared_with s g) == x (fst g) - snd g.
Proof. unfold residual, form_value. cbn -[sum]. rewrite sum_cons, sum_nil. cbn [fst snd]. lra. Qed.

Lemma restriction_residual x from u (row : affine_row) :
  residual x (Equation ((u, 1) :: tmap (fun term => ((from, fst term), - snd term)) (fst row))
                       Equals (snd row)) == x u - restricted x from row.
Proof.
  unfold residual, restricted, form_value. cbn [left_side right_side]. rewrite sum_cons, sum_map.
  cbn [fst snd]. rewrite (sum_same _ (fun term => -1 * (snd term * x (from, fst term)))).
  - rewrite sum_times. lra.
  - intros. lra.
Qed.

Lemma all_of_both {A} (P : A -> Prop) l m :
  (forall e, In e (l +++ m) -> P e) <-> (forall e, In e l -> P e) /\ (forall e, In e m -> P e).
Proof. setoid_rewrite in_tapp. firstorder. Qed.

Lemma all_of_map {A B} (f : A -> B) (P : B -> Prop) (R : A -> Prop) l :
  (forall g, P (f g) <-> R g) ->
  (forall e, In e (tmap f l) -> P e) <-> (forall g, In g l -> R g).
Proof.
  intros Same. split; [|intros All e (g & Hg & ->)%in_tmap; apply Same; auto].
  intros All g Hg. apply Same, All, in_tmap. eauto.
Qed.

(** The equations say what the definition of a global section says, and no more. *)
Theorem solutions_are_global_sections h x :
  Solves (sheaf_ring h) x (equations h) <-> IsGlobalSection h x /\ Fits h x.
Proof.
  unfold Solves, equations, IsGlobalSection, Fits. rewrite and_assoc. apply and_iff_compat_l.
  rewrite !all_of_both. repeat apply Morphisms_Prop.and_iff_morphism.
  2-4: apply all_of_map; intros g; unfold Satisfies; cbn [sense_of compared_with];
    rewrite compared_residual; (reflexivity || (unfold given, unknown in *; split; intros; lra)).
  unfold restriction_equations, Congruent. split.
  - intros All r i row Hr Hrow. rewrite <- restriction_residual.
    refine (All (Equation _ Equals _) _). apply in_each. exists r. split; [easy|].
    apply in_each. exists (i, row). split; [easy|now left].
  - intros All e (r & Hr & ([i row] & Hrow & ->%in_one)%in_each)%in_each.
    unfold Satisfies. cbn [sense_of fst snd]. rewrite restriction_residual. auto.
Qed.

Lemma section_solves_weighted h m x :
  IsGlobalSection h x -> Fits h x -> Solves (sheaf_ring h) x (map snd (weighted h m)).
Proof.
  intros Global Fitting.
  destruct (proj2 (solutions_are_global_sections h x) (conj Global Fitting)) as [Integral All].
  split; [easy|]. intros ? ([w e] & <- & Hin)%in_map_iff. apply All.
  unfold weighted, equations in *. rewrite !in_tapp, !zip_eq in *.
  intuition eauto using in_combine_r.
Qed.

Theorem certificate_rules_out_global_section h c :
  RightRefutation h c -> ~ exists x, IsGlobalSection h x /\ Fits h x.
Proof.
  intros [Refuted _] (x & Global & Fitting).
  now apply (certificate_rules_out_solution _ _ _ Refuted x), section_solves_weighted.
Qed.
