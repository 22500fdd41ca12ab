(** One weighted sum shows that a system of equations has no solution. *)

From Coq Require Import Lqa.
From Sheafcheck Require Export Definitions.Equations.

Local Open Scope Q_scope.

Lemma sum_cons {A} (term : A -> Q) x l : sum term (x :: l) == term x + sum term l.
Proof.
  assert (From : forall start, fold_left (fun total y =>
    plus total (term y)) l start == start + sum term l).
  { unfold sum. induction l as [|y l IH]; intros start; cbn [fold_left]; [lra|].
    rewrite IH, (IH (plus 0 _)). unfold plus. rewrite !reduce_eq. lra. }
  unfold sum at 1. cbn [fold_left]. rewrite From. unfold plus. rewrite reduce_eq. lra.
Qed.

Lemma sum_nil {A} (term : A -> Q) : sum term [] = 0.
Proof. reflexivity. Qed.

Lemma sum_linear {A} (f g h : A -> Q) c l :
  (forall x, In x l -> h x == c * f x + g x) -> sum h l == c * sum f l + sum g l.
Proof.
  induction l as [|x l IH]; intros Each; [rewrite !sum_nil; lra|].
  rewrite !sum_cons, IH, (Each x) by auto with datatypes. lra.
Qed.

#[export] Instance multiple_respects m : Morphisms.Proper (Morphisms.respectful Qeq iff)
  (Multiple m).
Proof. intros p q Same. unfold Multiple. now setoid_rewrite Same. Qed.

Lemma multiple_zero m : Multiple m 0.
Proof. now exists 0%Z. Qed.

Lemma multiple_plus m p q : Multiple m p -> Multiple m q -> Multiple m (p + q).
Proof. intros [j ->] [k ->]. exists (j + k)%Z. now rewrite Z.mul_add_distr_r, inject_Z_plus. Qed.

Lemma multiple_times m k q : Multiple m q -> Multiple m (inject_Z k * q).
Proof. intros [j ->]. exists (k * j)%Z. now rewrite <- inject_Z_mult, Z.mul_assoc. Qed.

Lemma multiple_sum {A} m (term : A -> Q) l :
  (forall x, In x l -> Multiple m (term x)) -> Multiple m (sum term l).
Proof.
  induction l as [|x l IH]; intros Each; [apply multiple_zero|].
  rewrite sum_cons. apply multiple_plus; auto with datatypes.
Qed.

Lemma weighted_residuals unknowns x (weighted : list (Z * equation)) :
  let total side := sum (fun we => inject_Z (fst we) * side (snd we)) weighted in
  total (residual unknowns x) ==
  sum (fun j => total (fun e => coefficient e j) * x j) (range unknowns) - total right_side.
Proof.
  cbv zeta. induction weighted as [|[w e] rest IH].
  - rewrite !sum_nil. induction (range unknowns) as [|j l IH]; [easy|].
    rewrite sum_cons, sum_nil. lra.
  - rewrite !sum_cons, IH. cbn [fst snd]. unfold residual.
    set (others := fun j => sum _ rest * x j).
    rewrite (sum_linear (fun j => coefficient e j * x j) others (fun j =>
      sum _ ((w, e) :: rest) * x j) (inject_Z w)).
    + lra.
    + intros j _. rewrite sum_cons. unfold others. cbn [fst snd]. lra.
Qed.

Theorem certificate_rules_out_solution r unknowns weighted modulus :
  Refutes r unknowns weighted modulus -> forall x, ~ Solves r unknowns x (map snd weighted).
Proof.
  intros ([Exact Divides] & Vanish & Remains) x [Integral Solved]. apply Remains.
  pose proof (weighted_residuals unknowns x weighted) as Split. cbv beta zeta in Split.
  set (left_side := sum _ (range unknowns)) in Split.
  set (residuals := sum _ weighted) in Split at 1.
  setoid_replace (sum (fun we => inject_Z (fst we) * right_side (snd we)) weighted)
    with (left_side + inject_Z (-1) * residuals) by (unfold inject_Z at 2; lra).
  apply multiple_plus; [|apply multiple_times]; apply multiple_sum.
  - intros j Hj%in_range. specialize (Vanish j Hj). destruct Integral as [Field|Integral].
    + rewrite (Exact Field) in *. destruct Vanish as [k ->]. rewrite Z.mul_0_r, Qmult_0_l.
      apply multiple_zero.
    + destruct (Integral j Hj) as [k ->]. rewrite Qmult_comm. now apply multiple_times.
  - intros we Hin%(in_map snd)%Solved. apply multiple_times. destruct Hin as [k ->].
    rewrite inject_Z_mult. now apply multiple_times.
Qed.
