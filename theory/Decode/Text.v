(** Texts, as strings of UTF-8 bytes. *)

From Sheafcheck Require Export Base.Attempt.

Notation chars := list_ascii_of_string.
Notation of_chars := string_of_list_ascii.

Definition one_char (c : ascii) : string := String c "".
Definition char_of (n : Z) : ascii := ascii_of_N (Z.to_N n).
Definition quoted (s : string) : string := """" ^^ s ^^ """".

(** These three take constant time per byte once extracted: see Extract.v. *)
Definition text_size (s : string) : Z := Z.of_nat (String.length s).
Definition byte_at (s : string) (i : Z) : Z :=
  match item (chars s) i with Some c => code c | None => 0 end.
Definition text_before (a b : string) : bool := String.ltb a b.

Definition slice (s : string) (start count : Z) : string :=
  of_chars (tmap (fun i =>
    char_of (byte_at s (start + i))) (range (Z.min count (text_size s - start)))).

Definition is_char (c : ascii) (choices : string) : bool := existsb (Ascii.eqb c) (chars choices).
Definition tab := "009"%char.
Definition is_space (c : ascii) : bool := Ascii.eqb c " " || Ascii.eqb c tab.

Fixpoint skip_while {A} (test : A -> bool) (l : list A) : list A :=
  match l with c :: rest => if test c then skip_while test rest else l | [] => [] end.

(** The longest prefix that passes [test], and the rest. *)
Fixpoint span_onto {A} (test : A -> bool) (l done : list A) : list A * list A :=
  match l with
  | c :: rest => if test c then span_onto test rest (c :: done) else (reverse done, l)
  | [] => (reverse done, [])
  end.
Definition span {A} (test : A -> bool) (l : list A) := span_onto test l [].

Definition trim_chars (l : list ascii) : list ascii :=
  reverse (skip_while is_space (reverse (skip_while is_space l))).
Definition trim (s : string) : string := of_chars (trim_chars (chars s)).

Fixpoint after_prefix (prefix l : list ascii) : option (list ascii) :=
  match prefix, l with
  | [], _ => Some l
  | a :: prefix, b :: l => if Ascii.eqb a b then after_prefix prefix l else None
  | _, [] => None
  end.
Definition after (prefix : string) (l : list ascii) := after_prefix (chars prefix) l.

Definition ends_with (suffix s : string) : bool :=
  is_some (after_prefix (reverse (chars suffix)) (reverse (chars s))).

Definition split_at (mark : ascii) (s : string) : list string :=
  let '(part, parts) :=
    fold_left (fun '(part, parts) c => if Ascii.eqb c mark then ([], of_chars part :: parts)
                                       else (c :: part, parts)) (reverse (chars s)) ([], []) in
  of_chars part :: parts.

Fixpoint replace_onto (old new l : list ascii) (skip : Z) (done : list ascii) : list ascii :=
  match l with
  | [] => reverse done
  | c :: rest =>
      if 0 <? skip then replace_onto old new rest (skip - 1) done
      else if is_some (after_prefix old l)
      then replace_onto old new rest (size old - 1) (rev_append new done)
      else replace_onto old new rest 0 (c :: done)
  end.

Definition replace (old new s : string) : string :=
  if equal old "" then s else of_chars (replace_onto (chars old) (chars new) (chars s) 0 []).

Definition is_continuation (c : ascii) : bool := code c / 64 =? 2.

(** The characters of a text, each as its bytes. *)
Definition letters (s : string) : list string :=
  snd (fold_left (fun '(tail, done) c => if is_continuation c then (c :: tail, done)
                                         else ([], of_chars (c :: tail) :: done))
                 (reverse (chars s)) ([], [])).

Definition set_value (named : list (string * string)) (name : string) : attempt string :=
  assoc name named otherwise Bad (quoted name ^^ " is not set: pass the run's --set").

Definition join (parts : list string) : string := String.concat "" parts.

Definition merge_step {A} (before : A -> A -> bool) :=
  fix merge (l : list A) : list A -> list A -> list A :=
    fix merge_right (m done : list A) : list A :=
      match l, m with
      | [], _ => rev_append done m
      | _, [] => rev_append done l
      | x :: l', y :: m' =>
          if before y x then merge_right m' (y :: done) else merge l' m (x :: done)
      end.

Fixpoint sort_within {A} (depth : nat) (before : A -> A -> bool) (l : list A) : list A :=
  match depth, l with
  | S depth, _ :: _ :: _ =>
      let half := size l / 2 in
      merge_step before (sort_within depth before (take half l))
        (sort_within depth before (drop half l)) []
  | _, _ => l
  end.

Definition sort_by {A} (name : A -> string) : list A -> list A :=
  sort_within 40 (fun a b => text_before (name a) (name b)).
Definition sort_texts : list string -> list string := sort_by (fun s => s).
