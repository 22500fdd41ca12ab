(** A site's maps as affine rows, with its views and bounds. *)

From Sheafcheck Require Export Decode.Site Definitions.Sheaf.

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

(** An affine expression is known by its values at zero and at the unit vectors. *)
Definition formula_row (r : ring) (e : expression) : attempt affine_row :=
  let not_affine := "a map whose expression is not plainly affine" in
  decline not_affine if negb (is_affine e);
  let at_unit j :=
    let value_of name := Some (if equal (position_named name) (Some j) then 1%Q else 0%Q) in
    succeeded (calculate r value_of e) otherwise Uncovered not_affine in
  do offset <- at_unit (-1);
  do terms <- traverse (fun j => do image <- at_unit j; Ok (j, canonical r (image - offset)))
                       (distinct (each name <- names_in e; optional (position_named name)));
  Ok (terms, offset).

Definition affine_rows (r : ring) (inputs : Z) (f : site_map) : attempt (list affine_row) :=
  let picking := tmap (fun j => ([(j, 1%Q)], 0%Q)) in
  match f with
  | Identity => Ok (picking (range inputs))
  | Pick positions => Ok (picking positions)
  | Affine rows =>
      Ok (tmap (fun row =>
        let terms := match fst row with Dense all => numbered all | Sparse some => some end in
        (tfilter (fun term => negb (is_zero (snd term))) terms, snd row)) rows)
  | Formulas outputs => traverse (formula_row r) outputs
  end.

(** Gives each open that identities join to one of [dims] the same dimension. *)
Definition join_dimensions (arrows : list (restriction site_map)) (dims : table string Z) :=
  let neighbours := index_by fst (each r <- arrows;
    match along r with Identity => [(outer r, inner r); (inner r, outer r)] | _ => [] end) in
  loop_attempts (fun '(known, pending) =>
    match pending with
    | [] => Ok (inr known)
    | (o, d) :: pending =>
        let next := when negb (is_some (get known o));
                    tmap (fun link => (snd link, d)) (lookup neighbours o) in
        do known <- fix_dimension known o d; Ok (inl (known, next +++ pending))
    end) (Empty, entries dims).

(** The opens at or below these, in the site's order. *)
Definition opens_below (s : site) (tops : list string) : list string :=
  let reached := fold_left (fun t r => if contains t (outer r) then put t (inner r) tt else t)
                           (restrictions s) (set_of tops) in
  tfilter (contains reached) (opens s).

(** A site's affine maps among some opens, which hold all that lie inside them. *)
Record diagram := {
  kept_opens : list string;
  dimension_of : string -> Z;
  kept_maps : list (restriction (list affine_row))
}.

Definition read_diagram (s : site) (dims : table string Z) (kept : list string) : attempt diagram :=
  do dims <- join_dimensions (restrictions s) dims;
  let dimension o := default 1 (get dims o) in
  let is_kept := contains (set_of kept) in
  do maps <- traverse_long (fun r =>
    require forallb (fun j => j <? dimension (outer r)) (positions_read (along r))
      else "state the dimension of " ^^ quoted (outer r) ^^ " in dims";
    do rows <- affine_rows (site_ring s) (dimension (outer r)) (along r);
    Ok (Restriction (outer r) (inner r) rows))
    (tfilter (fun r => is_kept (outer r)) (restrictions s));
  Ok {| kept_opens := kept; dimension_of := dimension; kept_maps := maps |}.

Definition coordinates_of {A} (o : string) (values : list A) : list (unknown * A) :=
  tmap (fun ix => ((o, fst ix), snd ix)) (numbered values).

Definition present (o : string) (values : list (option Q)) : list given :=
  each (u, value) <- coordinates_of o values; tmap (pair u) (optional value).

Definition claims_of (s : site) (view : string) : list given :=
  present view (default [] (section s view)).

(** A number for each coordinate of an open, or one for them all. *)
Definition read_spread (d : diagram) (o : string) (j : json) : attempt (list given) :=
  do values <- match j with
               | JList _ => list_of (nullable as_number) j
               | _ => do q <- nullable as_number j;
                      Ok (tmap (fun _ => q) (range (dimension_of d o)))
               end;
  require size values =? dimension_of d o else "the list does not fit the dimension of its open";
  Ok (present o values).

(** A field such as [bounds], which is an object with a member for some opens. *)
Definition read_by_open (s : site) (d : diagram) (name : string)
    (read : string -> json -> attempt (list given)) (problem : json) : attempt (list given) :=
  do listed <- field_or [] name as_fields problem;
  require subset (tmap fst listed) (opens s) else name ^^ ": an open is not declared";
  let is_kept := contains (set_of (kept_opens d)) in
  within name (traverse_flat (fun '(o, j) => within o (read o j))
                             (tfilter (fun f => is_kept (fst f)) listed)).

Definition read_sheaf (s : site) (d : diagram) (is_held : string -> bool) (problem : json)
    : attempt sheaf :=
  let read_side side := read_by_open s d "bounds" (fun o j =>
    do _ <- only ["min"; "max"] j; field_or [] side (read_spread d o) j) problem in
  do least <- read_side "min"; do most <- read_side "max";
  require match site_ring s with Rationals => true | _ => is_empty (least +++ most) end
    else "bounds need the ring Q";
  Ok {| sheaf_ring := site_ring s; affine_maps := kept_maps d;
        unknowns := each o <- kept_opens d; tmap (pair o) (range (dimension_of d o));
        held := each o <- kept_opens d; when is_held o; claims_of s o;
        minima := least; maxima := most |}.
