(** Scalars, places, claims and obstructions can be compared and hashed. *)

From Sheafcheck Require Export Definitions.Model.

#[export, refine] Instance Key_scalar : Key scalar := {|
  equal a b :=
    match a, b with
    | Blank, Blank => true
    | Number x, Number y | Inner x, Inner y => equal x y
    | Whole x, Whole y => equal x y
    | Text x, Text y | Token x, Token y | Note x, Note y => equal x y
    | _, _ => false
    end;
  hash a :=
    match a with
    | Blank => no_digest
    | Number q | Inner q => hash q
    | Whole z => hash_integer z
    | Text s | Token s | Note s => hash s
    end
|}.
Proof. intros [] []; rewrite ?equal_spec; intuition congruence. Defined.

#[export] Instance Key_value : Key value := Key_list.

#[export, refine] Instance Key_place : Key place := {|
  equal p q := (cover_number p =? cover_number q) && @equal value _ (address p) (address q);
  hash p := mix (hash_integer (cover_number p)) (@hash value _ (address p))
|}.
Proof.
  intros [] []. cbn. rewrite andb_true_iff, Z.eqb_eq, equal_spec. intuition congruence.
Defined.

#[export, refine] Instance Key_claim : Key claim := {|
  equal c d := equal (claimant c) (claimant d) && (source c =? source d) &&
               equal (claim_place c) (claim_place d) && equal (claimed c) (claimed d);
  hash c := mix (mix (hash (claimant c)) (hash (source c)))
                (mix (hash (claim_place c)) (hash (claimed c)))
|}.
Proof.
  intros [] []. cbn. rewrite !andb_true_iff, Z.eqb_eq, !equal_spec. intuition congruence.
Defined.

#[export] Instance Key_obstruction : Key obstruction.
Proof.
  apply (key_by (fun o => (kind o, obstruction_place o, culprits o, detail o, holdings o))).
  intros [] []; cbn; congruence.
Defined.
