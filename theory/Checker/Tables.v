(** The claims and faults of tables, by grouping their rows by key. *)

From Sheafcheck Require Export Definitions.Tables Checker.Overlaps.

Definition cells_agree (t : tolerance) (u v : value) : bool :=
  (equal u blank_or_empty && equal v empty_text || equal u empty_text && equal v blank_or_empty) ||
  agree t (bare u) (bare v).

Lemma cells_agree_spec t u v : cells_agree t u v = true <-> CellsAgree t u v.
Proof. apply orb_spec; [apply orb_spec; apply andb_spec; apply equal_spec|apply agree_spec]. Qed.

Section AtKey.
  Variables (t : tables) (key : list scalar) (rows : list table_row).

  Definition claims_at_key : list claim :=
    if is_counted t rows
    then tmap (fun v => Claim (table_name v) (Place 0 key) [Whole (copies v rows)] 0)
              (holders t rows)
    else let held := cells_held t rows in tmap (cell_claim key (clashing_columns held)) held.

  Lemma claims_at_key_spec c : In c claims_at_key <-> ClaimAtKey t key rows c.
  Proof. unfold claims_at_key, ClaimAtKey. destruct (is_counted t rows); apply in_tmap. Qed.

  Definition holders_differ : bool :=
    existsb (fun v => existsb (fun w =>
      negb (same_copies (rows_beside t rows w v) (rows_beside t rows v w))) (holders t rows))
      (holders t rows).

  Lemma holders_differ_spec : holders_differ = true <-> HoldersDiffer t rows.
  Proof. do 2 (apply existsb_spec; intros ?). apply negb_spec, same_copies_spec. Qed.

  Definition key_faults : list obstruction :=
    (each v <- table_views t; when negb (is_partial v) && (copies v rows =? 0);
     [row_fault "missing_row" v key]) +++
    if is_counted t rows
    then when holders_differ; [copies_fault key rows "duplicate_key" (holders t rows)]
    else each v <- table_views t; when 2 <=? copies v rows; [row_fault "duplicate_key" v key].

  Lemma key_faults_spec f : In f key_faults <-> KeyFault t key rows f.
  Proof.
    unfold key_faults. rewrite in_tapp. apply Morphisms_Prop.or_iff_morphism.
    - comprehend. setoid_rewrite andb_true_iff. setoid_rewrite negb_true_iff.
      now setoid_rewrite Z.eqb_eq.
    - destruct (is_counted t rows); comprehend;
        [now rewrite holders_differ_spec|now setoid_rewrite Z.leb_le].
  Qed.

  Definition row_faults : list obstruction :=
    let asked := answerable t rows in
    when existsb (fun v => existsb (fun w => differ (copies v rows) (copies w rows)) asked) asked;
    [copies_fault key rows "unmatched_row" asked].

  Lemma row_faults_spec f : In f row_faults <-> RowFault t key rows f.
  Proof.
    unfold row_faults. cbv zeta. rewrite in_when, in_one. apply and_iff_compat_r.
    do 2 (apply existsb_spec; intros ?). apply differ_spec.
  Qed.

  Definition faults_at_key : list obstruction := if has_key t then key_faults else row_faults.

  Lemma faults_at_key_spec f : In f faults_at_key <-> FaultAtKey t key rows f.
  Proof.
    unfold faults_at_key, FaultAtKey.
    destruct (has_key t); [apply key_faults_spec|apply row_faults_spec].
  Qed.

  Definition shares_key (view : string) : bool :=
    existsb (fun v => (copies v rows =? 1) && equal (table_name v) view) (table_views t) &&
    existsb (fun w => (copies w rows =? 1) && differ (table_name w) view) (table_views t).

  Lemma shares_key_spec view : shares_key view = true <-> SharesKey t rows view.
  Proof.
    apply andb_spec; apply existsb_spec; intros v; (apply andb_spec; [apply Z.eqb_eq|]);
      [apply equal_spec|apply differ_spec].
  Qed.
End AtKey.

Section Survey.
  Variable t : tables.

  Definition expected : list string :=
    tfilter (fun name => negb (left_out t name))
      match chosen_columns t with
      | Some names => names
      | None => distinct (each v <- table_views t;
                          tfilter (fun name => negb (member name (consumed v))) (offered v))
      end.

  Lemma expected_spec name : In name expected <-> Expected t name.
  Proof.
    unfold expected, Expected. rewrite in_tfilter, negb_true_iff. apply and_iff_compat_r.
    destruct (chosen_columns t); [easy|]. rewrite in_distinct. comprehend.
    now setoid_rewrite (negb_spec _ _ (member_spec _ _)).
  Qed.

  Definition column_faults : list obstruction :=
    let wanted := expected in
    each v <- table_views t; when negb (may_lack_columns v);
    let own := set_of (offered v) in
    each name <- wanted; when negb (contains own name);
    [Obstruction "missing_column" (Place 0 [Text name]) [table_name v] 0].

  Lemma column_faults_spec f : In f column_faults <-> ColumnFault t f.
  Proof.
    unfold column_faults. cbv zeta. comprehend. setoid_rewrite expected_spec.
    setoid_rewrite (negb_spec _ _ (contains_spec _ _)). now setoid_rewrite negb_true_iff.
  Qed.

  Definition tables_survey : survey :=
    let by_key := groups row_key (table_rows t) in
    {| claim_list := each g <- by_key; claims_at_key t (fst g) (snd g);
       fault_list := column_faults +++ each g <- by_key; faults_at_key t (fst g) (snd g);
       excused view :=
         tables_disjoint t || is_void t ||
         equal (chosen_columns t) (Some []) && existsb (fun g => shares_key t (snd g) view) by_key;
       agrees p :=
         let allowed := column_tolerance t (column_of p) in
         fun u v => is_count u && is_count v || cells_agree allowed u v |}.

  Theorem tables_survey_realises : Realises tables_survey (tables_meaning t).
  Proof.
    split; cbn [tables_survey claim_list fault_list excused agrees].
    - intros c. rewrite in_each, some_group. now setoid_rewrite claims_at_key_spec.
    - intros f. rewrite in_tapp, column_faults_spec, in_each, some_group.
      now setoid_rewrite faults_at_key_spec.
    - intros view. apply orb_spec; [easy|]. apply andb_spec; [apply equal_spec|].
      rewrite existsb_exists, some_group. now setoid_rewrite shares_key_spec.
    - intros p u v. apply orb_spec; [easy|apply cells_agree_spec].
  Qed.
End Survey.
