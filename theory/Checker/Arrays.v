(** The claims and faults of arrays, element by element. *)

From Sheafcheck Require Export Definitions.Arrays Checker.Overlaps.

(** The least natural number missing from [held] is 0, or follows one that is there. *)
Definition first_outside (held : list Z) : list Z :=
  let there := set_of held in
  match tfilter (fun k => (0 <=? k) && negb (contains there k)) (0 :: tmap Z.succ held) with
  | k :: others => [fold_left Z.min others k]
  | [] => []
  end.

Lemma fold_min l : forall k, In (fold_left Z.min l k) (k :: l) /\ forall j, In j (k :: l) ->
  fold_left Z.min l k <= j.
Proof.
  induction l as [|x l IH]; intros k; cbn; [intuition lia|].
  destruct (IH (Z.min k x)) as [Member Bound]. cbn in *. pose proof (Bound _ (or_introl eq_refl)).
  split; [destruct Member; [lia|auto]|]. intros j [<-|[<-|?]]; auto; lia.
Qed.

Lemma first_outside_spec (Held : Z -> Prop) held first :
  (forall k, In k held <-> Held k) -> In first (first_outside held) <-> FirstOutside Held first.
Proof.
  intros All. unfold first_outside, FirstOutside. setoid_rewrite <- All.
  set (candidates := tfilter _ _).
  assert (Candidate : forall k, In k candidates <->
          (k = 0 \/ In (k - 1) held) /\ 0 <= k /\ ~ In k held).
  { intros k. unfold candidates. rewrite in_tfilter, andb_true_iff, Z.leb_le,
   (negb_spec _ _ (contains_spec _ _)).
    apply and_iff_compat_r. cbn [In]. rewrite in_tmap. split; (intros [Zero|H]; [auto|right]).
    - destruct H as (j & Hj & ->). now replace (Z.succ j - 1) with j by lia.
    - exists (k - 1). split; [easy|lia]. }
  assert (Least : 0 <= first /\ ~ In first held /\ (forall k, 0 <= k < first -> In k held) ->
          In first candidates).
  { intros (? & ? & Before). apply Candidate. destruct (Z.eq_dec first 0); [tauto|].
    split; [right; apply Before; lia|easy]. }
  clearbody candidates. destruct candidates as [|c others]; [split; [easy|exact Least]|].
  destruct (fold_min others c) as [(_ & Natural & Missing)%Candidate Bound].
  set (least := fold_left Z.min others c) in *. rewrite in_one. split.
  - intros ->. repeat split; auto. intros k [Hk Below]. revert Below.
    assert (Step : forall j, 0 <= j < least -> j = 0 \/ In (j - 1) held -> In j held).
    { intros j Hj Follows. destruct (in_dec Z.eq_dec j held); [easy|].
      enough (least <= j) by lia. now apply Bound, Candidate. }
    pattern k. apply natlike_ind; [intros; apply Step; lia| |easy].
    intros j Hj IH Below. apply Step; [lia|right]. replace (Z.succ j - 1) with j by lia.
    apply IH. lia.
  - intros First. pose proof (Bound _ (Least First)). destruct First as (_ & _ & Before).
    destruct (Z.eq_dec first least); [easy|]. destruct Missing. apply Before. lia.
Qed.

(** The [others] that lie at a place of [claims]. *)
Definition beside (claims others : list claim) : list claim :=
  when negb (is_empty others);
  let places := set_of (tmap claim_place claims) in
  tfilter (fun c => contains places (claim_place c)) others.

Lemma in_beside claims others c : In c (beside claims others) <->
  In c others /\ exists d, In d claims /\ claim_place c = claim_place d.
Proof.
  unfold beside. destruct others; [easy|]. cbn [is_empty negb].
  now rewrite in_tfilter, contains_spec, in_tmap.
Qed.

Definition any_meet (claims : list claim) : bool :=
  existsb (fun g => several (distinct (snd g))) (groups claim_place claims).

Lemma any_meet_spec claims : any_meet claims = true <->
  exists c d, In c claims /\ In d claims /\ claim_place c = claim_place d /\ c <> d.
Proof.
  unfold any_meet. rewrite existsb_exists, some_group. cbn [snd].
  pose proof (fun p =>
    several_spec _ _ (enumerates_distinct _ _ (in_having claim_place p claims))) as Two.
  setoid_rewrite Two. split.
  - intros (p & _ & c & d & [? <-] & [] & ?). now exists c, d.
  - intros (c & d & ? & ? & ? & ?). exists (claim_place c). split; [eauto|now exists c, d].
Qed.

Section Survey.
  Variable a : arrays.

  Definition misshapen (shares : list piece) : bool :=
    existsb (fun p => existsb (shapes_clash a p) shares) shares.

  Definition landings (p : piece) : list (Z * list Z) :=
    each position <- range (volume (extent p)); each index <- optional (global_index a p position);
    [(position, index)].

  Definition element_claims (nodata : bool) (name : string) (shares : list piece) : list claim :=
    each p <- shares; each spot <- landings p;
    let held := element p (fst spot) in
    when Bool.eqb (is_some held) (negb nodata);
    [Claim (holder p) (at_element name (snd spot)) (default no_data held) (fst spot)].

  Definition claims_of_array (name : string) (shares : list piece) : list claim :=
    when negb (misshapen shares);
    let filled := element_claims false name shares in
    filled +++
    when negb (member OneSidedNodata (array_waivers a));
    beside filled (element_claims true name shares).

  Definition set_aside_of (shares : list piece) : list claim :=
    when misshapen shares; each p <- shares; tmap (set_aside p) (range (volume (extent p))).

  Definition held_positions (shape : list Z) (shares : list piece) : list Z :=
    distinct (each p <- shares; each spot <- landings p; [position_of shape (snd spot)]).

  Definition uncovered (name : string) (shares : list piece) : list obstruction :=
    each shape <- optional (global_shape a); when must_cover a;
    let held := held_positions shape shares in
    when size held <? volume shape; each first <- first_outside held;
    [Obstruction "uncovered" (at_element name (index_at shape first)) []
     (volume shape - size held)].

  Definition faults_of_form (name : string) (shares : list piece) : list obstruction :=
    let holders := set_of (tmap holder shares) in
    let held := dtypes_held shares in
    (when misshapen shares; [Obstruction "shape_mismatch" (at_array name) [] 0]) +++
    (when negb (misshapen shares); uncovered name shares) +++
    (when negb (member DtypeChanges (array_waivers a)) &&
          existsb (fun x => existsb (fun y => differ (snd x) (snd y)) held) held;
     [dtype_mismatch name held]) +++
    (each view <- array_views a; when negb (snd view) && negb (contains holders (fst view));
     [Obstruction "missing_array" (at_array name) [fst view] 0]).

  Definition faults_of_array (name : string) (shares : list piece) : list obstruction :=
    let of_form := faults_of_form name shares in
    of_form +++
    when negb (member UncomparedArrays (array_waivers a)) &&
         (is_empty of_form && (existsb (fun p => 0 <? volume (extent p)) shares &&
                               negb (any_meet (claims_of_array name shares))));
    [Obstruction "uncompared_array" (at_array name) [] 0].

  Definition elements_agree (name : string) : value -> value -> bool :=
    let allowed := array_tolerance a name in
    let steps := optional (most_steps a name) in
    fun u v => (nan_agrees a || differ u [not_a_number]) &&
               (agree allowed (bare u) (bare v) || existsb (fun n => within_steps n u v) steps).

  Definition arrays_survey : survey :=
    let by_name := groups array_name (pieces a) in
    {| claim_list := (each g <- by_name; claims_of_array (fst g) (snd g)) +++
                     (each g <- by_name; set_aside_of (snd g));
       fault_list := each g <- by_name; faults_of_array (fst g) (snd g);
       excused _ := arrays_disjoint a || has_no_elements a;
       agrees p := elements_agree (array_of p) |}.

  Local Notation shares name := (having array_name name (pieces a)).

  Lemma misshapen_spec name : misshapen (shares name) = true <-> Misshapen a name.
  Proof.
    unfold misshapen. do 2 setoid_rewrite existsb_exists. setoid_rewrite in_having.
    split; [intros (p & ? & q & ? & ?); now exists p, q|intros (p & q & ? & ? & ?); eauto].
  Qed.

  Lemma in_landings p position index : In (position, index) (landings p) <->
    Lands a p position index.
  Proof.
    unfold landings. comprehend. setoid_rewrite in_range.
    split; [now intros (? & ? & ? & ? & [= -> ->])|intros []; eauto].
  Qed.

  Lemma held_spec shape name :
    Enumerates (HeldElement a shape name) (held_positions shape (shares name)).
  Proof.
    apply enumerates_distinct. intros k. do 2 setoid_rewrite in_each.
    setoid_rewrite in_one. setoid_rewrite in_having. split.
    - intros (p & ? & [position index] & ?%in_landings & ?). now exists p, position, index.
    - intros (p & position & index & ? & ?%in_landings & ?). exists p. split; [easy|].
      now exists (position, index).
  Qed.

  Lemma uncovered_spec name f : In f (uncovered name (shares name)) <-> Uncovers a name f.
  Proof.
    unfold uncovered, Uncovers. rewrite in_each. setoid_rewrite in_optional.
    do 2 setoid_rewrite in_when.
    setoid_rewrite in_each. setoid_rewrite in_one. setoid_rewrite Z.ltb_lt. split.
    - intros (shape & ? & ? & ? & first &
              First%(first_outside_spec _ _ _ (proj2 (held_spec shape name))) & ->).
      eexists shape, _, first. now rewrite (counts_iff _ _ _ (held_spec shape name)).
    - intros (shape & held & first & ? & ? & ->%(counts_iff _ _ _ (held_spec shape name)) & ? &
              First & ->).
      apply (first_outside_spec _ _ _ (proj2 (held_spec shape name))) in First. eauto 8.
  Qed.

  Lemma element_claims_spec nodata name c :
    In c (element_claims nodata name (shares name)) <-> ElementClaim a nodata name c.
  Proof.
    unfold element_claims. cbv zeta. comprehend. setoid_rewrite in_having.
    setoid_rewrite eqb_true_iff. split.
    - intros (p & ? & [position index] & ?%in_landings & ?). exists p. eauto.
    - intros (p & ? & position & index & ?%in_landings & ?). exists p. split; [easy|].
      now exists (position, index).
  Qed.

  Lemma claims_of_array_spec name c :
    In c (claims_of_array name (shares name)) <-> ArrayClaims a name c.
  Proof.
    unfold claims_of_array. cbv zeta. rewrite in_when, in_tapp, in_when, in_beside.
    rewrite (negb_spec _ _ (misshapen_spec _)), (negb_spec _ _ (member_spec _ _)).
    now setoid_rewrite element_claims_spec.
  Qed.

  Lemma faults_of_form_spec name f :
    In f (faults_of_form name (shares name)) <-> FaultOfForm a name f.
  Proof.
    unfold faults_of_form. cbv zeta.
    rewrite !in_tapp, !in_when, !in_one, (negb_spec _ _ (misshapen_spec _)), misshapen_spec,
      uncovered_spec.
    do 2 apply or_iff_compat_l. apply Morphisms_Prop.or_iff_morphism.
    { apply and_iff_compat_r, andb_spec; [apply negb_spec, member_spec|].
      do 2 (apply existsb_spec; intros ?). apply differ_spec. }
    assert (Holds : forall view, contains (set_of (tmap holder (shares name))) view = true <->
                                 exists p, PieceOf a name p /\ holder p = view).
    { intros view. rewrite contains_spec, in_tmap. setoid_rewrite in_having.
      split; intros (p & ? & ?); now exists p. }
    comprehend. split.
    - intros ([view []] & ? & Lacks & ->); [easy|].
      apply (negb_spec _ _ (Holds view)) in Lacks. eauto.
    - intros (view & ? & Lacks%(negb_spec _ _ (Holds view)) & ->). now exists (view, false).
  Qed.

  Lemma faults_of_array_spec name f : In f (faults_of_array name (shares name)) <->
    FaultOfForm a name f \/
    Uncompared a name /\ f = Obstruction "uncompared_array" (at_array name) [] 0.
  Proof.
    unfold faults_of_array. cbv zeta. rewrite in_tapp, faults_of_form_spec, in_when, in_one.
    apply or_iff_compat_l, and_iff_compat_r. repeat apply andb_spec.
    - apply negb_spec, member_spec.
    - setoid_rewrite <- faults_of_form_spec. destruct (faults_of_form _ _) as [|g]; [split; auto|].
      split; [easy|]. intros None. destruct (None g). now left.
    - apply existsb_spec. intros p. apply Z.ltb_lt.
    - apply negb_spec. rewrite any_meet_spec. now setoid_rewrite claims_of_array_spec.
  Qed.

  Lemma elements_agree_spec name u v : elements_agree name u v = true <-> ElementsAgree a name u v.
  Proof.
    apply andb_spec; apply orb_spec; [easy|apply differ_spec|apply agree_spec|apply existsb_exists].
  Qed.

  Theorem arrays_survey_realises : Realises arrays_survey (arrays_meaning a).
  Proof.
    split; [| |easy|intros p; apply elements_agree_spec];
      cbn [arrays_survey claim_list fault_list]; intros x;
      [rewrite in_tapp; apply Morphisms_Prop.or_iff_morphism|]; rewrite in_each, some_group;
        cbn [fst snd].
    - now setoid_rewrite claims_of_array_spec.
    - unfold set_aside_of. comprehend. setoid_rewrite misshapen_spec.
      setoid_rewrite in_having. setoid_rewrite in_range. split.
      + intros (name & _ & ? & p & ? & position & ? & ?). now exists name, p, position.
      + intros (name & p & position & Hp & ? & ? & ?). exists name. split; [now exists p|]. eauto 6.
    - now setoid_rewrite faults_of_array_spec.
  Qed.
End Survey.
