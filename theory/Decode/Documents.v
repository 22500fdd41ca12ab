(** Reading a problem about documents. *)

From Sheafcheck Require Export Decode.JsonValues Definitions.Documents.

(** No tolerance reaches inside a list that is one value. *)
Definition whole_value : json -> attempt value :=
  spell_out (fun q => [Whole (Qnum q); Whole (Z.pos (Qden q))]).

Definition value_of_json (j : json) : attempt value :=
  match j with JNumber _ => do q <- as_number j; Ok [Number q] | _ => whole_value j end.

(** Lists with the same items, in any order but as many times, have one such value. *)
Definition value_of_set (items : list json) : attempt value :=
  do inside <- traverse whole_value items;
  Ok (Token "set" :: tmap Token (sort_texts (tmap encoded inside))).

Inductive list_rule := ByIndex | AsWhole | AsSet | ByKey (members : list string).

Definition as_list_rule (j : json) : attempt list_rule :=
  match j with
  | JObject _ =>
      do _ <- only ["key"] j; do members <- needed "key" (one_or_list_of as_text) j;
      require negb (is_empty members) else "a key needs a member"; Ok (ByKey members)
  | _ => one_of [("order", ByIndex); ("whole", AsWhole); ("set", AsSet)] j
  end.

Record list_rules := {
  stated_rules : string -> list list_rule;  (** by pointer *)
  usual_rule : list_rule;
  has_key_rule : bool
}.

Definition read_list_rules (common : settings) (problem : json) : attempt list_rules :=
  do stated <- field_or [] "lists" (map_of as_list_rule) problem;
  do rules_at <- glob_entries stated;
  Ok {| stated_rules := rules_at; usual_rule := if is_version_1 common then AsWhole else ByIndex;
        has_key_rule :=
          existsb (fun r => match snd r with ByKey _ => true | _ => false end) stated |}.

(** An item's name under a key, such as [name=web,port=80]. *)
Definition item_name (members : list string) (item : json) : option string :=
  succeeded (
    do parts <- traverse (fun name =>
      do text <- match member_at (split_at "." name) item with
                 | Some (JString s) => Ok s
                 | Some (JNumber _ as j) => do q <- as_number j; Ok (write_exact q)
                 | Some (JBool b) => Ok (if b then "true" else "false")
                 | Some JNull => Ok "null"
                 | _ => Bad "no key"
                 end;
      Ok (name ^^ "=" ^^ text)) members;
    Ok (String.concat "," parts)).

Definition items_of (j : json) : list json := match j with JList items => items | _ => [] end.

Section Lists.
  Variables (rules : list_rules) (skipped : string -> bool).

  (** The first that applies. A key does if every item of every view's list has it. *)
  Definition rule_for (pointer : string) (peers : list json) : list_rule :=
    let applies rule :=
      match rule with
      | ByKey members =>
          forallb (fun item => is_some (item_name members item)) (tflat_map items_of peers)
      | _ => true
      end in
    default (usual_rule rules) (find applies (stated_rules rules pointer)).

  Definition named_items (rule : list_rule) (j : json) : list (string * json) :=
    match rule with
    | ByKey members => tmap (fun item => (default "" (item_name members item), item)) (items_of j)
    | _ => tmap (fun '(i, item) => (write_natural i, item)) (numbered (items_of j))
    end.

  (** [peers] is what all views have at [pointer]; only a key needs it. *)
  Fixpoint as_document (depth : nat) (pointer : string) (peers : list json) (j : json)
      : attempt document :=
    match depth with O => Bad "nested too deep" | S depth =>
      let branch is_list (children_of : json -> list (string * json)) :=
        let beside := index_by fst (tflat_map children_of peers) in
        do children <- traverse (fun '(name, child) =>
          do part <- as_document depth (child_pointer pointer name)
                       (tmap snd (lookup beside name)) child;
          Ok (name, part)) (children_of j);
        require negb (is_list && has_key_rule rules && repeats (tmap fst children))
          else "the list at " ^^ quoted pointer ^^ " repeats a key";
        Ok (Branch is_list children) in
      let leaf v := do v <- v; Ok (Leaf v) in
      if has_key_rule rules && skipped pointer then Ok (Leaf []) else
      match j with
      | JObject _ => branch false (fun peer => default [] (succeeded (as_fields peer)))
      | JList items =>
          match rule_for pointer peers with
          | AsWhole => leaf (whole_value j)
          | AsSet => leaf (value_of_set items)
          | rule => branch true (named_items rule)
          end
      | _ => leaf (value_of_json j)
      end
    end.

  Definition as_root (roots : list json) : json -> attempt document :=
    as_document 256 "" (when has_key_rule rules; roots).
End Lists.

(** Each view's name, whether it may lack fields, and its root. *)
Definition read_document_views (io : reader) (common : settings) (view : json)
    : attempt (list (string * (bool * json))) :=
  do _ <- only ["name"; "file"; "data"; "pointer"; "allow"] view;
  do pointer <- field_or "" "pointer" as_text view;
  do waived <- view_waivers common view;
  let rooted name j :=
    do root <- follow pointer j; Ok (name, (member MissingFields waived, root)) in
  match field "data" view with
  | Some data => do name <- needed "name" as_text view; traverse (rooted name) [data]
  | None =>
      do pattern <- needed "file" (as_path common) view; do paths <- expand io pattern;
      do named <- name_views view paths;
      traverse (fun '(name, path) =>
        do _ <- decline_extensions ["yaml"; "yml"] path;
        do j <- read_json io path; within path (rooted name j)) named
  end.

(** A report gives a document's value as its JSON text. *)
Definition spells_document (io : reader) (j : json) (v : value) : bool :=
  equal (Some v) (succeeded (
    do text <- as_text j; do parsed <- parse_json io text;
    match parsed with
    | JList items => if equal (hd Blank v) (Token "set") then value_of_set items
                     else whole_value parsed
    | _ => value_of_json parsed
    end)).

(** The pointers of the items of lists, or of the members of objects. *)
Fixpoint child_pointers (of_lists : bool) (pointer : string) (whole : document) : list string :=
  match whole with
  | Leaf _ => []
  | Branch is_list children =>
      over_children (fun child =>
        let here := child_pointer pointer (fst child) in
        (when Bool.eqb is_list of_lists; [here]) +++ child_pointers of_lists here (snd child))
        children
  end.

(** A report could not tell the item [/a/0] from a member named 0. *)
Definition pointers_are_plain (trees : list document) : attempt unit :=
  let items := tflat_map (child_pointers true "") trees in
  decline "an item and a member at one pointer"
    if existsb (contains (set_of items))
         (when negb (is_empty items); tflat_map (child_pointers false "") trees);
  Ok tt.

Definition read_documents (io : reader) (common : settings) (j : json)
    : attempt (loaded documents) :=
  do _ <- only_in_problem ["views"; "ignore"; "lists"] j;
  do patterns <- field_or [] "ignore" (list_of as_text) j;
  do skipped <- any_glob patterns;
  do rules <- read_list_rules common j;
  do listed <- needed "views" (list_of (read_document_views io common)) j;
  let all := each some_views <- listed; some_views in
  do _ <- distinct_views (tmap fst all);
  let roots := tmap (fun view => snd (snd view)) all in
  do trees <- traverse (fun '(name, (_, root)) =>
    do tree <- within name (as_root rules skipped roots root); Ok (name, tree)) all;
  do _ <- pointers_are_plain (tmap snd trees);
  let partial := set_of (each (name, (may_lack, _)) <- all; when may_lack; [name]) in
  Ok (Loaded {| document_views := trees; ignored := skipped; may_lack_fields := contains partial;
                document_tolerance := allowed common; document_waivers := waivers common;
                documents_disjoint := disjoint common |}
             (plain_notation (fun _ => spells_document io) (fun _ => false))
             (text_address "pointer")).
