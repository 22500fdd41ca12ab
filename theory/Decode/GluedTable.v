(** Reading the table that [glue] wrote. *)

From Sheafcheck Require Export Decode.Tables.

(** Each cell's column and text. [None] is JSON's null. *)
Definition glued_row : Type := list (string * option string).

Definition csv_rows (io : reader) (bytes : string) : attempt (list glued_row) :=
  do records <- split_csv io bytes 0
    {| delimiter := Some ","%char; quote_mark := Some """"%char; escape_mark := None;
       comment_mark := "" |} None;
  do names <- hd_error records otherwise Bad "there is no header";
  traverse (fun record =>
    require size record =? size names else "a row and the header differ in length";
    Ok (zip (texts_of names) (tmap Some (texts_of record)))) (tl records).

(** A column of the type [json] holds its values as they are, and not as text. *)
Definition json_cell (rules : string -> rule) (name : string) (j : json)
    : attempt (option string) :=
  match value_type rules (plain_name name), j with
  | Structured, JString _ => some compact j
  | _, _ => cell_text (with_blanks plain_dialect []) (cell_of_json j)
  end.

Definition json_rows (io : reader) (rules : string -> rule) (bytes : string)
    : attempt (list glued_row) :=
  traverse (fun line =>
    do j <- parse_json io line; do fields <- as_fields j;
    traverse (fun '(name, v) => do text <- json_cell rules name v; Ok (name, text)) fields)
    (tfilter (differ "") (text_lines io bytes)).

Definition runs_as_formula (l : list ascii) : bool :=
  existsb (fun c => member (code c) [9; 13]) (optional (hd_error l)) ||
  existsb (fun c => is_char c "=+-@") (optional (hd_error (skip_while is_space l))).

Section Rows.
  Variables (io : reader) (is_csv : bool) (rules : string -> rule) (key : list string) (t : tables).

  (** What a text may stand for: in CSV, a leading quote may be there to disarm a formula. *)
  Definition readings (s : string) : list string :=
    s :: each l <- optional (after "'" (chars s)); when is_csv && runs_as_formula l; [of_chars l].

  Definition is_blank_cell (text : option string) : bool :=
    match text with Some s => is_csv && equal s "" | None => true end.

  Definition spells_value (name : string) (v : value) (s : string) : bool :=
    let amount :=
      match value_type rules name with Money => money_in plain_dialect s | _ => None end in
    (spells_cell io rules name (JString s) v || equal (option_map bare amount) (Some v)) &&
    negb (existsb is_number v && negb (is_time_column rules name) && has_needless_zero (chars s)).

  (** An amount's currency may be left out, even where currencies clashed. *)
  Definition without_currency (name : string) (v : value) : value :=
    match value_type rules name, v with
    | Money, [Text s] => tmap Number (optional (read_exact (hd "" (split_at " " s))))
    | _, _ => bare v
    end.

  (** A blank that may be empty text is written as either. *)
  Definition cell_fits (name : string) (text : option string) (v : value) : bool :=
    if equal v blank_or_empty then equal (default "" text) ""
    else if equal v [Token "null"] && negb (is_some text) then true
    else if is_blank v then is_blank_cell text
    else existsb (spells_value name (without_currency name v))
                 (each s <- optional text; readings s).

  (** The first reading that is known, if any is. *)
  Definition likeliest {A} (is_known : A -> bool) (found : list A) (fallback : A) : A :=
    default (hd fallback found) (find is_known found).

  Definition key_part (held : table (string * scalar) unit) (name : string) (text : option string)
      : scalar :=
    let read s := succeeded (read_key_part io rules held name (JString s)) in
    if is_blank_cell text && contains held (name, Blank) then Blank else
    hd (Token "unreadable") (each s <- optional text; each s <- readings s; optional (read s)).

  Definition rows_contents (rows : list glued_row) : attempt (list content) :=
    let held := set_of (key_parts key (table_rows t)) in
    let names := set_of (key +++ each v <- table_views t; tmap column_name (columns v)) in
    let column_named written :=
      likeliest (contains names) (tmap plain_name (readings written)) "" in
    let spellings := distinct (each row <- rows; tmap fst row) in
    let columns := table_of (tmap (fun written => (written, column_named written)) spellings) in
    traverse_flat (fun row =>
      let cells := tmap (fun '(written, text) => (default "" (get columns written), text)) row in
      require forallb (fun name => size (having fst name cells) =? 1) key
        else "a row does not have each column of the key once";
      let parts :=
        tmap (fun name => key_part held name (default None (assoc name cells))) key in
      Ok (Content (in_outline parts) (fun _ => true) false ::
          each (name, text) <- cells; when negb (member name key);
          [Content (at_cell parts name) (cell_fits name text)
                   (is_blank_cell text && contains names name)])) rows.
End Rows.

Definition read_glued_table (io : reader) (problem : json) (t : tables) (path bytes : string)
    : attempt glued_file :=
  do key <- needed "key" (one_or_list_of as_text) problem;
  do rules <- read_rules [] problem;
  let is_csv := differ (format_of path) "jsonl" in
  do rows <- (if is_csv then csv_rows io bytes else json_rows io rules bytes);
  do found <- rows_contents io is_csv rules (tmap plain_name key) t rows;
  Ok {| contents := found; displaced _ := false |}.
