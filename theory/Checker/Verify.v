(** The checker, and the theorems that it is sound and complete. *)

From Sheafcheck Require Export Decode.Case Checker.Repair Checker.Documents Checker.Tables.
From Sheafcheck Require Export Checker.Arrays Checker.Assembly Checker.Baseline.
From Sheafcheck Require Export Checker.Cohomology Checker.Filtration.

Definition data_survey (x : data) : survey :=
  match x with
  | Documents d => documents_survey d
  | Tables t => tables_survey t
  | Arrays a => arrays_survey a
  end.

Lemma data_survey_realises x : Realises (data_survey x) (data_meaning x).
Proof.
  destruct x;
    [apply documents_survey_realises|apply tables_survey_realises|apply arrays_survey_realises].
Qed.

Definition data_outline (x : data) : list claim :=
  match x with
  | Documents d => document_outline d
  | Tables t => table_outline t
  | Arrays a => array_outline a
  end.

Lemma data_outline_spec x c : In c (data_outline x) <-> DataOutline x c.
Proof. destruct x; [apply document_outline_spec|reflexivity..]. Qed.

(** [None] if a site's opens are not in topological order, or an elimination gave up. *)
Fixpoint examine (c : case) : option (list objection) :=
  match c with
  | SiteCase s r =>
      option_map (fun found => audit (site_meaning s) (site_notation s) found r) (site_survey s)
  | GluingCase s h a r => audit_gluing s h a r
  | RepairCase s p a r => audit_repair s p a r
  | CohomologyCase c ranks r => audit_cohomology c ranks r
  | DataCase x n r => Some (audit (data_meaning x) n (data_survey x) r)
  | AssemblyCase x n g r =>
      Some (audit_assembly (data_meaning x) n (data_survey x) (data_outline x) g r)
  | WithBaseline c b => option_map (fun found => found +++ audit_baseline b) (examine c)
  | WithFiltration c s listed =>
      match examine c with
      | Some found => option_map (tapp found) (audit_filtration s listed)
      | None => None
      end
  end.

Lemma examine_decides c : forall found, examine c = Some found -> found = [] <-> ReportIsRight c.
Proof.
  induction c as [s r|s h a r|s p a r|c ranks r|x n r|x n g r|c IH b|c IH s listed];
    intros found; cbn [examine ReportIsRight].
  - destruct (site_survey s) eqn:Surveyed; [|easy]. intros [= <-].
    now apply audit_decides, site_survey_realises.
  - apply audit_gluing_decides.
  - apply audit_repair_decides.
  - apply audit_cohomology_decides.
  - intros [= <-]. apply audit_decides, data_survey_realises.
  - intros [= <-].
    apply audit_assembly_decides; [apply data_survey_realises|apply data_outline_spec].
  - destruct (examine c); [|easy]. intros [= <-].
    apply both_empty; [now apply IH|apply audit_baseline_decides].
  - destruct (examine c); [|easy]. destruct (audit_filtration s listed) eqn:Audited; [|easy].
    intros [= <-]. apply both_empty; [now apply IH|now apply audit_filtration_decides].
Qed.

(** An elimination gives up on a modulus with hundreds of factors, or after 2^40 steps. *)
Fixpoint EliminationEnds (c : case) : Prop :=
  match c with
  | GluingCase _ h (Found _) _ => nullity (sheaf_ring h) (linear_part h) <> None
  | CohomologyCase c _ _ => forall d, In d (coboundaries c) -> nullity (coefficients_in c) d <> None
  | WithBaseline c _ | WithFiltration c _ _ => EliminationEnds c
  | _ => True
  end.

Lemma examine_answers c : WellOrdered c -> EliminationEnds c -> examine c <> None.
Proof.
  induction c as [s r|s h a r|s p a r|c ranks r| | |c IH b|c IH s listed]; try discriminate;
    cbn [examine WellOrdered EliminationEnds]; intros Sorted Ends.
  - apply site_survey_succeeds in Sorted. now destruct (site_survey s).
  - apply site_survey_succeeds in Sorted. unfold audit_gluing, audit_answer, audit_section.
    destruct (site_survey s); [|easy]. destruct a; try discriminate. now destruct (nullity _ _).
  - apply structure_survey_succeeds in Sorted. unfold audit_repair.
    destruct (structure_survey s); [|easy]. destruct a; discriminate.
  - unfold audit_cohomology. pose proof (audit_ranks_answers _ _ Ends 0 0 ranks).
    now destruct (audit_ranks _ _ _ _ _).
  - specialize (IH Sorted Ends). now destruct (examine c).
  - destruct Sorted as [Within Sorted%(audit_filtration_answers s listed)].
    specialize (IH Within Ends). destruct (examine c); [|easy]. now destruct (audit_filtration _ _).
Qed.

Inductive verdict :=
| Verified
| Wrong (reasons : list objection)
| OtherQuestion (reason : string)
| BadInput (cause : string)
| NotCovered (feature : string).

Definition verify (io : reader) (o : options) (problem report : json) : verdict :=
  match read_case io o problem report with
  | Bad cause => BadInput cause
  | Uncovered feature => NotCovered feature
  | Ok (inr reason) => OtherQuestion reason
  | Ok (inl c) =>
      match examine c with
      | Some [] => Verified
      | Some reasons => Wrong reasons
      | None => NotCovered "a modulus with this many factors"
      end
  end.

(** What is verified is right. *)
Theorem verify_sound io o problem report : verify io o problem report = Verified ->
  exists c, read_case io o problem report = Ok (inl c) /\ ReportIsRight c.
Proof.
  unfold verify. destruct (read_case _ _ _ _) as [[c|]| |]; try easy.
  destruct (examine c) as [[|]|] eqn:Examined; try easy. exists c.
  now rewrite <- (examine_decides c []).
Qed.

(** What is right is verified: a checker that rejected everything would not satisfy this. *)
Theorem verify_complete io o problem report c :
  read_case io o problem report = Ok (inl c) -> WellOrdered c -> EliminationEnds c ->
  ReportIsRight c -> verify io o problem report = Verified.
Proof.
  unfold verify. intros -> Sorted Answers%(examine_answers _ Sorted) Is_right.
  destruct (examine c) as [found|] eqn:Examined; [|easy].
  now apply (examine_decides c found) in Is_right as ->.
Qed.

(** What is called wrong is not right. *)
Theorem verify_rejects_rightly io o problem report reasons :
  verify io o problem report = Wrong reasons ->
  exists c, read_case io o problem report = Ok (inl c) /\ ~ ReportIsRight c.
Proof.
  unfold verify. destruct (read_case _ _ _ _) as [[c|]| |]; try easy.
  destruct (examine c) as [[|]|] eqn:Examined; try easy. exists c.
  now rewrite <- (examine_decides _ _ Examined).
Qed.
