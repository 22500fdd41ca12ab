(** Expressions, and how they are parsed. *)

From Sheafcheck Require Export Decode.Letters Decode.Numerals.

(** An operator is a call, named by its sign; unary minus is ["negate"]. *)
Inductive expression :=
| Constant (q : Q)
| Quoted (s : string)
| Name (name : string)
| Call (function : string) (arguments : list expression).

Inductive token := Atom (e : expression) | Word (w : string) | Sign (s : string).

Definition is_word_char (c : ascii) : bool :=
  let n := code c in
  is_digit c || Ascii.eqb c "_" || (128 <=? n) || (65 <=? n) && (n <=? 90) ||
    (97 <=? n) && (n <=? 122).

(** The text up to a closing mark; a doubled mark stands for itself. *)
Fixpoint enclosed (mark : ascii) (l done : list ascii) : attempt (string * list ascii) :=
  match l with
  | [] => Bad "a quote is not closed"
  | c :: rest =>
      if negb (Ascii.eqb c mark) then enclosed mark rest (c :: done)
      else match rest with
           | d :: rest' => if Ascii.eqb d mark then enclosed mark rest' (c :: done)
                           else Ok (of_chars (reverse done), rest)
           | [] => Ok (of_chars (reverse done), [])
           end
  end.

Definition numeral_token (l : list ascii) : attempt (token * list ascii) :=
  let '(mantissa, rest) := span (fun c => is_digit c || Ascii.eqb c ".") l in
  let '(exponent, rest) :=
    match rest with
    | e :: first :: more =>
        if is_char e "eE"
        then let '(digits, more) := span is_digit more in (e :: first :: digits, more)
        else ([], rest)
    | _ => ([], rest)
    end in
  do q <- read_numeral (mantissa +++ exponent) otherwise Bad "a numeral is malformed";
  Ok (Atom (Constant q), rest).

Definition next_token (named : list (string * string)) (c : ascii) (rest : list ascii)
    : attempt (token * list ascii) :=
  if is_digit c || Ascii.eqb c "." then numeral_token (c :: rest)
  else if is_word_char c
  then let '(w, rest) := span (fun c => is_word_char c || Ascii.eqb c ".") (c :: rest) in
       Ok (Word (of_chars w), rest)
  else if Ascii.eqb c "$"
  then let '(w, rest) := span is_word_char rest in
       do s <- set_value named (of_chars w); Ok (Atom (Quoted s), rest)
  else if Ascii.eqb c "'" then do (s, rest) <- enclosed c rest []; Ok (Atom (Quoted s), rest)
  else if Ascii.eqb c "`" then do (s, rest) <- enclosed c rest []; Ok (Atom (Name s), rest)
  else match (if is_char c "<>!=" then after "=" rest else None) with
       | Some rest => Ok (Sign (one_char c ^^ "="), rest)
       | None => Ok (Sign (one_char c), rest)
       end.

Definition tokens (named : list (string * string)) (s : string) : attempt (list token) :=
  loop_attempts (fun '(l, done) =>
    match skip_while (fun c => code c <=? 32) l with
    | [] => Ok (inr (reverse done))
    | c :: rest => do (t, rest) <- next_token named c rest; Ok (inl (rest, t :: done))
    end) (chars s, []).

Definition spelling (l : list token) : string :=
  match l with Word w :: _ => plain_name w | Sign s :: _ => s | _ => "" end.

(** How tightly an operator binds; 0 for what is no operator. *)
Definition strength (s : string) : Z :=
  if equal s "or" then 1 else if equal s "and" then 2
  else if member s ["="; "!="; "<"; "<="; ">"; ">="; "in"] then 4
  else if member s ["+"; "-"] then 5 else if member s ["*"; "/"; "%"] then 6
  else if equal s "^" then 8 else 0.

Definition expect (s : string) (l : list token) : attempt (list token) :=
  require equal (spelling l) s else "expected " ^^ s; Ok (tl l).

(** Precedence climbing: [operand] and [operators] take what binds at least as tightly as
    [floor]. *)
Fixpoint operand (fuel : nat) (floor : Z) (l : list token) : attempt (expression * list token) :=
  match fuel with O => Uncovered "an expression this long" | S fuel =>
    let prefix name floor := do (e, rest) <- operand fuel floor (tl l); Ok (Call name [e], rest) in
    let s := spelling l in
    do (first, rest) <-
      (if equal s "not" then prefix "not" 3
       else if equal s "-" then prefix "negate" 7
       else if equal s "+"
       then do (e, rest) <- operand fuel 7 (tl l); Ok (Call "+" [Constant 0; e], rest)
       else if equal s "("
       then do (e, rest) <- operand fuel 1 (tl l); do rest <- expect ")" rest; Ok (e, rest)
       else match l with
            | Atom e :: rest => Ok (e, rest)
            | Word w :: rest =>
                if equal (spelling rest) "("
                then do (es, rest) <- argument_list fuel (tl rest); Ok (Call s es, rest)
                else Ok (Name w, rest)
            | _ => Bad "expected a value"
            end);
    operators fuel floor first rest
  end
with operators (fuel : nat) (floor : Z) (first : expression) (l : list token) :=
  match fuel with O => Uncovered "an expression this long" | S fuel =>
    let s := spelling l in
    if equal s "not" && equal (spelling (tl l)) "in" && (floor <=? strength "in") then
      do rest <- expect "(" (tl (tl l)); do (others, rest) <- argument_list fuel rest;
      operators fuel floor (Call "not" [Call "in" (first :: others)]) rest
    else if strength s <? floor then Ok (first, l)
    else do (others, rest) <-
           (if equal s "in" then do rest <- expect "(" (tl l); argument_list fuel rest
            else do (e, rest) <- operand fuel (if equal s "^" then 7 else strength s + 1) (tl l);
              Ok ([e], rest));
         operators fuel floor (Call s (first :: others)) rest
  end
with argument_list (fuel : nat) (l : list token) : attempt (list expression * list token) :=
  match fuel with O => Uncovered "an expression this long" | S fuel =>
    do (e, rest) <- operand fuel 1 l;
    if equal (spelling rest) ","
    then do (es, rest) <- argument_list fuel (tl rest); Ok (e :: es, rest)
    else do rest <- expect ")" rest; Ok ([e], rest)
  end.

Definition known_functions :=
  ["negate"; "not"; "if"; "coalesce"; "is_blank"; "abs"; "min"; "max"; "floor"; "round"; "lower";
   "upper"; "trim"; "substr"; "concat"; "replace"; "date"; "month"; "year"].

Fixpoint unknown_functions (e : expression) : list string :=
  match e with
  | Call f es =>
      (when (strength f =? 0) && negb (member f known_functions); [f]) ++
      over_children unknown_functions es
  | _ => []
  end.

(** [named] gives the text of each [$NAME]. *)
Definition parse_with (named : list (string * string)) (s : string) : attempt expression :=
  do l <- within (quoted s) (tokens named s);
  match operand 1000 1 l with
  | Ok (e, []) =>
      match unknown_functions e with [] => Ok e | f :: _ => Uncovered ("the function " ^^ f) end
  | Uncovered feature => Uncovered feature
  | _ => Uncovered ("the syntax of " ^^ quoted s)
  end.

Definition parse (s : string) : attempt expression :=
  decline "$NAME outside a table's expressions" if member "$" (letters s); parse_with [] s.

Fixpoint names_in (e : expression) : list string :=
  match e with Name name => [name] | Call _ es => over_children names_in es | _ => [] end.
