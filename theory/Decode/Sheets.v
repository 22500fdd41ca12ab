(** The rows of a CSV, JSON or JSON Lines file. *)

From Sheafcheck Require Export Decode.Cells.
From Sheafcheck Require Import Decode.Gzip Decode.Encodings.

(** Each row follows [header], and may be shorter. *)
Record sheet := { header : list string; sheet_rows : list (list cell); sheet_dialect : dialect }.

(** The position of a column: that of its exact name, or else of its name in any case. *)
Definition position_in (names : list string) (name : string) : option Z :=
  let search same := option_map fst (find (fun entry => same (snd entry)) (numbered names)) in
  match search (equal name) with
  | None => search (fun other => equal (plain_name other) (plain_name name))
  | exact => exact
  end.

Definition as_mark (j : json) : attempt ascii :=
  do s <- as_text j; match chars s with [c] => Ok c | _ => Uncovered "a mark of several bytes" end.

Definition read_dialect (view : json) (marks : list ascii) : attempt dialect :=
  do spellings <- field_or [""] "blanks" (list_of as_text) view;
  do grouping <- field_or "" "thousands" as_text view;
  let implied := if equal grouping "." then [","%char] else if equal grouping "," then ["."%char]
    else marks in
  do decimal <- field_or implied "decimal" (one_or_list_of as_mark) view;
  do format <- maybe "date_format" as_text view;
  decline "this date_format" if negb (forallb is_covered_format (optional format));
  Ok {| blanks := spellings; decimal_marks := decimal; thousands := grouping;
        date_format := format |}.

Definition sheet_of_objects (view : json) (objects : list json) : attempt sheet :=
  do rows <- traverse as_fields objects;
  do d <- read_dialect view ["."%char];
  let names := distinct (each row <- rows; tmap fst row) in
  let cells_of row := tmap (fun name => cell_of_json (default JNull (assoc name row))) names in
  Ok {| header := names; sheet_dialect := d; sheet_rows := tmap cells_of rows |}.

Definition is_vacant (row : list string) : bool :=
  forallb (fun s => forallb is_space (chars s)) row.

Definition header_lines := 100.
Definition sample_bytes := 2 ^ 14.

(** The number of names, up to the last that is not empty. *)
Definition named_width (names : list string) : Z :=
  size (skip_while (fun name => equal (trim name) "") (reverse names)).

(** Two points for each named column that a row reaches after the first; one off for a surplus. *)
Definition fit_of (columns : Z) (row : list string) : Z :=
  let reached := Z.min (size row) columns in
  if reached <=? 1 then 0 else 2 * (reached - 1) - (if columns <? size row then 1 else 0).

Definition has_only_decimal_commas (s : string) : bool :=
  let at_byte i := char_of (byte_at s i) in
  forallb (fun i => negb (Ascii.eqb (at_byte (i + 1)) ",") ||
                    is_digit (at_byte i) && is_digit (at_byte (i + 2))) (range (text_size s - 2)).

Section Csv.
  (** [suffices]: whether a header names the columns that the key needs. *)
  Variables (io : reader) (text comment : string) (suffices : list string -> bool).

  (** The first line that suffices, with the delimiter that cuts it into most columns. *)
  Definition find_header (delimiters : list ascii) : option (Z * ascii) :=
    first_some (fun line =>
      let cuts := each delimiter <- delimiters;
                  each names <-
                    default [] (succeeded (split_csv io text line delimiter comment (Some 1)));
                  when suffices names; [(named_width names, delimiter)] in
      let widest := hd_error (sort_within 4 (fun a b => fst b <? fst a) cuts) in
      option_map (fun cut => (line, snd cut)) widest)
    (range header_lines).

  (** The rows of [part] before its first fault, and at most [most]. They are found by bisection. *)
  Definition sound_rows (part : string) (delimiter : ascii) (most : Z) : list (list string) :=
    snd (fold_left (fun '(count, rows) bit =>
      let more := Z.min most (count + 2 ^ bit) in
      match split_csv io part 0 delimiter comment (Some more) with
      | Ok longer => (more, longer)
      | _ => (count, rows)
      end) (reverse (range (Z.log2 most + 1))) (0, [])).

  (** With no header to tell: the delimiter that best fits the rows that start in the sample. *)
  Definition likeliest_delimiter (columns : Z) (delimiters : list ascii) : ascii :=
    let mark := letter_of 65279 in
    let sample := slice text (if equal (slice text 0 3) mark then 3 else 0) sample_bytes in
    let fit delimiter :=
      let started := match split_csv io sample 0 delimiter comment None with
                     | Ok rows => size rows
                     | _ => size (sound_rows sample delimiter sample_bytes) + 1
                     end in
      fold_left Z.add (tmap (fit_of columns) (sound_rows text delimiter started)) 0 in
    snd (fold_left (fun '(best, chosen) delimiter =>
      let score := fit delimiter in
      let wins_tie := (0 <? score) && Ascii.eqb chosen "," && has_only_decimal_commas sample in
      if (best <? score) || (best =? score) && wins_tie then (score, delimiter) else (best, chosen))
      delimiters (0, hd ","%char delimiters)).

  Definition read_csv (view : json) : attempt sheet :=
    do delimiters <- field_or [","; ";"; tab; "|"]%char "delimiter" (one_or_list_of as_mark) view;
    do given <- maybe "column_names" (list_of as_text) view;
    do (line, delimiter) <-
      match given with
      | Some names => Ok (0, likeliest_delimiter (size names) delimiters)
      | None => find_header delimiters otherwise Bad "no line names the columns of the key"
      end;
    do records <- split_csv io text line delimiter comment None;
    let '(names, rows) :=
      match given with
      | Some names => (names, records)
      | None => (hd [] records, tl records)
      end in
    let columns := size names in
    require forallb (fun row => is_vacant (drop columns row)) rows
      else "a cell lies beyond the header";
    do d <- read_dialect view (if Ascii.eqb delimiter ";" then ["."; ","]%char else ["."%char]);
    Ok {| header := names; sheet_dialect := d;
          sheet_rows := each row <- rows; when negb (is_vacant row); [tmap Written row] |}.
End Csv.

Definition format_of (path : string) : string :=
  let name := plain_name path in
  let has_extension e := ends_with e name || ends_with (e ^^ ".gz") name in
  if has_extension ".json" then "json"
  else if has_extension ".jsonl" || has_extension ".ndjson" then "jsonl" else "csv".

Definition read_sheet (io : reader) (view : json) (suffices : list string -> bool) (path : string)
    : attempt sheet :=
  decline "standard input" if equal path "-";
  do encoding <- field_or "utf-8" "encoding" as_text view;
  do format <- field_or (format_of path) "format" as_text view;
  within path (
    do bytes <- read_file io path;
    do bytes <- (if is_gzip_at bytes 0 then gunzip bytes else Ok bytes);
    do text <- decoded encoding bytes;
    if equal format "json" then
      do pointer <- field_or "" "pointer" as_text view;
      do root <- parse_json io text; do rows <- follow pointer root;
      do objects <- list_of Ok rows; sheet_of_objects view objects
    else if equal format "jsonl" then
      do objects <-
        traverse (parse_json io) (tfilter (fun line => differ (trim line) "") (text_lines io text));
      sheet_of_objects view objects
    else do comment <- field_or "" "comment" as_text view; read_csv io text comment suffices view).
