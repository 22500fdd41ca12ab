(** Types with a decidable equality and a hash.

    No proof says anything about [hash]: it only spreads a table's keys, and never stands in for
    a comparison. *)

From Sheafcheck Require Export Base.Lists.

(** A machine integer, once extracted. *)
Definition digest := Z.

Class Key (A : Type) := {
  equal : A -> A -> bool;
  hash : A -> digest;
  equal_spec : forall a b, equal a b = true <-> a = b
}.

Lemma equalP {A} `{Key A} (a b : A) : reflect (a = b) (equal a b).
Proof. apply iff_reflect. symmetry. apply equal_spec. Qed.

Lemma equal_refl {A} `{Key A} (a : A) : equal a a = true.
Proof. now apply equal_spec. Qed.

Definition differ {A} `{Key A} (a b : A) : bool := negb (equal a b).

Lemma differ_spec {A} `{Key A} (a b : A) : differ a b = true <-> a <> b.
Proof. apply negb_spec, equal_spec. Qed.

Definition member {A} `{Key A} (x : A) (l : list A) : bool := existsb (equal x) l.

Lemma member_spec {A} `{Key A} (x : A) l : member x l = true <-> In x l.
Proof.
  unfold member. rewrite existsb_exists. setoid_rewrite equal_spec.
  split; [now intros (y & Hy & ->)|eauto].
Qed.

Definition code (c : ascii) : Z := Z.of_N (N_of_ascii c).

Definition no_digest : digest := 0.
Definition mix (h x : digest) : digest := ((h + x) * 820265443) mod 2147483647.
Definition hash_integer (n : Z) : digest := n.
Definition hash_text (s : string) : digest :=
  fold_left (fun h c => mix h (code c)) (list_ascii_of_string s) 0.

#[export] Instance Key_Z : Key Z :=
  {| equal := Z.eqb; hash n := mix no_digest (hash_integer n); equal_spec := Z.eqb_eq |}.

#[export] Instance Key_string : Key string :=
  {| equal := String.eqb; hash := hash_text; equal_spec := String.eqb_eq |}.

#[export] Instance Key_bool : Key bool :=
  {| equal := Bool.eqb; hash b := hash_integer (if b then 1 else 0); equal_spec := eqb_true_iff |}.

#[export, refine] Instance Key_pair {A B} `{Key A} `{Key B} : Key (A * B) := {|
  equal p q := equal (fst p) (fst q) && equal (snd p) (snd q);
  hash p := mix (hash (fst p)) (hash (snd p))
|}.
Proof. intros [] []. cbn. rewrite andb_true_iff, !equal_spec. intuition congruence. Defined.

(** The lists are equally long, and [test] holds position by position. *)
Fixpoint pairwise {A B} (test : A -> B -> bool) (l : list A) (m : list B) : bool :=
  match l, m with
  | [], [] => true
  | x :: l, y :: m => test x y && pairwise test l m
  | _, _ => false
  end.

Lemma pairwise_spec {A B} test (R : A -> B -> Prop) :
  (forall x y, test x y = true <-> R x y) ->
  forall l m, pairwise test l m = true <-> Forall2 R l m.
Proof.
  intros H. induction l as [|x l IH]; intros [|y m]; cbn; try now split.
  rewrite andb_true_iff, H, IH. split; [now constructor|now inversion 1].
Qed.

#[export, refine] Instance Key_list {A} `{Key A} : Key (list A) := {|
  equal l m := pairwise equal l m;
  hash l := fold_left (fun h x => mix h (hash x)) l no_digest
|}.
Proof.
  intros l m. rewrite (pairwise_spec _ _ equal_spec).
  split; [induction 1; congruence|intros <-; induction l; auto].
Defined.

(** A type is a key if it embeds in one. *)
Definition key_by {A B} `{Key B} (f : A -> B) (injective : forall a b, f a = f b -> a = b) : Key A.
Proof.
  refine {| equal a b := equal (f a) (f b); hash a := hash (f a) |}.
  intros a b. rewrite equal_spec. split; [apply injective|congruence].
Defined.

#[export, refine] Instance Key_option {A} `{Key A} : Key (option A) := {|
  equal a b := match a, b with Some x, Some y => equal x y | None, None => true | _, _ => false end;
  hash a := match a with Some x => hash x | None => no_digest end
|}.
Proof. intros [] []; rewrite ?equal_spec; intuition congruence. Defined.

(** Rationals as written: equal values are equal keys once both are in lowest terms. *)
#[export, refine] Instance Key_Q : Key Q := {|
  equal p q := (Qnum p =? Qnum q) && (Z.pos (Qden p) =? Z.pos (Qden q));
  hash q := mix (hash_integer (Qnum q)) (hash_integer (Z.pos (Qden q)))
|}.
Proof.
  intros [a b] [c d]. cbn [Qnum Qden]. rewrite andb_true_iff, !Z.eqb_eq. intuition congruence.
Defined.

Global Arguments equal : simpl never.
Global Arguments hash : simpl never.
