(** A fast filter in front of the exact judge cannot change the findings. *)

From Sheafcheck Require Export Base.Lists.

(** What a filter says of a place. One that says [Differs] also gives the findings there. *)
Inductive filtered {Finding : Type} := Agrees | Differs (found : list Finding) | Unsure.
Arguments filtered : clear implicits.

Section ThreeWays.
  Context {Place Finding : Type}.
  Variables (judge : Place -> list Finding) (answer : Place -> filtered Finding).

  (** The judge is asked only where the filter is unsure. *)
  Definition settle (p : Place) : list Finding :=
    match answer p with Agrees => [] | Differs found => found | Unsure => judge p end.

  Definition RightWhenSure : Prop := forall p,
    (answer p = Agrees -> judge p = []) /\
    (forall found, answer p = Differs found -> judge p = found).

  Theorem three_way_filter_preserves_findings places : RightWhenSure ->
    flat_map settle places = flat_map judge places.
  Proof.
    intros Right. apply flat_map_ext. intros p. destruct (Right p) as [Agreed Differed].
    unfold settle. destruct (answer p); symmetry; auto.
  Qed.

  (** No weaker condition would do. *)
  Theorem only_right_filters_preserve_findings :
    (forall places, flat_map settle places = flat_map judge places) -> RightWhenSure.
  Proof.
    intros Same p. specialize (Same [p]). cbn in Same. rewrite !app_nil_r in Same.
    rewrite <- Same. unfold settle. split; [intros ->|intros found ->]; easy.
  Qed.
End ThreeWays.

(** The case of a filter that never says [Differs], which older reports cite. *)
Theorem sound_filter_preserves_findings {Place Finding} (judge : Place -> list Finding) clears :
  (forall p, clears p = true -> judge p = []) -> forall places,
  flat_map judge (filter (fun p => negb (clears p)) places) = flat_map judge places.
Proof.
  intros Sound. induction places as [|p places IH]; cbn; [easy|].
  destruct (clears p) eqn:Cleared; cbn; rewrite IH; [now rewrite (Sound p)|easy].
Qed.
