(** A place with many claims can be judged without looking at every pair. *)

From Coq Require Import Lqa.
From Sheafcheck Require Export Definitions.Model.

Definition AllPairs {A} (R : A -> A -> Prop) (l : list A) : Prop :=
  forall a b, In a l -> In b l -> R a b.

Theorem representative_decides_all_pairs {A} (Same : A -> A -> Prop) (l : list A) (chosen : A) :
  Equivalence Same -> In chosen l ->
  AllPairs Same l <-> forall a, In a l -> Same chosen a.
Proof.
  intros Laws Chosen. split; [auto|]. intros Like a b Ha Hb.
  transitivity chosen; [symmetry|]; auto.
Qed.

Local Open Scope Q_scope.

Lemma abs_cases x : Qabs x == x /\ 0 <= x \/ Qabs x == - x /\ x <= 0.
Proof.
  destruct (Qlt_le_dec x 0) as [Sign%Qlt_le_weak|Sign]; [right|left]; auto using Qabs_neg, Qabs_pos.
Qed.

Lemma max_cases x y : Qmax x y == y /\ x <= y \/ Qmax x y == x /\ y <= x.
Proof. destruct (Q.max_spec x y); lra. Qed.

Lemma close_symmetric t a b : Close t a b -> Close t b a.
Proof. unfold Close. now rewrite Qabs_Qminus, Q.max_comm. Qed.

(** Moving two numbers towards each other shrinks their distance by at least as much as it
    shrinks the larger magnitude, so with [relative t <= 1] they stay close. *)
Lemma close_within t least a b greatest :
  0 <= relative t <= 1 -> least <= a -> a <= b -> b <= greatest ->
  Close t least greatest -> Close t a b.
Proof.
  unfold Close. intros Rel ? ? ?.
  set (wide := Qmax (Qabs least) (Qabs greatest)). set (narrow := Qmax (Qabs a) (Qabs b)).
  assert (Shrinks : wide - narrow <= (greatest - least) - (b - a)).
  { pose proof (Q.le_max_l (Qabs a) (Qabs b)). pose proof (Q.le_max_r (Qabs a) (Qabs b)).
    pose proof (max_cases (Qabs least) (Qabs greatest)). subst wide narrow.
    pose proof (abs_cases least). pose proof (abs_cases greatest).
    pose proof (abs_cases a). pose proof (abs_cases b). lra. }
  rewrite (Qabs_neg (least - greatest)), (Qabs_neg (a - b)) by lra. clearbody wide narrow.
  destruct (Qlt_le_dec narrow wide); nra.
Qed.

Theorem extremes_decide_all_pairs t (l : list Q) least greatest :
  0 <= relative t <= 1 -> In least l -> In greatest l ->
  (forall x, In x l -> least <= x <= greatest) ->
  AllPairs (Close t) l <-> Close t least greatest.
Proof.
  intros Rel Least Greatest Between. split; [auto|]. intros Near a b Ha%Between Hb%Between.
  destruct (Qlt_le_dec a b); [|apply close_symmetric];
    apply (close_within t least _ _ greatest); try easy; lra.
Qed.

(** The bound on [relative t] is needed: here -1 and 4 are close, but -1 and 1 are not. *)
Example extremes_mislead_above_one :
  let t := {| absolute := 0; relative := 3 # 2 |} in Close t (-1) 4 /\ ~ Close t (-1) 1.
Proof. split; [easy|]. intros Near. now apply Near. Qed.

(** Nor can a representative serve under a tolerance: 1 is close to 0 and to 2. *)
Example tolerance_is_not_transitive :
  let t := {| absolute := 1; relative := 0 |} in Close t 1 0 /\ Close t 1 2 /\ ~ Close t 0 2.
Proof. repeat split; [easy..|]. intros Near. now apply Near. Qed.
