(** The audit of a section or a certificate. *)

From Sheafcheck Require Export Definitions.Gluing Checker.Site Checker.Audit Theorems.Certificate.

Definition is_multiple (modulus : Z) (q : Q) : bool :=
  let unit := modulus * Z.pos (Qden q) in
  if modulus =? 0 then Qnum q =? 0 else Qnum q mod unit =? 0.

Lemma is_multiple_spec modulus q : is_multiple modulus q = true <-> Multiple modulus q.
Proof.
  unfold is_multiple, Multiple, Qeq. cbn [inject_Z Qnum Qden].
  destruct (Z.eqb_spec modulus 0) as [->|].
  - rewrite Z.eqb_eq. split; [exists 0|intros []]; lia.
  - rewrite Z.eqb_eq, Z.mod_divide by lia. split; intros [k Hk]; exists k; lia.
Qed.

Definition refutes (r : ring) (n : Z) (rows : list (Z * equation)) (modulus : Z) : bool :=
  let total side := sum (fun we => inject_Z (fst we) * side (snd we))%Q rows in
  (match r with Rationals => modulus =? 0 | _ =>
    true end && is_multiple modulus (inject_Z (characteristic r))) &&
  (forallb (fun j => is_multiple modulus (total (fun e => coefficient e j))) (range n) &&
   negb (is_multiple modulus (total right_side))).

Lemma refutes_spec r n rows modulus : refutes r n rows modulus = true <-> Refutes r n rows modulus.
Proof.
  repeat apply andb_spec; try apply negb_spec; try apply is_multiple_spec.
  - destruct r; rewrite ?Z.eqb_eq; intuition easy.
  - rewrite forallb_forall. setoid_rewrite in_range. now setoid_rewrite is_multiple_spec.
Qed.

Definition restricts_to_views (g : gluing) (x : vector) (rows : list (string * @row vector))
    : bool :=
  (size x =? unknowns g) &&
  forallb (fun '(from, view, state) =>
    differ from (glue_target g) ||
    match section (glue_site g) view, state with
    | None, _ => true
    | Some y, Value z => equal z y
    | Some _, _ => false
    end) (outcomes rows).

Definition spread_section (g : gluing) (x : vector) :=
  let s := glue_site g in
  propagate (restrictions s) (apply_map (site_ring s)) (only_at (glue_target g) x) (opens s).

Lemma restricts_to_views_spec g x rows :
  spread_section g x = Some rows -> restricts_to_views g x rows = true <-> IsGlobalSection g x.
Proof.
  intros Swept. pose proof (propagation_follows_every_path _ _ _ _ _ Swept) as Rows.
  apply andb_spec; [apply Z.eqb_eq|]. rewrite forallb_forall. split.
  - intros All view state Open Becomes y Given.
    specialize (All _ (proj2 (Rows _ _ _) (conj Open Becomes))).
    unfold differ in All. cbv beta iota in All. rewrite equal_refl, Given in All.
    destruct state; try easy. f_equal. now apply equal_spec.
  - intros All [[from view] state] [Open Becomes]%Rows. unfold differ.
    destruct (equalP from (glue_target g)) as [->|]; [|easy].
    destruct (section _ view) as [y|] eqn:Given; [|easy].
    rewrite (All _ _ Open Becomes _ Given). apply equal_refl.
Qed.

Definition also_no_gluing (g : gluing) (found : survey) : survey :=
  {| claim_list := claim_list found; excused := excused found; agrees := agrees found;
     fault_list := Obstruction "no_gluing" (open_in 0 (glue_target g)) [] 0 :: fault_list found |}.

(** [None] if the opens are not in topological order. *)
Definition audit_gluing (g : gluing) (a : answer) (r : report) : option (list objection) :=
  let s := glue_site g in
  let audit_of m found := audit m (site_notation s) found r in
  match site_survey s, a with
  | None, _ => None
  | Some found, Refused =>
      Some (audit_of (site_meaning s) found +++
            unless (negb (says_compatible r)) (WrongMeasure "section"))
  | Some found, Glued x freedom =>
      option_map (fun rows =>
        audit_of (site_meaning s) found +++
        unless (says_compatible r) (WrongMeasure "verdict") ++
        unless (restricts_to_views g x rows) (WrongMeasure "section") ++
        count "freedom" freedom (free_unknowns g)) (spread_section g x)
  | Some found, Certified weights modulus =>
      Some (audit_of (with_no_gluing g) (also_no_gluing g found) +++
            count "obstructions" (obstruction_count r) 1 ++
            unless (refutes (site_ring s) (unknowns g) (weighted g weights) modulus)
              (WrongMeasure "certificate"))
  end.

Theorem audit_gluing_decides g a r found :
  audit_gluing g a r = Some found -> found = [] <-> RightGluing g a r.
Proof.
  unfold audit_gluing. destruct (site_survey _) as [surveyed|] eqn:Realised; [|easy].
  apply site_survey_realises in Realised. destruct a as [|x freedom|weights modulus].
  - intros [= <-]. apply both_empty; [now apply audit_decides|apply unless_last, negb_true_iff].
  - destruct (spread_section g x) as [rows|] eqn:Swept; [|easy]. intros [= <-].
    apply both_empty; [now apply audit_decides|]. apply unless_spec; [easy|].
    apply unless_spec; [now apply restricts_to_views_spec|apply unless_last, Z.eqb_eq].
  - intros [= <-]. apply both_empty; [apply audit_decides|].
    + destruct Realised as [Claims Faults Excuses Agreed]. split; [exact Claims| |easy..].
      intros f. specialize (Faults f). cbn in *. intuition.
    + apply unless_spec; [apply Z.eqb_eq|apply unless_last, refutes_spec].
Qed.
