(** Deciding whether a listing, perhaps cut short, is true to a list of real things. *)

From Sheafcheck Require Export Definitions.Report.

Section Listing.
  Context {Entry Thing Label : Type} `{Key Label}.
  Variables (entry_label : Entry -> Label) (thing_label : Thing -> Label).
  Variable describes : Entry -> Thing -> bool.

  Definition right_length (real : list Thing) (limit : option Z) (listed : list Entry) : bool :=
    size listed =? match limit with Some k => Z.min k (size real) | None => size real end.

  (** The entries that describe nothing real, or repeat a label too often. *)
  Definition false_entries (real : list Thing) (listed : list Entry) : list Entry :=
    let by_label := index_by entry_label listed in
    let wanted x := negb (is_empty (lookup by_label (thing_label x))) in
    let candidates := index_by thing_label (tfilter wanted real) in
    each e <- listed;
    let alike := lookup candidates (entry_label e) in
    when negb (existsb (describes e) alike &&
               (size (lookup by_label (entry_label e)) <=? size alike));
    [e].

  Lemma candidates_eq real listed e : In e listed ->
    let wanted x := negb (is_empty (having entry_label (thing_label x) listed)) in
    having thing_label (entry_label e) (filter wanted real) = having thing_label
      (entry_label e) real.
  Proof.
    intros He wanted. unfold having. induction real as [|x real IH]; [easy|]. cbn.
    destruct (wanted x) eqn:Wanted; cbn; rewrite IH; [easy|].
    destruct (equalP (entry_label e) (thing_label x)) as [Same|]; [|easy].
    apply negb_false_iff, is_empty_spec in Wanted.
    destruct (@in_nil _ e). rewrite <- Wanted. now apply in_having.
  Qed.

  Lemma listing_spec Describes Real real limit listed :
    Enumerates Real real -> (forall e x, describes e x = true <-> Describes e x) ->
    right_length real limit listed = true /\ is_empty (false_entries real listed) = true <->
    Listing entry_label thing_label Describes Real limit listed.
  Proof.
    intros All Decided. apply Morphisms_Prop.and_iff_morphism.
    - unfold right_length. rewrite Z.eqb_eq. setoid_rewrite (counts_iff _ _ _ All).
      split; [eauto|now intros (n & -> & ->)].
    - unfold false_entries. rewrite none_fails. apply forallb_spec. intros e He.
      rewrite !lookup_index, tfilter_eq.
      erewrite filter_ext, (candidates_eq real listed e He) by (intros; now rewrite lookup_index).
      pose proof (enumerates_having thing_label _ _ (entry_label e) All) as Alike. apply andb_spec.
      + rewrite existsb_exists. setoid_rewrite (proj2 Alike). setoid_rewrite Decided.
        split; intros [x Hx]; exists x; tauto.
      + rewrite Z.leb_le. setoid_rewrite (counts_iff _ _ _ Alike).
        split; [eauto|now intros (n & -> & ?)].
  Qed.
End Listing.
