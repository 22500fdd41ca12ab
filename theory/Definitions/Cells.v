(** When two cells of a table agree, and what a roll-up makes of several. *)

From Sheafcheck Require Export Definitions.Equality Decode.Numerals.

(** The blank of a view that cannot tell a blank from empty text, beside one that can. *)
Definition blank_or_empty : value := [Blank; Note "or empty"].

(** The empty text of a view whose format tells it from a blank. Under a view's own [blanks], empty
    text is like any other. *)
Definition empty_text : value := [Text ""; Note "not blank"].

Definition CellsAgree (t : tolerance) (u v : value) : Prop :=
  (u = blank_or_empty /\ v = empty_text \/ u = empty_text /\ v = blank_or_empty) \/
  Agree t (bare u) (bare v).

(** An amount's [Note] is its currency: a code, or one of these signs, which fit several. *)
Definition shared_signs : list (string * list string) :=
  [("$", ["USD"; "CAD"; "AUD"; "NZD"; "HKD"; "SGD"; "TWD"]); ("£", ["GBP"]); ("¥", ["JPY"; "CNY"])].

Definition currencies_fit (a b : string) : bool :=
  equal a b || member b (default [] (assoc a shared_signs)) ||
  member a (default [] (assoc b shared_signs)).

Definition currency_of (v : value) : list string :=
  match v with Number _ :: rest => notes rest | _ => [] end.

(** An amount with no currency fits any. *)
Definition currencies_clash (cells : list value) : bool :=
  let named := distinct (tflat_map currency_of cells) in
  existsb (fun a => existsb (fun b => negb (currencies_fit a b)) named) named.

(** Amounts in currencies that clash have no gap, and no tolerance makes them agree. *)
Definition as_words (v : value) : value :=
  match v with
  | Number q :: rest => [Text (String.concat " " (write_exact q :: notes rest))]
  | _ => v
  end.

Inductive rollup := Sum | Count | Least | Most | Mean.

Definition is_blank (v : value) : bool := match v with Blank :: _ => true | _ => false end.

Definition combine_cells (how : rollup) (found : list value) : value :=
  let filled := tfilter (fun v => negb (is_blank v)) found in
  let amount q := Number q :: tmap Note (distinct (tflat_map currency_of filled)) in
  match how, (each v <- filled; match v with Number q :: _ => [q] | _ => [] end) with
  | Count, _ => [Number (inject_Z (size filled))]
  | _, [] => [Blank]
  | Sum, q :: rest => amount (fold_left plus rest q)
  | Mean, q :: rest => amount (over (fold_left plus rest q) (inject_Z (size rest + 1)))
  | Least, q :: rest => amount (fold_left Qmin rest q)
  | Most, q :: rest => amount (fold_left Qmax rest q)
  end.
