(** The rings of a site. Every element is kept as a rational in one canonical form. *)

From Sheafcheck Require Export Base.Attempt Base.Rational.

Inductive ring := Rationals | Integers | Residues (modulus : Z).

Definition canonical (r : ring) (q : Q) : Q :=
  match r with Residues n => inject_Z (Qnum q mod n) | _ => reduce q end.

Definition is_modular (r : ring) : bool := match r with Residues _ => true | _ => false end.

Definition belongs (r : ring) (q : Q) : bool :=
  match r with Rationals => true | _ => is_integer q end.

(** Euclid's algorithm, carrying the multiple of [a] that each remainder is. *)
Definition inverse_modulo (a n : Z) : option Z :=
  let euclid '(r, s, r', s') :=
    if r' =? 0 then inr s else inl (r', s', r mod r', s - r / r' * s') in
  match loop euclid (a mod n, 1, n, 0) with
  | Ok s => if (a * s) mod n =? 1 then Some s else None
  | _ => None
  end.

(** [None] for zero, a non-divisor over Z, or a non-unit over Z/n. *)
Definition divide (r : ring) (a b : Q) : option Q :=
  match r with
  | Residues n => option_map (fun s => canonical r (a * inject_Z s)) (inverse_modulo (Qnum b) n)
  | _ => if is_zero b then None else let q := over a b in if belongs r q then Some q else None
  end.

Definition power (r : ring) (a : Q) (e : Z) : option Q :=
  let raise := Pos.iter_op (fun x y => canonical r (x * y)) in
  match e with
  | Z0 => Some 1%Q
  | Zpos e => Some (raise e a)
  | Zneg e => divide r 1 (raise e a)
  end.
