(** Finite sums of rationals, and multiples of an integer. *)

From Coq Require Import Lqa.
From Sheafcheck Require Export Definitions.Equations.

Local Open Scope Q_scope.

Section Sums.
  Context {A : Type}.
  Implicit Types (f g : A -> Q) (l : list A).

  Lemma sum_cons f x l : sum f (x :: l) == f x + sum f l.
  Proof.
    assert (From : forall start,
              fold_left (fun total y => plus total (f y)) l start == start + sum f l).
    { unfold sum. induction l as [|y l IH]; intros start; cbn [fold_left]; [lra|].
      rewrite IH, (IH (plus 0 _)). unfold plus. rewrite !reduce_eq. lra. }
    unfold sum at 1. cbn [fold_left]. rewrite From. unfold plus. rewrite reduce_eq. lra.
  Qed.

  Lemma sum_nil f : sum f [] = 0.
  Proof. reflexivity. Qed.

  Lemma sum_app f l m : sum f (l +++ m) == sum f l + sum f m.
  Proof.
    rewrite tapp_eq. induction l as [|x l IH]; cbn [app]; [rewrite sum_nil; lra|].
    rewrite !sum_cons. lra.
  Qed.

  Lemma sum_plus f g l : sum (fun x => f x + g x) l == sum f l + sum g l.
  Proof. induction l; [easy|]. rewrite !sum_cons. lra. Qed.

  Lemma sum_times c f l : sum (fun x => c * f x) l == c * sum f l.
  Proof. induction l; [rewrite !sum_nil|rewrite !sum_cons]; lra. Qed.

  Lemma sum_le f g l : (forall x, In x l -> f x <= g x) -> sum f l <= sum g l.
  Proof.
    induction l as [|x l IH]; intros Each; [easy|]. rewrite !sum_cons.
    apply Qplus_le_compat; auto with datatypes.
  Qed.

  Lemma sum_same f g l : (forall x, In x l -> f x == g x) -> sum f l == sum g l.
  Proof. intros Each. apply Qle_antisym; apply sum_le; intros x ->%Each; apply Qle_refl. Qed.

  Lemma sum_zero l : sum (fun _ => 0) l == 0.
  Proof. induction l; [easy|]. rewrite sum_cons. lra. Qed.
End Sums.

Lemma sum_map {A B} (f : B -> Q) (g : A -> B) l : sum f (tmap g l) == sum (fun x => f (g x)) l.
Proof. rewrite tmap_eq. induction l; [easy|]. cbn [map]. rewrite !sum_cons. lra. Qed.

Lemma sum_each {A B} (f : B -> Q) (g : A -> list B) l :
  sum f (tflat_map g l) == sum (fun x => sum f (g x)) l.
Proof.
  rewrite tflat_map_eq. induction l; [easy|]. cbn [flat_map].
  rewrite <- tapp_eq, sum_app, sum_cons. lra.
Qed.

Lemma sum_at {K} `{Key K} (f : K -> Q) k keys : NoDup keys ->
  sum (fun u => if equal u k then f u else 0) keys == if member k keys then f k else 0.
Proof.
  induction 1 as [|u keys New _ IH]; [easy|]. rewrite sum_cons, IH. unfold member. cbn [existsb].
  fold (member k keys). rewrite <- member_spec in New.
  destruct (equalP u k), (equalP k u); subst; try congruence; cbn [orb]; [|lra].
  destruct (member _ keys); [easy|lra].
Qed.

(** A form's value, unknown by unknown. *)
Lemma form_value_collected x terms keys : NoDup keys -> incl (map fst terms) keys ->
  form_value x terms == sum (fun u => x u * coefficient terms u) keys.
Proof.
  intros Unique. unfold form_value, coefficient. induction terms as [|[k c] terms IH].
  - intros _. rewrite sum_nil, <- (sum_zero keys). apply sum_same. intros. cbn. lra.
  - intros [Here%member_spec Rest%IH]%incl_cons_inv. rewrite sum_cons, Rest. cbn [fst snd] in *.
    pose proof (sum_at (fun u => c * x u) k keys Unique) as One.
    unfold unknown in *. rewrite Here in One. rewrite <- One, <- sum_plus.
    apply sum_same. intros u _. unfold having. cbn [filter fst].
    destruct (equal u k); rewrite ?sum_cons; cbn [snd]; lra.
Qed.

#[export] Instance multiple_respects m :
  Morphisms.Proper (Morphisms.respectful Qeq iff) (Multiple m).
Proof. intros p q Same. unfold Multiple. now setoid_rewrite Same. Qed.

Lemma multiple_of_zero q : Multiple 0 q <-> q == 0.
Proof. split; [intros [k ->]; now rewrite Z.mul_0_r|now exists 0%Z]. Qed.

Lemma multiple_zero m : Multiple m 0.
Proof. now exists 0%Z. Qed.

Lemma multiple_plus m p q : Multiple m p -> Multiple m q -> Multiple m (p + q).
Proof. intros [j ->] [k ->]. exists (j + k)%Z. now rewrite Z.mul_add_distr_r, inject_Z_plus. Qed.

Lemma multiple_times m k q : Multiple m q -> Multiple m (inject_Z k * q).
Proof. intros [j ->]. exists (k * j)%Z. now rewrite <- inject_Z_mult, Z.mul_assoc. Qed.

Lemma multiple_in_ring r m a q :
  (r = Rationals -> m = 0%Z) -> InRing r a -> Multiple m q -> Multiple m (a * q).
Proof.
  intros Exact [->%Exact|[k ->]]; [|apply multiple_times].
  rewrite !multiple_of_zero. intros ->. lra.
Qed.

Lemma multiple_sum {A} m (term : A -> Q) l :
  (forall x, In x l -> Multiple m (term x)) -> Multiple m (sum term l).
Proof.
  induction l as [|x l IH]; intros Each; [apply multiple_zero|].
  rewrite sum_cons. apply multiple_plus; auto with datatypes.
Qed.
