(** What "verified" says about a site's global sections. *)

From Sheafcheck Require Export Checker.Verify.

Fixpoint without_baseline (c : case) : case :=
  match c with WithBaseline inside _ => without_baseline inside | _ => c end.

(** The checker read the problem and the report as [c], and verified it. *)
Definition VerifiedAs (c : case) : Prop :=
  exists io o problem report whole,
    read_case io o problem report = Ok (inl whole) /\ without_baseline whole = c /\
    verify io o problem report = Verified.

Lemma verified_is_right c : VerifiedAs c -> ReportIsRight c.
Proof.
  intros (io & o & problem & report & whole & Read & <- & (same & Again & Is_right)%verify_sound).
  replace same with whole in Is_right by congruence. clear - Is_right.
  induction whole as [| | | | | |c IH b|]; try exact Is_right. apply IH, Is_right.
Qed.

Theorem verified_section_is_global s h g r : VerifiedAs (GluingCase s h (Found g) r) ->
  let x := assigned_by (glued_values g) in
  IsGlobalSection h x /\ Fits h x /\ Nullity (sheaf_ring h) (linear_part h) (freedom g).
Proof. now intros (_ & _ & (_ & ? & ?) & ?)%verified_is_right. Qed.

Theorem verified_certificate_rules_out_gluing s h c r :
  VerifiedAs (GluingCase s h (Certified c) r) -> ~ exists x, IsGlobalSection h x /\ Fits h x.
Proof.
  intros (_ & _ & ?)%verified_is_right. now apply (certificate_rules_out_global_section h c).
Qed.

Definition Admissible (p : repair) (x : unknown -> Q) : Prop :=
  IsGlobalSection (constraints p) x /\ Fits (constraints p) x.

Theorem verified_certificate_rules_out_repair s p c r :
  VerifiedAs (RepairCase s p (Certified c) r) -> ~ exists x, Admissible p x.
Proof.
  intros (_ & _ & ?)%verified_is_right. now apply (certificate_rules_out_global_section _ c).
Qed.

Theorem verified_repair_is_bounded s p a r : VerifiedAs (RepairCase s p (Found a) r) ->
  let x := assigned_by (assignment a) in
  Admissible p x /\ (said_cost a == cost p x)%Q /\
  forall y, Admissible p y ->
    (lower_bound a <= cost p y)%Q /\ (said_optimal a = true -> cost p x <= cost p y)%Q.
Proof.
  intros (_ & _ & (_ & Fitting) & Cost & Proved & Optimal & _)%verified_is_right.
  split; [exact Fitting|]. split; [exact Cost|]. intros y [Global Within].
  pose proof (weak_duality p y _ _ Proved Global Within) as Bound. split; [exact Bound|].
  intros Tight%Optimal. now rewrite <- Cost, <- Tight.
Qed.

Theorem verified_cohomology_has_these_ranks c ranks r :
  VerifiedAs (CohomologyCase c ranks r) -> RightRanks (coefficients_in c) (coboundaries c) 0 ranks.
Proof. now intros [_ ?]%verified_is_right. Qed.
