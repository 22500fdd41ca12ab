(** Reading a problem about tables. A column is known by its [plain_name]. *)

From Sheafcheck Require Export Decode.Sheets Decode.Names Decode.Spellings.

(** One entry of [columns]. *)
Record rule := {
  rule_type : option cell_type;
  rule_tolerance : option tolerance;
  rule_unknown : option bool;
  folds : list string
}.

Definition no_rule :=
  {| rule_type := None; rule_tolerance := None; rule_unknown := None; folds := [] |}.

Definition as_blank := one_of [("value", false); ("unknown", true)].

Definition as_cell_type :=
  one_of [("auto", Auto); ("text", Plain); ("number", Numerical); ("money", Money);
          ("date", Date); ("timestamp", Timestamp)].

Definition as_rule (j : json) : attempt rule :=
  do _ <- only ["type"; "tolerance"; "blank"; "fold"] j;
  do t <- maybe "type" as_cell_type j;
  do own <- maybe "tolerance" as_tolerance j;
  do unknown <- maybe "blank" as_blank j;
  do ways <- field_or [] "fold" (one_or_list_of (word_of ["space"; "case"; "accents"])) j;
  Ok {| rule_type := t; rule_tolerance := own; rule_unknown := unknown; folds := ways |}.

Definition by_plain_name {A} (pairs : list (string * A)) :=
  tmap (fun p => (plain_name (fst p), snd p)) pairs.

Definition read_rules (problem : json) : attempt (list (string * rule)) :=
  do rules <- field_or [] "columns" (map_of as_rule) problem; Ok (by_plain_name rules).

Definition as_rollup :=
  one_of [("sum", Sum); ("count", Count); ("min", Least); ("max", Most); ("mean", Mean)].

Inductive combining := Singly | AllBy (how : rollup) | EachBy (ways : list (string * rollup)).

Definition as_combining (j : json) : attempt combining :=
  match j with
  | JObject _ => do ways <- map_of as_rollup j; Ok (EachBy (by_plain_name ways))
  | _ => do how <- as_rollup j; Ok (AllBy how)
  end.

(** What a defined column is made from. *)
Inductive formula := Renaming (name : string) | Computing (e : expression).

(** A column's exact name comes first, then an expression, then a name in any case. *)
Definition formula_of (own : table string string) (text : string) : attempt formula :=
  let spelling name := get own (plain_name name) in
  if equal (spelling text) (Some text) then Ok (Renaming text) else
  match parse text, spelling text with
  | Ok e, None => Ok (Computing e)
  | Ok e, Some _ =>
      Ok (if forallb (fun name => is_some (spelling name)) (names_in e) then Computing e
          else Renaming text)
  | _, Some _ => Ok (Renaming text)
  | failure, None => do e <- failure; Ok (Computing e)
  end.

Definition inputs_of (f : formula) : list string :=
  match f with Renaming name => [name] | Computing e => names_in e end.

(** [spellings]: the names of its own columns and then of the defined ones, as written. *)
Record source_view := {
  source_name : string;
  source_partial : bool;
  combined : combining;
  spellings : list string;
  definitions : list (string * formula);
  row_filter : option expression;
  sheets : list sheet
}.

(** Whether a header has what a key's column is made from. *)
Definition supplies (defined : list (string * string)) (names : list string) (key : string)
    : bool :=
  let has_column name := is_some (position_in names name) in
  match assoc (plain_name key) defined with
  | Some text => has_column text ||
                 match parse text with Ok e => forallb has_column (names_in e) | _ => false end
  | None => has_column key
  end.

Definition read_source (io : reader) (key : list string) (partial : bool) (view : json)
    : attempt source_view :=
  do _ <- only ["name"; "file"; "rows"; "partial"; "format"; "pointer"; "delimiter"; "comment";
                "column_names"; "encoding"; "decimal"; "thousands"; "date_format"; "blanks";
                "define"; "where"; "rollup"] view;
  do own_partial <- field_or partial "partial" as_flag view;
  do how <- field_or Singly "rollup" as_combining view;
  do defined <- field_or [] "define" (map_of as_text) view;
  do keep <- maybe "where" (fun j => do s <- as_text j; parse s) view;
  let suffices names := forallb (supplies (by_plain_name defined) names) key in
  do (name, found) <-
    (if has "rows" view then
       do name <- needed "name" as_text view; do objects <- needed "rows" (list_of Ok) view;
       do one <- sheet_of_objects view objects; Ok (name, [one])
     else
       do pattern <- needed "file" as_text view; do name <- field_or pattern "name" as_text view;
       do paths <- expand io pattern;
       do found <-
         doubting (key ++ tmap snd defined) (traverse (read_sheet io view suffices) paths);
       Ok (name, found));
  (* R and pandas write their index under no name, which is a name where it is asked for. *)
  let is_name name := member "" (key ++ tmap snd defined) || differ (trim name) "" in
  let names_of s := tfilter is_name (header s) in
  decline "columns whose names differ only in case or spaces"
    if existsb (fun names => repeats (tmap plain_name names))
               (tmap fst defined :: tmap names_of found);
  let own := each s <- found; names_of s in
  (* A view with no rows and no columns, as an empty JSON list is, defines none either. *)
  let defined := when negb (is_empty own && forallb (fun s => is_empty (sheet_rows s)) found);
                 defined in
  do formulas <- traverse (fun '(name, text) =>
    do f <- formula_of (first_spellings own) text; Ok (plain_name name, f)) defined;
  Ok {| source_name := name; source_partial := own_partial; combined := how;
        spellings := own +++ tmap fst defined; definitions := formulas; row_filter := keep;
        sheets := found |}.

Definition spellings_offered (v : source_view) : list string :=
  match combined v with
  | EachBy ways => tfilter (fun name => member (plain_name name) (tmap fst ways)) (spellings v)
  | _ => spellings v
  end.

Definition columns_offered (v : source_view) : list string :=
  distinct (tmap plain_name (spellings_offered v)).

(** The lists of plain names that have to be matched with each other. *)
Definition name_lists (v : source_view) : list (list string) :=
  let used := (each d <- definitions v; inputs_of (snd d)) +++
              (each e <- optional (row_filter v); names_in e) in
  let rolled := match combined v with EachBy ways => tmap fst ways | _ => [] end in
  rolled :: tmap fst (definitions v) :: tmap (tmap plain_name) (used :: tmap header (sheets v)).

Definition computes (v : source_view) : bool :=
  match combined v with
  | Singly =>
      existsb (fun d => match snd d with Computing _ => true | _ => false end) (definitions v)
  | _ => true
  end.

(** The columns that a view would bring to a glued table even if no other had them. One that a
    definition only renames stays behind. *)
Definition columns_carried (v : source_view) : list string :=
  let renamed := each d <- definitions v;
                 match snd d with Renaming name => [plain_name name] | _ => [] end in
  let is_renamed name := member name renamed && negb (member name (tmap fst (definitions v))) in
  match combined v with
  | AllBy _ => []
  | _ => tfilter (fun name => negb (is_renamed name)) (columns_offered v)
  end.

(** How to get one column's cell from a row. *)
Definition getter : Type := list cell -> attempt cell.

Section Sheet.
  Variables (v : source_view) (s : sheet).

  Definition own_column (name : string) : option getter :=
    option_map (fun i row => Ok (default Absent (item row i))) (position_in (header s) name).

  (** A column is blank in a file that lacks it, if another file of the view has it. A sheet with
      no rows, as an empty JSON list is, cannot be seen to lack one. *)
  Definition lacking (name : string) : attempt getter :=
    if is_empty (sheet_rows s) ||
      existsb (fun other => is_some (position_in (header other) name)) (sheets v)
    then Ok (fun _ => Ok Absent)
    else Bad ("there is no column " ^^ quoted name).

  Definition compile (column_named : string -> attempt getter) (e : expression)
      : attempt (list cell -> attempt datum) :=
    do getters <-
      traverse (fun name => do g <- column_named name; Ok (name, g)) (distinct (names_in e));
    Ok (fun row => evaluate {|
      context_ring := Rationals;
      look_up name := do g <- assoc name getters otherwise Bad name; do c <- g row;
        datum_of_cell (sheet_dialect s) c;
      read_time := moment_in (sheet_dialect s);
      read_in_dialect := numeral_in (sheet_dialect s) true;
      empty_is_blank := member "" (blanks (sheet_dialect s)) |} e).

  Definition column_getter (name : string) : attempt getter :=
    let own name := own_column name otherwise lacking name in
    match assoc (plain_name name) (definitions v) with
    | None => own name
    | Some (Renaming other) => own other
    | Some (Computing e) =>
        do run <- compile own e; Ok (fun row => do x <- run row; cell_of_datum x)
    end.

  Definition keeper : attempt (list cell -> attempt bool) :=
    match row_filter v with
    | None => Ok (fun _ => Ok true)
    | Some e =>
        do run <- compile column_getter e;
        Ok (fun row => do x <- run row; do b <- truth_of x; Ok (default false b))
    end.

  (** [key] and [compared] give each column's name and how its cell is typed. *)
  Definition typed_rows (key compared : list (string * (dialect -> cell -> attempt scalar)))
      : attempt (list table_row) :=
    let readers := traverse (fun '(name, read) =>
      do g <- column_getter name; Ok (fun row => do c <- g row; read (sheet_dialect s) c)) in
    do key_readers <- readers key; do cell_readers <- readers compared; do keeps <- keeper;
    traverse_flat (fun row =>
      do kept <- keeps row;
      if negb kept then Ok [] else
      do parts <- traverse (fun read => read row) key_readers;
      do values <- traverse (fun read => read row) cell_readers;
      Ok [{| row_view := source_name v; row_key := parts; cells := values |}]) (sheet_rows s).
End Sheet.

Section Rules.
  Variables (rules : list (string * rule)) (unknown : bool) (common : tolerance).

  Definition rule_of (name : string) : rule := default no_rule (assoc name rules).

  Definition key_type (name : string) : cell_type := default Plain (rule_type (rule_of name)).
  Definition value_type (name : string) : cell_type := default Auto (rule_type (rule_of name)).

  Definition is_time_column (name : string) : bool :=
    match value_type name with Date | Timestamp => true | _ => false end.

  (** An empty part is blank, whatever [blanks] says. *)
  Definition key_reader (name : string) : dialect -> cell -> attempt scalar :=
    let '(t, ways) := (key_type name, folds (rule_of name)) in
    fun d c =>
      do text <- cell_text d c;
      do x <- (if is_some text then typed d t ways (trimmed c) else Ok Blank);
      Ok (match x with Text s => if equal s "" then Blank else x | _ => x end).

  Definition cell_reader (c : column) : dialect -> cell -> attempt scalar :=
    let t := match column_rollup c, value_type (column_name c) with
             | Some Count, _ => Plain
             | Some _, (Auto | Plain) => Numerical
             | _, t => t
             end in
    let ways := folds (rule_of (column_name c)) in fun d => typed d t ways.

  Definition tolerance_of (name : string) : tolerance :=
    let own := rule_tolerance (rule_of name) in
    match value_type name with
    | Date | Timestamp => {| absolute := absolute (default exactly own); relative := 0 |}
    | _ => default common own
    end.

  Definition column_in (v : source_view) (name : string) : column := {|
    column_name := name;
    as_typed := match value_type name with
                | Plain => fun x => match x with Number q => Text (write_exact q) | _ => x end
                | _ => fun x => x
                end;
    blank_is_unknown := default unknown (rule_unknown (rule_of name));
    column_rollup := match combined v with
                     | Singly => None
                     | AllBy how => Some how
                     | EachBy ways => assoc name ways
                     end
  |}.

  Definition view_of (compared : list string) (v : source_view) : table_view :=
    let offered := columns_offered v in
    {| table_name := source_name v; is_partial := source_partial v;
       rolls_up := match combined v with Singly => false | _ => true end;
       columns := each name <- compared; when member name offered; [column_in v name] |}.

  Definition rows_of_source (key compared : list string) (v : source_view)
      : attempt (list table_row) :=
    let key_columns := tmap (fun name => (name, key_reader name)) key in
    let cell_columns :=
      tmap (fun c => (column_name c, cell_reader c)) (columns (view_of compared v)) in
    within (source_name v) (traverse_flat (fun s =>
      typed_rows v s key_columns cell_columns) (sheets v)).

  (** A value or a key's part, as a report writes it, read back as one of a type. *)
  Definition read_shown (t : cell_type) (name : string) (j : json) : attempt scalar :=
    match j, t with
    | JNull, _ => Ok Blank
    | JString s, Plain => do s <- fold_text (folds (rule_of name)) s; Ok (Text s)
    | JString s, (Date | Timestamp) => typed plain_dialect t [] (Written s)
    | (JString s | JNumber s), _ =>
        option_map Number (read_exact s) otherwise Bad "expected a number"
    | _, _ => Bad "expected a string"
    end.

  Definition is_auto_key (name : string) : bool :=
    match key_type name with Auto => true | _ => false end.

  (** A part of type auto is text if a row has that text there, as [held] tells. *)
  Definition read_key_part (held : table (string * scalar) unit) (name : string) (j : json)
      : attempt scalar :=
    if equal (succeeded (as_text j)) (Some "") then Ok Blank
    else if is_auto_key name then
      do text <- read_shown Plain name j;
      if contains held (name, text) then Ok text
      else do s <- as_text j; read_shown Numerical name (JString (trim s))
    else read_shown (key_type name) name j.

  Definition spells_cell (p : place) (j : json) (v : value) : bool :=
    let name := column_of p in
    let reads_as t := match read_shown t name j with Ok x => equal v [x] | _ => false end in
    reads_as Plain || reads_as Numerical || is_time_column name && reads_as (value_type name).

  Definition table_address (key : list string) (held : table (string * scalar) unit) (j : json)
      : attempt (list scalar) :=
    do parts <- needed "key" (list_of Ok) j;
    require size parts =? size key else "the key has another length";
    do values <- traverse (fun '(name, part) => read_key_part held name part) (zip key parts);
    do name <- maybe "column" as_text j;
    Ok (tmap (fun name => Text (plain_name name)) (optional name) ++ values).
End Rules.

Definition read_tables (io : reader) (common : settings) (j : json) : attempt (loaded tables) :=
  do _ <- only_in_problem ["key"; "compare"; "ignore"; "blank"; "columns"; "partial"; "views"] j;
  do written_key <- needed "key" (one_or_list_of as_text) j;
  let key := tmap plain_name written_key in
  do chosen <- maybe "compare" (list_of as_text) j;
  do patterns <- field_or [] "ignore" (list_of as_text) j;
  do unknown <- field_or false "blank" as_blank j;
  do rules <- read_rules j;
  do partial <- field_or false "partial" as_flag j;
  do sources <- needed "views" (list_of (read_source io written_key partial)) j;
  do _ <- distinct_views (tmap source_name sources);
  let stated := [written_key; default [] chosen; patterns; tmap fst rules] in
  do _ <- match_surely (tmap (tmap plain_name) stated +++ each v <- sources; name_lists v);
  let offered := each v <- sources; tmap trim_white (spellings_offered v) in
  do skipped <- ignoring patterns (written_key +++ default [] chosen +++ offered);
  let shared := each g <- groups (fun name => name) (each v <- sources; columns_offered v);
                when several (snd g) && negb (member (fst g) key); [fst g] in
  let wanted :=
    match chosen with
    | Some names => distinct (tmap plain_name names)
    | None => shared
    end in
  require subset wanted shared else "compare names a column that fewer than two views have";
  let carried := when is_glue common; each v <- sources; each name <- columns_carried v;
                 when negb (member name shared || member name key); [name] in
  let compared := tfilter (fun name => negb (skipped name)) (wanted +++ carried) in
  do rows <- traverse_flat (rows_of_source rules unknown key compared) sources;
  let t := {| table_views := tmap (view_of rules unknown compared) sources; table_rows := rows;
              column_tolerance name :=
                if is_glue common then exactly else tolerance_of rules (allowed common) name;
              keys_only := equal chosen (Some []); tables_disjoint := disjoint common |} in
  let parts := key_parts (is_auto_key rules) key rows in
  let computing := each v <- sources; when computes v; [source_name v] in
  do _ <- keys_are_plain parts;
  do _ <- cells_are_plain (fun view => member view computing) t;
  Ok (Loaded t (plain_notation (spells_cell rules) (fun p => is_time_column rules (column_of p)))
             (table_address rules key (set_of parts))).
