(** Reading a problem about documents. *)

From Sheafcheck Require Export Decode.Fields Definitions.Documents.

(** A JSON value spelt out as scalars, in a form that equal values share: numbers in lowest terms,
    and fields in order of name. No [Number] appears, since no tolerance reaches inside a list. *)
Fixpoint spell_out (j : json) : attempt value :=
  match j with
  | JNull => Ok [Token "null"]
  | JBool b => Ok [Token (if b then "true" else "false")]
  | JString s => Ok [Text s]
  | JNumber _ => do q <- as_number j; Ok [Whole (Qnum q); Whole (Z.pos (Qden q))]
  | JList items =>
      do inside <- traverse_flat spell_out items; Ok (Token "[" :: inside +++ [Token "]"])
  | JObject fields =>
      do named <- traverse (fun f => do v <- spell_out (snd f); Ok (fst f, v)) fields;
      Ok (if is_empty named then empty_object
          else Token "{" :: (each f <- sort_by fst named; Text (fst f) :: snd f) +++ [Token "}"])
  end.

Definition value_of_json (j : json) : attempt value :=
  match j with JNumber _ => do q <- as_number j; Ok [Number q] | _ => spell_out j end.

Fixpoint as_document (j : json) : attempt document :=
  match j with
  | JObject fields =>
      do children <- traverse (fun f => do child <- as_document (snd f); Ok (fst f, child)) fields;
      Ok (Object children)
  | _ => do v <- value_of_json j; Ok (Leaf v)
  end.

Definition read_document_views (io : reader) (view : json) : attempt (list (string * document)) :=
  do _ <- only ["name"; "file"; "data"; "pointer"] view;
  do pointer <- field_or "" "pointer" as_text view;
  let rooted name j := do root <- follow pointer j; do d <- as_document root; Ok (name, d) in
  match field "data" view with
  | Some data => do name <- needed "name" as_text view; traverse (rooted name) [data]
  | None =>
      do pattern <- needed "file" as_text view; do paths <- expand io pattern;
      do named <- name_views view paths;
      traverse (fun '(name, path) => do j <- read_json io path; within path (rooted name j)) named
  end.

(** A report gives a document's value as its JSON text. *)
Definition spells_document (io : reader) (j : json) (v : value) : bool :=
  equal (succeeded (do text <- as_text j; do parsed <- parse_json io text; value_of_json parsed))
    (Some v).

Definition read_documents (io : reader) (common : settings) (j : json)
    : attempt (loaded documents) :=
  do _ <- only_in_problem ["views"; "ignore"] j;
  do patterns <- field_or [] "ignore" (list_of as_text) j;
  do skipped <- any_glob patterns;
  do listed <- needed "views" (list_of (read_document_views io)) j;
  let all := each some_views <- listed; some_views in
  do _ <- distinct_views (tmap fst all);
  Ok (Loaded {| document_views := all; ignored := skipped;
                document_tolerance := allowed common; documents_disjoint := disjoint common |}
             (plain_notation (fun _ => spells_document io) (fun _ =>
               false)) (text_address "pointer")).
