(** The question that [repair] was asked, and the repair that its report gives. *)

From Sheafcheck Require Export Decode.Gluing.

Definition as_norm (word : string) : attempt norm :=
  assoc word [("squares", SumOfSquares); ("max", LargestChange); ("sum", SumOfChanges);
              ("mass", LostMass)]
  otherwise Uncovered ("the norm " ^^ quoted word).

Definition read_repair (s : site) (d : diagram) (n : norm) (fixed : list string)
    (weight_at : slot -> Q) (problem : json) : attempt repair :=
  require match site_ring s with Rationals => true | _ => false end else "repair needs the ring Q";
  let is_fixed := contains (set_of fixed) in
  do h <- read_sheaf s d is_fixed problem;
  do weights <- read_by_open s d "weights" (read_spread d) problem;
  require forallb (fun g => negb (Qle_bool (snd g) 0)) weights else "a weight is not above 0";
  let by_unknown := table_of weights in
  let measure (g : given) := {| measured := g; weight := default 1%Q (get by_unknown (fst g));
                                multiplier := view_weight weight_at g |} in
  Ok {| repair_norm := n; stated := h;
        loose := each view <- views (site_meaning s); when negb (is_fixed view);
                 [(view, tmap measure (claims_of s view))] |}.

Definition read_change (j : json) : attempt (list listed_change * list string) :=
  do view <- needed "view" as_text j;
  do from <- needed "from" (list_of (nullable as_number)) j;
  do to <- needed "to" (list_of as_number) j;
  do shift <- needed "by" (list_of (nullable as_number)) j;
  Ok (coordinates_of view (zip (zip from to) shift),
      when is_empty to || differ (size from, size shift) (size to, size to);
      ["the change of " ^^ quoted view ^^ " does not list each coordinate"]).

(** [j] is the report's field [repair], and [listed] the weights of its certificate. *)
Definition read_repaired (d : diagram) (p : repair) (listed : list (slot * Q)) (j : json)
    : attempt (repaired * list string) :=
  do (values, faults) <- needed "assignment" (read_assignment d) j;
  do spent <- needed "cost" as_number j;
  do bound <- needed "lower_bound" as_number j;
  do optimal <- needed "optimal" as_flag j;
  do moves <- needed "changes" (list_of read_change) j;
  let m := multipliers_in (weight_in listed) (constraints p) in
  Ok ({| assignment := values; said_cost := spent; lower_bound := bound; said_optimal := optimal;
         said_changes := tflat_map fst moves; other_multipliers := m |},
      faults ++ stray_weights listed m (tmap multiplier (measurements p)) ++ tflat_map snd moves).
