(** The audit of a filtration. *)

From Sheafcheck Require Export Definitions.Filtration Checker.Site Checker.Audit.

Definition view_deviations (s : site) (rows : list (string * @row vector)) : list (string * Q) :=
  each (view, o, state) <- outcomes rows;
  match state, section s o with
  | Value x, Some y =>
      tmap (pair view) (distances (value_in (site_ring s) x) (value_in (site_ring s) y))
  | _, _ => []
  end.

Definition deviations_below (below : table string (list (string * string)))
    (by_view : table string (list (string * Q))) (top : string) : list Q :=
  0%Q :: each nested <- lookup below top; tmap snd (lookup by_view (snd nested)).

Lemma in_deviations_below s rows marked pairs top d :
  propagate (restrictions s) (apply_map (site_ring s)) (section s) (opens s) = Some rows ->
  containments s marked = Some pairs -> In top marked ->
  In d (deviations_below (index_by fst pairs) (index_by fst (view_deviations s rows)) top) <->
  DeviationBelow s top d.
Proof.
  intros Swept Nested Marked. pose proof (propagation_follows_every_path _ _ _ _ _ Swept) as Rows.
  pose proof (containments_spec _ _ _ Nested) as Pairs.
  apply Morphisms_Prop.or_iff_morphism; [now split|]. fold (@In Q). rewrite in_each. split.
  - intros ([u view] & [[_ Within]%Pairs Top]%in_lookup &
            ([v e] & [Own View]%in_lookup & ->)%in_tmap).
    cbn [fst snd] in *. subst u v.
    apply in_each in Own as ([[v o] [x| | |]] & State%Rows & Own); try easy.
    destruct (section s o) as [y|] eqn:Given; [|easy].
    apply in_tmap in Own as (? & Far%in_distances & [= -> ->]). now exists v, o, x, y.
  - intros (view & o & x & y & Within & State%Rows & Given & Far%in_distances).
    exists (top, view). rewrite in_lookup, Pairs. split; [easy|]. apply in_tmap. exists (view, d).
    rewrite in_lookup. repeat split. apply in_each. eexists. split; [exact State|].
    cbv beta iota. rewrite Given. apply in_tmap. eauto.
Qed.

Definition audit_filtration (s : site) (listed : list (string * option Q)) :=
  match propagate (restrictions s) (apply_map (site_ring s)) (section s) (opens s),
        containments s (tmap fst listed) with
  | Some rows, Some pairs =>
      let deviations :=
        deviations_below (index_by fst pairs) (index_by fst (view_deviations s rows)) in
      let is_right entry :=
        match snd entry with
        | Some g => negb (is_modular (site_ring s)) && is_greatest (deviations (fst entry)) g
        | None => is_modular (site_ring s)
        end in
      Some (unless (same_set (tmap fst listed) (opens s) && forallb is_right listed)
                   (WrongMeasure "filtration"))
  | _, _ => None
  end.

Theorem audit_filtration_decides s listed found :
  audit_filtration s listed = Some found -> found = [] <-> RightFiltration s listed.
Proof.
  unfold audit_filtration. destruct (propagate _ _ _ _) as [rows|] eqn:Swept; [|easy].
  destruct (containments _ _) as [pairs|] eqn:Nested; [|easy]. intros [= <-].
  apply unless_last, andb_spec; [apply same_set_spec|]. apply forallb_spec. intros entry Listed.
  destruct (snd entry); [|easy]. apply andb_spec; [apply negb_true_iff|].
  apply (is_greatest_spec _ (deviations_below _ _ _)). intros d.
  apply (in_deviations_below _ _ _ _ _ _ Swept Nested), in_tmap. eauto.
Qed.

Lemma audit_filtration_answers s listed :
  Topological (restrictions s) (opens s) -> audit_filtration s listed <> None.
Proof.
  intros Sorted. unfold audit_filtration.
  pose proof (containments_succeed s (tmap fst listed) Sorted).
  destruct (propagate _ _ _ _) eqn:Swept; [|now apply propagation_succeeds in Swept].
  now destruct (containments _ _).
Qed.
