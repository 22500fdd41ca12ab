(** The audit of a section or a certificate. *)

From Sheafcheck Require Export Definitions.Gluing Checker.Site Checker.Audit Checker.Substitution.
From Sheafcheck Require Export Theorems.Rank.

Definition audit_refutation (h : sheaf) (c : refutation) : list objection :=
  let m := weights_of c in
  unless (refutes (weighted h m) (sheaf_ring h) (modulus_of c)) (WrongMeasure "certificate") ++
  unless (same_set (blamed c) (weighted_views h m))
    (WrongMeasure "the list of views of no_gluing") ++
  unless (subset (steps_round (open_loop c)) (weighted_links h m)) (WrongMeasure "loop").

Lemma audit_refutation_decides h c : audit_refutation h c = [] <-> RightRefutation h c.
Proof.
  apply unless_spec; [apply refutes_spec|]. apply unless_spec; [apply same_set_spec|].
  apply unless_last, forallb_spec. intros link _. apply contains_spec.
Qed.

Definition also_finding (found : survey) (more : obstruction) : survey :=
  {| claim_list := claim_list found; excused := excused found; agrees := agrees found;
     fault_list := more :: fault_list found |}.

Section Answer.
  Context {A : Type}.
  Variables (m : meaning) (n : notation) (h : sheaf) (surveyed : survey).
  Variable audit_finding : A -> option (list objection).

  Definition audit_answer (a : answer A) (r : report) : option (list objection) :=
    match a with
    | Refused =>
        Some (audit m n surveyed r +++
              unless (negb (says_compatible r)) (WrongMeasure "section"))
    | Found x =>
        option_map (fun own =>
          audit m n surveyed r +++ unless (says_compatible r) (WrongMeasure "verdict") ++ own)
          (audit_finding x)
    | Certified c =>
        Some (audit (with_fault m (no_gluing c)) n (also_finding surveyed (no_gluing c)) r +++
              count "obstructions" (obstruction_count r) 1 ++ audit_refutation h c)
    end.

  Lemma audit_answer_decides (RightFinding : A -> Prop) a r found :
    Realises surveyed m ->
    (forall x own, audit_finding x = Some own -> own = [] <-> RightFinding x) ->
    audit_answer a r = Some found -> found = [] <-> RightAnswer m n h RightFinding a r.
  Proof.
    intros Realised Decides. destruct a as [|x|c]; cbn [audit_answer].
    - intros [= <-]. apply both_empty; [now apply audit_decides|apply unless_last, negb_true_iff].
    - destruct (audit_finding x) as [own|] eqn:Own; [|easy]. intros [= <-].
      apply both_empty; [now apply audit_decides|]. apply unless_spec; [easy|now apply Decides].
    - intros [= <-]. apply both_empty; [apply audit_decides|].
      + destruct Realised as [Claims Faults Excuses Agreed]. split; [exact Claims| |easy..].
        intros f. specialize (Faults f). cbn in *. intuition.
      + apply unless_spec; [apply Z.eqb_eq|apply audit_refutation_decides].
  Qed.
End Answer.

Definition audit_section (h : sheaf) (g : glued) : option (list objection) :=
  option_map (fun k =>
    unless (assigns_section h (glued_values g)) (WrongMeasure "section") ++
    count "freedom" (freedom g) k) (nullity (sheaf_ring h) (linear_part h)).

Lemma audit_section_decides h g found :
  audit_section h g = Some found -> found = [] <-> RightSection h g.
Proof.
  unfold audit_section. destruct (nullity _ _) as [k|] eqn:Eliminated; [|easy]. intros [= <-].
  apply elimination_finds_nullity in Eliminated.
  apply unless_spec; [apply assigns_section_spec|]. apply unless_last. rewrite Z.eqb_eq.
  split; [now intros ->|]. intros Said. exact (nullity_is_unique _ _ _ _ Said Eliminated).
Qed.

Definition audit_gluing (s : site) (h : sheaf) (a : answer glued) (r : report) :=
  match site_survey s with
  | Some found => audit_answer (site_meaning s) (site_notation s) h found (audit_section h) a r
  | None => None
  end.

Theorem audit_gluing_decides s h a r found :
  audit_gluing s h a r = Some found -> found = [] <-> RightGluing s h a r.
Proof.
  unfold audit_gluing. destruct (site_survey s) eqn:Surveyed; [|easy].
  apply audit_answer_decides; [now apply site_survey_realises|apply audit_section_decides].
Qed.
