(** Reading a site problem. *)

From Sheafcheck Require Export Decode.Fields Definitions.Site.

Definition as_ring (j : json) : attempt ring :=
  do s <- as_text j;
  if equal s "Q" then Ok Rationals else if equal s "Z" then Ok Integers else
  do digits <- after "Z/" (chars s) otherwise Bad "unknown ring";
  do n <- read_integer digits otherwise Bad "unknown ring";
  require 2 <=? n else "a modulus is at least 2"; Ok (Residues n).

Definition as_element (r : ring) (j : json) : attempt Q :=
  do q <- as_number j; require belongs r q else "expected an integer"; Ok (canonical r q).

Definition as_position (s : string) : attempt Z := as_natural (JString s).

Definition as_row (r : ring) (j : json) : attempt matrix_row :=
  match j with
  | JObject fields =>
      do terms <-
        traverse (fun '(s, v) => do i <- as_position s; do q <- as_element r v; Ok (i, q)) fields;
      Ok (Sparse terms)
  | _ => do coefficients <- list_of (as_element r) j; Ok (Dense coefficients)
  end.

Definition as_formula (j : json) : attempt expression :=
  do s <- (match j with JNumber s => Ok s | _ => as_text j end); do e <- parse s;
  require forallb (fun name => is_some (position_named name)) (names_in e)
    else "unknown name in " ^^ quoted s;
  decline "a map whose expression uses text" if negb (is_well_typed false e); Ok e.

Definition as_map (r : ring) (j : json) : attempt site_map :=
  if has "pick" j then
    do _ <- only ["pick"] j;
    do positions <- needed "pick" (list_of as_natural) j; Ok (Pick positions)
  else if has "expr" j then
    do _ <- only ["expr"] j;
    do outputs <- needed "expr" (list_of as_formula) j; Ok (Formulas outputs)
  else
    do _ <- only ["matrix"; "offset"] j;
    do rows <- needed "matrix" (list_of (as_row r)) j;
    do offset <- field_or (tmap (fun _ => 0%Q) rows) "offset" (one_or_list_of (as_element r)) j;
    require size offset =? size rows else "the offset and the matrix differ in length";
    Ok (Affine (zip rows offset)).

Definition as_restriction (r : ring) (named : table string site_map) (j : json)
    : attempt (restriction site_map) :=
  do _ <- only ["from"; "to"; "map"] j;
  do from <- needed "from" as_text j;
  do to <- needed "to" as_text j;
  do f <- field_or Identity "map" (fun v =>
    match v with
    | JString name => get named name otherwise Bad ("unknown map " ^^ quoted name)
    | _ => as_map r v
    end) j;
  Ok (Restriction from to f).

Definition as_cover (j : json) : attempt cover :=
  do _ <- only ["target"; "members"] j;
  do whole <- needed "target" as_text j; do parts <- needed "members" (list_of as_text) j;
  Ok {| target := whole; members := parts |}.

Definition as_intersection (j : json) : attempt intersection :=
  do _ <- only ["of"; "is"] j;
  do sides <- needed "of" (list_of as_text) j; do common <- needed "is" (nullable as_text) j;
  match sides with
  | [u; v] => Ok {| one_side := u; other_side := v; meet := common |}
  | _ => Bad "an intersection is of two opens"
  end.

Definition face_name (face : list Z) : string := String.concat "-" (map write_natural face).

Definition faces_of (simplex : list Z) : list (list Z) :=
  tfilter (fun face => negb (is_empty face))
    (fold_right (fun vertex faces => tmap (cons vertex) faces +++ faces)
                [[]] (sort_within 8 Z.ltb simplex)).

Definition as_simplex (j : json) : attempt (list Z) :=
  do vertices <- list_of as_natural j;
  require (size vertices <=? 20) && negb (repeats vertices)
    else "a simplex has up to 20 different vertices";
  Ok vertices.

(** A complex's opens, and those of its restrictions that [listed] does not replace. *)
Definition complex_site (simplices : list (list Z)) (listed : list (restriction site_map)) :=
  if is_empty simplices then ([], []) else
  let faces := distinct (each simplex <- simplices; faces_of simplex) in
  let replaced := set_of (tmap (fun r => (outer r, inner r)) listed) in
  (tmap face_name faces,
   each face <- faces; when several face; each vertex <- face;
   let '(from, to) := (face_name (tfilter (differ vertex) face), face_name face) in
   when negb (contains replaced (from, to)); [Restriction from to Identity]).

(** Kahn's algorithm: an open is ready once nothing restricts to it any more. It gives the opens
    and the restrictions, each in topological order. *)
Definition sort_site (names : list string) (arrows : list (restriction site_map)) :=
  let leaving := index_by outer arrows in
  let waiting :=
    fold_left (fun t r => update t (inner r) (fun n => default 0 n + 1)) arrows Empty in
  let release '(ready, waiting) r :=
    let left_over := default 0 (get waiting (inner r)) - 1 in
    if left_over =? 0 then (inner r :: ready, waiting)
    else (ready, put waiting (inner r) left_over) in
  do (order, sorted) <- loop (fun '(ready, waiting, order, sorted) =>
    match ready with
    | [] => inr (reverse order, reverse sorted)
    | o :: ready => let out := lookup leaving o in
                    inl (fold_left release out (ready, waiting), o :: order, rev_append out sorted)
    end) (tfilter (fun o => negb (is_some (get waiting o))) names, waiting, [], []);
  require (size order =? size names) && (size sorted =? size arrows)
    else "the restrictions have a cycle or name an unknown open";
  Ok (order, sorted).

Definition fix_dimension (dims : table string Z) (o : string) (d : Z) : attempt (table string Z) :=
  match get dims o with
  | Some known => require known =? d else "the dimensions of " ^^ quoted o ^^ " conflict"; Ok dims
  | None => Ok (put dims o d)
  end.

(** The dimensions that a restriction fixes, given those known so far. *)
Definition implied (dims : table string Z) (r : restriction site_map) : list (string * Z) :=
  match along r with
  | Identity => match get dims (outer r) with
                | Some d => [(inner r, d)]
                | None => each d <- optional (get dims (inner r)); [(outer r, d)]
                end
  | Pick positions => [(inner r, size positions)]
  | Formulas outputs => [(inner r, size outputs)]
  | Affine rows => (inner r, size rows) ::
                   each row <- rows;
                   match fst row with Dense cs => [(outer r, size cs)] | Sparse _ => [] end
  end.

Definition fix_dimensions (facts : list (string * Z)) (dims : table string Z) :=
  fold_attempts (fun dims fact => fix_dimension dims (fst fact) (snd fact)) facts dims.

Definition spread_dimensions (arrows : list (restriction site_map)) (dims : table string Z) :=
  fold_attempts (fun dims r => fix_dimensions (implied dims r) dims) arrows dims.

Definition positions_read (f : site_map) : list Z :=
  match f with
  | Identity => []
  | Pick positions => positions
  | Affine rows =>
      each row <- rows; match fst row with Sparse terms => tmap fst terms | Dense _ => [] end
  | Formulas outputs => each e <- outputs; each name <- names_in e; optional (position_named name)
  end.

Definition reads_inside (dims : table string Z) (r : restriction site_map) : bool :=
  forallb (fun i => forallb (Z.ltb i) (optional (get dims (outer r)))) (positions_read (along r)).

Definition opens_named (cs : list cover) (listings : list intersection) : list string :=
  (each c <- cs; target c :: members c) +++
    (each l <- listings; one_side l :: other_side l :: optional (meet l)).

(** The site, and the dimension of each open that a section reaches. *)
Definition read_site (common : settings) (j : json) : attempt (site * table string Z) :=
  do _ <- only_in_problem ["ring"; "opens"; "dims"; "maps"; "restrictions"; "intersections";
                           "covers"; "complex"; "sections"; "bounds"; "weights"] j;
  do r <- field_or Rationals "ring" as_ring j;
  require negb (is_modular r) || is_exact (allowed common) else "there is no tolerance over Z/n";
  do declared <- field_or [] "opens" (list_of as_text) j;
  do named <- field_or [] "maps" (map_of (as_map r)) j;
  do listed <- field_or [] "restrictions" (list_of (as_restriction r (table_of named))) j;
  do simplices <- field_or [] "complex" (list_of as_simplex) j;
  do sections <- field_or [] "sections" (map_of (one_or_list_of (nullable (as_element r)))) j;
  do stated <- field_or [] "dims" (map_of as_natural) j;
  do cs <- field_or [] "covers" (list_of as_cover) j;
  do listings <- maybe "intersections" (list_of as_intersection) j;
  let '(faces, cofaces) := complex_site simplices listed in
  let known := set_of (declared +++ faces) in
  require forallb (fun s => contains known (fst s)) sections &&
          forallb (contains known) (tmap fst stated +++ opens_named cs (default [] listings))
    else "an open is not declared";
  do (order, arrows) <- sort_site (keys_onto known []) (listed +++ cofaces);
  let given := table_of sections in
  do dims <- fix_dimensions stated (map_values size given);
  do dims <- spread_dimensions arrows dims;
  require forallb (reads_inside dims) arrows else "a map reads past the dimension of its open";
  Ok ({| site_ring := r; opens := order; restrictions := arrows; section := get given;
         covers := cs; intersections := listings;
         site_tolerance := allowed common; site_disjoint := disjoint common |}, dims).
