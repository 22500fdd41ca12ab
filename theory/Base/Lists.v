(** List operations that run in constant stack, each equal to its textbook twin.

    The standard [map], [filter], [flat_map], [++] and [length] overflow the stack at a million
    items once extracted. *)

From Coq Require Export Ascii QArith Qabs Qminmax ZArith Bool Lia List.
From Coq Require String.
Export String (string(..), list_ascii_of_string, string_of_list_ascii).
Export String.StringSyntax ListNotations.
Global Open Scope string_scope.
Global Open Scope list_scope.
Global Open Scope Z_scope.

Definition reverse {A} (l : list A) : list A := rev_append l [].

(** [fold_right] goes through a list in short runs, the last one first. That bounds the stack, and
    builds no reversed copy. *)
Definition run_length := 16%nat.

Fixpoint fold_run {A B} (f : A -> B -> B) (count : nat) (l : list A) (last : B) : B :=
  match count, l with
  | S count, x :: rest => f x (fold_run f count rest last)
  | _, _ => last
  end.

Fixpoint run_starts {A} (l : list A) (skip : nat) (found : list (list A)) : list (list A) :=
  match l, skip with
  | [], _ => found
  | _ :: rest, S skip => run_starts rest skip found
  | _ :: rest, O => run_starts rest (pred run_length) (l :: found)
  end.

Definition tfold_right {A B} (f : A -> B -> B) (last : B) (l : list A) : B :=
  fold_run f run_length l
    (fold_left (fun b start => fold_run f run_length start b) (run_starts l run_length []) last).

Definition tapp {A} (l m : list A) : list A :=
  match l, m with
  | [], _ => m
  | _, [] => l
  | [x], _ => x :: m
  | _, _ => tfold_right cons m l
  end.
Definition tmap {A B} (f : A -> B) (l : list A) : list B :=
  match l with [] => [] | [x] => [f x] | _ => tfold_right (fun x done => f x :: done) [] l end.
Definition tflat_map {A B} (f : A -> list B) (l : list A) : list B :=
  match l with [] => [] | [x] => f x | _ => tfold_right (fun x done => tapp (f x) done) [] l end.
Definition tfilter {A} (keep : A -> bool) (l : list A) : list A :=
  tfold_right (fun x done => if keep x then x :: done else done) [] l.

(** [tflat_map], in a form through which Coq sees a recursion over a tree come to an end. *)
Definition over_children {A B} (f : A -> list B) (l : list A) : list B :=
  reverse (fold_left (fun done x => rev_append (f x) done) l []).

Definition size {A} (l : list A) : Z := fold_left (fun n _ => n + 1) l 0.

Infix "+++" := tapp (at level 60, right associativity).

(** List comprehension: [each x <- l; when (x >? 0); [f x]]. *)
Notation "'each' x <- l ; body" := (tflat_map (fun x => body) l)
  (at level 200, x pattern, l at level 100, right associativity).
Notation "'when' b ; body" := (if b : bool then body else [])
  (at level 200, b at level 100, right associativity, only parsing).

Definition is_empty {A} (l : list A) : bool := match l with [] => true | _ => false end.
Definition optional {A} (o : option A) : list A := match o with Some x => [x] | None => [] end.

Lemma reverse_eq {A} (l : list A) : reverse l = rev l.
Proof. symmetry. apply rev_alt. Qed.

Lemma tfold_right_eq {A B} (f : A -> B -> B) last l : tfold_right f last l = fold_right f last l.
Proof.
  unfold tfold_right. set (finish := fold_left _).
  enough (Runs : forall skip, exists starts,
            (forall found, run_starts l skip found = starts ++ found) /\
            fold_run f skip l (finish starts last) = fold_right f last l)
    by (destruct (Runs run_length) as (starts & -> & <-); now rewrite app_nil_r).
  induction l as [|x l IH]; intros [|skip]; try now exists [].
  - destruct (IH (pred run_length)) as (starts & Starts & Folded). exists (starts ++ [x :: l]).
    split; [intros found; rewrite <- app_assoc; apply Starts|].
    unfold finish. rewrite fold_left_app. exact (f_equal (f x) Folded).
  - destruct (IH skip) as (starts & Starts & Folded). exists starts.
    split; [exact Starts|exact (f_equal (f x) Folded)].
Qed.
Global Opaque tfold_right.

Lemma tapp_eq {A} (l m : list A) : l +++ m = l ++ m.
Proof.
  assert (Copied : tfold_right cons m l = l ++ m)
    by (rewrite tfold_right_eq; induction l; cbn; congruence).
  destruct l as [|x [|y l]], m; try easy; now rewrite app_nil_r.
Qed.

Lemma tflat_map_eq {A B} (f : A -> list B) l : tflat_map f l = flat_map f l.
Proof.
  assert (Folded : tfold_right (fun x done => f x +++ done) [] l = flat_map f l).
  { rewrite tfold_right_eq. induction l as [|x l IH]; cbn; now rewrite ?tapp_eq, ?IH. }
  destruct l as [|x [|y l]]; try easy. cbn. now rewrite app_nil_r.
Qed.

Lemma over_children_eq {A B} (f : A -> list B) l : over_children f l = tflat_map f l.
Proof.
  unfold over_children. rewrite reverse_eq, tflat_map_eq.
  induction l as [|x l IH] using rev_ind; [easy|]. rewrite fold_left_app, flat_map_app. cbn.
  now rewrite rev_append_rev, rev_app_distr, IH, rev_involutive, app_nil_r.
Qed.

Lemma tmap_eq {A B} (f : A -> B) l : tmap f l = map f l.
Proof.
  assert (Folded : tfold_right (fun x done => f x :: done) [] l = map f l)
    by (rewrite tfold_right_eq; induction l; cbn; congruence).
  now destruct l as [|x [|y l]].
Qed.

Lemma tfilter_eq {A} (keep : A -> bool) l : tfilter keep l = filter keep l.
Proof.
  unfold tfilter. rewrite tfold_right_eq. induction l as [|x l IH]; cbn; now rewrite ?IH.
Qed.

Lemma size_eq {A} (l : list A) : size l = Z.of_nat (length l).
Proof.
  unfold size. induction l as [|x l IH] using rev_ind; [easy|].
  rewrite fold_left_app, app_length, IH. cbn. lia.
Qed.

Lemma in_each {A B} (f : A -> list B) l y :
  In y (tflat_map f l) <-> exists x, In x l /\ In y (f x).
Proof. rewrite tflat_map_eq. apply in_flat_map. Qed.

Lemma in_tmap {A B} (f : A -> B) l y : In y (tmap f l) <-> exists x, In x l /\ y = f x.
Proof. rewrite tmap_eq, in_map_iff. firstorder. Qed.

Lemma in_tfilter {A} (keep : A -> bool) l x : In x (tfilter keep l) <-> In x l /\ keep x = true.
Proof. rewrite tfilter_eq. apply filter_In. Qed.

Lemma in_tapp {A} (l m : list A) x : In x (l +++ m) <-> In x l \/ In x m.
Proof. rewrite tapp_eq. apply in_app_iff. Qed.

Lemma in_when {A} (b : bool) (l : list A) x : In x (when b; l) <-> b = true /\ In x l.
Proof. destruct b; cbn; intuition easy. Qed.

Lemma in_one {A} (x y : A) : In x [y] <-> x = y.
Proof. cbn. intuition. Qed.

Lemma in_optional {A} (o : option A) x : In x (optional o) <-> o = Some x.
Proof. destruct o; cbn; intuition congruence. Qed.

Lemma is_empty_spec {A} (l : list A) : is_empty l = true <-> l = [].
Proof. now destruct l. Qed.

Lemma negb_spec b (P : Prop) : (b = true <-> P) -> (negb b = true <-> ~ P).
Proof. intros <-. now destruct b. Qed.

Lemma andb_spec a b (P Q : Prop) :
  (a = true <-> P) -> (b = true <-> Q) -> (a && b = true <-> P /\ Q).
Proof. intros <- <-. apply andb_true_iff. Qed.

Lemma orb_spec a b (P Q : Prop) :
  (a = true <-> P) -> (b = true <-> Q) -> (a || b = true <-> P \/ Q).
Proof. intros <- <-. apply orb_true_iff. Qed.

Lemma existsb_spec {A} (test : A -> bool) (P : A -> Prop) l :
  (forall x, test x = true <-> P x) -> (existsb test l = true <-> exists x, In x l /\ P x).
Proof. intros H. rewrite existsb_exists. now setoid_rewrite H. Qed.

Lemma forallb_spec {A} (test : A -> bool) (P : A -> Prop) l :
  (forall x, In x l -> test x = true <-> P x) ->
  (forallb test l = true <-> forall x, In x l -> P x).
Proof. intros H. rewrite forallb_forall. split; intros All x Hx; apply (H x Hx); auto. Qed.

Lemma not_all {A} (test : A -> bool) l :
  negb (forallb test l) = true <-> exists x, In x l /\ negb (test x) = true.
Proof.
  rewrite <- existsb_exists. induction l as [|x l IH]; cbn; [easy|].
  now rewrite negb_andb, !orb_true_iff, IH.
Qed.

Lemma none_fails {A} (test : A -> bool) l :
  is_empty (each x <- l; when negb (test x); [x]) = forallb test l.
Proof. rewrite tflat_map_eq. induction l as [|x l IH]; cbn; [easy|]. now destruct (test x). Qed.

Global Opaque tapp tmap tfilter size.

(** Turns membership of a comprehension into the formula that it stands for. A rewrite that fails
    is slow, so each is tried only if its function occurs. *)
Ltac comprehend :=
  repeat match goal with
    | |- context [@tapp] => setoid_rewrite in_tapp
    | |- context [@tflat_map] => setoid_rewrite in_each
    | |- context [@tmap] => setoid_rewrite in_tmap
    | |- context [@tfilter] => setoid_rewrite in_tfilter
    | |- context [if _ then _ else []] => setoid_rewrite in_when
    | |- context [@optional] => setoid_rewrite in_optional
    | |- context [@cons] => setoid_rewrite in_one
    end.

(** Each item with its position, from 0. *)
Definition numbered {A} (l : list A) : list (Z * A) :=
  reverse (snd (fold_left (fun '(n, done) x => (n + 1, (n, x) :: done)) l (0, []))).

(** The item at a position, from 0. *)
Fixpoint item {A} (l : list A) (position : Z) : option A :=
  match l with
  | [] => None
  | x :: rest => if position =? 0 then Some x else item rest (position - 1)
  end.

Fixpoint zip_onto {A B} (l : list A) (m : list B) (done : list (A * B)) : list (A * B) :=
  match l, m with
  | x :: l, y :: m => zip_onto l m ((x, y) :: done)
  | _, _ => reverse done
  end.
Definition zip {A B} (l : list A) (m : list B) : list (A * B) := zip_onto l m [].

Lemma zip_eq {A B} (l : list A) (m : list B) : zip l m = combine l m.
Proof.
  unfold zip. change (combine l m) with (rev [] ++ combine l m). generalize (@nil (A * B)).
  revert m. induction l as [|x l IH]; intros [|y m] done; cbn;
    rewrite ?reverse_eq, ?app_nil_r; try easy.
  rewrite IH. cbn. now rewrite <- app_assoc.
Qed.

(** 0, 1, ..., n - 1. *)
Definition range (n : Z) : list Z := snd (Z.iter n (fun '(k, l) => (k - 1, k - 1 :: l)) (n, [])).

Lemma in_range n i : In i (range n) <-> 0 <= i < n.
Proof.
  unfold range. destruct n as [|p|p]; [cbn; lia| |cbn; lia]. cbn [Z.iter].
  set (step := fun '(k, l) => _).
  assert (H : forall top, let '(k, l) := Pos.iter step (top, []) p in
                          k = top - Z.pos p /\ (In i l <-> k <= i < top)).
  { intros top. induction p as [|p IH] using Pos.peano_ind; [cbn; lia|].
    rewrite Pos.iter_succ. destruct (Pos.iter step (top, []) p) as [k l].
    cbn [step In]. destruct IH as [Hk ->]. lia. }
  specialize (H (Z.pos p)). destruct (Pos.iter step _ p) as [k l].
  cbn [snd]. destruct H as [Hk ->]. lia.
Qed.
