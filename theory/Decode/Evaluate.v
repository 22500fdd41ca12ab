(** What an expression computes. *)

From Sheafcheck Require Export Decode.Syntax Decode.Times Definitions.Rings.

(** How a text writes numbers. What is made from a cell keeps the cell's way. A text that an
    expression states is standard within it, and in the view's dialect once it is the result. *)
Inductive writing := Stated | InDialect | Standard.

(** A cell is text or a number, as the operator decides: it comes with both readings. *)
Inductive datum :=
| Nothing
| Numeric (q : Q)
| Textual (way : writing) (s : string) (as_number : unit -> option Q)
| Truth (b : bool)
| Cell (way : writing) (written : string) (as_number as_auto : option Q).

Definition is_nothing (d : datum) : bool := match d with Nothing => true | _ => false end.

Definition writing_of (d : datum) : writing :=
  match d with Textual way _ _ | Cell way _ _ _ => way | _ => Stated end.

Definition number_of (d : datum) : attempt Q :=
  match d with
  | Numeric q | Cell _ _ (Some q) _ => Ok q
  | Cell _ s None _ => Bad (quoted s ^^ " is not a number")
  | Textual _ s read => read tt otherwise Bad (quoted s ^^ " is not a number")
  | _ => Uncovered "a condition used as a number"
  end.

Definition integer_of (d : datum) : attempt Z :=
  do q <- number_of d; require is_integer q else "expected an integer"; Ok (floor_of q).

Definition text_of (d : datum) : attempt string :=
  match d with
  | Textual _ s _ | Cell _ s _ _ => Ok s
  | Numeric q => Ok (write_exact q)
  | Truth b => Ok (if b then "true" else "false")
  | Nothing => Ok ""
  end.

Definition truth_of (d : datum) : attempt (option bool) :=
  match d with
  | Truth b => Ok (Some b)
  | Nothing => Ok None
  | _ => do s <- text_of d;
         assoc (plain_name s) [("true", Some true); ("false", Some false)]
           otherwise Bad (quoted s ^^ " is not a condition")
  end.

Definition compare_texts (a b : string) : comparison :=
  if equal a b then Eq else if text_before a b then Lt else Gt.

Definition compare_data (a b : datum) : attempt comparison :=
  match a, b with
  | Numeric _, _ | _, Numeric _ => do x <- number_of a; do y <- number_of b; Ok (Qcompare x y)
  | Cell _ _ _ (Some x), Cell _ _ _ (Some y) => Ok (Qcompare x y)
  | _, _ => do s <- text_of a; do t <- text_of b; Ok (compare_texts s t)
  end.

Definition same_data (is_blank : datum -> bool) (a b : datum) : attempt bool :=
  if is_blank a || is_blank b then Ok (is_blank a && is_blank b)
  else do order <- compare_data a b; Ok (match order with Eq => true | _ => false end).

Definition smaller (a b : Q) : Q := if Qle_bool a b then a else b.
Definition greater (a b : Q) : Q := if Qle_bool a b then b else a.

(** Halves go away from zero. *)
Definition round_to (x : Q) (places : Z) : Q :=
  let units := floor_of (Qabs x * scaled ten 1 places + (1 # 2)) in
  scaled ten (if is_negative x then - units else units) (- places).

Definition most_bits := 2 ^ 20.
Definition bit_size (q : Q) : Z := Z.max (Z.log2 (Z.abs (Qnum q))) (Z.log2 (Z.pos (Qden q))).

Definition arithmetic (r : ring) (f : string) (xs : list Q) : attempt Q :=
  let undefined := Bad (f ^^ " is undefined here") in
  match xs with
  | [] => undefined
  | x :: others =>
      if equal f "min" then Ok (fold_left smaller others x)
      else if equal f "max" then Ok (fold_left greater others x)
      else match others with
      | [] =>
          if equal f "negate" then Ok (- x)%Q
          else if equal f "abs" then Ok (Qabs x)
          else if equal f "floor" then Ok (inject_Z (floor_of x))
          else if equal f "round" then Ok (round_to x 0)
          else undefined
      | [y] =>
          if equal f "+" then Ok (x + y)%Q
          else if equal f "-" then Ok (x - y)%Q
          else if equal f "*" then Ok (x * y)%Q
          else if equal f "/" then divide r x y otherwise undefined
          else if equal f "%" && negb (is_zero y) then Ok (x - y * inject_Z (floor_of (x / y)))%Q
          else if equal f "round" && is_integer y
          then Ok (round_to x (Z.max (- most_bits) (Z.min most_bits (floor_of y))))
          else if equal f "^" && is_integer y &&
            (is_modular r || (bit_size x * Z.abs (floor_of y) <=? most_bits))
          then power r x (floor_of y) otherwise undefined
          else undefined
      | _ => undefined
      end
  end.

Definition numeric_functions :=
  ["+"; "-"; "*"; "/"; "%"; "^"; "negate"; "abs"; "min"; "max"; "floor"; "round"].
Definition orderings := ["<"; "<="; ">"; ">="].

Record context := {
  context_ring : ring;
  look_up : string -> attempt datum;
  read_time : string -> option moment;
  read_in_dialect : string -> option Q;
  empty_is_blank : bool
}.

Definition counts_as_blank (c : context) (d : datum) : bool :=
  match d with Nothing => true | Textual _ s _ => empty_is_blank c && equal s "" | _ => false end.

Definition text_in (c : context) (way : writing) (s : string) : datum :=
  Textual way s (fun _ => match way with
                          | InDialect => read_in_dialect c s
                          | _ => read_numeral (trim_chars (chars s))
                          end).

Definition text_function (c : context) (f : string) (arguments : list datum) : attempt datum :=
  do texts <- traverse text_of arguments;
  let unknown := Uncovered ("the function " ^^ f ^^ " with these arguments") in
  let ways := tmap writing_of arguments in
  let edited := text_in c (hd Stated ways) in
  let is_from_cell way := match way with Stated => false | _ => true end in
  let joined := text_in c (default Stated (find is_from_cell ways)) in
  if equal f "concat" then Ok (joined (join texts)) else
  match texts, arguments with
  | [s], _ =>
      if equal f "lower" then do s <- lower s; Ok (edited s)
      else if equal f "upper" then do s <- upper s; Ok (edited s)
      else if equal f "trim" then Ok (edited (trim_white s))
      else if member f ["date"; "month"; "year"] then
        do t <- read_time c s otherwise Uncovered ("the date " ^^ quoted s);
        Ok (if equal f "year" then Numeric (inject_Z (year t))
            else text_in c Standard (if equal f "date" then write_day t else write_month t))
      else unknown
  | s :: others, _ :: from :: count =>
      if equal f "replace" then Ok (edited (replace (hd "" others) (last others "") s))
      else if equal f "substr" then
        do from <- integer_of from;
        do count <- integer_of (hd (Numeric (inject_Z (text_size s))) count);
        decline "substr from before the start" if (from <? 1) || (count <? 0);
        Ok (edited (join (take count (drop (from - 1) (letters s)))))
      else unknown
  | _, _ => unknown
  end.

(** SQL's [and] and [or]: one [decisive] side settles it. *)
Definition connective (decisive : bool) (sides : list datum) : attempt datum :=
  do truths <- traverse truth_of sides;
  Ok (if existsb (fun t => existsb (Bool.eqb decisive) (optional t)) truths then Truth decisive
      else if forallb is_some truths then Truth (negb decisive) else Nothing).

(** A function of all its arguments. *)
Definition strict_call (c : context) (f : string) (arguments : list datum) : attempt datum :=
  let first := hd Nothing arguments in
  if equal f "is_blank" then Ok (Truth (counts_as_blank c first))
  else if member f ["="; "!="; "in"] then
    do matches <- traverse (same_data (counts_as_blank c) first) (tl arguments);
    Ok (Truth (xorb (equal f "!=") (existsb (fun b => b) matches)))
  else if member f ["and"; "or"] then connective (equal f "or") arguments
  else if existsb is_nothing arguments then Ok Nothing
  else if member f numeric_functions then
    do xs <- traverse number_of arguments;
    do q <- arithmetic (context_ring c) f xs; Ok (Numeric (canonical (context_ring c) q))
  else if member f orderings then
    do order <- compare_data first (hd Nothing (tl arguments));
    let held := match order with Lt => ["<"; "<="] | Eq => ["<="; ">="] | Gt => [">"; ">="] end in
    Ok (Truth (member f held))
  else if equal f "not" then do b <- truth_of first; Ok (Truth (negb (default false b)))
  else text_function c f arguments.

(** An exponent is an integer, not a residue. *)
Definition for_exponent (c : context) : context :=
  if is_modular (context_ring c)
  then {| context_ring := Integers; look_up := look_up c; read_time := read_time c;
          read_in_dialect := read_in_dialect c; empty_is_blank := empty_is_blank c |}
  else c.

Fixpoint evaluate (c : context) (e : expression) : attempt datum :=
  match e with
  | Constant q => Ok (Numeric (canonical (context_ring c) q))
  | Quoted s => Ok (text_in c Stated s)
  | Name name => look_up c name
  | Call f es =>
      let strictly _ := do arguments <- traverse (evaluate c) es; strict_call c f arguments in
      if equal f "coalesce"
      then let next found e := if counts_as_blank c found then evaluate c e else Ok found in
           fold_attempts next es Nothing
      else match es with
      | [a; b] =>
          if equal f "^"
          then do x <- evaluate c a; do y <- evaluate (for_exponent c) b; strict_call c f [x; y]
          else strictly tt
      | [condition; yes; no] =>
          if equal f "if" then
            do d <- evaluate c condition; do b <- truth_of d;
            match b with
            | Some true => evaluate c yes
            | Some false => evaluate c no
            | None => Ok Nothing
            end
          else strictly tt
      | _ => strictly tt
      end
  end.

(** Whether a sum or difference of a blank and a filled value is worked out, with no [coalesce] or
    [is_blank] to take its result. [is_lost] tells the same of a name's own definition. *)
Fixpoint drops_a_term (c : context) (is_lost : string -> bool) (e : expression) : bool :=
  let drops := drops_a_term c is_lost in
  let is_blank e := existsb is_nothing (optional (succeeded (evaluate c e))) in
  let varies e := negb (is_empty (names_in e)) in
  match e with
  | Call f es =>
      negb (member f ["coalesce"; "is_blank"]) &&
      match es with
      | [a; b] =>
          member f ["+"; "-"] && varies a && varies b && xorb (is_blank a) (is_blank b) ||
          drops a || drops b
      | [condition; yes; no] =>
          drops condition ||
          if differ f "if" then drops yes || drops no else
          match succeeded (do d <- evaluate c condition; truth_of d) with
          | Some (Some true) => drops yes
          | Some (Some false) => drops no
          | _ => false
          end
      | _ => existsb drops es
      end
  | Name name => is_lost name
  | _ => false
  end.

(** Evaluates an expression whose names all stand for numbers. *)
Definition calculate (r : ring) (value_of : string -> option Q) (e : expression) : attempt Q :=
  let look_up name :=
    do q <- value_of name otherwise Bad ("unknown name " ^^ quoted name); Ok (Numeric q) in
  do d <- evaluate {| context_ring := r; look_up := look_up; read_time _ := None;
                      read_in_dialect _ := None; empty_is_blank := false |} e;
  number_of d.

(** Whether [e] works on numbers alone, and gives a condition or else a number. The only way for
    such an expression to fail is to be undefined. *)
Fixpoint is_well_typed (condition : bool) (e : expression) : bool :=
  match e with
  | Constant _ | Name _ => negb condition
  | Quoted _ => false
  | Call f es =>
      if member f ["and"; "or"; "not"] then condition && forallb (is_well_typed true) es
      else if member f (["="; "!="; "in"; "is_blank"] ++ orderings)
      then condition && forallb (is_well_typed false) es
      else if member f ("coalesce" :: numeric_functions)
      then negb condition && forallb (is_well_typed false) es
      else match es with
           | [c; yes; no] =>
               equal f "if" && is_well_typed true c && is_well_typed condition yes &&
                 is_well_typed condition no
           | _ => false
           end
  end.

Example expressions_are_exact :
  map (fun s => succeeded (do e <- parse s; calculate Rationals (fun _ => Some (7 # 1)) e))
      ["-2 ^ 2"; "2 ^ -1 ^ 3"; "(x - 32) * 5 / 9"; "-x % 3"; "round(-2.5, 0)";
       "if(x in (1, 7), 1, 1 / 0)"; "1 / 0"] =
  [Some (-4 # 1); Some (1 # 2); Some (-125 # 9); Some (2 # 1); Some (-3 # 1); Some (1 # 1); None].
Proof. vm_compute. reflexivity. Qed.
