(** The checker, and the theorems that it is sound and complete. *)

From Sheafcheck Require Export Decode.Case Checker.Gluing Checker.Documents Checker.Tables.
From Sheafcheck Require Export Checker.Arrays.

(** [None] if a site's opens are not in topological order. *)
Definition examine (c : case) : option (list objection) :=
  match c with
  | SiteCase s r =>
      option_map (fun found => audit (site_meaning s) (site_notation s) found r) (site_survey s)
  | DocumentsCase d n r => Some (audit (documents_meaning d) n (documents_survey d) r)
  | TablesCase t n r => Some (audit (tables_meaning t) n (tables_survey t) r)
  | ArraysCase a n r => Some (audit (arrays_meaning a) n (arrays_survey a) r)
  | GluingCase g a r => audit_gluing g a r
  end.

Lemma examine_decides c found : examine c = Some found -> found = [] <-> ReportIsRight c.
Proof.
  destruct c as [s r|d n r|t n r|a n r|g a r]; cbn [examine ReportIsRight].
  - destruct (site_survey s) eqn:Surveyed; [|easy]. intros [= <-].
    now apply audit_decides, site_survey_realises.
  - intros [= <-]. apply audit_decides, documents_survey_realises.
  - intros [= <-]. apply audit_decides, tables_survey_realises.
  - intros [= <-]. apply audit_decides, arrays_survey_realises.
  - apply audit_gluing_decides.
Qed.

Lemma examine_answers c : WellOrdered c -> examine c <> None.
Proof.
  destruct c as [s r| | | |g a r]; try easy; cbn [examine WellOrdered]; intros Sorted;
    pose proof (site_survey_succeeds _ Sorted).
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
