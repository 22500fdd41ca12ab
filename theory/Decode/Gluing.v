(** The equations of a gluing problem, and the answer that a report gives to them. *)

From Sheafcheck Require Export Decode.Site Definitions.Gluing Theorems.Propagation.

(** The equations are dense, and their rank takes cubic time. *)
Definition most_unknowns := 500.

Definition is_constant (e : expression) : bool := is_empty (names_in e).

Fixpoint is_affine (e : expression) : bool :=
  is_constant e ||
  match e with
  | Call f [a] => equal f "negate" && is_affine a
  | Call f [a; b] =>
      is_affine a && is_affine b &&
      (member f ["+"; "-"] || equal f "*" && (is_constant a || is_constant b) ||
       equal f "/" && is_constant b)
  | Call _ _ => false
  | _ => true
  end.

Definition is_affine_map (f : site_map) : bool :=
  match f with Formulas outputs => forallb is_affine outputs | _ => true end.

(** The zero vector, and then each unit vector. An affine map is known by what it makes of them. *)
Definition frame (n : Z) : list vector :=
  tmap (fun j => tmap (fun i => if i =? j then 1%Q else 0%Q) (range n)) (-1 :: range n).

Definition equations_of (r : ring) (y : vector) (images : list vector) : list equation :=
  each (i, wanted) <- numbered y;
  let offset := coordinate (hd [] images) i in
  let coefficients := tmap (fun image => canonical r (coordinate image i - offset)) (tl images) in
  [{| coefficient := coordinate coefficients; right_side := canonical r (wanted - offset) |}].

(** Gaussian elimination, one column at a time: the number of columns without a pivot, or a zero
    divisor that stood in the way. *)
Fixpoint eliminate (r : ring) (columns : list Z) (rows : list vector) (free : Z) : Z + Q :=
  match columns with [] => inl free | _ :: columns =>
    match find (fun row => negb (is_zero (hd 0%Q row))) rows with
    | None => eliminate r columns (tmap (@tl Q) rows) (free + 1)
    | Some pivot =>
        match divide r 1 (hd 0%Q pivot) with
        | None => inr (hd 0%Q pivot)
        | Some inverse =>
            let clear row :=
              let factor := (hd 0%Q row * inverse)%Q in
              if is_zero factor then tl row
              else tmap (fun '(a, b) => canonical r (a - factor * b)) (zip (tl row) (tl pivot)) in
            let is_live row := negb (forallb is_zero row) in
            eliminate r columns (tfilter is_live (tmap clear rows)) free
        end
    end
  end.

(** The fewest vectors that generate the solutions of the homogeneous equations. Over Z/n it is
    the most that a prime factor of n needs, so a zero divisor splits the question in two. *)
Fixpoint nullity (fuel : nat) (r : ring) (n : Z) (system : list equation) : attempt Z :=
  let rows := tmap (fun e => tmap (fun j => canonical r (coefficient e j)) (range n)) system in
  match eliminate (if is_modular r then r else Rationals) (range n) rows 0, fuel with
  | inl free, _ => Ok free
  | inr divisor, S fuel =>
      let factor := Z.gcd (Qnum divisor) (characteristic r) in
      do one <- nullity fuel (Residues factor) n system;
      do other <- nullity fuel (Residues (characteristic r / factor)) n system;
      Ok (Z.max one other)
  | inr _, O => Uncovered "a modulus with this many factors"
  end.

Definition read_system (s : site) (whole : string) (n : Z)
    : attempt (list (string * list equation)) :=
  let carry f images :=
    succeeded (traverse (fun x => apply_map (site_ring s) f x otherwise Bad "") images) in
  do rows <- propagate (restrictions s) carry (only_at whole (frame n)) (opens s)
    otherwise Bad "a cycle";
  let reached := set_of (tmap (fun '(_, o, _) => o) (outcomes rows)) in
  let is_curved r := contains reached (outer r) && negb (is_affine_map (along r)) in
  decline "gluing through an expression that is not plainly affine"
    if existsb is_curved (restrictions s);
  traverse_flat (fun '(_, view, state) =>
    match section s view, state with
    | None, _ => Ok []
    | Some y, Value images => Ok [(view, equations_of (site_ring s) y images)]
    | Some _, _ => Bad ("the maps to " ^^ quoted view ^^ " do not commute, or are undefined")
    end) (outcomes rows).

Definition read_gluing (s : site) (dims : table string Z) (a : answer) : attempt gluing :=
  do first <- hd_error (covers s) otherwise Bad "glue needs a cover";
  do dims <- spread_dimensions (reverse (restrictions s) +++ restrictions s) dims;
  let n := default 1 (get dims (target first)) in
  decline "gluing more than " ^^ write_natural most_unknowns ^^ " unknowns" if most_unknowns <? n;
  do system <- match a with Refused => Ok [] | _ => read_system s (target first) n end;
  do free <-
    match a with
    | Glued _ _ => nullity 200 (site_ring s) n (tflat_map snd system)
    | _ => Ok 0
    end;
  Ok {| glue_site := s; glue_target := target first; unknowns := n; equations := system;
        free_unknowns := free |}.

(** A section outside the ring's own elements is no section at all. *)
Definition read_answer (r : ring) (j : json) : attempt answer :=
  do listed <- needed "obstructions" (list_of Ok) j;
  do kinds <- needed "counts" (needed "by_kind" as_fields) j;
  match field "section" j, (each f <- listed; optional (field "certificate" f)) with
  | Some _, _ =>
      do x <- needed "section" (list_of as_number) j; do freedom <- needed "freedom" as_integer j;
      Ok (if forallb (fun q => belongs r q && equal (canonical r q) q) x then Glued x freedom
          else Refused)
  | None, certificate :: _ =>
      do weights <- needed "weights" (map_of (list_of as_integer)) certificate;
      do modulus <- needed "modulus" as_integer certificate; Ok (Certified weights modulus)
  | None, [] =>
      decline "no_gluing without its certificate"
        if is_some (assoc "no_gluing" kinds) &&
          equal (succeeded (needed "limits" (needed "findings" as_integer) j)) (Some 0);
      Ok Refused
  end.
