(** Linear equations and inequalities over a ring, their solutions, and certificates that there is
    none. *)

From Sheafcheck Require Export Definitions.Rings.

Local Open Scope Q_scope.

Definition sum {A} (term : A -> Q) (l : list A) : Q :=
  fold_left (fun total x => plus total (term x)) l 0.

(** Modulo 0, this is equality. *)
Definition Multiple (modulus : Z) (q : Q) : Prop := exists k, q == inject_Z (k * modulus).

Definition characteristic (r : ring) : Z := match r with Residues n => n | _ => 0%Z end.

Definition Congruent (r : ring) (a b : Q) : Prop := Multiple (characteristic r) (a - b).

Definition InRing (r : ring) (q : Q) : Prop := r = Rationals \/ Multiple 1 q.

(** One coordinate of the value on one open. *)
Definition unknown : Type := string * Z.

(** A linear form is a list of terms. An unknown may be in several. *)
Definition form_value {K} (x : K -> Q) (terms : list (K * Q)) : Q :=
  sum (fun term => snd term * x (fst term)) terms.

Definition coefficient (terms : list (unknown * Q)) (u : unknown) : Q :=
  sum snd (having fst u terms).

Inductive sense := Equals | AtLeast | AtMost.

Record equation := Equation { left_side : list (unknown * Q); sense_of : sense; right_side : Q }.

Definition residual (x : unknown -> Q) (e : equation) : Q :=
  form_value x (left_side e) - right_side e.

Definition Satisfies (r : ring) (x : unknown -> Q) (e : equation) : Prop :=
  match sense_of e with
  | Equals => Multiple (characteristic r) (residual x e)
  | AtLeast => 0 <= residual x e
  | AtMost => residual x e <= 0
  end.

Definition Solves (r : ring) (x : unknown -> Q) (system : list equation) : Prop :=
  (forall u, InRing r (x u)) /\ forall e, In e system -> Satisfies r x e.

Section Weighted.
  Variable weighted : list (Q * equation).

  Definition left_total : list (unknown * Q) :=
    each we <- weighted; tmap (fun term => (fst term, fst we * snd term)) (left_side (snd we)).

  Definition right_total : Q := sum (fun we => fst we * right_side (snd we)) weighted.

  Definition Cancels (modulus : Z) : Prop := forall u, Multiple modulus (coefficient left_total u).

  (** Once weighted, every inequality reads "at least". *)
  Definition Oriented : Prop :=
    forall we, In we weighted ->
      match sense_of (snd we) with
      | Equals => True | AtLeast => 0 <= fst we | AtMost => fst we <= 0
      end.

  Definition OnlyEquations (r : ring) : Prop :=
    forall we, In we weighted ->
      match sense_of (snd we) with Equals => InRing r (fst we) | _ => fst we == 0 end.

  (** The weighted sum reads "0 = not 0", by a modulus that the ring admits, or "0 is at least a
      positive number". *)
  Definition Refutes (r : ring) (modulus : Z) : Prop :=
    ((r = Rationals -> modulus = 0%Z) /\ Multiple modulus (inject_Z (characteristic r))) /\
    Cancels modulus /\
    (OnlyEquations r /\ ~ Multiple modulus right_total \/
     r = Rationals /\ Oriented /\ ~ right_total <= 0).
End Weighted.
