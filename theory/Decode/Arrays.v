(** Reading a problem about arrays. *)

From Sheafcheck Require Export Decode.ArrayFiles Decode.Evaluate.

(** The checker holds every claim in memory. *)
Definition most_elements := 30000000.

Record array_view := {
  view_name : string;
  view_partial : bool;
  view_origin : option (list Z);
  view_formula : option expression;
  tensors : list tensor
}.

(** Matches a name against a pattern split at its braces, such as ["tile_"; "i"; ".npy"]. *)
Fixpoint match_template (parts : list string) (l : list ascii) : option (list (string * Q)) :=
  match parts with
  | literal :: variable :: rest =>
      match after literal l with
      | Some l =>
          let '(sign, l) := match after "-" l with Some l => (-1, l) | None => (1, l) end in
          let '(n, count, l) := digits_onto l 0 0 in
          if count =? 0 then None
          else option_map (cons (variable, inject_Z (sign * n))) (match_template rest l)
      | None => None
      end
  | _ => if equal (of_chars l) (join parts) then Some [] else None
  end.

(** Each file of a view, with the numbers that its name gives to [{i}] and the like. *)
Definition files_of (io : reader) (pattern : string)
    : attempt (list (string * list (string * Q))) :=
  let parts := split_at "{" (replace "}" "{" pattern) in
  if negb (several parts)
  then do paths <- expand io pattern; Ok (tmap (fun path => (path, [])) paths) else
  decline "a pattern with both braces and wildcards" if is_glob pattern;
  do paths <-
    expand io (join (tmap (fun '(i, part) => if i mod 2 =? 1 then "*" else part) (numbered parts)));
  Ok (each path <- paths; each numbers <- optional (match_template parts (chars path));
      [(path, numbers)]).

Definition by_axis {A} (read : json -> attempt A) (j : json) : attempt (list A) :=
  match j with JObject _ => Uncovered "dimensions by name" | _ => list_of read j end.

Definition as_offset (numbers : list (string * Q)) (j : json) : attempt Z :=
  match j with
  | JString s => do e <- parse s; do q <- calculate Rationals (fun name => assoc name numbers) e;
                 integer_of (Numeric q)
  | _ => as_integer j
  end.

Definition read_array_views (io : reader) (common : settings) (partial : bool) (view : json)
    : attempt (list array_view) :=
  do _ <- only ["name"; "file"; "data"; "dtype"; "shape"; "origin"; "expr"; "partial"; "allow"]
            view;
  do _ <- view_waivers common view;
  do own_partial <- field_or false "partial" as_flag view;
  do formula <- maybe "expr" (fun j => do s <- as_text j; parse s) view;
  let make name numbers held :=
    do origin <- maybe "origin" (by_axis (as_offset numbers)) view;
    Ok {| view_name := name; view_partial := partial || own_partial; view_origin := origin;
          view_formula := formula; tensors := held |} in
  match field "data" view with
  | Some data =>
      do name <- needed "name" as_text view; do t <- needed "dtype" as_dtype view;
      do held <- inline_tensor t data; do v <- make name [] [held]; Ok [v]
  | None =>
      do pattern <- needed "file" (as_path common) view; do files <- files_of io pattern;
      do named <- name_views view (tmap fst files);
      traverse (fun '((name, path), (_, numbers)) => do held <- read_tensors io view path;
                make name numbers held)
               (zip named files)
  end.

(** A number beyond the range of a float type stays as it is, and so equals no element. *)
Definition nodata_in (t : dtype) (j : json) : attempt scalar :=
  if equal (succeeded (as_text j)) (Some "nan") then Ok not_a_number else
  do q <- as_number j;
  match t with
  | Float f => let rounded := float_value f (round_bits f (is_negative q) q) in
               Ok (if is_number rounded then rounded else Number q)
  | _ => Ok (Number q)
  end.

(** Under ["floats": "bits"], the two zeros and the NaNs are told apart by their bits. *)
Definition element_value (by_bits : bool) (formula : option expression) (t : dtype)
    (void : option scalar) (bits : Z) : attempt (option value) :=
  let x := scalar_of_bits t bits in
  if existsb (equal x) (optional void) then Ok None else
  match formula, x with
  | Some e, Number q =>
      do y <- calculate Rationals (fun name => assoc name [("x", q)]) e; Ok (Some [Number y])
  | _, _ => Ok (Some (x :: when by_bits && member x [Number 0; not_a_number]; [Whole bits]))
  end.

(** What the problem, or its [arrays], says of one array. *)
Record array_rule := { own_tolerance : tolerance; own_steps : option Z; own_nodata : option json }.

Definition read_array_rules (common : settings) (problem : json) : attempt (string -> array_rule) :=
  let usual := {| own_tolerance := allowed common; own_steps := allowed_steps common;
                  own_nodata := field "nodata" problem |} in
  do stated <- field_or [] "arrays" (map_of (fun j =>
    do _ <- only ["tolerance"; "nodata"] j;
    do own <- maybe "tolerance" as_array_tolerance j;
    let '(t, steps) := default (allowed common, allowed_steps common)
                         (if is_glue common then None else own) in
    Ok {| own_tolerance := t; own_steps := steps;
          own_nodata := match field "nodata" j with
                        | Some JNull => None
                        | None => own_nodata usual
                        | own => own
                        end |})) problem;
  do rule_at <- glob_map stated;
  Ok (fun name => default usual (rule_at name)).

Definition piece_of (r : array_rule) (by_bits : bool) (v : array_view) (held : tensor)
    : attempt piece :=
  require negb by_bits || is_exact (own_tolerance r) && negb (is_some (own_steps r))
    else "bits have no tolerance";
  let stored := if is_some (view_formula v) then None else Some (dtype_name (tensor_type held)) in
  let type_note := when is_some (own_steps r); tmap Note (optional stored) in
  let noted x := match x with [Number _] => x ++ type_note | _ => x end in
  do void <-
    match own_nodata r with
    | Some j => some (nodata_in (tensor_type held)) j
    | None => Ok None
    end;
  let value_at position :=
    element_value by_bits (view_formula v) (tensor_type held) void (bits_at held position) in
  do _ <- traverse value_at (when is_some (view_formula v); range (volume (tensor_shape held)));
  Ok {| holder := view_name v; array_name := tensor_name held; extent := tensor_shape held;
        placed := match view_origin v with Some origin => Placed origin | None => WholeArray end;
        stored_as := stored;
        element position := option_map noted (default None (succeeded (value_at position))) |}.

(** Lays each sharded tensor after the earlier views' shards of it. *)
Definition lay_shards (axis_of : string -> option Z) (all : list piece) : list piece :=
  let lay '(ends, done) p :=
    match axis_of (array_name p) with
    | Some axis =>
        let start := default 0 (get ends (array_name p)) in
        let origin := tmap (fun k => if k =? axis then start else 0) (range (size (extent p))) in
        (put ends (array_name p) (start + default 0 (item (extent p) axis)),
         {| holder := holder p; array_name := array_name p; extent := extent p;
            placed := Shard axis origin; stored_as := stored_as p; element := element p |} :: done)
    | None => (ends, p :: done)
    end in
  reverse (snd (fold_left lay all (Empty, []))).

Definition stays_inside (shape : list Z) (boundary : list string) (p : piece) : bool :=
  match placed p with
  | Placed origin =>
      differ (size (extent p)) (size shape) || (volume (extent p) =? 0) ||
      (size origin =? size shape) &&
      forallb (fun '(rule, n, first, count) =>
        differ rule "error" || (0 <=? first) && (first + count <=? n))
              (zip (zip (zip boundary shape) origin) (extent p))
  | _ => true
  end.

Definition as_boundary (shape : list Z) (j : json) : attempt (list string) :=
  let word := word_of ["error"; "wrap"; "ignore"] in
  match j with
  | JList _ =>
      do words <- list_of word j;
      require size words =? size shape else "expected a word for each axis"; Ok words
  | _ => do w <- word j; Ok (tmap (fun _ => w) shape)
  end.

Definition spells_array_value (j : json) (v : value) : bool :=
  match j, v with
  | JString s, [Number q] => spells_element s q
  | JString s, [Number q; Whole bits] =>
      spells_element s q && Bool.eqb (bits =? 0) (differ (slice s 0 1) "-")
  | JString s, [Token t] => equal s t
  | JString s, [Token t; _] => is_some (after t (chars s))
  | _, _ => false
  end.

Definition array_address (j : json) : attempt (list scalar) :=
  do name <- needed "array" as_text j; do index <- field_or [] "index" (list_of as_integer) j;
  Ok (Text name :: tmap Whole index).

Definition read_floats := field_or "value" "floats" (word_of ["value"; "bits"; "ieee"]).

Definition read_arrays (io : reader) (common : settings) (j : json) : attempt (loaded arrays) :=
  do _ <- only_in_problem ["views"; "shape"; "boundary"; "sharded"; "partial"; "nodata"; "floats";
                           "compare"; "ignore"; "arrays"] j;
  do shape <- maybe "shape" (by_axis as_natural) j;
  do boundary <- as_boundary (default [] shape) (default (JString "error") (field "boundary" j));
  do axes <- field_or [] "sharded" (map_of as_natural) j; do axis_of <- glob_map axes;
  decline "sharded tensors together with a shape" if is_some shape && negb (is_empty axes);
  do partial <- field_or false "partial" as_flag j;
  do floats <- read_floats j;
  do rule_of <- read_array_rules common j;
  do wanted <- (do patterns <- field_or ["*"] "compare" (list_of as_text) j; any_glob patterns);
  do skipped <- (do patterns <- field_or [] "ignore" (list_of as_text) j; any_glob patterns);
  do listed <- needed "views" (list_of (read_array_views io common partial)) j;
  let all := each some_views <- listed; some_views in
  do _ <- distinct_views (tmap view_name all);
  require is_some shape || negb (existsb (fun v => is_some (view_origin v)) all)
    else "an origin needs a shape";
  let held := each v <- all; each t <- tensors v;
    when wanted (tensor_name t) && negb (skipped (tensor_name t)); [(v, t)] in
  decline "more than " ^^ write_natural most_elements ^^ " elements"
    if most_elements <? fold_left (fun n vt => n + volume (tensor_shape (snd vt))) held 0;
  let names := distinct (tmap (fun vt => tensor_name (snd vt)) held) in
  let rules := table_of (tmap (fun name => (name, rule_of name)) names) in
  let rule_of name := match get rules name with Some r => r | None => rule_of name end in
  do shares <-
    traverse (fun '(v, t) => piece_of (rule_of (tensor_name t)) (equal floats "bits") v t) held;
  require forallb (stays_inside (default [] shape) boundary) shares
    else "a view lies outside the shape; see boundary";
  Ok (Loaded {| array_views := tmap (fun v => (view_name v, view_partial v)) all;
                pieces := lay_shards axis_of shares; global_shape := shape;
                wraps := tmap (equal "wrap") boundary; must_cover := negb partial;
                array_tolerance name := own_tolerance (rule_of name);
                most_steps name := own_steps (rule_of name); nan_agrees := differ floats "ieee";
                array_waivers := waivers common; arrays_disjoint := disjoint common |}
             (plain_notation (fun _ => spells_array_value) (fun _ => false)) array_address).
