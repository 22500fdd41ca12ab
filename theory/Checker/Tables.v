(** The claims and faults of tables, by grouping their rows by key. *)

From Sheafcheck Require Export Definitions.Tables Checker.Overlaps.

Definition rows_from (view : string) (rows : list table_row) :=
  tfilter (fun row => equal view (row_view row)) rows.

Definition claims_of_view (key : list scalar) (rows : list table_row) (v : table_view)
    : list claim :=
  let own := rows_from (table_name v) rows in
  each col <- numbered (columns v);
  each x <- optional (claimed_cell (snd col) (cells_in (fst col) own));
  [Claim (table_name v) (at_cell key (column_name (snd col))) [x] 0].

Definition faults_of_view (key : list scalar) (rows : list table_row) (v : table_view)
    : list obstruction :=
  let own := rows_from (table_name v) rows in
  (when negb (rolls_up v) && (2 <=? size own); [row_fault "duplicate_key" v key]) +++
  (when negb (is_partial v) && is_empty own; [row_fault "missing_row" v key]).

Definition shares (t : tables) (view : string) (rows : list table_row) : bool :=
  let speakers := tfilter (fun v => speaks v (rows_from (table_name v) rows)) (table_views t) in
  existsb (fun v => equal (table_name v) view) speakers &&
  existsb (fun v => differ (table_name v) view) speakers.

Definition tables_survey (t : tables) : survey :=
  let by_key := groups row_key (table_rows t) in
  {| claim_list := each g <- by_key; each v <- table_views t; claims_of_view (fst g) (snd g) v;
     fault_list := each g <- by_key; each v <- table_views t; faults_of_view (fst g) (snd g) v;
     excused view :=
       tables_disjoint t || keys_only t && existsb (fun g => shares t view (snd g)) by_key |}.

Lemma rows_from_eq t view key :
  rows_from view (having row_key key (table_rows t)) = rows_of t view key.
Proof. apply tfilter_eq. Qed.

Theorem tables_survey_realises t : Realises (tables_survey t) (tables_meaning t).
Proof.
  split; cbn [tables_survey claim_list fault_list excused tables_meaning Claims Fault Excused].
  - intros c. rewrite in_each, some_group. cbn [fst snd]. unfold claims_of_view. comprehend.
    setoid_rewrite rows_from_eq. split.
    + intros (key & ? & v & ? & [position col] & ? & x & ? & ?).
      now exists key, v, position, col, x.
    + intros (key & v & position & col & x & ? & ? & ? & ? & ?).
      exists key. split; [easy|]. exists v. split; [easy|]. exists (position, col). eauto.
  - intros f. rewrite in_each, some_group. cbn [fst snd]. unfold faults_of_view. comprehend.
    setoid_rewrite rows_from_eq. setoid_rewrite andb_true_iff. setoid_rewrite negb_true_iff.
    setoid_rewrite Z.leb_le. setoid_rewrite is_empty_spec.
    split; [intros (key & ? & v & ?); now exists key, v|intros (key & v & ? & ?); eauto].
  - intros view. rewrite orb_true_iff. apply or_iff_compat_l, andb_spec; [easy|].
    rewrite existsb_exists, some_group. unfold shares. cbn [snd].
    setoid_rewrite andb_true_iff. setoid_rewrite existsb_exists. setoid_rewrite in_tfilter.
    setoid_rewrite rows_from_eq. setoid_rewrite differ_spec. setoid_rewrite equal_spec. split.
    + intros (key & ? & (v & [] & ?) & (w & [] & ?)). now exists key, v, w.
    + intros (key & v & w & ? & ? & ? & ? & ? & ? & ?). exists key. split; [easy|]. split; eauto.
Qed.
