(** What it is for [glue] on documents, tables or arrays to be right: its report, and its file. *)

From Sheafcheck Require Export Definitions.Report.

(** A mismatch that the report says was settled by preference. *)
Record override := {
  override_address : list scalar;
  winner : string;
  override_values : list (json * list string)
}.

(** What the glued file has at one place. A filler, such as a blank cell, may stand for no value. *)
Record content := Content { content_place : place; fits : value -> bool; is_filler : bool }.

(** A place is [displaced] if the file has a plain value above it, and so no room for it. *)
Record glued_file := { contents : list content; displaced : place -> bool }.

Record assembly := {
  preferred : list string;  (** the views of [--prefer], in order *)
  overrides : list override;
  override_count : Z;
  written : option glued_file
}.

(** A place of the file's outline: one of its rows, fields or arrays, as opposed to a value. *)
Definition in_outline (spot : list scalar) : place := Place 1 spot.

(** The views that are preferred to [view]. *)
Fixpoint ahead_of (view : string) (order : list string) : list string :=
  match order with
  | first :: rest => if equal first view then [] else first :: ahead_of view rest
  | [] => []
  end.

Section Preference.
  (** [Here] holds of the claims at one place. *)
  Variables (order : list string) (Here : claim -> Prop).

  Definition Prevails (view : string) : Prop :=
    forall other, In other (ahead_of view order) -> forall c, Here c -> claimant c <> other.

  (** The view is the first listed one with a claim here, and does not contradict itself. *)
  Definition Settles (view : string) : Prop :=
    In view order /\ Prevails view /\
    exists c, Here c /\ claimant c = view /\
              forall d, Here d -> claimant d = view -> bare (claimed d) = bare (claimed c).
End Preference.

Section Right.
  Variables (m : meaning) (n : notation) (Outline : claim -> Prop) (g : assembly).

  Definition Overridden (o : obstruction) : Prop :=
    kind o = "mismatch" /\
    exists view, Settles (preferred g) (ClaimAt m (obstruction_place o)) view.

  Definition Settled (o : obstruction) : Prop := Obstructs m o /\ Overridden o.
  Definition Standing (o : obstruction) : Prop := Obstructs m o /\ ~ Overridden o.

  Definition DescribesOverride (e : override) (o : obstruction) : Prop :=
    Settles (preferred g) (ClaimAt m (obstruction_place o)) (winner e) /\
    RightValues m n (obstruction_place o) (override_values e).

  Definition Wanted (c : claim) : Prop := Claims m c \/ Outline c.
  Definition WantedAt (p : place) (c : claim) : Prop := Wanted c /\ claim_place c = p.

  (** It is not invented, and it is the value of every view that no other is preferred to. *)
  Definition RightContent (e : content) : Prop :=
    let Here := WantedAt (content_place e) in
    (is_filler e = true \/ exists c, Here c) /\
    forall c, Here c -> Prevails (preferred g) Here (claimant c) -> fits e (claimed c) = true.

  (** The file has each place once, with the right content, and lacks none. *)
  Definition RightFile (f : glued_file) : Prop :=
    (forall e, In e (contents f) ->
       size (having content_place (content_place e) (contents f)) = 1 /\ RightContent e) /\
    (forall c, Wanted c ->
       displaced f (claim_place c) = true \/
       exists e, In e (contents f) /\ content_place e = claim_place c).

  Definition RightAssembly (r : report) : Prop :=
    RightAbout m n Standing (forall o, ~ Standing o) r /\
    Counts Settled (override_count g) /\
    Listing override_address (fun o => address (obstruction_place o)) DescribesOverride Settled
      (finding_limit r) (overrides g) /\
    match written g with
    | Some f => says_compatible r = true /\ RightFile f
    | None => says_compatible r = false
    end.
End Right.
