(** What it is for the report of [glue] on a site to be right. *)

From Sheafcheck Require Export Definitions.Site Definitions.Equations.

(** The unknown is the section on [glue_target]. Each view has one equation for each coordinate. *)
Record gluing := {
  glue_site : site;
  glue_target : string;
  unknowns : Z;
  equations : list (string * list equation);
  free_unknowns : Z
}.

Inductive answer :=
| Refused  (** the views do not agree *)
| Glued (x : vector) (freedom : Z)
| Certified (weights : list (string * list Z)) (modulus : Z).

Definition only_at {V} (u : string) (x : V) (o : string) : option V :=
  if equal o u then Some x else None.

(** Along every path, [x] restricts to each view's section. *)
Definition IsGlobalSection (g : gluing) (x : vector) : Prop :=
  let s := glue_site g in
  size x = unknowns g /\
  forall view state, In view (opens s) ->
    Outcome (restrictions s) (apply_map (site_ring s)) (only_at (glue_target g) x)
      (glue_target g) view state ->
    forall y, section s view = Some y -> state = Value y.

(** An equation without a weight has weight 0. *)
Definition weighted (g : gluing) (weights : list (string * list Z)) : list (Z * equation) :=
  each (view, own) <- equations g; zip (default [] (assoc view weights)) own.

Definition with_no_gluing (g : gluing) : meaning :=
  let m := site_meaning (glue_site g) in
  {| views := views m; Agrees := Agrees m; Claims := Claims m; Excused := Excused m;
     Fault f := f = Obstruction "no_gluing" (open_in 0 (glue_target g)) [] 0 \/ Fault m f |}.

Definition RightGluing (g : gluing) (a : answer) (r : report) : Prop :=
  let s := glue_site g in
  match a with
  | Refused => Right (site_meaning s) (site_notation s) r /\ says_compatible r = false
  | Glued x freedom =>
      Right (site_meaning s) (site_notation s) r /\ says_compatible r = true /\
      IsGlobalSection g x /\ freedom = free_unknowns g
  | Certified weights modulus =>
      Right (with_no_gluing g) (site_notation s) r /\ obstruction_count r = 1 /\
      Refutes (site_ring s) (unknowns g) (weighted g weights) modulus
  end.
