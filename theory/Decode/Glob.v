(** Globs: a star matches any run of characters, [?] any one, and [[a-z]] or [[!a-z]] a class. *)

From Sheafcheck Require Export Decode.Text.

(** A step of a pattern: [None] is a star, and [Some test] takes one character. *)
Definition glob_step : Type := option (string -> bool).

Fixpoint in_class (class : list string) (letter : string) : bool :=
  match class with
  | [] => false
  | low :: rest =>
      match rest with
      | dash :: high :: others =>
          if equal dash "-"
          then negb (text_before letter low || text_before high letter) || in_class others letter
          else equal low letter || in_class rest letter
      | _ => equal low letter || in_class rest letter
      end
  end.

(** The class that follows a bracket, and the rest; [None] if the bracket is not closed. *)
Definition read_class (l : list string) : option (glob_step * list string) :=
  let negated := equal (hd "" l) "!" in
  let l := if negated then tl l else l in
  match span (differ "]") (tl l) with
  | (others, _ :: rest) =>
      Some (Some (fun letter => xorb negated (in_class (hd "" l :: others) letter)), rest)
  | _ => None
  end.

Definition read_glob (pattern : string) : attempt (list glob_step) :=
  decline "a glob with a backslash" if member "\" (letters pattern);
  decline "a glob with [^" if differ (replace "[^" "" pattern) pattern;
  loop (fun '(l, done) =>
    match l with
    | [] => inr (reverse done)
    | letter :: rest =>
        let literal := (Some (equal letter), rest) in
        let '(step, rest) :=
          if equal letter "*" then (None, rest)
          else if equal letter "?" then (Some (fun _ => true), rest)
          else if equal letter "[" then default literal (read_class rest)
          else literal in
        inl (rest, step :: done)
    end) (letters pattern, []).

(** The state says, for each step and for the end, whether the text so far can lead up to it.
    [entered] is whether the previous step was just completed. *)
Fixpoint advance (steps : list glob_step) (state : list bool) (letter : option string)
    (entered : bool) : list bool :=
  match steps with
  | [] => [entered]
  | None :: steps =>
      let here := entered || hd false state in here :: advance steps (tl state) letter here
  | Some test :: steps =>
      entered :: advance steps (tl state) letter (hd false state && existsb test (optional letter))
  end.

Definition glob_matches (steps : list glob_step) (s : string) : bool :=
  let start := advance steps [] None true in
  last (fold_left (fun state letter => advance steps state (Some letter) false) (letters s) start)
       false.

(** A name such as "size [mm]" matches itself, whatever it means as a pattern. *)
Definition any_glob (patterns : list string) : attempt (string -> bool) :=
  do globs <- traverse read_glob patterns;
  Ok (fun s => member s patterns || existsb (fun steps => glob_matches steps s) globs).

(** What a map of globs has for a name, in order: an exact name wins, then the earlier glob. *)
Definition glob_entries {A} (pairs : list (string * A)) : attempt (string -> list A) :=
  do globs <- traverse (fun '(pattern, x) => do steps <- read_glob pattern; Ok (steps, x)) pairs;
  Ok (fun s => optional (assoc s pairs) ++
               each (steps, x) <- globs; when glob_matches steps s; [x]).

Definition glob_map {A} (pairs : list (string * A)) : attempt (string -> option A) :=
  do entries_for <- glob_entries pairs; Ok (fun s => hd_error (entries_for s)).

Example globs_match :
  map (fun '(pattern, s) => succeeded (do matches <- any_glob [pattern]; Ok (matches s)))
      [("a*b*", "a/xb"); ("a*b", "abx"); ("?", "é"); ("[!a-c]x", "bx"); ("[a-c]x", "bx");
       ("[", "[")] =
  map Some [true; false; true; false; true; true].
Proof. vm_compute. reflexivity. Qed.
