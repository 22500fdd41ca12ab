(** The cohomology of a cochain complex of cells, over a field. *)

From Sheafcheck Require Export Definitions.Dimension Definitions.Site.

(** A face by its vertices, or a chain by its opens. *)
Definition cell : Type := list string.

Record cochains := {
  coefficients_in : ring;
  layers : list (list cell);  (** the cells of each degree, from 0 *)
  cell_dimension : cell -> Z;
  (** The rows of the linear map from a cell's values to those of a cell that it bounds. *)
  cell_map : cell -> cell -> list (list (Z * Q))
}.

Definition without {A} (position : Z) (l : list A) : list A :=
  each (i, x) <- numbered l; when negb (i =? position); [x].

(** At a cell, it is the sum with the sign (-1)^i of the values on the cell without its item i. *)
Definition coboundary (c : cochains) (lower upper : list cell) : matrix :=
  let inputs := each face <- lower; tmap (pair face) (range (cell_dimension c face)) in
  let columns := table_of (tmap (fun ju => (snd ju, fst ju)) (numbered inputs)) in
  let add_face (whole : cell) rows i :=
    let face := without i whole in
    let signed (term : Z * Q) :=
      (default (-1) (get columns (face, fst term)),
       if Z.even i then snd term else Qopp (snd term)) in
    tmap (fun '(row, more) => tmap signed more +++ row) (zip rows (cell_map c face whole)) in
  {| column_count := size inputs;
     matrix_rows :=
       each whole <- upper;
       fold_left (add_face whole) (range (size whole))
                 (tmap (fun _ => []) (range (cell_dimension c whole))) |}.

Definition coboundaries (c : cochains) : list matrix :=
  tmap (fun both => coboundary c (fst both) (snd both)) (zip (layers c) (tl (layers c) +++ [[]])).

(** A group's rank is the dimension of a kernel, less that of the [image] of the map before. *)
Fixpoint RightRanks (r : ring) (maps : list matrix) (image : Z) (ranks : list Z) : Prop :=
  match maps, ranks with
  | [], [] => True
  | d :: maps, rank :: ranks =>
      Nullity r d (rank + image) /\ RightRanks r maps (column_count d - (rank + image)) ranks
  | _, _ => False
  end.

Definition no_views : meaning :=
  {| views := []; Agrees _ _ _ := True; Claims _ := False; Fault _ := False; Excused _ := True |}.

Definition RightCohomology (c : cochains) (ranks : list Z) (r : report) : Prop :=
  Right no_views (without_claims (negb (is_modular (coefficients_in c)))) r /\
  RightRanks (coefficients_in c) (coboundaries c) 0 ranks.
