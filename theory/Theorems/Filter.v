(** A fast filter in front of the exact judge cannot change the findings. *)

From Sheafcheck Require Export Base.Lists.

Section Filter.
  Context {Place Finding : Type}.

  (** The judge's findings at a place, and the filter's "this certainly agrees". *)
  Variables (judge : Place -> list Finding) (clears : Place -> bool).

  Definition SoundFilter : Prop := forall p, clears p = true -> judge p = [].

  Theorem sound_filter_preserves_findings places : SoundFilter ->
    flat_map judge (filter (fun p => negb (clears p)) places) = flat_map judge places.
  Proof.
    intros Sound. induction places as [|p places IH]; cbn; [easy|].
    destruct (clears p) eqn:Cleared; cbn; rewrite IH; [now rewrite (Sound p)|easy].
  Qed.

  (** No weaker condition would do. *)
  Theorem only_sound_filters_preserve_findings :
    (forall places,
     flat_map judge (filter (fun p => negb (clears p)) places) = flat_map judge places) ->
    SoundFilter.
  Proof.
    intros Same p Cleared. specialize (Same [p]). cbn in Same.
    now rewrite Cleared, app_nil_r in Same.
  Qed.
End Filter.
