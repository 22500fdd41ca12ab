(** Decimal numerals, read and written exactly. *)

From Sheafcheck Require Export Decode.Text Base.Rational.

Definition ten := 10.
Definition code_of_zero := 48.

Definition digit (c : ascii) : option Z :=
  let d := code c - code_of_zero in if (0 <=? d) && (d <? ten) then Some d else None.
Definition is_digit (c : ascii) : bool := is_some (digit c).

(** Appends the leading digits to [n], and counts them. *)
Fixpoint digits_onto (l : list ascii) (n count : Z) : Z * Z * list ascii :=
  match l with
  | c :: rest => match digit c with
                 | Some d => digits_onto rest (n * ten + d) (count + 1)
                 | None => (n, count, l)
                 end
  | [] => (n, count, [])
  end.

Definition read_sign (l : list ascii) : Z * list ascii :=
  match l with
  | c :: rest =>
      if Ascii.eqb c "-" then (-1, rest) else if Ascii.eqb c "+" then (1, rest) else (1, l)
  | [] => (1, [])
  end.

(** [n * base ^ e], in lowest terms. *)
Definition scaled (base n e : Z) : Q :=
  if 0 <=? e then inject_Z (n * base ^ e) else reduce (n # Z.to_pos (base ^ (- e))).

(** What may follow the digits: nothing, or an exponent of at most three digits. *)
Definition read_exponent (l : list ascii) : option Z :=
  match l with
  | [] => Some 0
  | c :: rest =>
      let '(sign, rest) := read_sign rest in
      let '(e, count, rest) := digits_onto rest 0 0 in
      if is_char c "eE" && is_empty rest && (0 <? count) && (count <=? 3) then Some (sign * e)
      else None
  end.

(** A numeral as [(n, e)], for [n * 10 ^ e]. *)
Definition read_scientific (l : list ascii) : option (Z * Z) :=
  let '(sign, l) := read_sign l in
  let '(n, whole, l) := digits_onto l 0 0 in
  let '(n, fraction, l) :=
    match l with
    | c :: rest => if Ascii.eqb c "." then digits_onto rest n 0 else (n, 0, l)
    | [] => (n, 0, l)
    end in
  if whole + fraction =? 0 then None
  else option_map (fun e => (sign * n, e - fraction)) (read_exponent l).

Definition read_numeral (l : list ascii) : option Q :=
  option_map (fun '(n, e) => scaled ten n e) (read_scientific l).

Definition has_needless_zero (l : list ascii) : bool :=
  match snd (read_sign l) with c :: d :: _ => Ascii.eqb c "0" && is_digit d | _ => false end.

Definition read_integer (l : list ascii) : option Z :=
  let '(sign, l) := read_sign l in
  let '(n, count, l) := digits_onto l 0 0 in
  if (0 <? count) && is_empty l then Some (sign * n) else None.

(** An integer, a decimal or [p/q]. *)
Definition read_exact (s : string) : option Q :=
  match span (fun c => negb (Ascii.eqb c "/")) (chars s) with
  | (numeral, []) => read_numeral numeral
  | (top, _ :: bottom) =>
      match read_integer top, read_integer bottom with
      | Some p, Some q => if 0 <? q then Some (reduce (p # Z.to_pos q)) else None
      | _, _ => None
      end
  end.

(** The last [width] digits of [n]. *)
Definition fixed_digits (width n : Z) : list ascii :=
  snd (Z.iter width (fun '(n, l) => (n / ten, char_of (code_of_zero + n mod ten) :: l)) (n, [])).

Definition write_natural (n : Z) : string :=
  if n =? 0 then "0"
  else of_chars (skip_while (Ascii.eqb "0") (fixed_digits (Z.log2 n / 3 + 1) n)).

Definition write_integer (n : Z) : string :=
  (if n <? 0 then "-" else "") ^^ write_natural (Z.abs n).

Definition write_exact (q : Q) : string :=
  let '(n, d) := (Qnum q, Z.pos (Qden q)) in
  let places := Z.log2 d in
  if d =? 1 then write_integer n
  else if ten ^ places mod d =? 0 then
    let fraction := fixed_digits places (Z.abs n * ten ^ places / d) in
    (if n <? 0 then "-" else "") ^^ write_natural (Z.abs n / d) ^^ "." ^^
    of_chars (reverse (skip_while (Ascii.eqb "0") (reverse fraction)))
  else write_integer n ^^ "/" ^^ write_integer d.

Example numerals_are_exact :
  map read_exact ["0.1"; "-1.50e2"; "6/4"; ".5"; "5."; "9007199254740993"; ""; "."; "1/0";
                  "1e1000"] =
  [Some (1 # 10); Some (-150 # 1); Some (3 # 2); Some (1 # 2); Some (5 # 1);
   Some (9007199254740993 # 1); None; None; None; None].
Proof. reflexivity. Qed.

Example numerals_are_written :
  map write_exact [0 # 1; -120 # 1; -1 # 40; 1 # 3] = ["0"; "-120"; "-0.025"; "1/3"].
Proof. reflexivity. Qed.
