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

Section Survey.
  Variable a : arrays.

  Definition misshapen (shares : list piece) : bool :=
    existsb (fun p => existsb (shapes_clash a p) shares) shares.

  Definition landings (p : piece) : list (Z * list Z) :=
    each position <- range (volume (extent p)); each index <- optional (global_index a p position);
    [(position, index)].

  Definition claims_of_array (name : string) (shares : list piece) : list claim :=
    when negb (misshapen shares);
    each p <- shares; each spot <- landings p; each v <- optional (element p (fst spot));
    [Claim (holder p) (at_element name (snd spot)) v (fst spot)].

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

  Definition faults_of_array (name : string) (shares : list piece) : list obstruction :=
    let holders := set_of (tmap holder shares) in
    (when misshapen shares; [Obstruction "shape_mismatch" (at_array name) [] 0]) +++
    (when negb (misshapen shares); uncovered name shares) +++
    (each view <- array_views a; when negb (snd view) && negb (contains holders (fst view));
     [Obstruction "missing_array" (at_array name) [fst view] 0]).

  Definition arrays_survey : survey :=
    let by_name := groups array_name (pieces a) in
    {| claim_list := (each g <- by_name; claims_of_array (fst g) (snd g)) +++
                     (each g <- by_name; set_aside_of (snd g));
       fault_list := each g <- by_name; faults_of_array (fst g) (snd g);
       excused _ := arrays_disjoint a |}.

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

  Lemma faults_of_array_spec name f : In f (faults_of_array name (shares name)) <->
    Misshapen a name /\ f = Obstruction "shape_mismatch" (at_array name) [] 0 \/
    ~ Misshapen a name /\ Uncovers a name f \/
    exists view, In (view, false) (array_views a) /\
      ~ (exists p, PieceOf a name p /\ holder p = view) /\
                 f = Obstruction "missing_array" (at_array name) [view] 0.
  Proof.
    unfold faults_of_array.
    rewrite !in_tapp, !in_when, in_one, (negb_spec _ _ (misshapen_spec _)), misshapen_spec,
      uncovered_spec.
    do 2 apply or_iff_compat_l.
    assert (Holds : forall view, contains (set_of (tmap holder (shares name))) view = true <->
                                 exists p, PieceOf a name p /\ holder p = view).
    { intros view. rewrite contains_spec, in_tmap. setoid_rewrite in_having.
      split; intros (p & ? & ?); now exists p. }
    comprehend. split.
    - intros ([view []] & ? & Lacks & ->); [easy|].
      apply (negb_spec _ _ (Holds view)) in Lacks. eauto.
    - intros (view & ? & Lacks%(negb_spec _ _ (Holds view)) & ->). now exists (view, false).
  Qed.

  Theorem arrays_survey_realises : Realises arrays_survey (arrays_meaning a).
  Proof.
    split; [| |easy]; cbn [arrays_survey claim_list fault_list]; intros x;
      [rewrite in_tapp; apply Morphisms_Prop.or_iff_morphism|]; rewrite in_each, some_group;
        cbn [fst snd].
    - unfold claims_of_array. setoid_rewrite in_when. split.
      + intros (name & _ & Fits%(negb_spec _ _ (misshapen_spec _)) &
                (p & Hp%in_having & Hx)%in_each).
        apply in_each in Hx
          as ([position index] & ?%in_landings & (v & ?%in_optional & ->%in_one)%in_each).
        now exists name, p, position, index, v.
      + intros (name & p & position & index & v & Hp & Fits%(negb_spec _ _ (misshapen_spec _)) &
                ?%in_landings & ?%in_optional & ->).
        exists name. split; [now exists p|]. split; [easy|].
        apply in_each. exists p. split; [now apply in_having|].
        apply in_each. exists (position, index). split; [easy|]. apply in_each. exists v.
        now rewrite in_one.
    - unfold set_aside_of. comprehend. setoid_rewrite misshapen_spec.
      setoid_rewrite in_having. setoid_rewrite in_range. split.
      + intros (name & _ & ? & p & ? & position & ? & ?). now exists name, p, position.
      + intros (name & p & position & Hp & ? & ? & ?). exists name. split; [now exists p|]. eauto 6.
    - now setoid_rewrite faults_of_array_spec.
  Qed.
End Survey.
