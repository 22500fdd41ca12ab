(** Hash tables, and the fast forms of [filter], [In] and duplicate removal that they give. *)

From Sheafcheck Require Export Base.Keys.

Section Table.
  Context {K V : Type} `{Key K}.

  (** A search tree whose pivots halve the range of hashes, so it is shallow in whatever order it
      is filled. *)
  Inductive table :=
    Empty | Node (left : table) (pivot h : Z) (key : K) (value : V) (right : table).

  Fixpoint get_hashed (t : table) (h : Z) (k : K) : option V :=
    match t with
    | Empty => None
    | Node l pivot h' k' v r =>
        if (h =? h') && equal k k' then Some v
        else if h <? pivot then get_hashed l h k else get_hashed r h k
    end.

  Fixpoint update_hashed (t : table) (low high h : Z) (k : K) (f : option V -> V) : table :=
    match t with
    | Empty => Node Empty (Z.shiftr (low + high) 1) h k (f None) Empty
    | Node l pivot h' k' v r =>
        if (h =? h') && equal k k' then Node l pivot h' k' (f (Some v)) r
        else if h <? pivot then Node (update_hashed l low pivot h k f) pivot h' k' v r
        else Node l pivot h' k' v (update_hashed r pivot high h k f)
    end.

  Definition get t k := get_hashed t (hash k) k.
  Definition update t k f := update_hashed t 0 hash_modulus (hash k) k f.
  Definition put t k v := update t k (fun _ => v).

  Lemma get_update t k f k' :
    get (update t k f) k' = if equal k' k then Some (f (get t k)) else get t k'.
  Proof.
    unfold get, update. generalize 0 hash_modulus. destruct (equalP k' k) as [->|Other].
    - induction t as [|l IHl pivot h j v r IHr]; intros low high; cbn.
      + now rewrite Z.eqb_refl, equal_refl.
      + destruct (_ && _) eqn:Same; [|destruct (hash k <? pivot) eqn:Less]; cbn;
          now rewrite Same, ?Less.
    - induction t as [|l IHl pivot h j v r IHr]; intros low high; cbn.
      + destruct (equalP k' k); [easy|]. rewrite andb_false_r. now destruct (_ <? _).
      + destruct (_ && equal k j) eqn:Same;
          [|destruct (hash k <? pivot); cbn; now rewrite ?IHl, ?IHr].
        apply andb_true_iff in Same as [_ <-%equal_spec]. cbn.
        destruct (equalP k' k); [easy|]. now rewrite andb_false_r.
  Qed.

  Fixpoint entries_onto (t : table) (rest : list (K * V)) : list (K * V) :=
    match t with
    | Empty => rest
    | Node l _ _ k v r => entries_onto l ((k, v) :: entries_onto r rest)
    end.
  Definition entries t := entries_onto t [].

  Lemma entries_node l pivot h k v r :
    entries (Node l pivot h k v r) = entries l ++ (k, v) :: entries r.
  Proof.
    assert (Onto : forall t rest, entries_onto t rest = entries t ++ rest).
    { unfold entries. induction t as [|a IHa ? ? ? ? b IHb]; intros rest; cbn; [easy|].
      now rewrite IHa, IHb, (IHa (_ :: _)), <- app_assoc. }
    unfold entries at 1. cbn. now rewrite Onto.
  Qed.

  (** An update changes one entry in place, or adds one. *)
  Lemma entries_update t k f : exists before after,
    entries (update t k f) = before ++ (k, f (get t k)) :: after /\
    entries t = before ++ map (pair k) (optional (get t k)) ++ after.
  Proof.
    unfold get, update. generalize 0 hash_modulus.
    induction t as [|l IHl pivot h j v r IHr]; intros low high; [now exists [], []|].
    cbn [get_hashed update_hashed]. destruct (_ && _) eqn:Same; [|destruct (hash k <? pivot)];
      rewrite !entries_node.
    - apply andb_true_iff in Same as [_ <-%equal_spec]. now exists (entries l), (entries r).
    - destruct (IHl low pivot) as (a & b & -> & ->). exists a, (b ++ (j, v) :: entries r).
      now rewrite <- !app_assoc.
    - destruct (IHr pivot high) as (a & b & -> & ->). exists (entries l ++ (j, v) :: a), b.
      now rewrite <- !app_assoc.
  Qed.

  Definition Coherent (t : table) : Prop :=
    NoDup (map fst (entries t)) /\ forall k v, In (k, v) (entries t) <-> get t k = Some v.

  Lemma update_coherent t k f : Coherent t -> Coherent (update t k f).
  Proof.
    intros [Unique Found]. unfold Coherent. setoid_rewrite get_update.
    destruct (entries_update t k f) as (a & b & -> & Old). rewrite Old in *. clear Old.
    assert (Rest : NoDup (map fst (a ++ b)) /\ ~ In k (map fst (a ++ b))).
    { destruct (get t k) eqn:Got; cbn in *.
      - rewrite map_app in *. now apply NoDup_remove.
      - split; [easy|]. intros ([j v] & <- & Hin%Found)%in_map_iff. cbn in *. congruence. }
    split.
    - rewrite map_app in *. now apply (NoDup_Add (Add_app k _ _)).
    - intros j v. specialize (Found j v). rewrite !in_app_iff in *. cbn.
      destruct (equalP j k) as [->|Other].
      + assert (~ In (k, v) (a ++ b)) by (intros Hin%(in_map fst); tauto).
        rewrite in_app_iff in *. intuition congruence.
      + rewrite <- Found. destruct (get t k); cbn; intuition congruence.
  Qed.
End Table.
Arguments table : clear implicits.
Global Opaque get update entries.

Definition lookup {K A} `{Key K} (t : table K (list A)) (k : K) : list A :=
  match get t k with Some items => items | None => [] end.

Lemma lookup_put {K A} `{Key K} (t : table K (list A)) k items k' :
  lookup (put t k items) k' = if equal k' k then items else lookup t k'.
Proof. unfold lookup, put. rewrite get_update. now destruct (equal k' k). Qed.

Section Index.
  Context {K A : Type} `{Key K} (key : A -> K).

  Definition having (k : K) (l : list A) : list A := filter (fun x => equal k (key x)) l.

  Lemma in_having k l x : In x (having k l) <-> In x l /\ key x = k.
  Proof. unfold having. rewrite filter_In, equal_spec. intuition. Qed.

  Definition insert (t : table K (list A)) (x : A) :=
    update t (key x) (fun old => match old with Some items => x :: items | None => [x] end).
  Definition index_by (l : list A) : table K (list A) := fold_left insert (reverse l) Empty.
  Definition groups (l : list A) : list (K * list A) := entries (index_by l).

  Lemma index_cons x l : index_by (x :: l) = insert (index_by l) x.
  Proof. unfold index_by. rewrite !reverse_eq. cbn. now rewrite fold_left_app. Qed.

  Lemma get_index l k :
    get (index_by l) k = match having k l with [] => None | items => Some items end.
  Proof.
    revert k. induction l as [|x l IH]; intros k; [reflexivity|].
    rewrite index_cons. unfold insert. rewrite get_update, !IH. cbn.
    destruct (equalP k (key x)) as [->|]; [|easy]. unfold having. now destruct (filter _ l).
  Qed.

  Lemma lookup_index l k : lookup (index_by l) k = having k l.
  Proof. unfold lookup. rewrite get_index. now destruct (having k l). Qed.

  Lemma in_lookup l k x : In x (lookup (index_by l) k) <-> In x l /\ key x = k.
  Proof. rewrite lookup_index. apply in_having. Qed.

  Lemma index_coherent l : Coherent (index_by l).
  Proof.
    induction l as [|x l IH]; [split; [constructor|easy]|].
    rewrite index_cons. now apply update_coherent.
  Qed.

  Lemma groups_unique l : NoDup (map fst (groups l)).
  Proof. apply index_coherent. Qed.

  Lemma in_groups l k items : In (k, items) (groups l) <-> items = having k l /\ items <> [].
  Proof.
    unfold groups. rewrite (proj2 (index_coherent l)), get_index.
    destruct (having k l); intuition congruence.
  Qed.

  Lemma group_of l x : In x l -> In (key x, having (key x) l) (groups l).
  Proof.
    intros Hx. apply in_groups. split; [easy|]. intros None.
    apply (@in_nil _ x). rewrite <- None. now apply in_having.
  Qed.

  Lemma in_group_keys l k : In k (map fst (groups l)) <-> exists x, In x l /\ key x = k.
  Proof.
    rewrite in_map_iff. split.
    - intros ([j [|x items]] & <- & [Items ?]%in_groups); [easy|].
      exists x. apply in_having. cbn [fst]. rewrite <- Items. now left.
    - intros (x & Hx%group_of & <-). now eexists (_, _); split; [|exact Hx].
  Qed.

  Lemma some_group l (P : K * list A -> Prop) :
    (exists g, In g (groups l) /\ P g) <->
    exists k, (exists x, In x l /\ key x = k) /\ P (k, having k l).
  Proof.
    split.
    - intros ([k items] & Group & Holds). exists k. split.
      + now apply (in_map fst), in_group_keys in Group.
      + now apply in_groups in Group as [<- _].
    - intros (k & (x & Hx%group_of & <-) & Holds). eauto.
  Qed.
End Index.
Global Opaque index_by groups.

Section Sets.
  Context {A : Type} `{Key A}.

  Definition set_of (l : list A) : table A (list A) := index_by (fun x => x) l.
  Definition contains (s : table A (list A)) (x : A) : bool := negb (is_empty (lookup s x)).

  Lemma contains_spec l x : contains (set_of l) x = true <-> In x l.
  Proof.
    unfold contains, set_of. pose proof (in_lookup (fun x : A => x) l x) as Hin.
    destruct (lookup _ x) as [|y rest]; cbn in *.
    - split; [easy|]. intros Hx. now destruct (proj2 (Hin x)).
    - split; [|easy]. now destruct (proj1 (Hin y)) as [? <-]; auto.
  Qed.

  Definition subset (l m : list A) : bool := forallb (contains (set_of m)) l.
  Definition same_set (l m : list A) : bool := subset l m && subset m l.

  Lemma same_set_spec l m : same_set l m = true <-> forall x, In x l <-> In x m.
  Proof.
    unfold same_set, subset. rewrite andb_true_iff, !forallb_forall.
    setoid_rewrite contains_spec. firstorder.
  Qed.

  Fixpoint distinct_few (l : list A) : list A :=
    match l with
    | [] => []
    | x :: rest => if member x rest then distinct_few rest else x :: distinct_few rest
    end.

  Definition few := 8.

  (** The items of [l], once each. *)
  Definition distinct (l : list A) : list A :=
    if size l <=? few then distinct_few l else tmap fst (groups (fun x => x) l).

  Lemma in_distinct_few l x : In x (distinct_few l) <-> In x l.
  Proof.
    induction l as [|y l IH]; cbn; [easy|].
    destruct (member y l) eqn:Seen; cbn; rewrite IH; [|easy].
    apply member_spec in Seen. intuition congruence.
  Qed.

  Lemma in_distinct l x : In x (distinct l) <-> In x l.
  Proof.
    unfold distinct. destruct (_ <=? _); [apply in_distinct_few|].
    rewrite tmap_eq, in_group_keys. split; [now intros (y & ? & <-)|eauto].
  Qed.

  Lemma distinct_unique l : NoDup (distinct l).
  Proof.
    unfold distinct. destruct (_ <=? _); [|rewrite tmap_eq; apply groups_unique].
    induction l as [|y l IH]; cbn; [constructor|]. destruct (member y l) eqn:Seen; [easy|].
    constructor; [|easy]. rewrite in_distinct_few, <- member_spec. congruence.
  Qed.
End Sets.
Global Opaque distinct contains set_of.
