(** The checker, and the theorems that it is sound and complete. *)

From Sheafcheck Require Export Decode.Case Checker.Gluing Checker.Documents Checker.Tables.
From Sheafcheck Require Export Checker.Arrays Checker.Assembly Checker.Baseline.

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

(** [None] if a site's opens are not in topological order. *)
Fixpoint examine (c : case) : option (list objection) :=
  match c with
  | SiteCase s r =>
      option_map (fun found => audit (site_meaning s) (site_notation s) found r) (site_survey s)
  | GluingCase g a r => audit_gluing g a r
  | DataCase x n r => Some (audit (data_meaning x) n (data_survey x) r)
  | AssemblyCase x n g r =>
      Some (audit_assembly (data_meaning x) n (data_survey x) (data_outline x) g r)
  | WithBaseline c b => option_map (fun found => found +++ audit_baseline b) (examine c)
  end.

Lemma examine_decides c : forall found, examine c = Some found -> found = [] <-> ReportIsRight c.
Proof.
  induction c as [s r|g a r|x n r|x n g r|c IH b]; intros found; cbn [examine ReportIsRight].
  - destruct (site_survey s) eqn:Surveyed; [|easy]. intros [= <-].
    now apply audit_decides, site_survey_realises.
  - apply audit_gluing_decides.
  - intros [= <-]. apply audit_decides, data_survey_realises.
  - intros [= <-].
    apply audit_assembly_decides; [apply data_survey_realises|apply data_outline_spec].
  - destruct (examine c); [|easy]. intros [= <-].
    apply both_empty; [now apply IH|apply audit_baseline_decides].
Qed.

Lemma examine_answers c : WellOrdered c -> examine c <> None.
Proof.
  induction c as [s r|g a r| | |c IH b]; try easy; cbn [examine WellOrdered]; intros Sorted.
  3: { specialize (IH Sorted). now destruct (examine c). }
  all: pose proof (site_survey_succeeds _ Sorted).
  - now destruct (site_survey s).
  - unfold audit_gluing. destruct (site_survey _); [|easy]. destruct a as [|x ?|]; try easy.
    destruct (spread_section g x) eqn:Swept; [easy|now apply propagation_succeeds in Swept].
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
      | None => BadInput "the problem: the restrictions have a cycle"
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
  read_case io o problem report = Ok (inl c) -> WellOrdered c -> ReportIsRight c ->
  verify io o problem report = Verified.
Proof.
  unfold verify. intros -> Answers%examine_answers Is_right.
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
