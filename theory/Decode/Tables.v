(** Reading a problem about tables. A column is known by its [plain_name]. *)

From Sheafcheck Require Export Decode.Sources Decode.Columns Decode.Spellings.

Definition rollup_in (v : source_view) (name : string) : option rollup :=
  match combined v with Singly => None | AllBy how => Some how | EachBy ways => assoc name ways end.

Definition needs_every_column (v : source_view) : bool :=
  negb (member MissingColumns (source_waivers v)).

(** JSON with no rows cannot be seen to lack a column. *)
Definition has_no_header (v : source_view) : bool := is_empty (spellings v).

Definition tells_empty (d : dialect) : bool := negb (member "" (blanks d)).

Definition amounts_in (v : source_view) (s : sheet) (padded : list string) (name : string)
    : attempt (list string) :=
  do rows <- typed_rows padded v s [(name, fun d c =>
    match c with Written _ => do text <- cell_text d c; Ok (optional text) | _ => Ok [] end)];
  Ok (each row <- rows; each texts <- row; texts).

(** What the views and the problem's fields come to. *)
Record layout := {
  key_columns : list string;  (** none if rows are matched whole *)
  compared : list string;
  in_some_views : list string;  (** with no key: those that two views have, but not all *)
  padded : list string;       (** the unnamed columns of all views *)
  rule_of : string -> rule;
  usually_unknown : bool;
  all_tell_empty : bool;
  some_mark_empty : bool
}.

(** A row before its key's parts are made scalars. *)
Record read_row := { read_view : string; read_key : list value; read_cells : list value }.

Section Rows.
  Variables (io : reader) (l : layout).

  Definition is_keyless : bool := is_empty (key_columns l).
  Definition matched_on : list string := if is_keyless then compared l else key_columns l.

  Definition all_offered (v : source_view) : list string :=
    distinct (columns_offered v +++ match combined v with EachBy _ => [] | _ => padded l end).

  Definition cell_columns (v : source_view) : list string :=
    when negb is_keyless; tfilter (contains (set_of (all_offered v))) (compared l).

  Definition view_of (v : source_view) : table_view := {|
    table_name := source_name v;
    is_partial := source_partial v;
    rolls_up := match combined v with Singly => false | _ => true end;
    columns :=
      tmap (fun name => column_named (rule_of l) (usually_unknown l) name (rollup_in v name))
           (cell_columns v);
    offered := all_offered v;
    consumed := columns_consumed v;
    may_lack_columns := negb (needs_every_column v) || has_no_header v;
    rows_read := fold_left (fun n s => n + size (sheet_rows s)) (sheets v) 0
  |}.

  Definition part_reader (name : string) : dialect -> cell -> attempt value :=
    let read := if is_keyless then cell_reader io (rule_of l) name None
                else key_reader io (rule_of l) name in
    fun d c =>
      do v <- read d c;
      let is_hidden := negb (all_tell_empty l) && implb is_keyless (marks_empty_text d) in
      Ok (if is_hidden && equal v [Text ""] then [Blank] else v).

  Definition value_reader (v : source_view) (name : string) (d : dialect) : cell -> attempt value :=
    let read := cell_reader io (rule_of l) name (rollup_in v name) d in
    let noted x := if marks_empty_text d && equal x [Text ""] then empty_text
                   else if negb (tells_empty d) && is_blank x then blank_or_empty else x in
    if some_mark_empty l then fun c => do x <- read c; Ok (noted x) else read.

  Definition rows_of_sheet (v : source_view) (s : sheet) : attempt (list read_row) :=
    let names := cell_columns v in
    do _ <- traverse (fun name =>
      match rule_type (rule_of l name) with
      | Some Money => do amounts <- amounts_in v s (padded l) name;
                      check_marks (sheet_dialect s) name amounts
      | _ => Ok tt
      end) (when several (decimal_marks (sheet_dialect s)); matched_on +++ names);
    do rows <- typed_rows (padded l) v s (tmap (fun name => (name, part_reader name)) matched_on +++
                                          tmap (fun name => (name, value_reader v name)) names);
    let width := size matched_on in
    Ok (tmap (fun row => {| read_view := source_name v; read_key := take width row;
                            read_cells := drop width row |}) rows).

  Definition named_cells (views : list table_view)
      : string -> list value -> list (string * value) :=
    let names := table_of (tmap (fun v => (table_name v, tmap column_name (columns v))) views) in
    fun view => zip (lookup names view).

  Definition nested_cells (views : list table_view) (rows : list read_row)
      : list (string * value) :=
    let named := named_cells views in
    each row <- rows; when existsb is_nested (read_cells row);
    named (read_view row) (read_cells row).

  (** Text that holds a list or an object is JSON at a place where a view has a nested value. *)
  Definition reread_beside_nested (views : list table_view) (rows : list table_row)
      : list table_row :=
    let cells_of := named_cells views in
    let named row := cells_of (row_view row) (cells row) in
    let places := each row <- rows; when existsb is_nested (cells row);
                  each (name, x) <- named row; when is_nested x; [(name, row_key row)] in
    if is_empty places then rows else
    let nested := set_of places in
    let reread key '(name, x) :=
      match x with
      | [Text s] =>
          if negb (contains nested (name, key)) then x else
          default x (find is_nested (optional (succeeded (do j <- parse_json io s; structured j))))
      | _ => x
      end in
    tmap (fun row => {| row_view := row_view row; row_key := row_key row;
                        cells := tmap (reread (row_key row)) (named row) |}) rows.
End Rows.

(** Where whole values are matched, a currency or a nested value beside text has no one reading. *)
Definition matches_plainly (named : list (string * value)) : attempt unit :=
  let marked := tfilter (fun '(_, x) => is_nested x || negb (is_empty (currency_of x))) named in
  if is_empty marked then Ok tt else
  decline "currencies that differ in a key, or in rows that are matched whole"
    if existsb (fun g => currencies_clash (tmap snd (snd g))) (groups fst marked);
  let nested := set_of (each (name, x) <- marked; when is_nested x; [name]) in
  decline "JSON as text beside nested values in a key, or in rows that are matched whole"
    if existsb (fun '(name, x) =>
         match x with
         | [Text s] => contains nested name &&
                       existsb (fun mark => starts_with mark (trim_white s)) ["["; "{"]
         | _ => false
         end) named;
  Ok tt.

Definition check_keyless (common : settings) (l : layout) (sources : list source_view)
    : attempt unit :=
  decline "glue with no key" if is_glue common;
  decline "no key and no column in common"
    if is_empty (compared l) && existsb (fun v => 0 <? rows_read (view_of l v)) sources;
  require forallb (fun name => is_exact (tolerance_of (rule_of l) (allowed common) name))
                  (compared l) else "a tolerance needs a key";
  decline "a roll-up with no key"
    if existsb (fun v => match combined v with Singly => false | _ => true end) sources;
  require forallb (fun v => needs_every_column v || has_no_header v ||
                            subset (in_some_views l) (all_offered l v)) sources
    else "with no key, every view needs each compared column";
  Ok tt.

(** Whether [ignore] leaves a column out. It also matches a repeated name as it is written. *)
Definition read_ignored (j : json) (stated : list string) (sources : list source_view)
    : attempt (string -> bool) :=
  do patterns <- field_or [] "ignore" (list_of as_text) j;
  do rules <- field_or [] "columns" as_fields j;
  do _ <- match_surely (tmap (tmap plain_name) [stated; patterns; tmap fst rules] +++
                        each v <- sources; name_lists v);
  do skipped <-
    ignoring patterns (stated +++ each v <- sources; tmap trim_white (spellings_offered v));
  let repeated := each v <- sources; each (name, written) <- renumbered v;
                  when negb (is_unnamed written) && skipped (plain_name written); [name] in
  Ok (fun name => skipped name || member name repeated).

Definition ignores_no_member (j : json) (named : list (string * value)) : attempt unit :=
  do patterns <- field_or [] "ignore" (list_of as_text) j;
  let nested := distinct (each (name, x) <- named; when is_nested x; [name]) in
  decline "ignore inside a nested value"
    if existsb (fun name => existsb (fun p => starts_with (name ^^ ".") (plain_name p)) patterns)
               nested;
  Ok tt.

Definition lay_out (common : settings) (j : json) (key : list string)
    (chosen : option (list string)) (skipped : string -> bool) (sources : list source_view)
    : attempt layout :=
  do unknown <- field_or false "blank" as_blank j;
  let unnamed := distinct (each v <- sources; each (name, written) <- renumbered v;
                           when is_unnamed written && negb (member name (columns_consumed v));
                           [name]) in
  let held v := match combined v with
                | EachBy _ => columns_offered v
                | _ => distinct (columns_offered v +++ unnamed +++
                                 when is_empty key && has_no_header v;
                                 tflat_map columns_offered sources)
                end in
  let shared := each g <- groups (fun name => name) (tflat_map held sources);
                when several (snd g) && negb (member (fst g) key); [fst g] in
  let wanted := default shared chosen in
  require subset wanted (tflat_map held sources) else "compare names a column that no view has";
  require subset wanted shared || negb (member MissingColumns (waivers common))
    else "compare names a column that only one view has";
  let carried := when is_glue common; each v <- sources; each name <- columns_carried v;
                 when negb (member name shared || member name key); [name] in
  let names := tfilter (fun name => negb (skipped name)) (wanted +++ carried) in
  let is_common name := negb (is_empty key) || forallb (fun v => member name (held v)) sources in
  do rules <- read_rules (key +++ names) j;
  let dialects := each v <- sources; tmap sheet_dialect (sheets v) in
  Ok {| key_columns := key; compared := tfilter is_common names;
        in_some_views := tfilter (fun name => negb (is_common name)) names; padded := unnamed;
        rule_of := rules; usually_unknown := unknown;
        all_tell_empty := forallb tells_empty dialects;
        some_mark_empty := existsb marks_empty_text dialects |}.

(** The cells of the rows whose key some view repeats, each with its column. *)
Definition repeated_cells (t : tables) : list (string * value) :=
  when member RepeatedKeys (table_waivers t);
  each (_, rows) <- groups row_key (table_rows t); when is_counted t rows;
  each v <- table_views t; each row <- own_rows v rows;
  zip (tmap column_name (columns v)) (cells row).

Definition read_tables (io : reader) (common : settings) (j : json) : attempt (loaded tables) :=
  do _ <- only_in_problem ["key"; "compare"; "ignore"; "blank"; "columns"; "partial"; "views"] j;
  do written_key <- field_or [] "key" (one_or_list_of as_text) j;
  do written_choice <- maybe "compare" (list_of as_text) j;
  let key := tmap plain_name written_key in
  let chosen := option_map (fun names => distinct (tmap plain_name names)) written_choice in
  do partial <- field_or false "partial" as_flag j;
  let as_source := read_source io common written_key (default [] written_choice) partial in
  do sources <- needed "views" (list_of as_source) j;
  do _ <- distinct_views (tmap source_name sources);
  do skipped <- read_ignored j (written_key +++ default [] written_choice) sources;
  do l <- lay_out common j key chosen skipped sources;
  do _ <- (if is_keyless l then check_keyless common l sources else Ok tt);
  do found <- traverse_flat (fun v =>
    within (source_name v) (traverse_flat (rows_of_sheet io l v) (sheets v))) sources;
  let parts := each row <- found; zip (matched_on l) (read_key row) in
  do _ <- matches_plainly parts;
  let views := tmap (view_of l) sources in
  do _ <- ignores_no_member j (parts +++ nested_cells views found);
  let rows := reread_beside_nested io views (tmap (fun row =>
    {| row_view := read_view row; row_key := tmap as_part (read_key row);
       cells := read_cells row |}) found) in
  let t := {| table_views := views; table_rows := rows; has_key := negb (is_keyless l);
              chosen_columns := chosen; left_out name := member name key || skipped name;
              column_tolerance name :=
                if is_glue common then exactly else tolerance_of (rule_of l) (allowed common) name;
              tells_empty_from_blank := all_tell_empty l; table_waivers := waivers common;
              tables_disjoint := disjoint common |} in
  do _ <- matches_plainly (repeated_cells t);
  let held := key_parts (matched_on l) rows in
  do _ <- keys_are_plain held;
  let computing := each v <- sources; when computes v; [source_name v] in
  do _ <- cells_are_plain (fun view => member view computing) t;
  Ok (Loaded t (plain_notation (spells_claim io (rule_of l))
                               (fun p => is_time_column (rule_of l) (column_of p)))
             (table_address io (rule_of l) (matched_on l) (set_of held))).
