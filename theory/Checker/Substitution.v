(** Checking a section or a certificate by substitution. *)

From Sheafcheck Require Export Theorems.Certificate.

Definition is_multiple (modulus : Z) (q : Q) : bool :=
  let unit := modulus * Z.pos (Qden q) in
  if modulus =? 0 then Qnum q =? 0 else Qnum q mod unit =? 0.

Lemma is_multiple_spec modulus q : is_multiple modulus q = true <-> Multiple modulus q.
Proof.
  unfold is_multiple, Multiple, Qeq. cbn [inject_Z Qnum Qden].
  destruct (Z.eqb_spec modulus 0) as [->|].
  - rewrite Z.eqb_eq. split; [exists 0|intros []]; lia.
  - rewrite Z.eqb_eq, Z.mod_divide by lia. split; intros [k Hk]; exists k; lia.
Qed.

Definition is_rationals (r : ring) : bool := match r with Rationals => true | _ => false end.

Lemma is_rationals_spec r : is_rationals r = true <-> r = Rationals.
Proof. now destruct r. Qed.

Definition in_ring (r : ring) (q : Q) : bool := is_rationals r || is_multiple 1 q.

Lemma in_ring_spec r q : in_ring r q = true <-> InRing r q.
Proof. apply orb_spec; [apply is_rationals_spec|apply is_multiple_spec]. Qed.

Definition congruent (r : ring) (a b : Q) : bool := is_multiple (characteristic r) (a - b).

Definition respects (h : sheaf) (x : unknown -> Q) : bool :=
  forallb (fun r =>
    forallb (fun output =>
      congruent (sheaf_ring h) (x (inner r, fst output)) (restricted x (outer r) (snd output)))
    (numbered (along r))) (affine_maps h).

Definition fits (h : sheaf) (x : unknown -> Q) : bool :=
  forallb (fun g => congruent (sheaf_ring h) (x (fst g)) (snd g)) (held h) &&
  (forallb (fun g => Qle_bool (snd g) (x (fst g))) (minima h) &&
   forallb (fun g => Qle_bool (x (fst g)) (snd g)) (maxima h)).

Definition assigns_section (h : sheaf) (listed : list given) : bool :=
  let x := assigned_by listed in
  same_set (tmap fst listed) (unknowns h) &&
  (forallb (fun g => in_ring (sheaf_ring h) (x (fst g))) listed && respects h x && fits h x).

Lemma assigns_section_spec h listed : assigns_section h listed = true <-> AssignsSection h listed.
Proof.
  apply andb_spec; [apply same_set_spec|]. apply andb_spec; [apply andb_spec|].
  - rewrite forallb_forall. setoid_rewrite in_ring_spec. split; [|auto]. intros All u.
    destruct (lookup (index_by fst listed) u) as [|g others] eqn:Listed.
    + unfold assigned_by. rewrite Listed. right. apply multiple_zero.
    + assert (Hg : In g (lookup (index_by fst listed) u)) by (rewrite Listed; now left).
      apply in_lookup in Hg as [Hg <-]. auto.
  - unfold respects. rewrite forallb_forall. setoid_rewrite forallb_forall.
    setoid_rewrite is_multiple_spec. split; intros All r.
    + intros i row Hr. apply (All r Hr (i, row)).
    + intros Hr [i row]. now apply All.
  - repeat apply andb_spec; apply forallb_spec; intros g _;
      [apply is_multiple_spec|apply Qle_bool_iff..].
Qed.

Definition cancels (rows : list (Q * equation)) (modulus : Z) : bool :=
  forallb (fun g => is_multiple modulus (sum snd (snd g))) (groups fst (left_total rows)).

Lemma cancels_spec rows modulus : cancels rows modulus = true <-> Cancels rows modulus.
Proof.
  unfold cancels, Cancels, coefficient. generalize (left_total rows). intros terms.
  rewrite forallb_forall. setoid_rewrite is_multiple_spec. split.
  - intros All u. destruct (having fst u terms) as [|t others] eqn:Own; [apply multiple_zero|].
    now apply (All (u, t :: others)), in_groups.
  - intros All [u own] [-> _]%in_groups. apply All.
Qed.

Definition oriented (rows : list (Q * equation)) : bool :=
  forallb (fun we =>
    match sense_of (snd we) with
    | Equals => true | AtLeast => Qle_bool 0 (fst we) | AtMost => Qle_bool (fst we) 0
    end) rows.

Lemma oriented_spec rows : oriented rows = true <-> Oriented rows.
Proof. apply forallb_spec. intros we _. destruct (sense_of _); [easy|apply Qle_bool_iff..]. Qed.

Definition only_equations (rows : list (Q * equation)) (r : ring) : bool :=
  forallb (fun we =>
    match sense_of (snd we) with Equals => in_ring r (fst we) | _ => Qeq_bool (fst we) 0 end) rows.

Definition refutes (rows : list (Q * equation)) (r : ring) (modulus : Z) : bool :=
  let total := right_total rows in
  (implb (is_rationals r) (modulus =? 0) && is_multiple modulus (inject_Z (characteristic r))) &&
  (cancels rows modulus &&
   (only_equations rows r && negb (is_multiple modulus total) ||
    is_rationals r && (oriented rows && negb (Qle_bool total 0)))).

Lemma refutes_spec rows r modulus : refutes rows r modulus = true <-> Refutes rows r modulus.
Proof.
  apply andb_spec; apply andb_spec; [|apply is_multiple_spec|apply cancels_spec|].
  - destruct r; cbn [implb is_rationals]; rewrite ?Z.eqb_eq; intuition easy.
  - apply orb_spec; apply andb_spec; [|apply negb_spec, is_multiple_spec|apply is_rationals_spec|].
    + apply forallb_spec. intros we _.
      destruct (sense_of _); [apply in_ring_spec|apply Qeq_bool_iff..].
    + apply andb_spec; [apply oriented_spec|apply negb_spec, Qle_bool_iff].
Qed.
