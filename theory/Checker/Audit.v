(** The audit of a report, for every kind of problem: it objects exactly when the report is not
    [Right]. *)

From Sheafcheck Require Export Checker.Overlaps Checker.Listing.

Inductive objection :=
| WrongVerdict (compatible : bool)
| WrongCount (name : string) (really : Z)
| WrongKinds (really : list (string * Z))
| WrongMeasure (name : string)
| WrongCoverage (rows : list (string * (Z * Z)))
| WrongLength (listing : string)
| FalseFindings (entries : list finding)
| FalseWitnesses (entries : list witness)
| FalseOverrides (addresses : list (list scalar))
| FalseContents (places : list place)
| MissingContents (places : list place).

(** No objection if [ok]. *)
Definition unless (ok : bool) (o : objection) : list objection := if ok then [] else [o].

Lemma unless_spec ok o rest (P Q : Prop) :
  (ok = true <-> P) -> (rest = [] <-> Q) -> (unless ok o ++ rest = [] <-> P /\ Q).
Proof. intros <- <-. destruct ok; cbn; intuition easy. Qed.

Lemma unless_last ok o (P : Prop) : (ok = true <-> P) -> (unless ok o = [] <-> P).
Proof. intros <-. now destruct ok. Qed.

Lemma both_empty {A} (l m : list A) (P Q : Prop) :
  (l = [] <-> P) -> (m = [] <-> Q) -> (l +++ m = [] <-> P /\ Q).
Proof. intros <- <-. rewrite tapp_eq. split; [apply app_eq_nil|now intros [-> ->]]. Qed.

Lemma if_equal_spec (k name : string) b (P : Prop) :
  (b = true <-> P) -> (differ k name || b = true <-> (k = name -> P)).
Proof. intros <-. unfold differ. destruct (equalP k name); cbn; tauto. Qed.

Section Audit.
  Variables (m : meaning) (n : notation) (a : analysis) (found : list obstruction).

  Definition right_gap (claims : list claim) (gap : option Q) : bool :=
    let measurable := several (tfilter (fun c => existsb is_number (claimed c)) claims) in
    match gap with
    | Some g => measurable && is_greatest (spreads claims) g
    | None => negb measurable
    end.

  Definition right_group p (claims : list claim) (group : json * list string) (v : value) : bool :=
    spells n p (fst group) v &&
    same_set (snd group) (each c <- claims; when equal (bare (claimed c)) v; [claimant c]).

  Definition right_values p (claims : list claim) (groups : list (json * list string)) : bool :=
    let values := distinct (tmap (fun c => bare (claimed c)) claims) in
    (size groups =? size values) &&
    (forallb (fun group => existsb (right_group p claims group) values) groups &&
     forallb (fun v => existsb (fun group => right_group p claims group v) groups) values).

  Definition describes_obstruction (f : finding) (o : obstruction) : bool :=
    let p := obstruction_place o in
    forallb (fun k => k =? cover_number p) (optional (finding_cover f)) &&
    (same_set (finding_holdings f) (holdings o) &&
     ((differ (kind o) "uncovered" || equal (finding_count f) (Some (detail o))) &&
      (differ (kind o) "mismatch" ||
       right_gap (claims_at a p) (finding_gap f) &&
       right_values p (claims_at a p) (finding_values f)))).

  Definition describes_claim (w : witness) (c : claim) : bool :=
    spells n (claim_place c) (witness_value w) (bare (claimed c)) && leads_to n (witness_path w) c.

  Definition right_kinds (tally : list (string * Z)) : bool :=
    let kinds := index_by kind found in
    let listed := tmap fst tally in
    forallb (fun row => (0 <? snd row) && (snd row =? size (lookup kinds (fst row)))) tally &&
    forallb (fun o => member (kind o) listed) found.

  Definition right_max_gap (gap : option Q) : bool :=
    match gap with
    | Some g => has_gaps n &&
        is_greatest (0%Q :: each g <- overlaps a; when negb (is_time n (fst g)); spreads (snd g)) g
    | None => negb (has_gaps n)
    end.

  Definition deviations : list Q :=
    each g <- overlaps a; each own <- snd g; when is_own n own;
    each other <- snd g; when differ own other;
    (when has_gaps n && is_empty (claimed own); [0%Q]) +++
    distances (claimed own) (claimed other).

  Definition right_radius (r : option Q) : bool :=
    match r with Some r => is_greatest deviations r | None => is_empty deviations end.

  Definition right_row (row : string * (Z * Z)) : bool :=
    let compared := compared_by a (fst row) in
    (fst (snd row) =? compared + lone_count a (fst row)) && (snd (snd row) =? compared).

  Definition right_coverage (rows : list (string * (Z * Z))) : bool :=
    (size rows =? size (views m)) && same_set (tmap fst rows) (views m) && forallb right_row rows.

  (** The true figures for the first row that is wrong, to tell the user. *)
  Definition corrected_row (rows : list (string * (Z * Z))) : list (string * (Z * Z)) :=
    each (view, _) <- optional (find (fun row => negb (right_row row)) rows);
    [(view, (made_by a view, compared_by a view))].

  Definition count (name : string) (said really : Z) :=
    unless (said =? really) (WrongCount name really).

  Definition objections (r : report) : list objection :=
    let compatible := is_empty found in
    let invented := false_entries finding_label label_of describes_obstruction found (findings r) in
    let perjured :=
      false_entries witness_label label_of_claim describes_claim (witness_list a) (witnesses r) in
    unless (Bool.eqb (says_compatible r) compatible) (WrongVerdict compatible) ++
    count "views" (view_count r) (size (views m)) ++
    count "checked_overlaps" (overlap_count r) (size (overlaps a)) ++
    count "restriction_witnesses" (witness_count r) (size (witness_list a)) ++
    count "obstructions" (obstruction_count r) (size found) ++
    unless (right_kinds (by_kind r))
           (WrongKinds (tmap (fun g => (fst g, size (snd g))) (groups kind found))) ++
    unless (right_max_gap (max_gap r)) (WrongMeasure "max_gap") ++
    unless (right_radius (radius r)) (WrongMeasure "consistency_radius") ++
    unless (right_coverage (coverage r)) (WrongCoverage (corrected_row (coverage r))) ++
    unless (right_length found (finding_limit r) (findings r)) (WrongLength "obstructions") ++
    unless (is_empty invented) (FalseFindings invented) ++
    unless (right_length (witness_list a) (witness_limit r) (witnesses r))
      (WrongLength "witnesses") ++
    unless (is_empty perjured) (FalseWitnesses perjured) ++ [].
End Audit.

Definition audit (m : meaning) (n : notation) (s : survey) (r : report) : list objection :=
  let a := analyse m s in objections m n a (obstruction_list a) r.

Section Correct.
  Variables (m : meaning) (n : notation) (s : survey).
  Hypothesis realised : Realises s m.

  Local Notation a := (analyse m s).
  Let in_claims_at := in_claims_at m s realised.
  Let in_overlaps := in_overlaps m s realised.

  Lemma right_gap_spec p gap : right_gap (claims_at a p) gap = true <-> RightGap m p gap.
  Proof.
    assert (Numeric : Enumerates (fun c => ClaimAt m p c /\ existsb is_number (claimed c) = true)
                        (tfilter (fun c => existsb is_number (claimed c)) (claims_at a p))).
    { split; [rewrite tfilter_eq; now apply NoDup_filter, claims_at_spec|].
      intros c. now rewrite in_tfilter, in_claims_at. }
    apply several_spec in Numeric.
    destruct gap; [apply andb_spec|apply negb_spec]; try exact Numeric.
    apply is_greatest_spec. intros d. now apply in_spreads.
  Qed.

  Lemma right_group_spec p group v :
    right_group n p (claims_at a p) group v = true <-> RightGroup m n p group v.
  Proof.
    apply andb_spec; [easy|]. rewrite same_set_spec.
    enough (H : forall view, In view (each c <- claims_at a p;
                                      when equal (bare (claimed c)) v; [claimant c])
                             <-> Holds m p v view) by now setoid_rewrite H.
    intros view. comprehend. setoid_rewrite in_claims_at. setoid_rewrite equal_spec.
    split; intros [c Hc]; exists c; intuition.
  Qed.

  Lemma right_values_spec p groups :
    right_values n p (claims_at a p) groups = true <-> RightValues m n p groups.
  Proof.
    assert (Held : forall v, In v (distinct (tmap (fun c => bare (claimed c)) (claims_at a p))) <->
                             exists c, ClaimAt m p c /\ v = bare (claimed c))
      by (intros v; rewrite in_distinct, in_tmap; now setoid_rewrite in_claims_at).
    apply andb_spec; [|apply andb_spec].
    - apply counts_spec. split; [apply distinct_unique|exact Held].
    - apply forallb_spec. intros group _. rewrite existsb_exists.
      setoid_rewrite Held. now setoid_rewrite right_group_spec.
    - rewrite forallb_forall. setoid_rewrite existsb_exists.
      setoid_rewrite Held. now setoid_rewrite right_group_spec.
  Qed.

  Lemma describes_obstruction_spec f o :
    describes_obstruction n a f o = true <-> DescribesObstruction m n f o.
  Proof.
    apply andb_spec; [|apply andb_spec; [apply same_set_spec|apply andb_spec; apply if_equal_spec]].
    - rewrite forallb_forall. setoid_rewrite in_optional. now setoid_rewrite Z.eqb_eq.
    - apply equal_spec.
    - apply andb_spec; [apply right_gap_spec|apply right_values_spec].
  Qed.

  Lemma right_kinds_spec Obstacle found tally :
    Enumerates Obstacle found -> right_kinds found tally = true <-> RightKinds Obstacle tally.
  Proof.
    intros All. apply andb_spec; rewrite forallb_forall.
    - setoid_rewrite andb_true_iff. setoid_rewrite Z.ltb_lt.
      setoid_rewrite (tally_spec kind _ _ _ _ All).
      split; [intros H k count; apply (H (k, count))|intros H [k count]; apply H].
    - setoid_rewrite member_spec. rewrite tmap_eq. now setoid_rewrite (proj2 All).
  Qed.

  Lemma right_max_gap_spec gap : right_max_gap n a gap = true <-> RightMaxGap m n gap.
  Proof.
    destruct gap; [|apply negb_true_iff]. apply andb_spec; [easy|].
    apply is_greatest_spec. intros d. cbn [In]. rewrite in_each.
    setoid_rewrite in_when. setoid_rewrite negb_true_iff. split; (intros [Zero|H]; [auto|right]).
    - destruct H as ([p claims] & [-> Hp]%in_overlaps & Timeless & Hd%(in_spreads m s realised)).
      eauto.
    - destruct H as (p & Hp & Timeless & Hd%(in_spreads m s realised)).
      exists (p, claims_at a p). now rewrite in_overlaps.
  Qed.

  Lemma in_deviations d : In d (deviations n a) <-> Deviation m n d.
  Proof.
    unfold deviations. split.
    - intros ([p claims] & [-> _]%in_overlaps & (x & Hx%in_claims_at & H)%in_each)%in_each.
      apply in_when in H as [Own (y & Hy%in_claims_at & [Other%differ_spec H]%in_when)%in_each].
      rewrite in_tapp, in_when, andb_true_iff, is_empty_spec, in_one, in_distances in H.
      exists p, x, y. tauto.
    - intros (p & x & y & Hx & Hy & Own & Other & H). apply in_each. exists (p, claims_at a p).
      split; [apply in_overlaps; split; [easy|now exists x, y]|]. cbn [snd].
      apply in_each. exists x. rewrite in_claims_at, in_when, in_each. do 2 (split; [easy|]).
      exists y. rewrite in_claims_at, in_when, differ_spec, in_tapp, in_when, andb_true_iff.
      rewrite is_empty_spec, in_one, in_distances. tauto.
  Qed.

  Lemma right_radius_spec r : right_radius n a r = true <-> RightRadius m n r.
  Proof.
    destruct r; [apply is_greatest_spec, in_deviations|]. cbn [right_radius RightRadius].
    setoid_rewrite <- in_deviations. destruct (deviations n a) as [|d rest]; [split; auto|].
    split; [easy|]. intros None. destruct (None d). now left.
  Qed.

  Lemma right_coverage_spec rows : right_coverage m a rows = true <-> RightCoverage m rows.
  Proof.
    apply andb_spec; [apply andb_spec; [apply Z.eqb_eq|rewrite tmap_eq; apply same_set_spec]|].
    rewrite forallb_forall. unfold right_row. setoid_rewrite andb_true_iff.
    setoid_rewrite (made_spec m s realised). setoid_rewrite (compared_spec m s realised).
    split; [intros H view made compared; apply (H (view, (made, compared)))|intros H [? []];
            apply H].
  Qed.

  Lemma objections_decide Obstacle (Well : Prop) found r :
    Enumerates Obstacle found -> (is_empty found = true <-> Well) ->
    objections m n a found r = [] <-> RightAbout m n Obstacle Well r.
  Proof.
    intros All Verdict. unfold objections, RightAbout, count.
    apply unless_spec.
    { rewrite <- Verdict. destruct (says_compatible r), (is_empty _); cbn; intuition easy. }
    apply unless_spec; [apply Z.eqb_eq|].
    apply unless_spec.
    { rewrite <- (counts_spec _ _ _ (overlaps_spec m s realised)). now rewrite !size_eq,
     map_length. }
    apply unless_spec; [now apply counts_spec, witnesses_spec|].
    apply unless_spec; [apply counts_spec, All|].
    apply unless_spec; [now apply right_kinds_spec|].
    apply unless_spec; [apply right_max_gap_spec|].
    apply unless_spec; [apply right_radius_spec|].
    apply unless_spec; [apply right_coverage_spec|].
    rewrite <- (listing_spec _ _ _ _ _ _ _ _ All describes_obstruction_spec).
    rewrite <- (listing_spec _ _ (describes_claim n) _ _ _ _ _ (witnesses_spec m s realised))
      by (intros; apply andb_true_iff).
    unfold unless.
    destruct (right_length _ _ (findings r)), (is_empty (false_entries _ _ _ _ (findings r))),
      (right_length _ _ (witnesses r)), (is_empty (false_entries _ _ _ _ (witnesses r)));
      cbn; intuition easy.
  Qed.

  Theorem audit_decides r : audit m n s r = [] <-> Right m n r.
  Proof. apply objections_decide; [now apply obstructions_spec|now apply compatible_spec]. Qed.
End Correct.
