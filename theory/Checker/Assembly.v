(** The audit of [glue] on documents, tables or arrays: what was overridden, and the file. *)

From Sheafcheck Require Export Definitions.Assembly Checker.Audit.

Section Preference.
  Variables (order : list string) (here : list claim).

  Definition prevails (view : string) : bool :=
    forallb (fun other => forallb (fun c => differ (claimant c) other) here) (ahead_of view order).

  Definition settles (view : string) : bool :=
    member view order && (prevails view &&
    existsb (fun c =>
      equal (claimant c) view &&
      forallb (fun d => differ (claimant d) view || equal (bare (claimed d)) (bare (claimed c)))
        here) here).

  Variable Here : claim -> Prop.
  Hypothesis here_spec : forall c, In c here <-> Here c.

  Lemma prevails_spec view : prevails view = true <-> Prevails order Here view.
  Proof.
    apply forallb_spec. intros other _. rewrite forallb_forall.
    setoid_rewrite here_spec. now setoid_rewrite differ_spec.
  Qed.

  Lemma settles_spec view : settles view = true <-> Settles order Here view.
  Proof.
    apply andb_spec; [apply member_spec|]. apply andb_spec; [apply prevails_spec|].
    rewrite existsb_exists. apply Morphisms_Prop.ex_iff_morphism. intros c.
    rewrite here_spec. apply and_iff_compat_l, andb_spec; [apply equal_spec|].
    setoid_rewrite <- here_spec. apply forallb_spec. intros d _. apply if_equal_spec, equal_spec.
  Qed.
End Preference.

Section File.
  Variables (order : list string) (wanted : list claim) (f : glued_file).

  Definition right_content (here : list claim) (e : content) : bool :=
    (is_filler e || negb (is_empty here)) &&
    forallb (fun c => fits e (claimed c) || negb (prevails order here (claimant c))) here.

  Definition file_objections : list objection :=
    let by_place := index_by claim_place wanted in
    let held := index_by content_place (contents f) in
    let is_right e := (size (lookup held (content_place e)) =? 1) &&
                      right_content (lookup by_place (content_place e)) e in
    let is_held c := negb (is_empty (lookup held (claim_place c))) || displaced f (claim_place c) in
    let wrong := each e <- contents f; when negb (is_right e); [e] in
    let missing := each c <- wanted; when negb (is_held c); [c] in
    unless (is_empty wrong) (FalseContents (tmap content_place wrong)) ++
    unless (is_empty missing) (MissingContents (tmap claim_place missing)).
End File.

Section Audit.
  Variables (m : meaning) (n : notation) (s : survey) (outline : list claim) (g : assembly).

  Definition overridden (a : analysis) (o : obstruction) : bool :=
    equal (kind o) "mismatch" &&
    existsb (fun view => settles (preferred g) (claims_at a (obstruction_place o)) view)
      (preferred g).

  Definition describes_override (a : analysis) (e : override) (o : obstruction) : bool :=
    let here := claims_at a (obstruction_place o) in
    settles (preferred g) here (winner e) &&
    right_values n (obstruction_place o) here (override_values e).

  Definition override_objections (a : analysis) (settled : list obstruction) (limit : option Z) :=
    let invented := false_entries override_address (fun o => address (obstruction_place o))
                      (describes_override a) settled (overrides g) in
    unless (right_length settled limit (overrides g)) (WrongLength "overridden mismatches") ++
    unless (is_empty invented) (FalseOverrides (tmap override_address invented)).

  Definition output_objections (r : report) : list objection :=
    match written g with
    | Some f => unless (says_compatible r) (WrongMeasure "output") ++
                file_objections (preferred g) (claim_list s +++ outline) f
    | None => unless (negb (says_compatible r)) (WrongMeasure "output")
    end.

  Definition audit_assembly (r : report) : list objection :=
    let a := analyse m s in
    let settled := tfilter (overridden a) (obstruction_list a) in
    let standing := tfilter (fun o => negb (overridden a o)) (obstruction_list a) in
    objections m n a standing r +++
    count "overridden_count" (override_count g) (size settled) ++
    (override_objections a settled (finding_limit r) +++ output_objections r).

  Variable Outline : claim -> Prop.
  Hypothesis realised : Realises s m.
  Hypothesis outline_spec : forall c, In c outline <-> Outline c.

  Local Notation a := (analyse m s).
  Local Notation wanted := (claim_list s +++ outline).

  Lemma overridden_spec o : overridden a o = true <-> Overridden m g o.
  Proof.
    apply andb_spec; [apply equal_spec|]. rewrite existsb_exists.
    apply Morphisms_Prop.ex_iff_morphism. intros view.
    rewrite (settles_spec _ _ _ (in_claims_at m s realised _)). unfold Settles. tauto.
  Qed.

  Lemma override_objections_spec settled limit : Enumerates (Settled m g) settled ->
    override_objections a settled limit = [] <->
    Listing override_address (fun o => address (obstruction_place o)) (DescribesOverride m n g)
      (Settled m g) limit (overrides g).
  Proof.
    intros All. rewrite <- (listing_spec _ _ (describes_override a) _ _ _ _ _ All).
    - apply unless_spec; [easy|now apply unless_last].
    - intros e o. apply andb_spec; [now apply settles_spec, in_claims_at|].
      now apply right_values_spec.
  Qed.

  Lemma in_wanted c : In c wanted <-> Wanted m Outline c.
  Proof. now rewrite in_tapp, (claims_listed _ _ realised), outline_spec. Qed.

  Lemma right_content_spec here e :
    (forall c, In c here <-> WantedAt m Outline (content_place e) c) ->
    right_content (preferred g) here e = true <-> RightContent m Outline g e.
  Proof.
    intros Here. apply andb_spec.
    - rewrite orb_true_iff, nonempty_spec. now setoid_rewrite Here.
    - setoid_rewrite <- Here at 1. apply forallb_spec. intros c _.
      rewrite <- (prevails_spec _ _ _ Here). destruct (fits _ _), (prevails _ _ _); cbn; tauto.
  Qed.

  Lemma file_objections_spec f :
    file_objections (preferred g) wanted f = [] <-> RightFile m Outline g f.
  Proof.
    apply unless_spec; [|apply unless_last]; rewrite none_fails.
    - apply forallb_spec. intros e _. apply andb_spec; [rewrite lookup_index; apply Z.eqb_eq|].
      apply right_content_spec. intros c. now rewrite in_lookup, in_wanted.
    - setoid_rewrite <- in_wanted. apply forallb_spec. intros c _.
      rewrite orb_true_iff, nonempty_spec, or_comm. now setoid_rewrite in_lookup.
  Qed.

  Theorem audit_assembly_decides r : audit_assembly r = [] <-> RightAssembly m n Outline g r.
  Proof.
    pose proof (obstructions_spec m s realised) as All.
    pose proof (enumerates_filter _ _ _ _ All overridden_spec) as Settled_ones.
    pose proof (enumerates_filter _ _ _ _ All (fun o => negb_spec _ _ (overridden_spec o)))
      as Standing_ones.
    apply both_empty; [apply objections_decide; auto using enumerates_nothing|].
    apply unless_spec; [now apply counts_spec|].
    apply both_empty; [now apply override_objections_spec|].
    unfold output_objections. destruct (written g) as [f|].
    - apply unless_spec; [easy|apply file_objections_spec].
    - apply unless_last, negb_true_iff.
  Qed.
End Audit.
