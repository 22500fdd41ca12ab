(** Matching the names of columns, which are known by their [plain_name]. *)

From Sheafcheck Require Export Decode.Letters Decode.Glob.

(** How each name is first spelled. *)
Definition first_spellings (names : list string) : table string string :=
  table_of (tmap (fun name => (plain_name name, name)) (reverse names)).

(** Whether [ignore] leaves out the column of a plain name. A pattern that spells one of the columns
    is taken as written; any other also matches without regard to case. *)
Definition ignoring (patterns spellings : list string) : attempt (string -> bool) :=
  let first := first_spellings spellings in
  let is_column pattern := equal (get first (plain_name pattern)) (Some pattern) in
  do as_written <- any_glob patterns;
  do loosely <- any_glob (each p <- patterns; when negb (is_column p); [plain_name p]);
  Ok (fun name => loosely name || existsb as_written (optional (get first name))).

Definition is_unfamiliar (name : string) : bool := negb (forallb is_familiar (letters name)).

Definition unsure_match (name : string) : string :=
  "the case or Unicode form of the column " ^^ quoted name.

(** Greek to Thai, and the scripts of East Asia: no case or form of these is ASCII. *)
Definition is_far_from_latin (letter : string) : bool :=
  let first := byte_at letter 0 in
  (206 <=? first) && (first <=? 237) && negb (member first [225; 226]).

(** Whether two plain names may be one: an unfamiliar letter may stand for anything. *)
Definition may_match (name other : string) : bool :=
  let step letter :=
    if is_familiar letter && differ letter "*" then Some (equal letter) else None in
  glob_matches (tmap step (letters name)) other &&
  implb (existsb is_far_from_latin (letters name))
        (existsb (fun c => 128 <=? code c) (chars other)).

(** Declines if two lists of plain names may have more in common than they are seen to. *)
Definition match_surely (lists : list (list string)) : attempt unit :=
  let lists := distinct lists in
  let doubts := each these <- lists; each name <- these; when is_unfamiliar name;
                each those <- lists; when negb (member name those);
                each other <- those; when negb (member other these) && may_match name other;
                [name] in
  match doubts with [] => Ok tt | name :: _ => Uncovered (unsure_match name) end.

(** A fault may come from a match that was not seen. *)
Definition doubting {A} (names : list string) (a : attempt A) : attempt A :=
  match a, find is_unfamiliar names with
  | Bad cause, Some name => Uncovered (unsure_match name ^^ ", since " ^^ cause)
  | _, _ => a
  end.
