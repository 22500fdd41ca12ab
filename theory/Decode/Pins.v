(** Whether the data still has what a baseline's entries pin. *)

From Sheafcheck Require Export Decode.Baseline Decode.Tables Decode.Arrays.

Definition value_groups (entry : json) : list json :=
  default [] (succeeded (needed "values" (list_of Ok) entry)).

Definition is_pinned (entry : json) : bool := existsb (has pin) (entry :: value_groups entry).

(** [test] is asked of the entries that pin anything. *)
Definition judge_pins (test : json -> attempt bool) : list json -> attempt (list bool) :=
  traverse (fun entry => if is_pinned entry then test entry else Ok true).

Definition other_pin {A} : attempt A := Uncovered "this use of ""exact"" in a baseline".

(** Removes the first item that passes [test]. *)
Definition remove_first {A} (test : A -> bool) (l : list A) : option (list A) :=
  match span (fun x => negb (test x)) l with
  | (before, _ :: rest) => Some (before +++ rest)
  | _ => None
  end.

(** A duplicate key's entry has the rows of its views, in any order. *)
Definition table_pins (l : loaded tables) (entries : list json) : attempt (list bool) :=
  let t := problem_of l in
  let by_key := index_by row_key (when existsb is_pinned entries; table_rows t) in
  judge_pins (fun entry =>
    do pinned <- succeeded (needed pin (list_of Ok) entry) otherwise other_pin;
    do names <- needed "views" (list_of as_text) entry;
    let key := address_of (read_address l) entry in
    let rows := each v <- table_views t; when member (table_name v) names;
                each row <- own_rows v (lookup by_key key);
                [(table_name v, zip (tmap column_name (columns v)) (cells row))] in
    decline "the pinned rows of a roll-up"
      if existsb (fun v => rolls_up v && member (table_name v) names) (table_views t);
    let describes j '(view, held) :=
      let is_wrapped := member RepeatedKeys (table_waivers t) in
      let shown := if is_wrapped then needed "row" as_fields j else as_fields j in
      let shown := by_plain_name (default [] (succeeded shown)) in
      implb is_wrapped (equal (succeeded (needed "view" as_text j)) (Some view)) &&
      (size shown =? size held) &&
      forallb (fun '(name, x) =>
        existsb (fun cell => spells (notation_of l) (at_cell key name) cell (bare x))
                (optional (assoc name shown))) held in
    let unmatched := fold_left (fun rest j =>
      match rest with Some rest => remove_first (describes j) rest | None => None end)
      pinned (Some rows) in
    Ok (existsb is_empty (optional unmatched))) entries.

Definition hexadecimal (l : list ascii) : Z :=
  fold_left (fun n c => 16 * n + default (code c - 87) (digit c)) l 0.

(** An element's exact decimal, or its word. Under ["floats": "bits"] a NaN's bits follow. *)
Definition pins_element (s : string) (v : value) : bool :=
  match v with
  | [Number q] => equal (read_exact s) (Some q)
  | [Number q; Whole bits] =>
      equal (read_exact s) (Some q) && Bool.eqb (bits =? 0) (negb (starts_with "-" s))
  | [Token word] => equal s word || starts_with (word ^^ "(") s
  | [Token word; Whole bits] =>
      existsb (fun l => hexadecimal (removelast l) =? bits)
              (optional (after (word ^^ "(0x") (chars s)))
  | _ => false
  end.

(** Each value of a mismatch's entry is given exactly. *)
Definition array_pins (l : loaded arrays) (entries : list json) : attempt (list bool) :=
  let a := problem_of l in
  let place_of entry := Place 0 (address_of (read_address l) entry) in
  let wanted := each entry <- entries; when is_pinned entry; [place_of entry] in
  let is_wanted := contains (set_of wanted) in
  let held := index_by fst (
    when negb (is_empty wanted); each p <- pieces a; each position <- range (volume (extent p));
    each index <- optional (global_index a p position);
    let here := at_element (array_name p) index in
    when is_wanted here; [(here, (holder p, bare (default no_data (element p position))))]) in
  judge_pins (fun entry =>
    if has pin entry then other_pin else
    let here := tmap snd (lookup held (place_of entry)) in
    do kept <- traverse (fun group =>
      do exact <- needed pin as_text group; do names <- needed "views" (list_of as_text) group;
      Ok (forallb (fun name =>
            existsb (fun '(view, v) => equal view name && pins_element exact v) here) names))
      (value_groups entry);
    Ok (forallb (fun b => b) kept)) entries.

Definition no_pins : list json -> attempt (list bool) := judge_pins (fun _ => other_pin).
