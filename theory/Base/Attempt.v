(** Computations that may meet bad input, or a feature that the checker does not cover. *)

From Sheafcheck Require Export Base.Table.

Inductive attempt (A : Type) := Ok (x : A) | Bad (cause : string) | Uncovered (feature : string).
Arguments Ok {A}.
Arguments Bad {A}.
Arguments Uncovered {A}.

Definition bind {A B} (a : attempt A) (next : A -> attempt B) : attempt B :=
  match a with Ok x => next x | Bad cause => Bad cause | Uncovered feature => Uncovered feature end.

Notation "'do' x <- a ; next" := (bind a (fun x => next))
  (at level 200, x pattern, a at level 100, right associativity).
Notation "'require' b 'else' cause ; next" := (if b : bool then next else Bad cause)
  (at level 200, b at level 100, cause at level 100, right associativity, only parsing).
Notation "'decline' feature 'if' b ; next" := (if b : bool then Uncovered feature else next)
  (at level 200, feature at level 100, b at level 100, right associativity, only parsing).
Notation "o 'otherwise' failure" := (match o with Some x => Ok x | None => failure end)
  (at level 90, only parsing).

Infix "^^" := String.append (at level 60, right associativity).

Definition succeeded {A} (a : attempt A) : option A := match a with Ok x => Some x | _ => None end.

(** Says where a fault lies. *)
Definition within {A} (context : string) (a : attempt A) : attempt A :=
  match a with Bad cause => Bad (context ^^ ": " ^^ cause) | _ => a end.

Definition fold_attempts {A S} (f : S -> A -> attempt S) (l : list A) (start : S) : attempt S :=
  fold_left (fun state x => do s <- state; f s x) l (Ok start).

Definition traverse {A B} (f : A -> attempt B) (l : list A) : attempt (list B) :=
  do done <- fold_attempts (fun done x => do y <- f x; Ok (y :: done)) l [];
  Ok (reverse done).

(** The same, for long lists that hold no recursion. It goes from the end, and keeps the first
    fault. *)
Definition traverse_long {A B} (f : A -> attempt B) (l : list A) : attempt (list B) :=
  tfold_right (fun x later => do y <- f x; do done <- later; Ok (y :: done)) (Ok []) l.

Definition traverse_flat {A B} (f : A -> attempt (list B)) (l : list A) : attempt (list B) :=
  do parts <- traverse f l; Ok (each part <- parts; part).

(** Takes steps until one gives [inr], or [2 ^ depth] of them. *)
Fixpoint run_steps {S R} (depth : nat) (step : S -> S + R) (s : S) : S + R :=
  match depth with
  | O => step s
  | S depth => match run_steps depth step s with inl s => run_steps depth step s | done => done end
  end.

Definition loop {S R} (step : S -> S + R) (s : S) : attempt R :=
  match run_steps 40 step s with inr r => Ok r | inl _ => Uncovered "more than 2^40 steps" end.

Definition loop_attempts {S R} (step : S -> attempt (S + R)) (s : S) : attempt R :=
  do result <- loop (fun s => match step s with
                              | Ok (inl next) => inl next
                              | Ok (inr result) => inr (Ok result)
                              | Bad cause => inr (Bad cause)
                              | Uncovered feature => inr (Uncovered feature)
                              end) s;
  result.

Definition assoc {K V} `{Key K} (k : K) (pairs : list (K * V)) : option V :=
  option_map snd (find (fun p => equal k (fst p)) pairs).

Definition table_of {K V} `{Key K} (pairs : list (K * V)) : table K V :=
  fold_left (fun t p => put t (fst p) (snd p)) pairs Empty.

Definition is_some {A} (o : option A) : bool := match o with Some _ => true | None => false end.
Definition default {A} (fallback : A) (o : option A) : A :=
  match o with Some x => x | None => fallback end.
Definition repeats {A} `{Key A} (l : list A) : bool := size (distinct l) <? size l.

Fixpoint drop {A} (n : Z) (l : list A) : list A :=
  match l with _ :: rest => if 0 <? n then drop (n - 1) rest else l | [] => [] end.
Definition take {A} (n : Z) (l : list A) : list A := reverse (drop (size l - n) (reverse l)).
