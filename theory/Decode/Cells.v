(** A table's cells, and what each column type makes of them. *)

From Sheafcheck Require Export Decode.Fields Decode.Evaluate.

(** A JSON number, or a computed one, is a numeral whatever the dialect. *)
Inductive cell := Absent | Written (s : string) | Numeral (s : string) (q : Q) | Nested (j : json).

Inductive cell_type := Auto | Plain | Numerical | Money | Date | Timestamp.

Record dialect := {
  blanks : list string;
  decimal_marks : list ascii;
  thousands : string;
  date_format : option string
}.

Definition plain_dialect :=
  {| blanks := [""]; decimal_marks := ["."%char]; thousands := ""; date_format := None |}.

(** Drops a grouping mark from the whole part of a numeral, if it stands between proper groups. *)
Definition ungroup (mark : string) (point : ascii) (l : list ascii) : list ascii :=
  if equal mark "" then l else
  let '(whole, rest) := span (fun c => negb (Ascii.eqb c point)) l in
  match split_at "_" (replace mark "_" (of_chars whole)) with
  | first :: (_ :: _) as others =>
      let digits_of part := size (tfilter is_digit (chars part)) in
      if negb (existsb (Ascii.eqb "_") whole) && member (digits_of first) [1; 2; 3] &&
         forallb (fun part => member (digits_of part) [2; 3]) others &&
         (digits_of (last others "") =? 3) &&
         forallb (fun part => member (digits_of part) [2; 3]) others &&
           (digits_of (hd "" (reverse others)) =? 3)
      then chars (join (first :: others)) +++ rest else l
  | _ => l
  end.

Definition with_point (point : ascii) (l : list ascii) : list ascii :=
  let swap c := if Ascii.eqb c point then "."%char else if Ascii.eqb c "." then point else c in
  if Ascii.eqb point "." then l else tmap swap l.

Fixpoint first_some {A B} (f : A -> option B) (l : list A) : option B :=
  match l with
  | x :: rest => match f x with None => first_some f rest | found => found end
  | [] => None
  end.

Definition numeral_in (d : dialect) (any_zeros : bool) (s : string) : option Q :=
  let l := trim_chars (chars s) in
  first_some (fun point =>
    let l := with_point point (ungroup (thousands d) point l) in
    if negb any_zeros && has_needless_zero l then None else read_numeral l) (decimal_marks d).

Definition currency_signs := letters "$€£¥¢₹₽₩₺₪".
Definition grouping_marks := [","; "."; " "; "'"; "’"].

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
  | JBool b => Written (if b then "true" else "false")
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
  | Written s | Numeral s _ => Ok (if member s (blanks d) then None else Some s)
  | Nested j => do s <- compact j; Ok (Some s)
  end.

Definition number_in (d : dialect) (any_zeros : bool) (c : cell) (s : string) : option Q :=
  match c with Numeral _ q => Some q | _ => numeral_in d any_zeros s end.

Definition datum_of_cell (d : dialect) (c : cell) : attempt datum :=
  do text <- cell_text d c;
  match text with
  | Some s => Ok (Cell s (number_in d true c s) (number_in d false c s))
  | None => Ok Nothing
  end.

Definition cell_of_datum (x : datum) : attempt cell :=
  match x with
  | Nothing => Ok Absent
  | Numeric q => Ok (Numeral (write_exact q) q)
  | _ => do s <- text_of x; Ok (Written s)
  end.

Definition fold_text (folds : list string) (s : string) : attempt string :=
  fold_attempts (fun s how =>
    if equal how "case" then lower s else if equal how "accents" then strip_accents s else
    let as_space c := if (9 <=? code c) && (code c <=? 13) then " "%char else c in
    let spaced := of_chars (tmap as_space (chars s)) in
    decline "folding spaces beyond ASCII"
      if existsb (fun letter => member (byte_at letter 0) [194; 226; 227]) (letters s);
    Ok (String.concat " " (tfilter (differ "") (split_at " " spaced)))) folds s.

(** Dates and timestamps are seconds since 1970. *)
Definition typed (d : dialect) (t : cell_type) (folds : list string) (c : cell) : attempt scalar :=
  do text <- cell_text d c;
  match text with None => Ok Blank | Some s =>
    let as_text _ :=
      do s <- fold_text folds s; Ok (if equal s "" && member s (blanks d) then Blank else Text s) in
    let number found failure :=
      match found with
      | Some q => Ok (Number q)
      | None => if member (trim s) (blanks d) then Ok Blank else failure
      end in
    let time f := number (option_map f (moment_in d s)) (Uncovered ("the date " ^^ quoted s)) in
    match t with
    | Plain => as_text tt
    | Auto => match number_in d false c s with Some q => Ok (Number q) | None => as_text tt end
    | Numerical => number (number_in d true c s) (Bad (quoted s ^^ " is not a number"))
    | Money =>
        number (match c with Numeral _ q => Some q | _ => money_in d s end)
               (Uncovered ("the amount " ^^ quoted s))
    | Date => time (fun m => inject_Z (midnight m))
    | Timestamp => time instant
    end
  end.

Definition trimmed (c : cell) : cell := match c with Written s => Written (trim s) | _ => c end.
