(** Reading the document that [glue] wrote. *)

From Sheafcheck Require Export Decode.Documents.

(** Where no view has anything but an object, no value is claimed: so an object is a filler. *)
Fixpoint document_contents (pointer : string) (whole : document) : list content :=
  Content (in_outline [Text pointer]) (fun _ => true) false ::
  match whole with
  | Leaf v => [Content (at_pointer pointer) (equal v) false]
  | Object fields =>
      Content (at_pointer pointer) (equal empty_object) true ::
      over_children (fun f => document_contents (child_pointer pointer (fst f)) (snd f)) fields
  end.

(** Whether the way down these fields ends early, at something that is not an object. *)
Fixpoint ends_early (tokens : list string) (whole : document) : bool :=
  match tokens, whole with
  | [], _ => false
  | _, Leaf _ => true
  | token :: rest, Object fields =>
      existsb (ends_early rest) (optional (assoc (field_named token) fields))
  end.

Definition read_glued_document (io : reader) (d : documents) (bytes : string)
    : attempt glued_file :=
  do j <- parse_json io bytes; do whole <- as_document j;
  let is_void := match whole with Object [] => ignored d "" | _ => false end in
  Ok {| contents := when negb is_void; document_contents "" whole;
        displaced p := match address p with
                       | [Text pointer] => ends_early (tl (split_at "/" pointer)) whole
                       | _ => false
                       end |}.
