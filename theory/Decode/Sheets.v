(** The rows of a CSV, JSON or JSON Lines file. *)

From Sheafcheck Require Export Decode.Csv.
From Sheafcheck Require Import Decode.Gzip Decode.Encodings.

(** Each row follows [derived] and then [header], and may be shorter. *)
Record sheet := {
  header : list string;
  written_header : list string;  (** before empty and repeated names were numbered *)
  derived : list string;         (** [#row] and nested members, where they are asked for *)
  sheet_rows : list (list cell);
  sheet_dialect : dialect
}.

(** The position of a column: that of its exact name, or else of its name in any case. *)
Definition position_in (names : list string) (name : string) : option Z :=
  let search same := option_map fst (find (fun entry => same (snd entry)) (numbered names)) in
  match search (equal name) with
  | None => search (fun other => equal (plain_name other) (plain_name name))
  | exact => exact
  end.

Definition position_in_sheet (s : sheet) (name : string) : option Z :=
  let own names := option_map (Z.add (size (derived s))) (position_in names name) in
  first_some (fun found => found)
    [own (header s); own (written_header s); position_in (derived s) name].

(** Under version 2's rule, a view that [can_tell] keeps empty text, unless it states [blanks]. *)
Definition read_dialect (common : settings) (view : json) (can_tell : bool) (marks : list ascii)
    : attempt dialect :=
  let keeps_empty := can_tell && negb (member EmptyAsBlank (waivers common)) in
  do spellings <- field_or (when negb keeps_empty; [""]) "blanks" (list_of as_text) view;
  do grouping <- field_or "" "thousands" as_text view;
  let implied := if equal grouping "." then [","%char] else if equal grouping "," then ["."%char]
    else marks in
  do decimal <- field_or implied "decimal" (one_or_list_of as_mark) view;
  do format <- maybe "date_format" as_text view;
  decline "this date_format" if negb (forallb is_covered_format (optional format));
  Ok {| blanks := spellings; decimal_marks := decimal; thousands := grouping; date_format := format;
        codes_are_text := negb (member CodeSpellings (waivers common));
        marks_empty_text := keeps_empty && negb (has "blanks" view) |}.

Definition is_unnamed (name : string) : bool := equal (trim name) "".

Definition sheet_of_objects (common : settings) (view : json) (objects : list json)
    : attempt sheet :=
  do rows <- traverse as_fields objects;
  do d <- read_dialect common view true ["."%char];
  let names := distinct (each row <- rows; tmap fst row) in
  decline "a member with an empty name"
    if existsb is_unnamed names && negb (member UnnamedColumns (waivers common));
  let cells_of row := tmap (fun name => cell_of_json (default JNull (assoc name row))) names in
  Ok {| header := names; written_header := names; derived := []; sheet_dialect := d;
        sheet_rows := tmap cells_of rows |}.

(** A repeated name is [#N] from its second use, and so is an empty one unless that is waived. *)
Definition number_names (common : settings) (names : list string) : list string :=
  let first_use := table_of (tmap (fun '(i, name) => (name, i)) (reverse (numbered names))) in
  tmap (fun '(i, name) =>
    if if is_unnamed name then member UnnamedColumns (waivers common)
       else equal (get first_use name) (Some i)
    then name else numbered_column i) (numbered names).

Definition sheet_of_csv (io : reader) (common : settings) (view : json) (test : header_test)
    (text : string) : attempt sheet :=
  do (names, style, records) <- read_csv io text test view;
  do quotes_tell <- field_or false "quoted_empty" (one_of [("blank", false); ("text", true)]) view;
  do d <- read_dialect common view quotes_tell
            (if is_delimited_by ";" style then ["."; ","]%char else ["."%char]);
  let columns := size names in
  require forallb (fun row => is_vacant (drop columns row)) records
    else "a cell lies beyond the header";
  let is_row record :=
    negb (is_vacant record) || quotes_tell && (several record || (columns =? 1)) in
  let nothing := if quotes_tell then Absent else Written "" in
  let cell_of text := match text with Some s => Written s | None => nothing end in
  Ok {| header := number_names common names; written_header := names; derived := [];
        sheet_dialect := d;
        sheet_rows := each record <- records; when is_row record; [tmap cell_of record] |}.

Definition format_of (path : string) : string :=
  let name := plain_name path in
  let has_extension e := ends_with e name || ends_with (e ^^ ".gz") name in
  if has_extension ".json" then "json"
  else if has_extension ".jsonl" || has_extension ".ndjson" then "jsonl" else "csv".

Definition other_extensions :=
  ["parquet"; "pq"; "arrow"; "arrows"; "feather"; "ipc"; "xlsx"; "xlsm"; "sqlite"; "sqlite3"; "db";
   "yaml"; "yml"].

Definition other_signatures :=
  ["PAR1"; "ARROW1"; "FEA1"; "SQLite format 3"; "PK" ^^ of_chars (map char_of [3; 4]);
   of_chars (map char_of [255; 255; 255; 255])].

(** No sheet if the file is empty and [may_be_empty]. *)
Definition read_sheet (io : reader) (common : settings) (view : json) (test : header_test)
    (may_be_empty : bool) (path : string) : attempt (list sheet) :=
  decline "standard input" if equal path "-";
  do encoding <- field_or "utf-8" "encoding" as_text view;
  do format <- field_or (format_of path) "format" (word_of ["csv"; "json"; "jsonl"]) view;
  do _ <- decline_extensions (when negb (has "format" view); other_extensions) path;
  within path (
    do bytes <- read_file io path;
    do bytes <- (if is_gzip_at bytes 0 then gunzip bytes else Ok bytes);
    decline "the format of " ^^ quoted path
      if existsb (fun signature => starts_with signature bytes) other_signatures;
    if may_be_empty && member bytes [""; letter_of 65279] then Ok [] else
    do text <- decoded encoding bytes;
    do one <-
      (if equal format "json" then
         do pointer <- field_or "" "pointer" as_text view;
         do root <- parse_json io text; do rows <- follow pointer root;
         do objects <- list_of Ok rows; sheet_of_objects common view objects
       else if equal format "jsonl" then
         do objects <- traverse (parse_json io)
                         (tfilter (fun line => differ (trim line) "") (text_lines io text));
         sheet_of_objects common view objects
       else sheet_of_csv io common view test text);
    Ok [one]).

Definition row_number := "#row".

Definition nested_member (s : sheet) (name : string) (row : list cell) : option json :=
  member_at (split_at "." name)
    (JObject (each (column, c) <- zip (header s) row;
              match c with Nested j => [(column, j)] | _ => [] end)).

(** Adds the [wanted] columns that can be derived. [before] counts the view's earlier rows. *)
Definition with_derived (wanted : list string) (before : Z) (s : sheet) : sheet :=
  let is_held name := several (split_at "." name) &&
                      existsb (fun row => is_some (nested_member s name row)) (sheet_rows s) in
  let names := tfilter (fun name => negb (is_some (position_in (header s) name)) &&
                                    (equal name row_number || is_held name)) wanted in
  let cell_of i row name :=
    cell_of_json (if equal name row_number then JNumber (write_natural (before + i + 1))
                  else default JNull (nested_member s name row)) in
  if is_empty names then s else
  {| header := header s; written_header := written_header s; derived := names;
     sheet_rows := tmap (fun '(i, row) => tmap (cell_of i row) names +++ row)
                        (numbered (sheet_rows s));
     sheet_dialect := sheet_dialect s |}.

Definition all_with_derived (wanted : list string) (found : list sheet) : list sheet :=
  reverse (snd (fold_left (fun '(before, done) s =>
    (before + size (sheet_rows s), with_derived (distinct wanted) before s :: done))
    found (0, []))).
