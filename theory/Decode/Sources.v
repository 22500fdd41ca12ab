(** A view of a table: its files, and what [define] and [where] make of their rows. *)

From Sheafcheck Require Export Decode.Sheets Decode.Names Definitions.Cells.

Definition by_plain_name {A} (pairs : list (string * A)) :=
  tmap (fun p => (plain_name (fst p), snd p)) pairs.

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
Definition formula_of (common : settings) (own : table string string) (text : string)
    : attempt formula :=
  let spelling name := get own (plain_name name) in
  if equal (spelling text) (Some text) then Ok (Renaming text) else
  match parse_with (set_names common) text, spelling text with
  | Ok e, None => Ok (Computing e)
  | Ok e, Some _ =>
      Ok (if forallb (fun name => is_some (spelling name)) (names_in e) then Computing e
          else Renaming text)
  | _, Some _ => Ok (Renaming text)
  | failure, None => do e <- failure; Ok (Computing e)
  end.

Definition inputs_of (f : formula) : list string :=
  match f with Renaming name => [name] | Computing e => names_in e end.

Record source_view := {
  source_name : string;
  source_partial : bool;
  source_waivers : list waiver;
  combined : combining;
  spellings : list string;  (** the names of its own columns and then of the defined ones *)
  definitions : list (string * formula);
  row_filter : option expression;
  sheets : list sheet
}.

Definition rolled_names (how : combining) : list string :=
  match how with EachBy ways => tmap fst ways | _ => [] end.

Section Header.
  Variables (common : settings) (defined : list (string * string)).

  Definition names_read (text : string) : list string :=
    each e <- optional (succeeded (parse_with (set_names common) text)); names_in e.

  (** Whether a header has what a column is made from. [earlier] is in reverse order. *)
  Fixpoint supplies (earlier : list (string * string)) (names : list string) (name : string)
      : bool :=
    let has_column name := equal name row_number || is_some (position_in names name) in
    match earlier with
    | [] => has_column name
    | (own, text) :: earlier =>
        if differ (plain_name own) (plain_name name) then supplies earlier names name else
        has_column text ||
        existsb (fun d => equal (fst d) text) earlier && supplies earlier names text ||
        is_some (succeeded (parse_with (set_names common) text)) &&
        forallb (fun input => has_column input || supplies earlier names input) (names_read text)
    end.

  (** Where the key needs no column, the header must have the columns that the view [reads]. *)
  Definition header_test_for (key reads : list string) : header_test :=
    let has_all wanted names :=
      forallb (supplies (reverse defined) (names +++ number_names common names)) wanted in
    let is_free := has_all key [] in
    {| suffices := has_all (if is_free then tmap fst defined +++ reads else key);
       needs_width := is_free |}.

  (** A header may be missed because a definition could not be read. *)
  Definition blaming_definitions {A} (a : attempt A) : attempt A :=
    match a with
    | Bad _ =>
        let is_expression text := existsb (fun c => is_char c "($") (chars text) in
        do _ <- traverse (parse_with (set_names common)) (tfilter is_expression (tmap snd defined));
        a
    | _ => a
    end.
End Header.

Definition view_fields :=
  ["name"; "file"; "rows"; "partial"; "format"; "pointer"; "delimiter"; "comment"; "column_names";
   "encoding"; "decimal"; "thousands"; "date_format"; "blanks"; "define"; "where"; "rollup";
   "allow"; "header"; "escape"; "quote"; "quoted_empty"].

(** The view's name and its sheets. A glob's empty file is skipped, unless the view is partial. *)
Definition read_sheets (io : reader) (common : settings) (view : json) (test : header_test)
    (partial : bool) : attempt (string * list sheet) :=
  if has "rows" view then
    do name <- needed "name" as_text view; do objects <- needed "rows" (list_of Ok) view;
    do one <- sheet_of_objects common view objects; Ok (name, [one])
  else
    do written <- needed "file" as_text view; do name <- field_or written "name" as_text view;
    do pattern <- needed "file" (as_path common) view; do paths <- expand io pattern;
    do found <-
      traverse_flat (read_sheet io common view test (several paths && negb partial)) paths;
    Ok (name, found).

(** [chosen] are the names of [compare]. *)
Definition read_source (io : reader) (common : settings) (key chosen : list string) (partial : bool)
    (view : json) : attempt source_view :=
  do _ <- only view_fields view;
  do own_partial <- field_or partial "partial" as_flag view;
  do waived <- view_waivers common view;
  do how <- field_or Singly "rollup" as_combining view;
  do defined <- field_or [] "define" (map_of as_text) view;
  do keep <- maybe "where" (fun j => do s <- as_text j; parse_with (set_names common) s) view;
  let reads := (each e <- optional keep; names_in e) +++ rolled_names how in
  do (name, found) <- doubting (key ++ tmap snd defined) (blaming_definitions common defined
    (read_sheets io common view (header_test_for common defined key reads) own_partial));
  let inputs := each d <- defined; snd d :: names_read common (snd d) in
  let found := all_with_derived (key +++ chosen +++ reads +++ inputs) found in
  (* R and pandas write their index under no name, which is a name where it is asked for. *)
  let is_name name := member "" (key ++ tmap snd defined) || negb (is_unnamed name) in
  let is_asked_for name := member (plain_name name) (tmap plain_name chosen +++ rolled_names how) in
  let names_of s := tfilter is_name (header s) +++ tfilter is_asked_for (derived s) in
  decline "columns whose names differ only in case or spaces"
    if existsb (fun names => repeats (tmap plain_name names))
               (tmap fst defined :: tmap names_of found);
  let own := each s <- found; names_of s in
  (* A view with no rows and no columns, as an empty JSON list is, defines none either. *)
  let defined := when negb (is_empty own && forallb (fun s => is_empty (sheet_rows s)) found);
                 defined in
  let readable := own +++ (each s <- found; derived s +++ written_header s) in
  do (_, formulas) <- fold_attempts (fun '(known, done) '(name, text) =>
    do f <- formula_of common known text;
    Ok (update known (plain_name name) (default name), (plain_name name, f) :: done))
    defined (first_spellings readable, []);
  Ok {| source_name := name; source_partial := own_partial; source_waivers := waived;
        combined := how; spellings := own +++ tmap fst defined; definitions := reverse formulas;
        row_filter := keep; sheets := found |}.

Definition spellings_offered (v : source_view) : list string :=
  match combined v with
  | EachBy ways => tfilter (fun name => member (plain_name name) (tmap fst ways)) (spellings v)
  | _ => spellings v
  end.

Definition columns_offered (v : source_view) : list string :=
  distinct (tmap plain_name (spellings_offered v)).

Definition names_used (v : source_view) : list string :=
  (each d <- definitions v; inputs_of (snd d)) +++ (each e <- optional (row_filter v); names_in e).

(** Each numbered column, with the name that its header gives it. *)
Definition renumbered (v : source_view) : list (string * string) :=
  each s <- sheets v;
  tfilter (fun names => differ (fst names) (snd names)) (zip (header s) (written_header s)).

(** The columns that [define] or [where] reads and does not redefine, defined ones too. *)
Definition columns_consumed (v : source_view) : list string :=
  let columns_of name :=
    each s <- sheets v; each i <- optional (position_in_sheet s name);
    match item (derived s) i with
    | Some nested => take 1 (split_at "." nested)
    | None => optional (item (header s) (i - size (derived s)))
    end in
  each name <- distinct (names_used v);
  match columns_of name with
  | [] => [plain_name name]
  | own => tfilter (fun name => negb (member name (tmap fst (definitions v)))) (tmap plain_name own)
  end.

(** The lists of plain names that have to be matched with each other. *)
Definition name_lists (v : source_view) : list (list string) :=
  rolled_names (combined v) :: tmap fst (definitions v) ::
  tmap (tmap plain_name) (names_used v :: tmap header (sheets v)).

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

(** How to get one column's cell from a row. [lost_term]: whether it breaks [blank_terms] there. *)
Record getter := {
  cell_in : list cell -> attempt cell;
  cell_dialect : dialect;
  lost_term : list cell -> bool
}.

Section Sheet.
  (** [padded]: the unnamed columns of all views, in which a view that lacks one has blanks. *)
  Variables (padded : list string) (v : source_view) (s : sheet).

  Definition plain_getter (read : list cell -> cell) : getter :=
    {| cell_in row := Ok (read row); cell_dialect := sheet_dialect s; lost_term _ := false |}.

  (** A column is blank in a file that lacks it, if another file of the view has it. *)
  Definition own_column (name : string) : option getter :=
    match position_in_sheet s name with
    | Some i => Some (plain_getter (fun row => default Absent (item row i)))
    | None =>
        if member name padded ||
           existsb (fun other => is_some (position_in_sheet other name)) (sheets v)
        then Some (plain_getter (fun _ => Absent)) else None
    end.

  (** A sheet with no rows, as an empty JSON list is, cannot be seen to lack a column. *)
  Definition first_getter (name : string) (found : list (option getter)) : attempt getter :=
    first_some (fun g => g) found otherwise
      (if is_empty (sheet_rows s) then Ok (plain_getter (fun _ => Absent))
       else Bad ("there is no column " ^^ quoted name)).

  Definition context_of (getters : list (string * getter)) (row : list cell) : context := {|
    context_ring := Rationals;
    look_up name := do g <- assoc name getters otherwise Bad name; do c <- cell_in g row;
                    datum_of_cell (cell_dialect g) c;
    read_time := moment_in (sheet_dialect s);
    read_in_dialect := numeral_in (sheet_dialect s) true;
    empty_is_blank := member "" (blanks (sheet_dialect s))
  |}.

  (** Only cells and plain renames are blank by their spelling; empty text may still be. *)
  Definition computing (column_named : string -> attempt getter) (e : expression)
      : attempt getter :=
    do getters <-
      traverse (fun name => do g <- column_named name; Ok (name, g)) (distinct (names_in e));
    let d := sheet_dialect s in
    let is_lost row name := existsb (fun g => lost_term g row) (optional (assoc name getters)) in
    Ok {| cell_in row := do x <- evaluate (context_of getters row) e; cell_of_datum x;
          cell_dialect := with_blanks d (tfilter (equal "") (blanks d));
          lost_term row := drops_a_term (context_of getters row) (is_lost row) e |}.

  (** A definition sees the file's own columns, and earlier definitions under other names. One that
      cannot be made is an error only where it is used. *)
  Definition defined_getters : table string (attempt getter) :=
    fold_left (fun earlier '(name, f) =>
      let input name := match own_column name, get earlier (plain_name name) with
                        | None, Some made => made
                        | own, _ => first_getter name [own]
                        end in
      put earlier name match f with
                       | Renaming other | Computing (Name other) => input other
                       | Computing e => computing input e
                       end) (definitions v) Empty.

  Definition column_getter : string -> attempt getter :=
    let defined := defined_getters in
    fun name => default (first_getter name [own_column name]) (get defined (plain_name name)).

  (** The kept rows, each as its cells in [wanted], which gives a column's name and its reading. *)
  Definition typed_rows {A} (wanted : list (string * (dialect -> cell -> attempt A)))
      : attempt (list (list A)) :=
    let column_named := column_getter in
    do readers <- traverse (fun '(name, read) =>
      do g <- column_named name; Ok (g, read (cell_dialect g))) wanted;
    do filters <- traverse (computing column_named) (optional (row_filter v));
    let guarded := when negb (member BlankTerms (source_waivers v)); filters ++ tmap fst readers in
    traverse_flat (fun row =>
      do kept <- traverse (fun g =>
        do c <- cell_in g row; do x <- datum_of_cell (cell_dialect g) c; truth_of x) filters;
      if negb (forallb (default false) kept) then Ok [] else
      require negb (existsb (fun g => lost_term g row) guarded)
        else "a sum has a blank term and a filled one: use coalesce";
      do values <- traverse (fun '(g, read) => do c <- cell_in g row; read c) readers;
      Ok [values]) (sheet_rows s).
End Sheet.
