(** What a problem about arrays means, once their elements are decoded. *)

From Sheafcheck Require Export Definitions.Assembly Definitions.Waivers Definitions.Floats.

(** A shard lies along one axis, after the earlier views' shards. *)
Inductive placement := WholeArray | Placed (origin : list Z) | Shard (axis : Z) (origin : list Z).

(** One view's share of one array. [element] takes a row-major position, and is [None] at nodata. *)
Record piece := {
  holder : string;
  array_name : string;
  extent : list Z;
  placed : placement;
  stored_as : option string;  (** its dtype, unless the view has an [expr] *)
  element : Z -> option value
}.

Record arrays := {
  array_views : list (string * bool);  (** with whether each may lack an array *)
  pieces : list piece;
  global_shape : option (list Z);
  wraps : list bool;                   (** by axis; elsewhere an index outside is ignored *)
  must_cover : bool;
  array_tolerance : string -> tolerance;
  most_steps : string -> option Z;     (** [ulp]; the array's floats then note their type *)
  nan_agrees : bool;                   (** with NaN *)
  array_waivers : list waiver;
  arrays_disjoint : bool
}.

Definition volume (shape : list Z) : Z := fold_left Z.mul shape 1.

Definition index_at (shape : list Z) (position : Z) : list Z :=
  snd (fold_right (fun n '(rest, index) => (rest / n, rest mod n :: index)) (position, []) shape).

Definition position_of (shape index : list Z) : Z :=
  fold_left (fun position '(n, i) => position * n + i) (combine shape index) 0.

Fixpoint bounded (shape : list Z) (wrapping : list bool) (index : list Z) : option (list Z) :=
  match shape, index with
  | n :: shape, i :: index =>
      let i := if hd false wrapping then i mod n else i in
      if (0 <=? i) && (i <? n) then option_map (cons i) (bounded shape (tl wrapping) index)
      else None
  | _, _ => Some []
  end.

Definition shift (origin index : list Z) : list Z :=
  map (fun '(a, b) => a + b) (combine origin index).

Definition at_element (name : string) (index : list Z) : place :=
  Place 0 (Text name :: map Whole index).
Definition at_array (name : string) : place := Place 0 [Text name].

Definition array_of (p : place) : string :=
  match address p with Text name :: _ => name | _ => "" end.

Definition no_data : value := [Token "nodata"].

Definition other_extents (axis : Z) (shape : list Z) : list Z :=
  take axis shape ++ 0 :: drop (axis + 1) shape.

(** The shape of the glued array that [p] is one of the [shares] of. *)
Definition glued_shape (a : arrays) (shares : list piece) (p : piece) : list Z :=
  match placed p with
  | WholeArray => extent p
  | Placed _ => default [] (global_shape a)
  | Shard axis _ =>
      let total := fold_left (fun n q => n + default 0 (item (extent q) axis)) shares 0 in
      take axis (extent p) ++ total :: drop (axis + 1) (extent p)
  end.

(** A glued file has every array, in its whole shape. *)
Definition array_outline (a : arrays) : list claim :=
  each (name, shares) <- groups array_name (pieces a); each p <- shares;
  [Claim (holder p) (in_outline [Text name]) (map Whole (glued_shape a shares p)) 0].

Section Meaning.
  Variable a : arrays.

  (** Where an element of a piece lies in the global array, if it does. *)
  Definition global_index (p : piece) (position : Z) : option (list Z) :=
    let index := index_at (extent p) position in
    match placed p with
    | WholeArray => Some index
    | Shard _ origin => Some (shift origin index)
    | Placed origin => bounded (default [] (global_shape a)) (wraps a) (shift origin index)
    end.

  (** Whether [p] is at odds with [shape], or with [q], a piece of the same array. *)
  Definition shapes_clash (p q : piece) : bool :=
    match placed p, global_shape a with
    | WholeArray, Some shape => differ (extent p) shape
    | WholeArray, None => differ (extent p) (extent q)
    | Placed _, shape => differ (size (extent p)) (size (default [] shape))
    | Shard axis _, _ => differ (other_extents axis (extent p)) (other_extents axis (extent q))
    end.

  Definition PieceOf (name : string) (p : piece) : Prop := In p (pieces a) /\ array_name p = name.

  Definition Named (name : string) : Prop := exists p, PieceOf name p.

  Definition Misshapen (name : string) : Prop :=
    exists p q, PieceOf name p /\ PieceOf name q /\ shapes_clash p q = true.

  Definition Lands (p : piece) (position : Z) (index : list Z) : Prop :=
    0 <= position < volume (extent p) /\ global_index p position = Some index.

  (** The claims of the elements that are [nodata], or of the others. *)
  Definition ElementClaim (nodata : bool) (name : string) (c : claim) : Prop :=
    exists p, PieceOf name p /\ exists position index, Lands p position index /\
      is_some (element p position) = negb nodata /\
      c = Claim (holder p) (at_element name index) (default no_data (element p position)) position.

  (** [nodata] is claimed only against a value. *)
  Definition ArrayClaims (name : string) (c : claim) : Prop :=
    ~ Misshapen name /\
    (ElementClaim false name c \/
     ~ In OneSidedNodata (array_waivers a) /\ ElementClaim true name c /\
     exists d, ElementClaim false name d /\ claim_place c = claim_place d).

  (** The elements of a misshapen array count in their view's coverage, and meet nothing. *)
  Definition set_aside (p : piece) (position : Z) : claim :=
    Claim (holder p) (Place 0 [Text (array_name p); Text (holder p); Whole position]) [Blank] 0.

  Definition SetAside (c : claim) : Prop :=
    exists name p position,
      PieceOf name p /\ Misshapen name /\ 0 <= position < volume (extent p) /\
        c = set_aside p position.

  (** Some view holds the element at this row-major position of the global array. *)
  Definition HeldElement (shape : list Z) (name : string) (global : Z) : Prop :=
    exists p position index, PieceOf name p /\ Lands p position index /\
      global = position_of shape index.

  Definition FirstOutside (Held : Z -> Prop) (first : Z) : Prop :=
    0 <= first /\ ~ Held first /\ forall k, 0 <= k < first -> Held k.

  Definition Uncovers (name : string) (f : obstruction) : Prop :=
    exists shape held first,
      global_shape a = Some shape /\ must_cover a = true /\
      Counts (HeldElement shape name) held /\ held < volume shape /\
      FirstOutside (HeldElement shape name) first /\
      f = Obstruction "uncovered" (at_element name (index_at shape first)) [] (volume shape - held).

  Definition shares_of (name : string) : list piece := having array_name name (pieces a).

  Definition dtypes_held (shares : list piece) : list (string * scalar) :=
    each p <- shares; each t <- optional (stored_as p); [(holder p, Text t)].

  Definition dtype_mismatch (name : string) (held : list (string * scalar)) : obstruction :=
    Itemised "dtype_mismatch" (at_array name) [] 0 held.

  Definition ChangesDtype (name : string) : Prop :=
    let held := dtypes_held (shares_of name) in
    exists x, In x held /\ exists y, In y held /\ snd x <> snd y.

  Definition FaultOfForm (name : string) (f : obstruction) : Prop :=
    Misshapen name /\ f = Obstruction "shape_mismatch" (at_array name) [] 0 \/
    ~ Misshapen name /\ Uncovers name f \/
    (~ In DtypeChanges (array_waivers a) /\ ChangesDtype name) /\
    f = dtype_mismatch name (dtypes_held (shares_of name)) \/
    exists view,
      In (view, false) (array_views a) /\ ~ (exists p, PieceOf name p /\ holder p = view) /\
      f = Obstruction "missing_array" (at_array name) [view] 0.

  Definition Uncompared (name : string) : Prop :=
    ~ In UncomparedArrays (array_waivers a) /\
    (forall f, ~ FaultOfForm name f) /\
    (exists p, In p (shares_of name) /\ 0 < volume (extent p)) /\
    ~ exists c d, ArrayClaims name c /\ ArrayClaims name d /\
                  claim_place c = claim_place d /\ c <> d.

  Definition ArrayFault (f : obstruction) : Prop :=
    exists name, Named name /\
      (FaultOfForm name f \/
       Uncompared name /\ f = Obstruction "uncompared_array" (at_array name) [] 0).

  Definition ElementsAgree (name : string) (u v : value) : Prop :=
    (nan_agrees a = true \/ u <> [not_a_number]) /\
    (Agree (array_tolerance a name) (bare u) (bare v) \/
     exists most, In most (optional (most_steps a name)) /\ within_steps most u v = true).

  Definition has_no_elements : bool :=
    member EmptyViews (array_waivers a) && forallb (fun p => volume (extent p) =? 0) (pieces a).

  Definition arrays_meaning : meaning := {|
    views := tmap fst (array_views a);
    Agrees p := ElementsAgree (array_of p);
    Claims c := (exists name, Named name /\ ArrayClaims name c) \/ SetAside c;
    Fault := ArrayFault;
    Excused _ := arrays_disjoint a || has_no_elements = true
  |}.
End Meaning.
