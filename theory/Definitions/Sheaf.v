(** The global sections of a site whose maps are affine, and the equations that they solve. *)

From Sheafcheck Require Export Definitions.Paths Definitions.Equations Definitions.Dimension.

(** One output of a map: its terms in the input's coordinates, and its offset. *)
Definition affine_row : Type := list (Z * Q) * Q.

(** A number that is given for an unknown: a view's coordinate, or a bound. *)
Definition given : Type := unknown * Q.

Record sheaf := {
  sheaf_ring : ring;
  unknowns : list unknown;  (** every coordinate of every open *)
  affine_maps : list (restriction (list affine_row));
  held : list given;        (** the claimed coordinates of the views that may not move *)
  minima : list given;
  maxima : list given
}.

Definition restricted (x : unknown -> Q) (from : string) (row : affine_row) : Q :=
  (form_value (fun j => x (from, j)) (fst row) + snd row)%Q.

(** A value on every open that every restriction respects, offsets included. *)
Definition IsGlobalSection (h : sheaf) (x : unknown -> Q) : Prop :=
  (forall u, InRing (sheaf_ring h) (x u)) /\
  forall r i row, In r (affine_maps h) -> In (i, row) (numbered (along r)) ->
    Congruent (sheaf_ring h) (x (inner r, i)) (restricted x (outer r) row).

(** It equals the views that are held, and keeps to the bounds. *)
Definition Fits (h : sheaf) (x : unknown -> Q) : Prop :=
  (forall g, In g (held h) -> Congruent (sheaf_ring h) (x (fst g)) (snd g)) /\
  (forall g, In g (minima h) -> (snd g <= x (fst g))%Q) /\
  (forall g, In g (maxima h) -> (x (fst g) <= snd g)%Q).

(** The values that a report lists, as a function. *)
Definition assigned_by (listed : list given) : unknown -> Q :=
  let index := index_by fst listed in
  fun u => match lookup index u with g :: _ => snd g | [] => 0%Q end.

Definition AssignsSection (h : sheaf) (listed : list given) : Prop :=
  (forall u, In u (tmap fst listed) <-> In u (unknowns h)) /\
  IsGlobalSection h (assigned_by listed) /\ Fits h (assigned_by listed).

Definition restriction_equations (h : sheaf) : list equation :=
  each r <- affine_maps h; each output <- numbered (along r);
  let inputs := tmap (fun term => ((outer r, fst term), (- snd term)%Q)) (fst (snd output)) in
  [Equation (((inner r, fst output), 1%Q) :: inputs) Equals (snd (snd output))].

Definition compared_with (s : sense) (g : given) : equation := Equation [(fst g, 1%Q)] s (snd g).

Definition equations (h : sheaf) : list equation :=
  restriction_equations h +++ tmap (compared_with Equals) (held h) +++
  tmap (compared_with AtLeast) (minima h) +++ tmap (compared_with AtMost) (maxima h).

(** A weight for each of the [equations], in their order. *)
Record multipliers := {
  of_restrictions : list Q; of_held : list Q; of_minima : list Q; of_maxima : list Q
}.

Definition weighted (h : sheaf) (m : multipliers) : list (Q * equation) :=
  zip (of_restrictions m) (restriction_equations h) +++
  zip (of_held m) (tmap (compared_with Equals) (held h)) +++
  zip (of_minima m) (tmap (compared_with AtLeast) (minima h)) +++
  zip (of_maxima m) (tmap (compared_with AtMost) (maxima h)).

(** The equations with no right sides. Its kernel holds the differences between the sections that
    equal the views. *)
Definition linear_part (h : sheaf) : matrix :=
  let columns := table_of (tmap (fun ju => (snd ju, fst ju)) (numbered (unknowns h))) in
  {| column_count := size (unknowns h);
     matrix_rows :=
       each e <- equations h;
       when match sense_of e with Equals => true | _ => false end;
       [tmap (fun term => (default (-1) (get columns (fst term)), snd term)) (left_side e)] |}.

(** What a [no_gluing] obstruction says. *)
Record refutation := {
  refuted_at : option string;
  blamed : list string;
  open_loop : list string;
  weights_of : multipliers;
  modulus_of : Z
}.

Definition weighted_views (h : sheaf) (m : multipliers) : list string :=
  each (w, g) <- zip (of_held m) (held h); when negb (is_zero w); [fst (fst g)].

(** The ends of each restriction that has a weight, both ways round. *)
Definition weighted_links (h : sheaf) (m : multipliers) : list (string * string) :=
  each (w, r) <- zip (of_restrictions m) (each r <- affine_maps h; tmap (fun _ => r) (along r));
  when negb (is_zero w); [(outer r, inner r); (inner r, outer r)].

Definition steps_round (opens : list string) : list (string * string) :=
  zip opens (tl opens +++ firstn 1 opens).

Definition RightRefutation (h : sheaf) (c : refutation) : Prop :=
  Refutes (weighted h (weights_of c)) (sheaf_ring h) (modulus_of c) /\
  (forall view, In view (blamed c) <-> In view (weighted_views h (weights_of c))) /\
  (forall link, In link (steps_round (open_loop c)) -> In link (weighted_links h (weights_of c))).
