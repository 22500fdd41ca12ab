(** The audit of what a baseline accepted, and of its stale entries. *)

From Sheafcheck Require Export Definitions.Baseline Checker.Audit.

Definition find_stale (b : baseline_use) : list string :=
  let found := set_of (tmap identity (judged_findings b)) in
  tmap entry_identity
    (tfilter (fun e => negb (is_current e && contains found (entry_identity e))) (recorded b)).

Definition audit_baseline (b : baseline_use) : list objection :=
  let known := set_of (tmap entry_identity (tfilter is_current (recorded b))) in
  let is_right f := Bool.eqb (is_accepted f) (may_be_accepted f && contains known (identity f)) in
  let stale := find_stale b in
  unless (forallb is_right (judged_findings b)) (WrongMeasure "a finding's accepted") ++
  count "accepted" (accepted_count b) (size (tfilter is_accepted (judged_findings b))) ++
  count "stale" (stale_count b) (size stale) ++
  unless (equal (stale_listed b) (up_to (stale_limit b) stale)) (WrongMeasure "a stale entry").

Lemma find_stale_eq b : find_stale b = stale_entries b.
Proof.
  unfold find_stale, stale_entries. rewrite tfilter_eq, !tmap_eq. f_equal.
  apply filter_ext. intros e. do 2 f_equal.
  apply eq_true_iff_eq. now rewrite contains_spec, member_spec.
Qed.

Theorem audit_baseline_decides b : audit_baseline b = [] <-> RightBaseline b.
Proof.
  unfold audit_baseline. rewrite find_stale_eq, (tfilter_eq is_accepted). apply unless_spec.
  - apply forallb_spec. intros f _.
    rewrite eqb_true_iff, eq_iff_eq_true, andb_true_iff, contains_spec, in_tmap.
    now setoid_rewrite in_tfilter.
  - do 2 (apply unless_spec; [apply Z.eqb_eq|]). apply unless_last, equal_spec.
Qed.
