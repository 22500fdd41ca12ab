(** The claims of documents, by walking them. *)

From Sheafcheck Require Export Definitions.Documents Checker.Overlaps.

Section Survey.
  Variable d : documents.

  Fixpoint parts (pointer : string) (whole : document) : list (string * document) :=
    when negb (ignored d pointer);
    (pointer, whole) ::
    match whole with
    | Leaf _ => []
    | Object fields =>
        over_children (fun field => parts (child_pointer pointer (fst field)) (snd field)) fields
    end.

  Definition all_parts : list (string * string * document) :=
    each view <- document_views d; each part <- parts "" (snd view);
    [(fst view, fst part, snd part)].

  Definition is_leaf (part : document) : bool := match part with Leaf _ => true | _ => false end.

  (** Objects are few beside leaves, so only their pointers go into a table. *)
  Definition contested (found : list (string * string * document)) : list string :=
    let objects := set_of (each (_, pointer, part) <- found; when negb (is_leaf part); [pointer]) in
    each (_, pointer, part) <- found; when is_leaf part && contains objects pointer; [pointer].

  Definition documents_survey : survey :=
    let found := all_parts in
    let clashes := set_of (contested found) in
    {| claim_list :=
         each (view, pointer, part) <- found;
         match part with
         | Leaf v => [Claim view (at_pointer pointer) v 0]
         | Object _ =>
             when contains clashes pointer; [Claim view (at_pointer pointer) empty_object 0]
         end;
       fault_list := [];
       excused _ := documents_disjoint d |}.

  Lemma parts_sound : forall whole p q part, In (q, part) (parts p whole) -> Part d p whole q part.
  Proof.
    fix IH 1. intros whole p q part. destruct whole as [v|fields]; cbn [parts];
      intros [Kept%negb_true_iff [[= <- <-]|Deeper]]%in_when; try (now constructor); [easy|].
    rewrite over_children_eq in Deeper. apply in_each in Deeper as ([name child] & Field & Deeper).
    apply (in_field d p fields name child); [easy..|].
    induction fields as [|[n c] fields More]; [easy|].
    destruct Field as [[= Hn Hc]|Field]; [|now apply More].
    rewrite <- Hc in *. now apply IH.
  Qed.

  Lemma in_parts whole p q part : In (q, part) (parts p whole) <-> Part d p whole q part.
  Proof.
    split; [apply parts_sound|].
    induction 1 as [p whole Kept|p fields name child q part Kept Field _ IH].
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

  Lemma in_contested view pointer fields : Has d view pointer (Object fields) ->
    In pointer (contested all_parts) <-> exists other v, Has d other pointer (Leaf v).
  Proof.
    intros Here%in_all_parts. unfold contested. rewrite in_each. split.
    - intros ([[other q] [v|]] & Hv%in_all_parts & [? ->%in_one]%in_when); [eauto|easy].
    - intros (other & v & Hv%in_all_parts). eexists. split; [exact Hv|].
      apply in_when. split; [|now left]. apply contains_spec, in_each. eexists.
      now split; [exact Here|left].
  Qed.

  Theorem documents_survey_realises : Realises documents_survey (documents_meaning d).
  Proof.
    split; [|easy..]. intros c. cbn [documents_survey claim_list]. rewrite in_each. split.
    - intros ([[view pointer] [v|fields]] & Here%in_all_parts & Hc).
      + apply in_one in Hc. left. eauto.
      + apply in_when in Hc as [Clash%contains_spec%(in_contested _ _ _ Here) Hc%in_one]. right.
        eauto 6.
    - intros [(view & pointer & v & Here & ->)|(view & pointer & fields & Here & Clash & ->)];
        (eexists; split; [apply in_all_parts, Here|]); [now left|].
      apply in_when. split; [now apply contains_spec, (in_contested _ _ _ Here)|now left].
  Qed.
End Survey.
