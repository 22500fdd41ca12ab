(** The dimension of a matrix's kernel over a field. *)

From Coq Require Import Znumtheory.
From Sheafcheck Require Export Definitions.Rings.

Record scalars := {
  carrier : Type;
  Same : carrier -> carrier -> Prop;
  embed : Q -> carrier;
  add : carrier -> carrier -> carrier;
  multiply : carrier -> carrier -> carrier
}.

Definition rationals : scalars :=
  {| carrier := Q; Same := Qeq; embed q := q; add := Qplus; multiply := Qmult |}.

(** Over Z/n a matrix holds only integers. *)
Definition residues (p : Z) : scalars :=
  {| carrier := Z; Same a b := (p | a - b); embed := Qnum; add := Z.add; multiply := Z.mul |}.

(** Each row lists columns, from 0, with their entries. *)
Record matrix := { column_count : Z; matrix_rows : list (list (Z * Q)) }.

Section Kernel.
  Variables (F : scalars) (a : matrix).

  Definition Vanishes (y : carrier F) : Prop := Same F y (embed F 0).

  Definition row_times (x : Z -> carrier F) (row : list (Z * Q)) : carrier F :=
    fold_right (fun entry => add F (multiply F (embed F (snd entry)) (x (fst entry))))
      (embed F 0) row.

  Definition InKernel (x : Z -> carrier F) : Prop :=
    forall row, In row (matrix_rows a) -> Vanishes (row_times x row).

  (** Some [k] coordinates can be chosen at will, and they determine the rest. *)
  Definition KernelDimension (k : Z) : Prop :=
    exists free, (NoDup free /\ size free = k /\ forall j, In j free -> 0 <= j < column_count a) /\
      (forall chosen, exists x, InKernel x /\ forall j, In j free -> Same F (x j) (chosen j)) /\
      (forall x, InKernel x -> (forall j, In j free -> Vanishes (x j)) ->
                 forall j, 0 <= j < column_count a -> Vanishes (x j)).
End Kernel.

(** Over Z, the kernel's rank is its dimension over Q. Over Z/n, it needs as many generators as
    its greatest dimension modulo a prime factor of n. *)
Definition Nullity (r : ring) (a : matrix) (k : Z) : Prop :=
  match r with
  | Residues n =>
      (exists p, prime p /\ (p | n) /\ KernelDimension (residues p) a k) /\
      (forall p d, prime p -> (p | n) -> KernelDimension (residues p) a d -> d <= k)
  | _ => KernelDimension rationals a k
  end.
