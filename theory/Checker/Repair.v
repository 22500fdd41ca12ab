(** The audit of a repair: its section, its cost, and the proof of its bound. *)

From Sheafcheck Require Export Checker.Gluing Theorems.Duality.

Definition within_dual_norm (p : repair) (total bound : Q) : bool :=
  let all := measurements p in
  match repair_norm p with
  | SumOfSquares =>
      Qle_bool bound (total - sum (fun m => multiplier m * multiplier m / (4 * weight m)) all)%Q
  | LargestChange =>
      Qle_bool (sum (fun m => Qabs (multiplier m) / weight m)%Q all) 1 && Qle_bool bound total
  | SumOfChanges =>
      forallb (fun m => Qle_bool (Qabs (multiplier m)) (weight m)) all && Qle_bool bound total
  | LostMass =>
      Qle_bool (sum (fun view => largest multiplier (snd view)) (loose p)) 1 && Qle_bool bound total
  end.

Lemma within_dual_norm_spec p total bound :
  within_dual_norm p total bound = true <-> WithinDualNorm p total bound.
Proof.
  unfold within_dual_norm, WithinDualNorm.
  destruct (repair_norm p); try apply andb_spec; try apply Qle_bool_iff.
  apply forallb_spec. intros. apply Qle_bool_iff.
Qed.

Definition proves_bound (p : repair) (others : multipliers) (bound : Q) : bool :=
  let rows := all_weighted p others in
  is_rationals (sheaf_ring (constraints p)) &&
  (forallb (fun m => negb (Qle_bool (weight m) 0)) (measurements p) &&
   (cancels rows 0 &&
    (oriented (weighted (constraints p) others) && within_dual_norm p (right_total rows) bound))).

Lemma proves_bound_spec p others bound :
  proves_bound p others bound = true <-> ProvesBound p others bound.
Proof.
  apply andb_spec; [apply is_rationals_spec|].
  apply andb_spec; [apply forallb_spec; intros; apply negb_spec, Qle_bool_iff|].
  apply andb_spec; [apply cancels_spec|].
  apply andb_spec; [apply oriented_spec|apply within_dual_norm_spec].
Qed.

Definition audit_repaired (p : repair) (a : repaired) : list objection :=
  let x := assigned_by (assignment a) in
  let moves := changes p x in
  unless (assigns_section (constraints p) (assignment a)) (WrongMeasure "assignment") ++
  unless (Qeq_bool (said_cost a) (cost p x)) (WrongMeasure "cost") ++
  unless (proves_bound p (other_multipliers a) (lower_bound a))
    (WrongMeasure "lower_bound or its certificate") ++
  unless (Bool.eqb (said_optimal a) (Qeq_bool (lower_bound a) (said_cost a)))
    (WrongMeasure "optimal") ++
  unless ((size (said_changes a) =? size moves) && same_set (said_changes a) moves)
    (WrongMeasure "the list of changes").

Lemma audit_repaired_decides p a : audit_repaired p a = [] <-> RightRepair p a.
Proof.
  apply unless_spec; [apply assigns_section_spec|]. apply unless_spec; [apply Qeq_bool_iff|].
  apply unless_spec; [apply proves_bound_spec|]. apply unless_spec.
  - rewrite <- Qeq_bool_iff, eqb_true_iff. apply eq_iff_eq_true.
  - apply unless_last, andb_spec; [apply Z.eqb_eq|apply same_set_spec].
Qed.

Definition audit_repair (s : site) (p : repair) (a : answer repaired) (r : report) :=
  match structure_survey s with
  | Some found =>
      audit_answer (structure_meaning s) (without_claims false) (constraints p) found
        (fun x => Some (audit_repaired p x)) a r
  | None => None
  end.

Theorem audit_repair_decides s p a r found :
  audit_repair s p a r = Some found -> found = [] <-> RightRepairing s p a r.
Proof.
  unfold audit_repair. destruct (structure_survey s) eqn:Surveyed; [|easy].
  apply audit_answer_decides; [now apply structure_survey_realises|].
  intros x own [= <-]. apply audit_repaired_decides.
Qed.
