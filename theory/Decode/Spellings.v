(** Where a text and a number are written alike, as "1.5" is beside a decimal comma, or "1/3". *)

From Sheafcheck Require Export Decode.Numerals Definitions.Tables.

Definition number_spelled (x : scalar) : option Q :=
  match x with
  | Text s => find (fun q => equal (write_exact q) s) (optional (read_exact s))
  | _ => None
  end.

(** The parts that keys have, each with its column. *)
Definition key_parts (key : list string) (rows : list table_row) : list (string * scalar) :=
  each row <- rows; zip key (row_key row).

(** A report writes a key's part as a string, which has to tell which one is meant. *)
Definition keys_are_plain (parts : list (string * scalar)) : attempt unit :=
  let mixed := set_of (each (name, x) <- parts; when is_number x; [name]) in
  let twins := each (name, x) <- parts; when contains mixed name;
               each q <- optional (number_spelled x); [(name, Number q)] in
  decline "a key that is text in one row and, written alike, a number in another"
    if negb (is_empty twins) && existsb (contains (set_of twins)) parts;
  Ok tt.

(** A fraction, or a numeral that may not fit 64 bits. *)
Definition big_number_spelled (v : value) : option Q :=
  match v with
  | [Text s] => if (18 <? text_size s) || existsb (Ascii.eqb "/") (chars s)
                then number_spelled (Text s) else None
  | _ => None
  end.

(** The program takes such a text for the number, where a view that [computes] claims it. *)
Definition cells_are_plain (computes : string -> bool) (t : tables) : attempt unit :=
  let computing := tfilter (fun v => computes (table_name v)) (table_views t) in
  let twins := set_of (
    when negb (is_empty computing); each row <- table_rows t;
    when existsb (fun x => is_some (big_number_spelled x)) (cells row);
    each v <- table_views t; when equal (table_name v) (row_view row);
    each (c, x) <- zip (columns v) (cells row); when negb (is_some (column_rollup c));
    each q <- optional (big_number_spelled x);
    [(row_key row, column_name c, [Number q])]) in
  let meets_twin '(key, rows) := existsb (fun v =>
    let own := own_rows v rows in
    existsb (fun '(i, c) => existsb (fun x => contains twins (key, column_name c, bare x))
                                    (optional (claimed_cell c (cells_in i own))))
            (numbered (columns v))) computing in
  decline "a text, such as 1/3, that spells a number computed for the same cell"
    if negb (is_empty (entries twins)) && existsb meets_twin (groups row_key (table_rows t));
  Ok tt.
