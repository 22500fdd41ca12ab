(** The cost of a repair, and what it is for the report of [repair] to be right. *)

From Sheafcheck Require Export Definitions.Sheaf.

Local Open Scope Q_scope.

Inductive norm := SumOfSquares | LargestChange | SumOfChanges | LostMass.

(** A claimed coordinate of a view that may move. The [multiplier] is the certificate's: no cost
    depends on it. *)
Record measurement := { measured : given; weight : Q; multiplier : Q }.

Record repair := {
  repair_norm : norm;
  stated : sheaf;  (** it holds the fixed views *)
  loose : list (string * list measurement)
}.

Definition measurements (p : repair) : list measurement := tflat_map snd (loose p).

Definition change (x : unknown -> Q) (m : measurement) : Q :=
  x (fst (measured m)) - snd (measured m).

(** It is 0 if nothing is larger. *)
Definition largest {A} (term : A -> Q) (l : list A) : Q :=
  fold_left (fun most x => Qmax most (term x)) l 0.

Definition cost (p : repair) (x : unknown -> Q) : Q :=
  match repair_norm p with
  | SumOfSquares => sum (fun m => weight m * (change x m * change x m)) (measurements p)
  | LargestChange => largest (fun m => weight m * Qabs (change x m)) (measurements p)
  | SumOfChanges => sum (fun m => weight m * Qabs (change x m)) (measurements p)
  | LostMass => largest (fun view => sum (fun m => - change x m) (snd view)) (loose p)
  end.

(** Under [mass], no value may be negative and no view's may rise. *)
Definition constraints (p : repair) : sheaf :=
  let h := stated p in
  match repair_norm p with
  | LostMass =>
      {| sheaf_ring := sheaf_ring h; unknowns := unknowns h; affine_maps := affine_maps h;
         held := held h; minima := minima h +++ tmap (fun u => (u, 0)) (unknowns h);
         maxima := maxima h +++ held h +++ tmap measured (measurements p) |}
  | _ => h
  end.

Definition all_weighted (p : repair) (others : multipliers) : list (Q * equation) :=
  weighted (constraints p) others +++
  tmap (fun m => (multiplier m, compared_with Equals (measured m))) (measurements p).

(** What each norm asks of the views' multipliers, and of the bound. *)
Definition WithinDualNorm (p : repair) (total bound : Q) : Prop :=
  match repair_norm p with
  | SumOfSquares =>
      bound <= total - sum (fun m => multiplier m * multiplier m / (4 * weight m)) (measurements p)
  | LargestChange =>
      sum (fun m => Qabs (multiplier m) / weight m) (measurements p) <= 1 /\ bound <= total
  | SumOfChanges =>
      (forall m, In m (measurements p) -> Qabs (multiplier m) <= weight m) /\ bound <= total
  | LostMass => sum (fun view => largest multiplier (snd view)) (loose p) <= 1 /\ bound <= total
  end.

Definition ProvesBound (p : repair) (others : multipliers) (bound : Q) : Prop :=
  let rows := all_weighted p others in
  sheaf_ring (constraints p) = Rationals /\
  (forall m, In m (measurements p) -> ~ weight m <= 0) /\
  Cancels rows 0 /\ Oriented (weighted (constraints p) others) /\
  WithinDualNorm p (right_total rows) bound.

(** One coordinate in [changes]: its [from], [to] and [by]. *)
Definition listed_change : Type := unknown * (option Q * Q * option Q).

Definition changes (p : repair) (x : unknown -> Q) : list listed_change :=
  let moved := set_of (each view <- loose p;
                       when negb (forallb (fun m => is_zero (change x m)) (snd view));
                       [fst view]) in
  let claims := index_by fst (tmap measured (measurements p)) in
  each u <- unknowns (stated p); when contains moved (fst u);
  let from := option_map snd (hd_error (lookup claims u)) in
  [(u, (from, x u, option_map (fun q => reduce (x u - q)) from))].

Record repaired := {
  assignment : list given;
  said_cost : Q;
  lower_bound : Q;
  said_optimal : bool;
  said_changes : list listed_change;
  other_multipliers : multipliers
}.

Definition RightRepair (p : repair) (a : repaired) : Prop :=
  let x := assigned_by (assignment a) in
  AssignsSection (constraints p) (assignment a) /\
  said_cost a == cost p x /\
  ProvesBound p (other_multipliers a) (lower_bound a) /\
  (said_optimal a = true <-> lower_bound a == said_cost a) /\
  size (said_changes a) = size (changes p x) /\
  (forall c, In c (said_changes a) <-> In c (changes p x)).
