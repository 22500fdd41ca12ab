(** How a view writes numbers, amounts of money and dates. *)

From Sheafcheck Require Export Decode.Fields Decode.Times Decode.Letters.

Record dialect := {
  blanks : list string;
  decimal_marks : list ascii;
  thousands : string;
  date_format : option string;
  codes_are_text : bool;   (** [+4412] and [12E3], under [auto] *)
  marks_empty_text : bool  (** its format tells that from a blank, and no [blanks] is stated *)
}.

Definition plain_dialect := {|
  blanks := [""]; decimal_marks := ["."%char]; thousands := ""; date_format := None;
  codes_are_text := false; marks_empty_text := false
|}.

Definition with_blanks (d : dialect) (spellings : list string) : dialect := {|
  blanks := spellings; decimal_marks := decimal_marks d; thousands := thousands d;
  date_format := date_format d; codes_are_text := codes_are_text d;
  marks_empty_text := marks_empty_text d
|}.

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

Definition is_code (l : list ascii) : bool :=
  match span is_digit l with
  | (whole, c :: (_ :: _) as digits) =>
      is_char c (if is_empty whole then "+" else "eE") && forallb is_digit digits
  | _ => false
  end.

(** Without [any_zeros], it reads a numeral as [auto] does. *)
Definition numeral_in (d : dialect) (any_zeros : bool) (s : string) : option Q :=
  let l := trim_chars (chars s) in
  let read mark point :=
    let l := with_point point (ungroup mark point l) in
    if negb any_zeros && has_needless_zero l then None else read_numeral l in
  if negb any_zeros && codes_are_text d && is_code l then None else
  first_some (fun mark => first_some (read mark) (decimal_marks d))
    (if equal (thousands d) " " then grouping_spaces else [thousands d]).

Definition moment_in (d : dialect) (s : string) : option moment :=
  let formatted format s :=
    match assoc format counted_formats with
    | Some read => first_some read (optional (numeral_in d true s))
    | None => read_formatted format s
    end in
  first_some (fun read => read s) (map formatted (optional (date_format d)) ++ [read_iso]).
