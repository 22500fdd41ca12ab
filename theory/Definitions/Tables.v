(** What a problem about tables means, once their cells are typed. *)

From Sheafcheck Require Export Definitions.Assembly Definitions.Cells Definitions.Waivers.

(** A compared column of one view. [as_typed] makes a roll-up's result a value of its type. *)
Record column := {
  column_name : string;
  column_rollup : option rollup;
  as_typed : value -> value;
  blank_is_unknown : bool
}.

Record table_view := {
  table_name : string;
  is_partial : bool;
  rolls_up : bool;
  columns : list column;
  offered : list string;   (** all its columns, less those that a [rollup] object drops *)
  consumed : list string;  (** those that its [define] or [where] reads and does not redefine *)
  may_lack_columns : bool;
  rows_read : Z            (** before any [where] *)
}.

(** [cells] follows the view's [columns]. With no key, [row_key] is the whole row instead. *)
Record table_row := { row_view : string; row_key : list scalar; cells : list value }.

Record tables := {
  table_views : list table_view;
  table_rows : list table_row;
  has_key : bool;
  chosen_columns : option (list string);  (** [compare] *)
  left_out : string -> bool;              (** the key's columns, and what [ignore] matches *)
  column_tolerance : string -> tolerance;
  tells_empty_from_blank : bool;          (** every view does *)
  table_waivers : list waiver;
  tables_disjoint : bool
}.

(** What a view claims in a column, given the cells of its rows with one key. *)
Definition claimed_cell (c : column) (found : list value) : option value :=
  let unknown := blank_is_unknown c && existsb is_blank found in
  match column_rollup c, found with
  | _, [] => None
  | Some Count, _ => Some (as_typed c (combine_cells Count found))
  | Some how, _ => if unknown then None else Some (as_typed c (combine_cells how found))
  | None, [v] => if unknown then None else Some v
  | None, _ => None
  end.

Definition cells_in (position : Z) (rows : list table_row) : list value :=
  tmap (fun row => default [Blank] (item (cells row) position)) rows.

Definition own_rows (v : table_view) (rows : list table_row) : list table_row :=
  tfilter (fun row => equal (table_name v) (row_view row)) rows.

(** How many of these rows the view has; a roll-up makes them one. *)
Definition copies (v : table_view) (rows : list table_row) : Z :=
  let n := size (own_rows v rows) in if rolls_up v then Z.min 1 n else n.

Definition at_cell (key : list scalar) (name : string) : place := Place 0 (Text name :: key).

Definition column_of (p : place) : string :=
  match address p with Text name :: _ => name | _ => "" end.

Definition row_fault (kind : string) (v : table_view) (key : list scalar) : obstruction :=
  Obstruction kind (Place 0 key) [table_name v] 0.

(** A glued table has a row for every key. *)
Definition table_outline (t : tables) : list claim :=
  tmap (fun row => Claim (row_view row) (in_outline (row_key row)) [] 0) (table_rows t).

Definition is_count (v : value) : bool := match v with [Whole _] => true | _ => false end.

(** What holds at one key. [rows] are the rows of all views that have it. *)
Section AtKey.
  Variables (t : tables) (key : list scalar) (rows : list table_row).

  (** Whether rows are matched whole here, and counted, and not cell by cell. *)
  Definition is_counted : bool :=
    negb (has_key t) ||
    member RepeatedKeys (table_waivers t) && existsb (fun v => 2 <=? copies v rows) (table_views t).

  Definition holders : list table_view := tfilter (fun v => 0 <? copies v rows) (table_views t).

  (** Each view's name, a column of it, and its cell there. *)
  Definition cells_held : list (string * string * value) :=
    each v <- table_views t;
    let own := own_rows v rows in
    each (position, c) <- numbered (columns v);
    each x <- optional (claimed_cell c (cells_in position own)); [(table_name v, column_name c, x)].

  Definition clashing_columns (held : list (string * string * value)) : list string :=
    let amounts := tfilter (fun cell => negb (is_empty (currency_of (snd cell)))) held in
    each (name, cells) <- groups (fun cell => snd (fst cell)) amounts;
    when currencies_clash (tmap snd cells); [name].

  Definition cell_claim (clashing : list string) (cell : string * string * value) : claim :=
    let '(view, name, x) := cell in
    Claim view (at_cell key name) (if member name clashing then as_words x else x) 0.

  Definition CellClaim (c : claim) : Prop :=
    exists cell, In cell cells_held /\ c = cell_claim (clashing_columns cells_held) cell.

  Definition CountClaim (c : claim) : Prop :=
    exists v, In v holders /\ c = Claim (table_name v) (Place 0 key) [Whole (copies v rows)] 0.

  Definition ClaimAtKey (c : claim) : Prop := if is_counted then CountClaim c else CellClaim c.

  (** A cell as it is matched in a whole row. *)
  Definition as_matched (x : value) : value :=
    if negb (tells_empty_from_blank t) && equal x empty_text then [Blank] else bare x.

  (** The rows of [v], in the columns that [w] has too. *)
  Definition rows_beside (w v : table_view) : list (list value) :=
    let own := own_rows v rows in
    tmap (fun part =>
            each (position, c) <- numbered (columns v);
            when member (column_name c) (tmap column_name (columns w));
            [as_matched (default [Blank] (claimed_cell c (cells_in position part)))])
         (if rolls_up v then [own] else tmap (fun row => [row]) own).

  Definition HoldersDiffer : Prop :=
    exists v, In v holders /\ exists w, In w holders /\
    ~ SameCopies (rows_beside w v) (rows_beside v w).

  Definition copies_fault (kind : string) (some : list table_view) : obstruction :=
    Itemised kind (Place 0 key) (sort_texts (tmap table_name some)) 0
      (tmap (fun v => (table_name v, Whole (copies v rows))) some).

  Definition KeyFault (f : obstruction) : Prop :=
    (exists v, In v (table_views t) /\ (is_partial v = false /\ copies v rows = 0) /\
               f = row_fault "missing_row" v key) \/
    if is_counted
    then HoldersDiffer /\ f = copies_fault "duplicate_key" holders
    else exists v, In v (table_views t) /\ 2 <= copies v rows /\
                   f = row_fault "duplicate_key" v key.

  (** A partial view may have no copy of a row. *)
  Definition answerable : list table_view :=
    tfilter (fun v => negb (is_partial v) || (0 <? copies v rows)) (table_views t).

  Definition RowFault (f : obstruction) : Prop :=
    (exists v, In v answerable /\ exists w, In w answerable /\ copies v rows <> copies w rows) /\
    f = copies_fault "unmatched_row" answerable.

  Definition FaultAtKey (f : obstruction) : Prop := if has_key t then KeyFault f else RowFault f.

  Definition SharesKey (view : string) : Prop :=
    (exists v, In v (table_views t) /\ copies v rows = 1 /\ table_name v = view) /\
    (exists w, In w (table_views t) /\ copies w rows = 1 /\ table_name w <> view).
End AtKey.

Section Meaning.
  Variable t : tables.

  (** [P] holds at some key that a row has. *)
  Definition AtSomeKey (P : list scalar -> list table_row -> Prop) : Prop :=
    exists key, (exists row, In row (table_rows t) /\ row_key row = key) /\
                P key (having row_key key (table_rows t)).

  Definition Expected (name : string) : Prop :=
    match chosen_columns t with
    | Some names => In name names
    | None => exists v, In v (table_views t) /\ In name (offered v) /\ ~ In name (consumed v)
    end /\ left_out t name = false.

  Definition ColumnFault (f : obstruction) : Prop :=
    exists v, In v (table_views t) /\ may_lack_columns v = false /\
    exists name, Expected name /\ ~ In name (offered v) /\
    f = Obstruction "missing_column" (Place 0 [Text name]) [table_name v] 0.

  Definition is_void : bool :=
    member EmptyViews (table_waivers t) && forallb (fun v => rows_read v =? 0) (table_views t).

  (** Counts of rows that differ are a fault of their own, and never a mismatch. *)
  Definition tables_meaning : meaning := {|
    views := tmap table_name (table_views t);
    Agrees p u v :=
      is_count u && is_count v = true \/ CellsAgree (column_tolerance t (column_of p)) u v;
    Claims c := AtSomeKey (fun key rows => ClaimAtKey t key rows c);
    Fault f := ColumnFault f \/ AtSomeKey (fun key rows => FaultAtKey t key rows f);
    Excused view :=
      tables_disjoint t || is_void = true \/
      chosen_columns t = Some [] /\ AtSomeKey (fun _ rows => SharesKey t rows view)
  |}.
End Meaning.
