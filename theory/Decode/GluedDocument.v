(** Reading the document that [glue] wrote. *)

From Sheafcheck Require Export Decode.Documents.

(** An ignored item is written as null, so that later ones keep their indices. *)
Definition is_null (part : document) : bool :=
  match part with Leaf v => equal v [Token "null"] | _ => false end.

(** Where no view has anything but a branch, no value is claimed: so a branch is a filler. *)
Fixpoint document_contents (skipped : string -> bool) (pointer : string) (whole : document)
    : list content :=
  Content (in_outline [Text pointer]) (fun _ => true) false ::
  match whole with
  | Leaf v => [Content (at_pointer pointer) (equal v) false]
  | Branch is_list fields =>
      Content (at_pointer pointer) (equal (empty_branch is_list)) true ::
      over_children (fun f =>
        let here := child_pointer pointer (fst f) in
        when negb (is_list && skipped here && is_null (snd f));
        document_contents skipped here (snd f)) fields
  end.

(** Whether the way down ends early: at a leaf, or at a branch of another sort than the one that has
    the next step. [is_item] tells whether a pointer is that of a list's item. *)
Fixpoint ends_early (is_item : string -> bool) (pointer : string) (tokens : list string)
    (whole : document) : bool :=
  match tokens, whole with
  | [], _ => false
  | _, Leaf _ => true
  | token :: rest, Branch is_list fields =>
      let here := pointer ^^ "/" ^^ token in
      xorb is_list (is_item here) ||
      existsb (ends_early is_item here rest) (optional (assoc (field_named token) fields))
  end.

Definition read_glued_document (io : reader) (common : settings) (problem : json) (d : documents)
    (bytes : string) : attempt glued_file :=
  do rules <- read_list_rules common problem;
  decline "a glued document with lists that are matched by key" if has_key_rule rules;
  do j <- parse_json io bytes; do whole <- as_root rules (ignored d) [] j;
  let is_void := match whole with Branch false [] => ignored d "" | _ => false end in
  let is_item :=
    contains (set_of (each view <- document_views d; child_pointers true "" (snd view))) in
  Ok {| contents := when negb is_void; document_contents (ignored d) "" whole;
        displaced p := match address p with
                       | [Text pointer] => ends_early is_item "" (tl (split_at "/" pointer)) whole
                       | _ => false
                       end |}.
