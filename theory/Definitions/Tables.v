(** What a problem about tables means, once their cells are typed. *)

From Sheafcheck Require Export Definitions.Assembly Base.Attempt.

Inductive rollup := Sum | Count | Least | Most | Mean.

(** A compared column of one view. [as_typed] makes a roll-up's result a value of its type. *)
Record column := {
  column_name : string;
  column_rollup : option rollup;
  as_typed : scalar -> scalar;
  blank_is_unknown : bool
}.

Record table_view := {
  table_name : string;
  is_partial : bool;
  rolls_up : bool;
  columns : list column
}.

(** [cells] follows the view's [columns]. *)
Record table_row := { row_view : string; row_key : list scalar; cells : list scalar }.

Record tables := {
  table_views : list table_view;
  table_rows : list table_row;
  column_tolerance : string -> tolerance;
  keys_only : bool;
  tables_disjoint : bool
}.

Definition is_blank (x : scalar) : bool := match x with Blank => true | _ => false end.

Definition combine_cells (how : rollup) (found : list scalar) : scalar :=
  match how, (each x <- found; match x with Number q => [q] | _ => [] end) with
  | Count, _ => Number (inject_Z (size (tfilter (fun x => negb (is_blank x)) found)))
  | _, [] => Blank
  | Sum, q :: rest => Number (fold_left plus rest q)
  | Mean, q :: rest => Number (over (fold_left plus rest q) (inject_Z (size rest + 1)))
  | Least, q :: rest => Number (fold_left Qmin rest q)
  | Most, q :: rest => Number (fold_left Qmax rest q)
  end.

(** What a view claims in a column, given the cells of its rows with one key. *)
Definition claimed_cell (c : column) (found : list scalar) : option scalar :=
  let unknown := blank_is_unknown c && existsb is_blank found in
  match column_rollup c, found with
  | _, [] => None
  | Some Count, _ => Some (as_typed c (combine_cells Count found))
  | Some how, _ => if unknown then None else Some (as_typed c (combine_cells how found))
  | None, [x] => if unknown then None else Some x
  | None, _ => None
  end.

Definition cells_in (position : Z) (rows : list table_row) : list scalar :=
  tmap (fun row => default Blank (item (cells row) position)) rows.

(** Whether a view that has these rows for a key makes any claim there. *)
Definition speaks (v : table_view) (rows : list table_row) : bool :=
  negb (is_empty rows) && (rolls_up v || negb (several rows)).

Definition at_cell (key : list scalar) (name : string) : place := Place 0 (Text name :: key).

Definition column_of (p : place) : string :=
  match address p with Text name :: _ => name | _ => "" end.

Definition row_fault (kind : string) (v : table_view) (key : list scalar) : obstruction :=
  Obstruction kind (Place 0 key) [table_name v] 0.

(** A glued table has a row for every key. *)
Definition table_outline (t : tables) : list claim :=
  tmap (fun row => Claim (row_view row) (in_outline (row_key row)) [] 0) (table_rows t).

Section Meaning.
  Variable t : tables.

  Definition rows_of (view : string) (key : list scalar) : list table_row :=
    having row_view view (having row_key key (table_rows t)).

  Definition HeldKey (key : list scalar) : Prop :=
    exists row, In row (table_rows t) /\ row_key row = key.

  Definition TableClaims (c : claim) : Prop :=
    exists key v position col x,
      HeldKey key /\ In v (table_views t) /\ In (position, col) (numbered (columns v)) /\
      claimed_cell col (cells_in position (rows_of (table_name v) key)) = Some x /\
      c = Claim (table_name v) (at_cell key (column_name col)) [x] 0.

  Definition TableFault (f : obstruction) : Prop :=
    exists key v, HeldKey key /\ In v (table_views t) /\
      ((rolls_up v = false /\ 2 <= size (rows_of (table_name v) key)) /\
       f = row_fault "duplicate_key" v key \/
       (is_partial v = false /\ rows_of (table_name v) key = []) /\
       f = row_fault "missing_row" v key).

  Definition SharesKey (view : string) : Prop :=
    exists key v w, HeldKey key /\ In v (table_views t) /\ In w (table_views t) /\
      speaks v (rows_of (table_name v) key) = true /\
      speaks w (rows_of (table_name w) key) = true /\
      table_name v = view /\ table_name w <> view.

  Definition tables_meaning : meaning := {|
    views := tmap table_name (table_views t);
    tolerance_at p := column_tolerance t (column_of p);
    Claims := TableClaims;
    Fault := TableFault;
    Excused view := tables_disjoint t = true \/ keys_only t = true /\ SharesKey view
  |}.
End Meaning.
