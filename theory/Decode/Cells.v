(** A table's cells, and what each column type makes of them. *)

From Sheafcheck Require Export Decode.Fields Decode.Evaluate.

(** The dialect does not apply to a [Numeral], which is a JSON number or a computed one, nor to a
    [Literal], which is a text made from one. *)
Inductive cell :=
| Absent
| Written (s : string)
| Numeral (s : string) (q : Q)
| Literal (s : string)
| Nested (j : json).

Inductive cell_type := Auto | Plain | Numerical | Money | Date | Timestamp.

Record dialect := {
  blanks : list string;
  decimal_marks : list ascii;
  thousands : string;
  date_format : option string
}.

Definition plain_dialect :=
  {| blanks := [""]; decimal_marks := ["."%char]; thousands := ""; date_format := None |}.

(** Takes groups of two or three digits, up to the last of three. [best] is the numeral without the
    marks of those. *)
Fixpoint take_groups (fuel : list ascii) (mark : string) (taken l best : list ascii) : list ascii :=
  match fuel, after mark l with
  | _ :: fuel, Some l =>
      let '(group, l) := span is_digit l in
      let taken := taken +++ group in
      if size group =? 3 then take_groups fuel mark taken l (taken +++ l)
      else if size group =? 2 then take_groups fuel mark taken l best else best
  | _, _ => best
  end.

(** Drops a grouping mark from the whole part of a numeral, if it stands between proper groups. *)
Definition ungroup (mark : string) (point : ascii) (l : list ascii) : list ascii :=
  if equal mark "" || equal mark (one_char point) then l else
  let '(sign, unsigned) := span (fun c => is_char c "+-") l in
  let '(first, rest) := span is_digit unsigned in
  if Ascii.eqb (hd "0"%char first) "0" then l else take_groups l mark (sign +++ first) rest l.

Definition with_point (point : ascii) (l : list ascii) : list ascii :=
  let swap c := if Ascii.eqb c point then "."%char else if Ascii.eqb c "." then point else c in
  if Ascii.eqb point "." then l else tmap swap l.

Fixpoint first_some {A B} (f : A -> option B) (l : list A) : option B :=
  match l with
  | x :: rest => match f x with None => first_some f rest | found => found end
  | [] => None
  end.

(** Spreadsheets write a no-break or thin space where their users see a space. *)
Definition grouping_spaces := map letter_of [32; 160; 8201; 8239].

Definition numeral_in (d : dialect) (any_zeros : bool) (s : string) : option Q :=
  let l := trim_chars (chars s) in
  let read mark point :=
    let l := with_point point (ungroup mark point l) in
    if negb any_zeros && has_needless_zero l then None else read_numeral l in
  first_some (fun mark => first_some (read mark) (decimal_marks d))
    (if equal (thousands d) " " then grouping_spaces else [thousands d]).

Definition currency_signs := letters "$€£¥¢₹₽₩₺₪".
Definition grouping_marks := [","; "."; "'"; "’"] ++ grouping_spaces.

Definition money_in (d : dialect) (s : string) : option Q :=
  let bare := trim (fold_left (fun s sign => replace sign "" s) currency_signs s) in
  let in_parentheses := equal (slice bare 0 1) "(" && ends_with ")" bare in
  let inside := if in_parentheses then slice bare 1 (text_size bare - 2) else bare in
  let read mark point :=
    read_numeral (with_point point (ungroup mark point (trim_chars (chars inside)))) in
  let marks := if equal (thousands d) "" then "" :: grouping_marks else [thousands d] in
  option_map (fun q => if in_parentheses then (- q)%Q else q)
    (first_some (fun mark => first_some (read mark) (decimal_marks d)) marks).

Definition moment_in (d : dialect) (s : string) : option moment :=
  first_some (fun read => read s) (map read_formatted (optional (date_format d)) ++ [read_iso]).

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

(** Dates and timestamps are seconds since 1970. *)
Definition typed (d : dialect) (t : cell_type) (folds : list string) (c : cell) : attempt scalar :=
  do text <- cell_text d c;
  match text with None => Ok Blank | Some s =>
    let s := unpadded t folds s in
    if member s (blanks d) then Ok Blank else
    let as_text _ := do s <- fold_text folds s; Ok (Text s) in
    let number found failure := match found with Some q => Ok (Number q) | None => failure end in
    let time f := number (option_map f (moment_in d s)) (Uncovered ("the date " ^^ quoted s)) in
    match t with
    | Plain => as_text tt
    | Auto => match number_in d false c s with Some q => Ok (Number q) | None => as_text tt end
    | Numerical => number (number_in d true c s) (Bad (quoted s ^^ " is not a number"))
    | Money =>
        number (match c with Numeral _ q => Some q | _ => money_in (dialect_of d c) s end)
               (Uncovered ("the amount " ^^ quoted s))
    | Date => time (fun m => inject_Z (midnight m))
    | Timestamp => time instant
    end
  end.

Definition trimmed (c : cell) : cell :=
  match c with Written s => Written (trim s) | Literal s => Literal (trim s) | _ => c end.
