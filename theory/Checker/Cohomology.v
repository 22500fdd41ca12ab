(** The audit of the ranks of cohomology groups. *)

From Sheafcheck Require Export Definitions.Cohomology Checker.Audit Theorems.Rank Decode.Numerals.

Fixpoint audit_ranks (r : ring) (degree : Z) (maps : list matrix) (image : Z) (ranks : list Z)
    : option (list objection) :=
  match maps, ranks with
  | [], [] => Some []
  | d :: maps, rank :: ranks =>
      match nullity r d with
      | Some k =>
          if rank + image =? k then audit_ranks r (degree + 1) maps (column_count d - k) ranks
          else Some [WrongCount ("the rank of degree " ^^ write_natural degree) (k - image)]
      | None => None
      end
  | _, _ => Some [WrongCount "the number of degrees" (degree + size maps)]
  end.

Lemma audit_ranks_decides r maps : forall degree image ranks found,
  audit_ranks r degree maps image ranks = Some found ->
  found = [] <-> RightRanks r maps image ranks.
Proof.
  induction maps as [|d maps IH]; intros degree image [|rank ranks] found;
    cbn [audit_ranks RightRanks]; [now intros [= <-]..|].
  destruct (nullity r d) as [k|] eqn:Eliminated; [|discriminate].
  apply elimination_finds_nullity in Eliminated.
  destruct (Z.eqb_spec (rank + image) k) as [->|Other]; [intros Later%IH; tauto|].
  intros [= <-]. split; [discriminate|]. intros [Said _].
  destruct (Other (nullity_is_unique _ _ _ _ Said Eliminated)).
Qed.

Lemma audit_ranks_answers r maps : (forall d, In d maps -> nullity r d <> None) ->
  forall degree image ranks, audit_ranks r degree maps image ranks <> None.
Proof.
  induction maps as [|d maps IH]; intros Ends degree image [|rank ranks]; try discriminate.
  cbn [audit_ranks]. destruct (nullity r d) eqn:Eliminated; [|now destruct (Ends d); [left|]].
  destruct (_ =? _); [apply IH; auto with datatypes|discriminate].
Qed.

Definition audit_cohomology (c : cochains) (ranks : list Z) (r : report) :=
  let nothing :=
    {| claim_list := []; fault_list := []; excused _ := true; agrees _ _ _ := true |} in
  let n := without_claims (negb (is_modular (coefficients_in c))) in
  option_map (tapp (audit no_views n nothing r))
    (audit_ranks (coefficients_in c) 0 (coboundaries c) 0 ranks).

Theorem audit_cohomology_decides c ranks r found :
  audit_cohomology c ranks r = Some found -> found = [] <-> RightCohomology c ranks r.
Proof.
  unfold audit_cohomology. destruct (audit_ranks _ _ _ _ _) eqn:Ranks; [|discriminate].
  intros [= <-]. apply both_empty; [now apply audit_decides|].
  exact (audit_ranks_decides _ _ _ _ _ _ Ranks).
Qed.
