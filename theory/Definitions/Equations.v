(** Linear equations over a ring, their solutions, and certificates that there is none. *)

From Sheafcheck Require Export Definitions.Rings.

Definition sum {A} (term : A -> Q) (l : list A) : Q :=
  fold_left (fun total x => plus total (term x)) l 0%Q.

(** Modulo 0, this is equality. *)
Definition Multiple (modulus : Z) (q : Q) : Prop := exists k, (q == inject_Z (k * modulus))%Q.

Definition characteristic (r : ring) : Z := match r with Residues n => n | _ => 0 end.

Record equation := { coefficient : Z -> Q; right_side : Q }.

Section System.
  Variables (r : ring) (unknowns : Z).

  Definition residual (x : Z -> Q) (e : equation) : Q :=
    (sum (fun j => coefficient e j * x j) (range unknowns) - right_side e)%Q.

  Definition InRing (x : Z -> Q) : Prop :=
    r = Rationals \/ forall j, 0 <= j < unknowns -> Multiple 1 (x j).

  Definition Solves (x : Z -> Q) (equations : list equation) : Prop :=
    InRing x /\ forall e, In e equations -> Multiple (characteristic r) (residual x e).

  (** The weighted sum of the equations reads "0 = not 0", by a modulus that the ring admits. *)
  Definition Refutes (weighted : list (Z * equation)) (modulus : Z) : Prop :=
    let total side := sum (fun we => inject_Z (fst we) * side (snd we))%Q weighted in
    ((r = Rationals -> modulus = 0) /\ Multiple modulus (inject_Z (characteristic r))) /\
    (forall j, 0 <= j < unknowns -> Multiple modulus (total (fun e => coefficient e j))) /\
    ~ Multiple modulus (total right_side).
End System.
