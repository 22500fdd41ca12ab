(** A table's cells, and what each column type makes of them. *)

From Sheafcheck Require Export Decode.Money Decode.JsonValues Decode.Evaluate.
From Sheafcheck Require Export Definitions.Floats.

(** The dialect does not apply to a [Numeral], which is a JSON number or a computed one, nor to a
    [Literal], which is a text made from one. *)
Inductive cell :=
| Absent
| Written (s : string)
| Numeral (s : string) (q : Q)
| Literal (s : string)
| Nested (j : json).

Inductive cell_type :=
| Auto | Plain | Numerical | Money | Date | Timestamp | YesOrNo | Structured | Bytes
| Rounded (format : float_format).

Definition escaped (s : string) : attempt string :=
  decline "a control character inside a nested value" if existsb (fun c => code c <? 32) (chars s);
  Ok (quoted (replace """" "\""" (replace "\" "\\" s))).

Fixpoint compact (j : json) : attempt string :=
  match j with
  | JNull => Ok "null"
  | JBool b => Ok (if b then "true" else "false")
  | JNumber literal => Ok literal
  | JString s => escaped s
  | JList items => do parts <- traverse compact items; Ok ("[" ^^ String.concat "," parts ^^ "]")
  | JObject fields =>
      do parts <- traverse (fun f => do name <- escaped (fst f); do v <- compact (snd f);
                            Ok (name ^^ ":" ^^ v)) fields;
      Ok ("{" ^^ String.concat "," parts ^^ "}")
  end.

Definition cell_of_json (j : json) : cell :=
  match j with
  | JNull => Absent
  | JBool b => Literal (if b then "true" else "false")
  | JString s => Written s
  | JNumber literal =>
    match read_numeral (chars literal) with
    | Some q => Numeral literal q
    | None => Written literal
    end
  | _ => Nested j
  end.

(** The cell's text; [None] if it is blank. *)
Definition cell_text (d : dialect) (c : cell) : attempt (option string) :=
  match c with
  | Absent => Ok None
  | Written s | Numeral s _ | Literal s => Ok (if member s (blanks d) then None else Some s)
  | Nested j => do s <- compact j; Ok (Some s)
  end.

Definition dialect_of (d : dialect) (c : cell) : dialect :=
  match c with Written _ => d | _ => plain_dialect end.

Definition number_in (d : dialect) (any_zeros : bool) (c : cell) (s : string) : option Q :=
  match c with Numeral _ q => Some q | _ => numeral_in (dialect_of d c) any_zeros s end.

Definition datum_of_cell (d : dialect) (c : cell) : attempt datum :=
  do text <- cell_text d c;
  let way := match c with Written _ => InDialect | _ => Standard end in
  match text with
  | Some s => Ok (Cell way s (number_in d true c s) (number_in d false c s))
  | None => Ok Nothing
  end.

Definition cell_of_datum (x : datum) : attempt cell :=
  match x with
  | Nothing => Ok Absent
  | Numeric q => Ok (Numeral (write_exact q) q)
  | _ => do s <- text_of x; Ok (match writing_of x with Standard => Literal s | _ => Written s end)
  end.

Definition fold_text (folds : list string) (s : string) : attempt string :=
  let s := if member "space" folds then single_spaced s else s in
  do s <- (if member "case" folds then lower s else Ok s);
  if member "accents" folds then strip_accents s else Ok s.

(** A cell without the spaces that its column disregards. *)
Definition unpadded (t : cell_type) (folds : list string) (s : string) : string :=
  if member "space" folds then trim_white s else match t with Auto | Plain => s | _ => trim s end.

Definition truth_words :=
  map (fun word => (word, "true")) ["true"; "t"; "yes"; "y"; "1"] ++
  map (fun word => (word, "false")) ["false"; "f"; "no"; "n"; "0"].

Definition non_finite_words :=
  each (word, name) <- [("nan", "nan"); ("inf", "inf"); ("infinity", "inf")];
  [(word, name); ("+" ^^ word, name); ("-" ^^ word, if equal name "nan" then name else "-inf")].

Definition bytes_in (s : string) : option string :=
  let digits := skip "\x" (chars (plain_name s)) in
  let digits := if starts_with "\" s then digits else skip "0x" digits in
  if (size digits mod 2 =? 0) && forallb (fun c => is_char c "0123456789abcdef") digits
  then Some ("0x" ^^ of_chars digits) else None.

(** The shortest decimal that reads back as the float nearest to [q]; of two, the nearer. *)
Definition shortest_decimal (f : float_format) (q : Q) : option Q :=
  let rounded x := float_value f (round_bits f (is_negative x) x) in
  match rounded q with
  | Number x =>
      let bits := Z.log2 (Z.abs (Qnum x)) - Z.log2 (Z.pos (Qden x)) in
      let above := bits * 30103 / 100000 + 2 in
      first_some (fun places =>
        let units := (x * scaled ten 1 (places - above))%Q in
        let near := nearest_even units in
        find (fun y => equal (rounded y) (Number x))
          (map (fun n => scaled ten n (above - places)) [near; near - 1; near + 1])) (range 22)
  | _ => None
  end.

(** A string that is the whole value is marked, so as not to pass for a cell's text. *)
Definition structured (j : json) : attempt value :=
  match j with
  | JNumber _ => do q <- as_number j; Ok [Number q]
  | JString s => Ok [Token "string"; Text s]
  | _ => spell_out (fun q => [Inner q]) j
  end.

Definition is_nested (v : value) : bool :=
  match v with Token s :: _ => member s ["["; "{"; "{}"] | _ => false end.

Section Typing.
  Variables (io : reader) (d : dialect) (t : cell_type) (folds : list string).

  (** Dates and timestamps are seconds since 1970. *)
  Definition typed_text (c : cell) (s : string) : attempt value :=
    let as_text _ := do s <- fold_text folds s; Ok [Text s] in
    let word found what := option_map (fun w => [Text w]) found otherwise Bad (quoted s ^^ what) in
    let number convert :=
      match number_in d true c s with
      | Some q => do q <- convert q otherwise Bad (quoted s ^^ " is too large"); Ok [Number q]
      | None => word (assoc (plain_name s) non_finite_words) " is not a number"
      end in
    let time f :=
      do m <- moment_in d s otherwise Uncovered ("the date " ^^ quoted s); Ok [Number (f m)] in
    match t with
    | Plain => as_text tt
    | Auto => match number_in d false c s with Some q => Ok [Number q] | None => as_text tt end
    | Numerical => number Some
    | Rounded f => number (shortest_decimal f)
    | Money =>
        match c with Numeral _ q => Some [Number q] | _ => money_in (dialect_of d c) s end
          otherwise Uncovered ("the amount " ^^ quoted s)
    | Date => time (fun m => inject_Z (midnight m))
    | Timestamp => time instant
    | YesOrNo => word (assoc (plain_name s) truth_words) " is not a boolean"
    | Bytes => word (bytes_in s) " is not hexadecimal"
    | Structured => do j <- parse_json io s; structured j
    end.

  Definition typed (c : cell) : attempt value :=
    match c, t with
    | Nested j, (Auto | Plain | Structured) =>
        decline "fold on a column with nested values" if negb (is_empty folds); structured j
    | _, _ =>
        do text <- cell_text d c;
        match option_map (unpadded t folds) text with
        | Some s => if member s (blanks d) then Ok [Blank] else typed_text c s
        | None => Ok [Blank]
        end
    end.
End Typing.

Definition trimmed (c : cell) : cell :=
  match c with Written s => Written (trim s) | Literal s => Literal (trim s) | _ => c end.
