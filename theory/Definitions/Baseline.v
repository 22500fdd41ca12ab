(** What it is for a report to apply a baseline rightly. It speaks of the listed findings, so it is
    asked only of a report that lists them all. *)

From Sheafcheck Require Export Base.Attempt.

(** An [identity] is the text of those fields of a finding that a baseline's entry must match. *)
Record judged := { identity : string; may_be_accepted : bool; is_accepted : bool }.

(** An entry may also pin what a report does not show, such as the rows under a duplicate key. It
    [is_current] if the data still has all that it pins. *)
Record entry := { entry_identity : string; is_current : bool }.

Record baseline_use := {
  recorded : list entry;  (** those that the baseline has for this problem, in order *)
  judged_findings : list judged;
  accepted_count : Z;
  stale_count : Z;
  stale_listed : list string;
  stale_limit : option Z
}.

Definition stale_entries (b : baseline_use) : list string :=
  let occurs e := is_current e && member (entry_identity e) (map identity (judged_findings b)) in
  map entry_identity (filter (fun e => negb (occurs e)) (recorded b)).

Definition up_to {A} (limit : option Z) (l : list A) : list A :=
  match limit with Some count => take count l | None => l end.

Definition RightBaseline (b : baseline_use) : Prop :=
  (forall f, In f (judged_findings b) ->
     is_accepted f = true <->
     may_be_accepted f = true /\
     exists e, (In e (recorded b) /\ is_current e = true) /\ identity f = entry_identity e) /\
  accepted_count b = size (filter is_accepted (judged_findings b)) /\
  stale_count b = size (stale_entries b) /\
  stale_listed b = up_to (stale_limit b) (stale_entries b).
