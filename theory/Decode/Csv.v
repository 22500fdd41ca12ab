(** The header, the delimiter and the rows of a CSV file. *)

From Sheafcheck Require Export Decode.Cells.

Definition texts_of (record : csv_record) : list string := tmap (default "") record.

Definition is_vacant (record : csv_record) : bool :=
  forallb (fun cell => forallb is_space (chars (default "" cell))) record.

Definition header_lines := 100.
Definition rows_that_show_a_width := 16.
Definition sample_bytes := 2 ^ 14.

(** The number of names, up to the last that is not empty. *)
Definition named_width (names : list string) : Z :=
  size (skip_while (fun name => equal (trim name) "") (reverse names)).

(** Two points for each named column that a row reaches after the first; one off for a surplus. *)
Definition fit_of (columns : Z) (row : csv_record) : Z :=
  let reached := Z.min (size row) columns in
  if reached <=? 1 then 0 else 2 * (reached - 1) - (if columns <? size row then 1 else 0).

Definition has_only_decimal_commas (s : string) : bool :=
  let at_byte i := char_of (byte_at s i) in
  forallb (fun i => negb (Ascii.eqb (at_byte (i + 1)) ",") ||
                    is_digit (at_byte i) && is_digit (at_byte (i + 2))) (range (text_size s - 2)).

Definition is_delimited_by (c : ascii) (style : csv_style) : bool :=
  existsb (Ascii.eqb c) (optional (delimiter style)).

(** What a header must be like. *)
Record header_test := {
  suffices : list string -> bool;
  needs_width : bool  (** the key needs no column, so it must be as wide as the rows below it *)
}.

Definition unclear_header {A} : attempt A :=
  Uncovered "a header that the widths of the lines do not show: state header".

Section Csv.
  Variables (io : reader) (text : string).

  (** The rows of [part] before its first fault, and at most [most]. They are found by bisection. *)
  Definition sound_rows (part : string) (line : Z) (style : csv_style) (most : Z)
      : list csv_record :=
    snd (fold_left (fun '(count, rows) bit =>
      let more := Z.min most (count + 2 ^ bit) in
      match split_csv io part line style (Some more) with
      | Ok longer => (more, longer)
      | _ => (count, rows)
      end) (reverse (range (Z.log2 most + 1))) (0, [])).

  (** The style that cuts a line into most names, of those that are [wanted]. *)
  Definition widest_cut (wanted : list string -> bool) (styles : list csv_style) (line : Z)
      : option (Z * csv_style) :=
    let cuts := each style <- styles;
                each names <- default [] (succeeded (split_csv io text line style (Some 1)));
                when wanted (texts_of names); [(named_width (texts_of names), style)] in
    hd_error (sort_within 4 (fun a b => fst b <? fst a) cuts).

  Definition first_rows (line : Z) (style : csv_style) : list csv_record :=
    take (1 + rows_that_show_a_width)
      (tfilter (fun row => negb (is_vacant row)) (sound_rows text line style header_lines)).

  (** Most rows below it share its width, or are shorter and start with a row that holds a number.
      A title has one column by every delimiter, as the rows have by all but their own, so one
      column must do for them by every delimiter. *)
  Definition fits_rows_below (styles : list csv_style) (line : Z) (style : csv_style) : bool :=
    let width := size (hd [] (first_rows line style)) in
    let holds_number row :=
      existsb (fun s => is_some (numeral_in plain_dialect true s)) (texts_of row) in
    forallb (fun style =>
      let below := tl (first_rows line style) in
      let most test := size below <? 2 * size (tfilter (fun row => test (size row)) below) in
      is_empty below || most (Z.eqb width) || most (Z.geb width) && holds_number (hd [] below))
    (if width =? 1 then styles else [style]).

  Definition find_header (test : header_test) (styles : list csv_style) : attempt (Z * csv_style) :=
    let wanted names := suffices test names && (0 <? named_width names) in
    let cut_at accepted line := option_map (pair line) (widest_cut accepted styles line) in
    let fitting line :=
      find (fun '(_, (_, style)) => fits_rows_below styles line style)
           (optional (cut_at wanted line)) in
    do (line, (width, style)) <-
      (if needs_width test then first_some fitting (range header_lines) otherwise unclear_header
       else first_some (cut_at (suffices test)) (range header_lines)
              otherwise Bad "no line names the columns of the key");
    (* A line above that is as wide may be the header, and those between its rows. *)
    if needs_width test && existsb (fun '(_, (above, _)) => width <=? above)
                             (each line <- range line; optional (cut_at wanted line))
    then unclear_header else Ok (line, style).

  (** With no header to tell: the style that best fits the rows that start in the sample. *)
  Definition likeliest_style (columns : csv_style -> Z) (styles : list csv_style)
      (usual : csv_style) : csv_style :=
    let mark := letter_of 65279 in
    let sample := slice text (if starts_with mark text then 3 else 0) sample_bytes in
    let fit style :=
      let started := match split_csv io sample 0 style None with
                     | Ok rows => size rows
                     | _ => size (sound_rows sample 0 style sample_bytes) + 1
                     end in
      fold_left Z.add (tmap (fit_of (columns style)) (sound_rows text 0 style started)) 0 in
    snd (fold_left (fun '(best, chosen) style =>
      let score := fit style in
      let wins_tie :=
        (0 <? score) && is_delimited_by "," chosen && has_only_decimal_commas sample in
      if (best <? score) || (best =? score) && wins_tie then (score, style) else (best, chosen))
      styles (0, usual)).
End Csv.

Definition as_mark (j : json) : attempt ascii :=
  do s <- as_text j; match chars s with [c] => Ok c | _ => Uncovered "a mark of several bytes" end.

Definition as_delimiter (j : json) : attempt (option ascii) :=
  if equal (succeeded (as_text j)) (Some "whitespace") then Ok None else some as_mark j.

(** One style for each delimiter that the view may have. *)
Definition read_styles (view : json) : attempt (list csv_style) :=
  do delimiters <-
    field_or (map Some [","; ";"; tab; "|"]%char) "delimiter" (one_or_list_of as_delimiter) view;
  do quote <- field_or (Some """"%char) "quote" (nullable as_mark) view;
  do escape <- field_or None "escape" (nullable as_mark) view;
  do comment <- field_or "" "comment" as_text view;
  Ok (tmap (fun mark => {| delimiter := mark; quote_mark := quote; escape_mark := escape;
                           comment_mark := comment |}) delimiters).

Definition numbered_column (position : Z) : string := "#" ^^ write_natural (position + 1).

Definition widest_row (rows : list csv_record) : Z := fold_left Z.max (tmap (@size _) rows) 0.

Definition with_comment (style : csv_style) (mark : string) : csv_style := {|
  delimiter := delimiter style; quote_mark := quote_mark style; escape_mark := escape_mark style;
  comment_mark := mark
|}.

(** A header that is named by its line may be written as a comment. *)
Definition without_comment_mark (style : csv_style) (names : list string) : list string :=
  let first := trim (of_chars (skip (comment_mark style) (chars (hd "" names)))) in
  (when differ first "" || is_some (delimiter style); [first]) ++ tl names.

(** The names as they are written, the style, and the records below the header. *)
Definition read_csv (io : reader) (text : string) (test : header_test) (view : json)
    : attempt (list string * csv_style * list csv_record) :=
  do styles <- read_styles view;
  do usual <- hd_error styles otherwise Bad "there is no delimiter";
  do given <- maybe "column_names" (list_of as_text) view;
  let headed line style :=
    do records <- split_csv io text line style None;
    Ok (texts_of (hd [] records), style, tl records) in
  let headless columns :=
    let style := likeliest_style io text columns styles usual in
    do records <- split_csv io text 0 style None;
    Ok (default (tmap numbered_column (range (widest_row records))) given, style, records) in
  match given, field "header" view with
  | Some names, (None | Some (JBool false)) => headless (fun _ => size names)
  | None, Some (JBool false) => headless (fun style => widest_row (first_rows io text 0 style))
  | None, (None | Some (JBool true)) =>
      do (line, style) <- find_header io text test styles; headed line style
  | Some _, Some (JBool true) => Uncovered "column_names with a header that has no number"
  | _, Some j =>
      do number <- as_natural j;
      let uncommented := tmap (fun style => with_comment style "") styles in
      do (_, style) <- widest_cut io text (fun _ => true) uncommented (number - 1)
        otherwise Bad "the file ends before its header";
      do first <- split_csv io text (number - 1) style (Some 1);
      let style := with_comment style (comment_mark usual) in
      let names := texts_of (hd [] first) in
      if equal (comment_mark style) "" || negb (starts_with (comment_mark style) (hd "" names))
      then do (names, _, records) <- headed (number - 1) style;
           Ok (default names given, style, records)
      else do records <- split_csv io text number style None;
           Ok (default (without_comment_mark style names) given, style, records)
  end.
