(** The size and the greatest member of a set given by a predicate, and how lists compute them. *)

From Coq Require Import Permutation Lqa.
From Sheafcheck Require Export Base.Table.

(** [l] holds every [x] with [P x], once, and nothing else. *)
Definition Enumerates {A} (P : A -> Prop) (l : list A) : Prop :=
  NoDup l /\ forall x, In x l <-> P x.

(** Exactly [n] things satisfy [P]. *)
Definition Counts {A} (P : A -> Prop) (n : Z) : Prop := exists l, Enumerates P l /\ n = size l.

(** [g] is the greatest number that satisfies [P]. *)
Definition Greatest (P : Q -> Prop) (g : Q) : Prop :=
  (exists d, P d /\ (d == g)%Q) /\ forall d, P d -> (d <= g)%Q.

Lemma counts_iff {A} (P : A -> Prop) l n : Enumerates P l -> Counts P n <-> n = size l.
Proof.
  intros Hl. split; [|now exists l]. intros (m & Hm & ->). rewrite !size_eq. f_equal.
  apply Permutation_length, NoDup_Permutation; [apply Hm|apply Hl|].
  intros x. now rewrite (proj2 Hm), (proj2 Hl).
Qed.

Lemma counts_spec {A} (P : A -> Prop) l n : Enumerates P l -> (n =? size l) = true <-> Counts P n.
Proof. intros Hl. now rewrite Z.eqb_eq, (counts_iff P l). Qed.

Lemma enumerates_distinct {A} `{Key A} (P : A -> Prop) l :
  (forall x, In x l <-> P x) -> Enumerates P (distinct l).
Proof. intros Hl. split; [apply distinct_unique|]. intros x. now rewrite in_distinct. Qed.

Lemma enumerates_having {K A} `{Key K} (key : A -> K) P l k :
  Enumerates P l -> Enumerates (fun x => P x /\ key x = k) (having key k l).
Proof.
  intros [Unique Hl]. split; [now apply NoDup_filter|]. intros x. now rewrite in_having, Hl.
Qed.

Lemma enumerates_filter {A} (P Q : A -> Prop) keep l :
  Enumerates P l -> (forall x, keep x = true <-> Q x) ->
  Enumerates (fun x => P x /\ Q x) (tfilter keep l).
Proof.
  intros [Unique Hl] Kept. split; [rewrite tfilter_eq; now apply NoDup_filter|].
  intros x. now rewrite in_tfilter, Hl, Kept.
Qed.

Lemma nonempty_spec {A} (l : list A) : negb (is_empty l) = true <-> exists x, In x l.
Proof. destruct l as [|x l]; cbn; [split; [easy|now intros []]|split; eauto]. Qed.

Lemma enumerates_nothing {A} (P : A -> Prop) l :
  Enumerates P l -> is_empty l = true <-> forall x, ~ P x.
Proof.
  intros [_ Hl]. setoid_rewrite <- Hl. destruct l as [|x l]; [split; auto|].
  split; [easy|]. intros None. destruct (None x). now left.
Qed.

Lemma tally_spec {K A} `{Key K} (key : A -> K) P l k n : Enumerates P l ->
  (n =? size (lookup (index_by key l) k)) = true <-> Counts (fun x => P x /\ key x = k) n.
Proof. intros Hl. rewrite lookup_index. now apply counts_spec, enumerates_having. Qed.

Lemma NoDup_append {A} (l m : list A) :
  NoDup l -> NoDup m -> (forall x, In x l -> ~ In x m) -> NoDup (l ++ m).
Proof.
  induction 1 as [|x l New _ IH]; cbn; intros Hm Apart; [easy|].
  constructor; [rewrite in_app_iff; firstorder|auto].
Qed.

(** Parts that lie under different keys do not repeat each other. *)
Lemma NoDup_parts {K A} (key : A -> K) (parts : list (K * list A)) :
  NoDup (map fst parts) ->
  (forall k items, In (k, items) parts -> NoDup items /\ forall x, In x items -> key x = k) ->
  NoDup (tflat_map snd parts).
Proof.
  rewrite tflat_map_eq. induction parts as [|[k items] parts IH]; cbn; [constructor|].
  intros [New Unique]%NoDup_cons_iff Each. destruct (Each k items) as [Own Keyed]; [auto|].
  apply NoDup_append; auto. intros x <-%Keyed ([j others] & Hj & Hx)%in_flat_map.
  apply New, in_map_iff. exists (j, others). split; [|easy]. symmetry. apply (Each j others); auto.
Qed.

Lemma NoDup_keys_filter {K A} (keep : K * A -> bool) l :
  NoDup (map fst l) -> NoDup (map fst (tfilter keep l)).
Proof.
  rewrite tfilter_eq. induction l as [|x l IH]; cbn; [easy|]. intros [New Unique]%NoDup_cons_iff.
  destruct (keep x); cbn; [constructor|]; auto.
  intros (y & Same & [Hy _]%filter_In)%in_map_iff. apply New. rewrite <- Same. now apply in_map.
Qed.

Definition several {A} (l : list A) : bool := match l with _ :: _ :: _ => true | _ => false end.

Lemma several_spec {A} (P : A -> Prop) l :
  Enumerates P l -> several l = true <-> exists a b, P a /\ P b /\ a <> b.
Proof.
  intros [Unique Hl]. setoid_rewrite <- Hl. destruct l as [|a [|b l]]; cbn.
  - split; [easy|now intros (x & _ & [] & _)].
  - split; [easy|]. intros (x & y & [|[]] & [|[]] & ?). congruence.
  - split; [|easy]. exists a, b. inversion Unique. cbn in *. intuition.
Qed.

(** The lists are the same multiset. *)
Definition SameCopies {A} `{Key A} (l m : list A) : Prop :=
  forall x, size (having (fun y => y) x l) = size (having (fun y => y) x m).

Definition same_copies {A} `{Key A} (l m : list A) : bool :=
  let in_l := index_by (fun y => y) l in
  let in_m := index_by (fun y => y) m in
  forallb (fun x => size (lookup in_l x) =? size (lookup in_m x)) (distinct (l +++ m)).

Lemma same_copies_spec {A} `{Key A} (l m : list A) : same_copies l m = true <-> SameCopies l m.
Proof.
  unfold same_copies. rewrite forallb_forall. setoid_rewrite lookup_index.
  setoid_rewrite Z.eqb_eq. setoid_rewrite in_distinct. setoid_rewrite in_tapp.
  split; [|now intros Same x _]. intros Same x.
  assert (Held : forall n y rest, having (fun y => y) x n = y :: rest -> In x n).
  { intros n y rest Some. enough (In y (having (fun y => y) x n)) as [? <-]%in_having by easy.
    rewrite Some. now left. }
  specialize (Same x).
  destruct (having _ x l) eqn:In_l; [destruct (having _ x m) eqn:In_m|]; eauto.
Qed.

Definition larger (a b : Q) : Q := if Qle_bool b a then a else b.

Lemma larger_spec a b : (larger a b = a /\ b <= a \/ larger a b = b /\ a <= b)%Q.
Proof.
  unfold larger. pose proof (Qle_bool_iff b a) as H. destruct (Qle_bool b a); [tauto|].
  right. split; [easy|]. apply Qlt_le_weak, Qnot_le_lt. now rewrite <- H.
Qed.

Lemma fold_larger l : forall first, let g := fold_left larger l first in
  In g (first :: l) /\ forall d, In d (first :: l) -> (d <= g)%Q.
Proof.
  induction l as [|x l IH]; intros first; cbn.
  - split; [auto|]. intros d [<-|[]]. lra.
  - destruct (IH (larger first x)) as [Member Bound]. cbn in *.
    pose proof (Bound _ (or_introl eq_refl)) as Top.
    destruct (larger_spec first x) as [[E ?]|[E ?]]; rewrite E in *;
      (split; [tauto|intros d [<-|[<-|?]]; auto; lra]).
Qed.

Definition is_greatest (l : list Q) (g : Q) : bool :=
  match l with [] => false | first :: rest => Qeq_bool (fold_left larger rest first) g end.

Lemma is_greatest_spec (P : Q -> Prop) l g :
  (forall d, In d l <-> P d) -> is_greatest l g = true <-> Greatest P g.
Proof.
  intros Hl. unfold Greatest. setoid_rewrite <- Hl.
  destruct l as [|first rest]; [split; [easy|now intros [(d & [] & _) _]]|].
  cbn [is_greatest]. rewrite Qeq_bool_iff.
  destruct (fold_larger rest first) as [Member Bound]. split.
  - intros E. split; [eauto|]. intros d Hd%Bound. lra.
  - intros [(d & Hd%Bound & E) Top]. apply Top in Member. lra.
Qed.
