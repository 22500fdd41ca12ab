(** Overlaps, mismatches and obstructions, computed from a list of claims and proved to be the
    ones that the definitions name. *)

From Sheafcheck Require Export Definitions.Equality.

(** A meaning with its predicates given by lists, in any order and with any repeats. *)
Record survey := {
  claim_list : list claim;
  fault_list : list obstruction;
  excused : string -> bool;
  agrees : place -> value -> value -> bool
}.

Record Realises (s : survey) (m : meaning) : Prop := {
  claims_listed : forall c, In c (claim_list s) <-> Claims m c;
  faults_listed : forall o, In o (fault_list s) <-> Fault m o;
  excused_listed : forall view, excused s view = true <-> Excused m view;
  agreement_decided : forall p u v, agrees s p u v = true <-> Agrees m p u v
}.

Definition close (t : tolerance) (a b : Q) : bool :=
  Qle_bool (Qabs (a - b)) (absolute t + relative t * Qmax (Qabs a) (Qabs b)).

Definition scalars_agree (t : tolerance) (a b : scalar) : bool :=
  equal a b ||
  match a, b with Number x, Number y | Inner x, Inner y => close t x y | _, _ => false end.

Definition agree (t : tolerance) : value -> value -> bool := pairwise (scalars_agree t).

Lemma scalars_agree_spec t a b : scalars_agree t a b = true <-> ScalarsAgree t a b.
Proof.
  unfold scalars_agree, ScalarsAgree. rewrite orb_true_iff, equal_spec.
  apply or_iff_compat_l. split.
  - destruct a, b; try easy; intros Near%Qle_bool_iff; eauto 6.
  - now intros (x & y & [[-> ->]|[-> ->]] & Near%Qle_bool_iff).
Qed.

Lemma agree_spec t u v : agree t u v = true <-> Agree t u v.
Proof. apply pairwise_spec, scalars_agree_spec. Qed.

Definition values_of (claims : list claim) : list value := distinct (tmap claimed claims).

Definition all_agree (test : value -> value -> bool) (values : list value) : bool :=
  forallb (fun u => forallb (test u) values) values.

Definition distances (u v : value) : list Q :=
  each both <- zip u v; match both with (Number x, Number y) => [Qabs (x - y)] | _ => [] end.

Lemma in_distances u v d : In d (distances u v) <-> Distance u v d.
Proof.
  unfold distances, Distance. rewrite in_each, zip_eq. split.
  - intros ([[] []] & Hin & Hd); try easy. apply in_one in Hd. eauto.
  - intros (x & y & Hin & ->). eexists. split; [exact Hin|now left].
Qed.

Definition spreads (claims : list claim) : list Q :=
  let values := values_of claims in each u <- values; each v <- values; distances u v.

(** What is worked out once and asked many times. *)
Record analysis := {
  claims_at : place -> list claim;
  overlaps : list (place * list claim);
  witness_list : list claim;
  lone_by_view : table string (list claim);  (** the claims that meet no other *)
  witnesses_by_view : table string (list claim);
  obstruction_list : list obstruction
}.

Definition compared_by (a : analysis) (view : string) : Z :=
  size (lookup (witnesses_by_view a) view).
Definition lone_count (a : analysis) (view : string) : Z := size (lookup (lone_by_view a) view).
Notation made_by a view := (compared_by a view + lone_count a view).

Definition non_blank (c : claim) : bool := differ (bare (claimed c)) [Blank].

Definition analyse (m : meaning) (s : survey) : analysis :=
  let by_place := index_by claim_place (claim_list s) in
  let places := tmap (fun g => (fst g, distinct (snd g))) (entries by_place) in
  let shared := tfilter (fun g => several (snd g)) places in
  let lone := tflat_map snd (tfilter (fun g => negb (several (snd g))) places) in
  let compared := tflat_map snd shared in
  let by_view := index_by claimant compared in
  let mismatches :=
    each g <- shared;
    when negb (all_agree (agrees s (fst g)) (values_of (snd g))); [mismatch_at (fst g)] in
  let idle :=
    each view <- views m;
    when negb (existsb non_blank (lookup by_view view) || excused s view);
    [nothing_compared view] in
  {| claims_at p := distinct (lookup by_place p);
     overlaps := shared;
     witness_list := compared;
     lone_by_view := index_by claimant lone;
     witnesses_by_view := by_view;
     obstruction_list := distinct (mismatches +++ idle +++ fault_list s) |}.

Section Correct.
  Variables (m : meaning) (s : survey).
  Hypothesis realised : Realises s m.

  Let a := analyse m s.
  Let places := tmap (fun g => (fst g, distinct (snd g))) (groups claim_place (claim_list s)).

  Lemma claims_at_spec p : Enumerates (ClaimAt m p) (claims_at a p).
  Proof.
    apply enumerates_distinct. intros c. now rewrite in_lookup, (claims_listed _ _ realised).
  Qed.

  Lemma in_claims_at p c : In c (claims_at a p) <-> ClaimAt m p c.
  Proof. apply claims_at_spec. Qed.

  Lemma in_values_of p v :
    In v (values_of (claims_at a p)) <-> exists c, ClaimAt m p c /\ v = claimed c.
  Proof. unfold values_of. rewrite in_distinct, in_tmap. now setoid_rewrite in_claims_at. Qed.

  Lemma in_spreads p d : In d (spreads (claims_at a p)) <-> Spread m p d.
  Proof.
    unfold spreads. do 2 setoid_rewrite in_each. setoid_rewrite in_values_of.
    setoid_rewrite in_distances. split.
    - intros (u & (x & Hx & ->) & v & (y & Hy & ->) & Hd). now exists x, y.
    - intros (x & y & Hx & Hy & Hd). eauto 9.
  Qed.

  Lemma in_places p claims :
    In (p, claims) places <-> claims = claims_at a p /\ exists c, ClaimAt m p c.
  Proof.
    unfold places, ClaimAt. cbn. rewrite in_tmap, lookup_index.
    setoid_rewrite <- (claims_listed _ _ realised). split.
    - intros ([q items] & Group & [= -> ->]). split.
      + now apply in_groups in Group as [-> _].
      + apply in_group_keys. now apply (in_map fst) in Group.
    - intros (-> & c & Hc%(group_of claim_place) & <-). eexists. now split; [exact Hc|].
  Qed.

  Lemma places_unique : NoDup (map fst places).
  Proof. unfold places. rewrite tmap_eq, map_map. apply groups_unique. Qed.

  Lemma overlaps_eq : overlaps a = tfilter (fun g => several (snd g)) places.
  Proof. reflexivity. Qed.

  Lemma in_overlaps p claims :
    In (p, claims) (overlaps a) <-> claims = claims_at a p /\ Overlap m p.
  Proof.
    rewrite overlaps_eq, in_tfilter, in_places. cbn [snd].
    pose proof (several_spec _ _ (claims_at_spec p)) as Two. fold (Overlap m p) in Two. split.
    - intros [[-> _] Hp]. tauto.
    - intros [-> Hp]. split; [|tauto]. destruct Hp as (c & _ & Hc & _). eauto.
  Qed.

  Lemma overlaps_spec : Enumerates (Overlap m) (map fst (overlaps a)).
  Proof.
    split; [apply NoDup_keys_filter, places_unique|]. intros p. rewrite in_map_iff. split.
    - now intros ([q claims] & <- & [_ Hq]%in_overlaps).
    - intros Hp. exists (p, claims_at a p). now rewrite in_overlaps.
  Qed.

  Lemma parts_spec (P : place -> Prop) parts :
    NoDup (map fst parts) ->
    (forall p claims, In (p, claims) parts <-> claims = claims_at a p /\ P p) ->
    Enumerates (fun c => Claims m c /\ P (claim_place c)) (tflat_map snd parts).
  Proof.
    intros Unique Parts. split.
    - apply (NoDup_parts claim_place); [easy|]. intros p claims [-> _]%Parts.
      split; [apply claims_at_spec|]. now intros c [_ Hc]%in_claims_at.
    - intros c. rewrite in_each. split.
      + intros ([p claims] & [-> Hp]%Parts & [Hc <-]%in_claims_at). easy.
      + intros [Hc Hp]. exists (claim_place c, claims_at a (claim_place c)).
        cbn [snd]. now rewrite Parts, in_claims_at.
  Qed.

  Lemma witnesses_spec : Enumerates (Witness m) (witness_list a).
  Proof. apply (parts_spec (Overlap m)); [apply overlaps_spec|apply in_overlaps]. Qed.

  Lemma made_by_eq view :
    made_by a view = size (lookup (index_by claimant (tflat_map snd places)) view).
  Proof.
    pose (among keep :=
      size (lookup (index_by claimant (tflat_map snd (tfilter keep places))) view)).
    change (made_by a view)
      with (among (fun g => several (snd g)) + among (fun g => negb (several (snd g)))).
    unfold among. clear among.
    rewrite !lookup_index, !tflat_map_eq, !tfilter_eq, !size_eq. unfold having.
    induction places as [|g rest IH]; [easy|]. cbn [filter].
    destruct (several (snd g)); cbn [negb flat_map]; rewrite !filter_app, !app_length; lia.
  Qed.

  Lemma made_spec view n : (n =? made_by a view) = true <->
    Counts (fun c => Claims m c /\ claimant c = view) n.
  Proof.
    rewrite made_by_eq. apply tally_spec.
    destruct (parts_spec _ _ places_unique in_places) as [Unique All].
    split; [exact Unique|]. intros c. etransitivity; [apply All|]. split; [easy|].
    intros Hc. split; [easy|now exists c].
  Qed.

  Lemma compared_spec view n : (n =? compared_by a view) = true <->
    Counts (fun c => Witness m c /\ claimant c = view) n.
  Proof. apply tally_spec, witnesses_spec. Qed.

  Lemma disagree_spec p :
    negb (all_agree (agrees s p) (values_of (claims_at a p))) = true <->
    exists x y, ClaimAt m p x /\ ClaimAt m p y /\ ~ Agrees m p (claimed x) (claimed y).
  Proof.
    pose proof (fun u v => negb_spec _ _ (agreement_decided _ _ realised p u v)) as Decided.
    unfold all_agree. do 2 setoid_rewrite not_all. setoid_rewrite in_values_of. split.
    - intros (u & (x & Hx & ->) & v & (y & Hy & ->) & Differ).
      exists x, y. now rewrite <- Decided.
    - intros (x & y & Hx & Hy & Differ%Decided). eauto 9.
  Qed.

  Lemma busy_spec view :
    existsb non_blank (lookup (witnesses_by_view a) view) || excused s view = true <->
    Compared m view \/ Excused m view.
  Proof.
    rewrite orb_true_iff, (excused_listed _ _ realised), existsb_exists. apply or_iff_compat_r.
    change (witnesses_by_view a) with (index_by claimant (witness_list a)).
    setoid_rewrite in_lookup. setoid_rewrite (proj2 witnesses_spec).
    unfold non_blank. setoid_rewrite differ_spec. split; intros [c Hc]; exists c; tauto.
  Qed.

  Lemma obstructions_spec : Enumerates (Obstructs m) (obstruction_list a).
  Proof.
    apply enumerates_distinct. intros o. rewrite !in_tapp, !in_each, (faults_listed _ _ realised).
    apply Morphisms_Prop.or_iff_morphism; [|apply or_iff_compat_r].
    - setoid_rewrite in_when. setoid_rewrite in_one. split.
      + intros ([p claims] & [-> ?]%in_overlaps & Hp%disagree_spec & ->). now exists p.
      + intros (p & [Shared Hp%disagree_spec] & ->). exists (p, claims_at a p).
        split; [now apply in_overlaps|easy].
    - setoid_rewrite in_when. setoid_rewrite in_one.
      split; intros (view & Hv & Idle%(negb_spec _ _ (busy_spec view)) & ->); eauto.
  Qed.

  (** A problem is compatible exactly when nothing obstructs it. *)
  Lemma compatible_spec : is_empty (obstruction_list a) = true <-> Compatible m.
  Proof.
    rewrite (enumerates_nothing _ _ obstructions_spec).
    split.
    - intros None. split; [|split].
      + intros p x y Shared Hx Hy. apply (agreement_decided _ _ realised).
        destruct (agrees _ _ _ _) eqn:Agreed; [easy|].
        destruct (None (mismatch_at p)). left. exists p. split; [split|]; try easy.
        exists x, y. now rewrite <- (agreement_decided _ _ realised), Agreed.
      + intros view Hv. apply busy_spec. destruct (_ || _) eqn:Busy; [easy|].
        destruct (None (nothing_compared view)). right. left. exists view.
        now rewrite <- busy_spec, Busy.
      + intros o Ho. apply (None o). now do 2 right.
    - intros (Agreed & Busy & Sound) o
        [(p & (? & x & y & ? & ? & ?) & _)|[(view & ? & ? & _)|Ho]]; eauto.
      now apply (Sound o).
  Qed.
End Correct.
