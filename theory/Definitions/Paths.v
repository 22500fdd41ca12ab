(** Restriction along the paths of a finite site, for any kind of section and of map. *)

From Sheafcheck Require Export Base.Table.

(** [inner] lies inside [outer]. *)
Record restriction {Map : Type} := Restriction { outer : string; inner : string; along : Map }.
Arguments restriction : clear implicits.
Arguments Restriction {Map}.

Inductive outcome {V : Type} := Value (x : V) | Undefined | PathDependent | Hidden.
Arguments outcome : clear implicits.

Section Paths.
  Context {Map V : Type}.
  Variable restrictions : list (restriction Map).

  (** A path from [u] down to an open, its last step first. *)
  Inductive Path (u : string) : list (restriction Map) -> string -> Prop :=
  | stay : Path u [] u
  | descend r p : In r restrictions -> Path u p (outer r) -> Path u (r :: p) (inner r).

  (** [o] is at or below [u]. *)
  Definition Contains (u o : string) : Prop := exists p, Path u p o.

  (** Every open comes after all that restrict to it. *)
  Definition Topological (order : list string) : Prop :=
    forall before after r,
      In r restrictions -> order = before ++ inner r :: after -> In (outer r) before.

  (** A map gives [None] where it fails. *)
  Variables (apply : Map -> V -> option V) (section : string -> option V).

  Definition step (r : restriction Map) (x : option V) : option V :=
    match x with Some x => apply (along r) x | None => None end.

  (** Some path takes the view's section to [result] at [o]. *)
  Definition Yields (view o : string) (result : option V) : Prop :=
    exists x p, section view = Some x /\ Path view p o /\ fold_right step (Some x) p = result.

  Definition Ambiguous (view o : string) : Prop :=
    exists x y, Yields view o (Some x) /\ Yields view o (Some y) /\ x <> y.

  Definition Broken (view o : string) : Prop := Yields view o None \/ Ambiguous view o.

  (** [o] lies strictly below an open where the view is broken. *)
  Definition Silenced (view o : string) : Prop :=
    exists u r, Broken view u /\ Contains u (outer r) /\ In r restrictions /\ inner r = o.

  (** What becomes of a view at an open, over all paths. *)
  Definition Outcome (view o : string) (state : outcome V) : Prop :=
    match state with
    | Value x => ~ Silenced view o /\ ~ Broken view o /\ Yields view o (Some x)
    | Undefined => ~ Silenced view o /\ Yields view o None
    | PathDependent => ~ Silenced view o /\ ~ Yields view o None /\ Ambiguous view o
    | Hidden => Silenced view o
    end.
End Paths.
