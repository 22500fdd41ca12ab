(** What a problem about JSON documents means. *)

From Sheafcheck Require Export Definitions.Assembly Decode.Text.

(** Whatever is not an object is one value, however deep it is. *)
Inductive document := Leaf (v : value) | Object (fields : list (string * document)).

Record documents := {
  document_views : list (string * document);
  ignored : string -> bool;
  document_tolerance : tolerance;
  documents_disjoint : bool
}.

Definition child_pointer (pointer name : string) : string :=
  pointer ^^ "/" ^^ replace "/" "~1" (replace "~" "~0" name).

Definition at_pointer (pointer : string) : place := Place 0 [Text pointer].
Definition empty_object : value := [Token "{}"].

Section Meaning.
  Variable d : documents.

  (** [Part p whole q part]: within [whole], which lies at [p], [part] lies at [q], and neither it
      nor anything on the way to it is ignored. *)
  Inductive Part : string -> document -> string -> document -> Prop :=
  | itself p whole : ignored d p = false -> Part p whole p whole
  | in_field p fields name child q part :
      ignored d p = false -> In (name, child) fields -> Part (child_pointer p name) child q part ->
      Part p (Object fields) q part.

  Definition Has (view pointer : string) (part : document) : Prop :=
    exists root, In (view, root) (document_views d) /\ Part "" root pointer part.

  Definition DocumentClaims (c : claim) : Prop :=
    (exists view pointer v, Has view pointer (Leaf v) /\ c = Claim view (at_pointer pointer) v 0) \/
    (exists view pointer fields, Has view pointer (Object fields) /\
       (exists other v, Has other pointer (Leaf v)) /\
         c = Claim view (at_pointer pointer) empty_object 0).

  (** A glued document has every field of every view, even one that holds an empty object. *)
  Definition DocumentOutline (c : claim) : Prop :=
    exists view pointer part,
      Has view pointer part /\ c = Claim view (in_outline [Text pointer]) [] 0.

  Definition documents_meaning : meaning := {|
    views := tmap fst (document_views d);
    tolerance_at _ := document_tolerance d;
    Claims := DocumentClaims;
    Fault _ := False;
    Excused _ := documents_disjoint d = true
  |}.
End Meaning.
