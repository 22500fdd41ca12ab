(** Scalars, places, claims and obstructions can be compared and hashed. *)

From Sheafcheck Require Export Definitions.Model.

#[export, refine] Instance Key_scalar : Key scalar := {|
  equal a b :=
    match a, b with
    | Blank, Blank => true
    | Number x, Number y => equal x y
    | Whole x, Whole y => equal x y
    | Text x, Text y | Token x, Token y => equal x y
    | _, _ => false
    end;
  hash a :=
    match a with
    | Blank => no_digest
    | Number q => hash q
    | Whole z => hash_integer z
    | Text s | Token s => hash s
    end
|}.
Proof. intros [] []; rewrite ?equal_spec; intuition congruence. Defined.

#[export] Instance Key_value : Key value := Key_list.

#[export] Instance Key_place : Key place.
Proof.
  apply (key_by (fun p => (cover_number p, address p))). intros [] []; cbn; congruence.
Defined.

#[export] Instance Key_claim : Key claim.
Proof.
  apply (key_by (fun c => (claimant c, source c, claim_place c, claimed c))).
  intros [] []; cbn; congruence.
Defined.

#[export] Instance Key_obstruction : Key obstruction.
Proof.
  apply (key_by (fun o => (kind o, obstruction_place o, culprits o, detail o))).
  intros [] []; cbn; congruence.
Defined.
