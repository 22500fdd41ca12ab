(** What it is for the report of [glue] or [repair] on a site to be right. *)

From Sheafcheck Require Export Definitions.Site Definitions.Repair.

Inductive answer (A : Type) :=
| Refused  (** another obstruction stopped it *)
| Found (a : A)
| Certified (c : refutation).
Arguments Refused {A}.
Arguments Found {A}.
Arguments Certified {A}.

Definition no_gluing (c : refutation) : obstruction :=
  Obstruction "no_gluing" (Place 0 (tmap Text (optional (refuted_at c)))) [] 0.

Definition with_fault (m : meaning) (more : obstruction) : meaning :=
  {| views := views m; Agrees := Agrees m; Claims := Claims m; Excused := Excused m;
     Fault f := f = more \/ Fault m f |}.

Definition RightAnswer {A} (m : meaning) (n : notation) (h : sheaf) (RightFinding : A -> Prop)
    (a : answer A) (r : report) : Prop :=
  match a with
  | Refused => Right m n r /\ says_compatible r = false
  | Found x => Right m n r /\ says_compatible r = true /\ RightFinding x
  | Certified c =>
      Right (with_fault m (no_gluing c)) n r /\ obstruction_count r = 1 /\ RightRefutation h c
  end.

Record glued := { glued_values : list given; freedom : Z }.

Definition RightSection (h : sheaf) (g : glued) : Prop :=
  AssignsSection h (glued_values g) /\ Nullity (sheaf_ring h) (linear_part h) (freedom g).

(** [h] is the sheaf on every open, or with covers on those at or below the first target. *)
Definition RightGluing (s : site) (h : sheaf) : answer glued -> report -> Prop :=
  RightAnswer (site_meaning s) (site_notation s) h (RightSection h).

Definition RightRepairing (s : site) (p : repair) : answer repaired -> report -> Prop :=
  RightAnswer (structure_meaning s) (without_claims false) (constraints p) (RightRepair p).
