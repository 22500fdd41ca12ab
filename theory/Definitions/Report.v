(** What it is for a report to be right about a problem. *)

From Sheafcheck Require Export Definitions.Model Definitions.Json Definitions.Equality.

(** What identifies an obstruction in a listing: its kind, its address and its views. *)
Definition label : Type := string * list scalar * list string.

Record finding := {
  finding_label : label;
  finding_cover : option Z;
  finding_count : option Z;
  finding_gap : option Q;
  finding_values : list (json * list string);  (** of a mismatch *)
  finding_holdings : list (string * scalar)    (** the values of another kind, view by view *)
}.

Record witness := {
  witness_label : string * list scalar;  (** the view and the address *)
  witness_value : json;
  witness_path : list string
}.

Record report := {
  says_compatible : bool;
  view_count : Z;
  overlap_count : Z;
  witness_count : Z;
  obstruction_count : Z;
  by_kind : list (string * Z);
  max_gap : option Q;
  radius : option Q;
  coverage : list (string * (Z * Z));  (** each view's claims, and those of them at overlaps *)
  findings : list finding;
  finding_limit : option Z;            (** [None] lists all *)
  witnesses : list witness;
  witness_limit : option Z
}.

(** How a kind writes its reports. *)
Record notation := {
  spells : place -> json -> value -> bool;  (** the JSON is a way to write the value *)
  leads_to : list string -> claim -> bool;  (** the path goes from the claim's view to its place *)
  has_gaps : bool;                          (** false over Z/n *)
  is_time : place -> bool;                  (** times stay out of [max_gap] *)
  is_own : claim -> bool                    (** an open's own section *)
}.

Definition label_of (o : obstruction) : label :=
  (kind o, address (obstruction_place o), culprits o).
Definition label_of_claim (c : claim) := (claimant c, address (claim_place c)).

Definition is_number (x : scalar) : bool := match x with Number _ => true | _ => false end.

(** A listing of the things that satisfy [Real]. It is as long as its limit allows, each entry
    describes a real thing, and no label comes more often than it really does. *)
Definition Listing {Entry Thing Label} `{Key Label} (entry_label : Entry -> Label)
    (thing_label : Thing -> Label) (Describes : Entry -> Thing -> Prop) (Real : Thing -> Prop)
    (limit : option Z) (listed : list Entry) : Prop :=
  (exists n, Counts Real n /\ size listed = match limit with Some k => Z.min k n | None => n end) /\
  forall e, In e listed ->
    (exists x, Real x /\ thing_label x = entry_label e /\ Describes e x) /\
    (exists n, Counts (fun x => Real x /\ thing_label x = entry_label e) n /\
               size (having entry_label (entry_label e) listed) <= n).

Section Right.
  Variables (m : meaning) (n : notation).

  (** A gap is null where fewer than two claims hold a number. *)
  Definition RightGap (p : place) (gap : option Q) : Prop :=
    let Numeric c := ClaimAt m p c /\ existsb is_number (claimed c) = true in
    let Measurable := exists a b, Numeric a /\ Numeric b /\ a <> b in
    match gap with
    | Some g => Measurable /\ Greatest (Spread m p) g
    | None => ~ Measurable
    end.

  Definition Holds (p : place) (v : value) (view : string) : Prop :=
    exists c, ClaimAt m p c /\ bare (claimed c) = v /\ claimant c = view.

  Definition RightGroup (p : place) (group : json * list string) (v : value) : Prop :=
    spells n p (fst group) v = true /\ forall view, In view (snd group) <-> Holds p v view.

  (** One group for each value claimed at [p], with exactly the views that claim it. *)
  Definition RightValues (p : place) (groups : list (json * list string)) : Prop :=
    let Held v := exists c, ClaimAt m p c /\ v = bare (claimed c) in
    Counts Held (size groups) /\
    (forall group, In group groups -> exists v, Held v /\ RightGroup p group v) /\
    (forall v, Held v -> exists group, In group groups /\ RightGroup p group v).

  Definition DescribesObstruction (f : finding) (o : obstruction) : Prop :=
    let p := obstruction_place o in
    (forall k, finding_cover f = Some k -> k = cover_number p) /\
    (forall held, In held (finding_holdings f) <-> In held (holdings o)) /\
    (kind o = "uncovered" -> finding_count f = Some (detail o)) /\
    (kind o = "mismatch" -> RightGap p (finding_gap f) /\ RightValues p (finding_values f)).

  Definition DescribesClaim (w : witness) (c : claim) : Prop :=
    spells n (claim_place c) (witness_value w) (bare (claimed c)) = true /\
    leads_to n (witness_path w) c = true.

  Definition RightKinds (Obstacle : obstruction -> Prop) (tally : list (string * Z)) : Prop :=
    (forall k count, In (k, count) tally ->
       0 < count /\ Counts (fun o => Obstacle o /\ kind o = k) count) /\
    (forall o, Obstacle o -> In (kind o) (map fst tally)).

  Definition RightMaxGap (gap : option Q) : Prop :=
    match gap with
    | Some g => has_gaps n = true /\
        Greatest (fun d =>
          d = 0%Q \/ exists p, Overlap m p /\ is_time n p = false /\ Spread m p d) g
    | None => has_gaps n = false
    end.

  (** The distances between an open's own section and the other claims there. *)
  Definition Deviation (d : Q) : Prop :=
    exists p a b, ClaimAt m p a /\ ClaimAt m p b /\ is_own n a = true /\ a <> b /\
                  (d = 0%Q /\ has_gaps n = true /\ claimed a = [] \/
                   Distance (claimed a) (claimed b) d).

  Definition RightRadius (r : option Q) : Prop :=
    match r with Some r => Greatest Deviation r | None => forall d, ~ Deviation d end.

  Definition RightCoverage (rows : list (string * (Z * Z))) : Prop :=
    (size rows = size (views m) /\ forall view, In view (map fst rows) <-> In view (views m)) /\
    forall view made compared, In (view, (made, compared)) rows ->
      Counts (fun c => Claims m c /\ claimant c = view) made /\
      Counts (fun c => Witness m c /\ claimant c = view) compared.

  (** The report lists the things that are an [Obstacle], and says "compatible" if all is [Well]. *)
  Definition RightAbout (Obstacle : obstruction -> Prop) (Well : Prop) (r : report) : Prop :=
    (says_compatible r = true <-> Well) /\
    view_count r = size (views m) /\
    Counts (Overlap m) (overlap_count r) /\
    Counts (Witness m) (witness_count r) /\
    Counts Obstacle (obstruction_count r) /\
    RightKinds Obstacle (by_kind r) /\
    RightMaxGap (max_gap r) /\
    RightRadius (radius r) /\
    RightCoverage (coverage r) /\
    Listing finding_label label_of DescribesObstruction Obstacle (finding_limit r) (findings r) /\
    Listing witness_label label_of_claim DescribesClaim (Witness m) (witness_limit r) (witnesses r).

  Definition Right : report -> Prop := RightAbout (Obstructs m) (Compatible m).
End Right.
