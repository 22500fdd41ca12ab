(** The claims of documents, by walking them. *)

From Sheafcheck Require Export Definitions.Documents Checker.Overlaps.

Section Survey.
  Variable d : documents.

  Fixpoint parts (pointer : string) (whole : document) : list (string * document) :=
    when negb (ignored d pointer);
    (pointer, whole) ::
    match whole with
    | Leaf _ => []
    | Branch _ children =>
        over_children (fun child => parts (child_pointer pointer (fst child)) (snd child)) children
    end.

  Definition all_parts : list (string * string * document) :=
    each view <- document_views d; each part <- parts "" (snd view);
    [(fst view, fst part, snd part)].

  Section Found.
    Variable found : list (string * string * document).

    (** Branches are few beside leaves, so only they go into tables. *)
    Definition branches : list (string * bool * list (string * document)) :=
      each (_, pointer, part) <- found;
      match part with Leaf _ => [] | Branch is_list children => [(pointer, is_list, children)] end.

    Definition contested : list (string * bool) :=
      let held := set_of (tmap fst branches) in
      each (_, pointer, part) <- found; each is_list <- [false; true];
      when differ (sort_of part) (Some is_list) && contains held (pointer, is_list);
      [(pointer, is_list)].

    Definition document_claims : list claim :=
      let clashes := set_of contested in
      each (view, pointer, part) <- found;
      match part with
      | Leaf v => [Claim view (at_pointer pointer) v 0]
      | Branch is_list _ => when contains clashes (pointer, is_list);
                            [Claim view (at_pointer pointer) (empty_branch is_list) 0]
      end.

    Definition missing_fields : list obstruction :=
      let alike := index_by fst branches in
      each (view, pointer, part) <- found;
      match part with
      | Leaf _ => []
      | Branch is_list children =>
          when negb (may_lack_fields d view);
          let own := set_of (tmap fst children) in
          each name <- (each b <- lookup alike (pointer, is_list); tmap fst (snd b));
          when negb (contains own name) && negb (ignored d (child_pointer pointer name));
          [Obstruction "missing_field" (at_pointer (child_pointer pointer name)) [view] 0]
      end.
  End Found.

  Definition documents_survey : survey :=
    let found := all_parts in
    {| claim_list := document_claims found; fault_list := missing_fields found;
       excused _ := documents_disjoint d || all_void d;
       agrees _ := agree (document_tolerance d) |}.

  Lemma parts_sound : forall whole p q part, In (q, part) (parts p whole) -> Part d p whole q part.
  Proof.
    fix IH 1. intros whole p q part. destruct whole as [v|is_list fields]; cbn [parts];
      intros [Kept%negb_true_iff [[= <- <-]|Deeper]]%in_when; try (now constructor); [easy|].
    rewrite over_children_eq in Deeper. apply in_each in Deeper as ([name child] & Field & Deeper).
    apply (in_child d p is_list fields name child); [easy..|].
    induction fields as [|[n c] fields More]; [easy|].
    destruct Field as [[= Hn Hc]|Field]; [|now apply More].
    rewrite <- Hc in *. now apply IH.
  Qed.

  Lemma in_parts whole p q part : In (q, part) (parts p whole) <-> Part d p whole q part.
  Proof.
    split; [apply parts_sound|].
    induction 1 as [p whole Kept|p is_list fields name child q part Kept Field _ IH].
    - destruct whole; cbn [parts]; rewrite Kept; now left.
    - cbn [parts]. rewrite Kept, over_children_eq. right. apply in_each. now exists (name, child).
  Qed.

  Lemma in_all_parts view pointer part : In (view, pointer, part) all_parts <->
    Has d view pointer part.
  Proof.
    unfold all_parts. comprehend. split.
    - intros ([v root] & Hv & [q x] & Hx%in_parts & [= -> -> ->]). now exists root.
    - intros (root & Hv & Hx%in_parts). exists (view, root). split; [easy|].
      now exists (pointer, part).
  Qed.

  Definition document_outline : list claim :=
    each (view, pointer, _) <- all_parts; [Claim view (in_outline [Text pointer]) [] 0].

  Lemma document_outline_spec c : In c document_outline <-> DocumentOutline d c.
  Proof.
    unfold document_outline. rewrite in_each. split.
    - intros ([[view pointer] part] & Here%in_all_parts & ->%in_one).
      now exists view, pointer, part.
    - intros (view & pointer & part & Here%in_all_parts & ->).
      eexists. now split; [exact Here|left].
  Qed.

  Lemma in_branches pointer is_list children :
    In (pointer, is_list, children) (branches all_parts) <->
    exists view, Has d view pointer (Branch is_list children).
  Proof.
    unfold branches. rewrite in_each. split.
    - intros ([[view q] [|]] & Here%in_all_parts & Hb); [easy|].
      apply in_one in Hb as [= -> -> ->]. eauto.
    - intros (view & Here%in_all_parts). eexists. now split; [exact Here|left].
  Qed.

  Lemma in_contested view pointer is_list children : Has d view pointer (Branch is_list children) ->
    In (pointer, is_list) (contested all_parts) <-> Contested d pointer is_list.
  Proof.
    intros Here. unfold contested. rewrite in_each. split.
    - intros ([[other q] part] & There%in_all_parts & (b & _ & Hb)%in_each).
      apply in_when in Hb as [[Other%differ_spec _]%andb_true_iff [= -> ->]%in_one].
      now exists other, part.
    - intros (other & part & There%in_all_parts & Other%differ_spec).
      eexists. split; [exact There|]. apply in_each. exists is_list.
      split; [destruct is_list; cbn; auto|]. apply in_when. split; [|now left].
      rewrite Other. apply contains_spec, in_tmap. exists (pointer, is_list, children).
      rewrite in_branches. eauto.
  Qed.

  Lemma document_claims_spec c : In c (document_claims all_parts) <-> DocumentClaims d c.
  Proof.
    unfold document_claims. rewrite in_each. split.
    - intros ([[view pointer] [v|is_list children]] & Here%in_all_parts & Hc).
      + apply in_one in Hc. left. eauto.
      + apply in_when in Hc as [Clash%contains_spec%(in_contested _ _ _ _ Here) Hc%in_one]. right.
        eauto 7.
    - intros [(view & pointer & v & Here & ->)|(view & pointer & b & children & Here & Clash & ->)];
        (eexists; split; [apply in_all_parts, Here|]); [now left|].
      apply in_when. split; [now apply contains_spec, (in_contested _ _ _ _ Here)|now left].
  Qed.

  Lemma in_offered pointer is_list name :
    In name (each b <- lookup (index_by fst (branches all_parts)) (pointer, is_list);
             tmap fst (snd b)) <-> Offered d pointer is_list name.
  Proof.
    rewrite in_each. setoid_rewrite in_lookup. setoid_rewrite tmap_eq. split.
    - intros ([[q b] children] & [[view Here]%in_branches [= -> ->]] & ?).
      now exists view, children.
    - intros (view & children & Here & ?). exists (pointer, is_list, children).
      rewrite in_branches. eauto.
  Qed.

  Lemma missing_fields_spec f : In f (missing_fields all_parts) <-> MissingField d f.
  Proof.
    unfold missing_fields. rewrite in_each. split.
    - intros ([[view pointer] [|is_list children]] & Here%in_all_parts & Hf); [easy|].
      apply in_when in Hf as [Strict%negb_true_iff (name & ?%in_offered & Hf)%in_each].
      apply in_when in Hf as [[Lacks Kept%negb_true_iff]%andb_true_iff ->%in_one].
      apply (negb_spec _ _ (contains_spec _ _)) in Lacks. rewrite tmap_eq in Lacks.
      now exists view, pointer, is_list, children, name.
    - intros (view & pointer & b & children & name & Here & Strict & ? & Lacks & Kept & ->).
      eexists. split; [apply in_all_parts, Here|]. cbv beta iota. rewrite Strict.
      apply in_each. exists name. split; [now apply in_offered|].
      rewrite in_when, Kept, andb_true_r, (negb_spec _ _ (contains_spec _ _)), tmap_eq.
      split; [easy|now left].
  Qed.

  Theorem documents_survey_realises : Realises documents_survey (documents_meaning d).
  Proof.
    split; [apply document_claims_spec|apply missing_fields_spec|easy|intros p; apply agree_spec].
  Qed.
End Survey.
