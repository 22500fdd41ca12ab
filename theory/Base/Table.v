(** Hash tables, and the fast forms of [filter], [In] and duplicate removal that they give. *)

From Sheafcheck Require Export Base.Keys.

(** A key's route is read two bits at a time. As with [hash], no proof depends on which route
    it is. *)
Definition route_of (h : digest) : digest := h.
Definition turn (route : digest) : bool * bool := (Z.testbit route 1, Z.testbit route 0).
Definition onward (route : digest) : digest := Z.shiftr route 2.
Definition same_route (a b : digest) : bool := a =? b.

Lemma same_route_refl route : same_route route route = true.
Proof. apply Z.eqb_refl. Qed.
Global Opaque route_of turn onward same_route.

Section Table.
  Context {K V : Type} `{Key K}.

  (** A tree in which a key lies at the first free spot on its route, so it is shallow in whatever
      order it is filled. [rest] is what remains of that route. *)
  Inductive table :=
  | Empty
  | Single (rest : digest) (key : K) (value : V)
  | Fork (rest : digest) (key : K) (value : V) (a b c d : table).

  Fixpoint get_along (t : table) (route : digest) (k : K) : option V :=
    match t with
    | Empty => None
    | Single rest j v => if same_route route rest && equal k j then Some v else None
    | Fork rest j v a b c d =>
        if same_route route rest && equal k j then Some v else
        let below := match turn route with
                     | (false, false) => a | (false, true) => b
                     | (true, false) => c | (true, true) => d
                     end in
        get_along below (onward route) k
    end.

  Fixpoint update_along (t : table) (route : digest) (k : K) (f : option V -> V) : table :=
    match t with
    | Empty => Single route k (f None)
    | Single rest j v =>
        if same_route route rest && equal k j then Single rest j (f (Some v)) else
        let new := Single (onward route) k (f None) in
        match turn route with
        | (false, false) => Fork rest j v new Empty Empty Empty
        | (false, true) => Fork rest j v Empty new Empty Empty
        | (true, false) => Fork rest j v Empty Empty new Empty
        | (true, true) => Fork rest j v Empty Empty Empty new
        end
    | Fork rest j v a b c d =>
        if same_route route rest && equal k j then Fork rest j (f (Some v)) a b c d else
        match turn route with
        | (false, false) => Fork rest j v (update_along a (onward route) k f) b c d
        | (false, true) => Fork rest j v a (update_along b (onward route) k f) c d
        | (true, false) => Fork rest j v a b (update_along c (onward route) k f) d
        | (true, true) => Fork rest j v a b c (update_along d (onward route) k f)
        end
    end.

  Definition get t k := match t with Empty => None | _ => get_along t (route_of (hash k)) k end.
  Definition update t k f := update_along t (route_of (hash k)) k f.
  Definition put t k v := update t k (fun _ => v).

  Lemma get_eq t k : get t k = get_along t (route_of (hash k)) k.
  Proof. now destruct t. Qed.

  Lemma get_updated t k f : forall route,
    get_along (update_along t route k f) route k = Some (f (get_along t route k)).
  Proof.
    induction t as [|rest j v|rest j v a IHa b IHb c IHc d IHd]; intros route; cbn.
    1: now rewrite same_route_refl, equal_refl.
    all: destruct (_ && equal k j) eqn:Same; [cbn; now rewrite Same|].
    all: destruct (turn route) as [[] []] eqn:Turn; cbn; rewrite Same, Turn; cbn;
      now rewrite ?same_route_refl, ?equal_refl.
  Qed.

  Lemma get_other t k f k' : equal k' k = false -> forall route route',
    get_along (update_along t route k f) route' k' = get_along t route' k'.
  Proof.
    intros Other.
    induction t as [|rest j v|rest j v a IHa b IHb c IHc d IHd]; intros route route'; cbn.
    1: now rewrite Other, andb_false_r.
    all: destruct (_ && equal k j) eqn:Same;
      [apply andb_true_iff in Same as [_ <-%equal_spec]; cbn; now rewrite Other, andb_false_r|].
    all: destruct (turn route) as [[] []]; cbn; destruct (turn route') as [[] []]; cbn;
      now rewrite ?Other, ?andb_false_r, ?IHa, ?IHb, ?IHc, ?IHd.
  Qed.

  Lemma get_update t k f k' :
    get (update t k f) k' = if equal k' k then Some (f (get t k)) else get t k'.
  Proof.
    rewrite !get_eq. destruct (equal k' k) eqn:Same; [|now apply get_other].
    apply equal_spec in Same as ->. apply get_updated.
  Qed.

  Fixpoint entries_onto (t : table) (more : list (K * V)) : list (K * V) :=
    match t with
    | Empty => more
    | Single _ k v => (k, v) :: more
    | Fork _ k v a b c d =>
        (k, v) :: entries_onto a (entries_onto b (entries_onto c (entries_onto d more)))
    end.
  Definition entries t := entries_onto t [].

  Lemma entries_onto_eq t : forall more, entries_onto t more = entries t ++ more.
  Proof.
    unfold entries. induction t as [| |rest j v a IHa b IHb c IHc d IHd]; intros more; try easy.
    cbn. now rewrite !(IHa (entries_onto b _)), !(IHb (entries_onto c _)),
      !(IHc (entries_onto d _)), IHd, <- !app_assoc.
  Qed.

  (** [new] is [old] with the entry for [k] changed in place, or added. *)
  Definition Changed (k : K) (f : option V -> V) (was : option V) (new old : list (K * V)) : Prop :=
    exists before after,
      new = before ++ (k, f was) :: after /\ old = before ++ map (pair k) (optional was) ++ after.

  Lemma changed_later k f was new old l :
    Changed k f was new old -> Changed k f was (l ++ new) (l ++ old).
  Proof. intros (x & y & -> & ->). exists (l ++ x), y. now rewrite <- !app_assoc. Qed.

  Lemma changed_earlier k f was new old l :
    Changed k f was new old -> Changed k f was (new ++ l) (old ++ l).
  Proof. intros (x & y & -> & ->). exists x, (y ++ l). now rewrite <- !app_assoc. Qed.

  Lemma entries_fork rest k v a b c d :
    entries (Fork rest k v a b c d) = [(k, v)] ++ entries a ++ entries b ++ entries c ++ entries d.
  Proof. unfold entries at 1. cbn. now rewrite !entries_onto_eq, app_nil_r. Qed.

  Fixpoint all_values (test : V -> bool) (t : table) : bool :=
    match t with
    | Empty => true
    | Single _ _ v => test v
    | Fork _ _ v a b c d =>
        test v && all_values test a && all_values test b && all_values test c && all_values test d
    end.

  Lemma all_values_eq test t : all_values test t = forallb (fun e => test (snd e)) (entries t).
  Proof.
    induction t as [| |rest j v a IHa b IHb c IHc d IHd]; [easy|cbn; now rewrite andb_true_r|].
    rewrite entries_fork, !forallb_app. cbn [all_values forallb snd].
    now rewrite IHa, IHb, IHc, IHd, andb_true_r, !andb_assoc.
  Qed.

  Lemma entries_update t k f : Changed k f (get t k) (entries (update t k f)) (entries t).
  Proof.
    rewrite get_eq. unfold update. generalize (route_of (hash k)).
    induction t as [|rest j v|rest j v a IHa b IHb c IHc d IHd]; intros route;
      [now exists [], []|..]; cbn [get_along update_along]; destruct (_ && _) eqn:Same;
      try (apply andb_true_iff in Same as [_ <-%equal_spec]; now eexists [], _).
    - destruct (turn route) as [[] []]; now exists [(j, v)], [].
    - destruct (turn route) as [[] []]; rewrite !entries_fork;
        auto 6 using changed_later, changed_earlier.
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

Fixpoint keys_onto {K V} (t : table K V) (more : list K) : list K :=
  match t with
  | Empty => more
  | Single _ k _ => k :: more
  | Fork _ k _ a b c d => k :: keys_onto a (keys_onto b (keys_onto c (keys_onto d more)))
  end.

Fixpoint map_values {K V W} (f : V -> W) (t : table K V) : table K W :=
  match t with
  | Empty => Empty
  | Single rest k v => Single rest k (f v)
  | Fork rest k v a b c d =>
      Fork rest k (f v) (map_values f a) (map_values f b) (map_values f c) (map_values f d)
  end.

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
  Definition index_by (l : list A) : table K (list A) :=
    tfold_right (fun x t => insert t x) Empty l.
  Definition groups (l : list A) : list (K * list A) := entries (index_by l).

  Lemma index_cons x l : index_by (x :: l) = insert (index_by l) x.
  Proof. unfold index_by. now rewrite !tfold_right_eq. Qed.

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

  Definition set_of (l : list A) : table A unit := tfold_right (fun x s => put s x tt) Empty l.
  Definition contains (s : table A unit) (x : A) : bool :=
    match get s x with Some _ => true | None => false end.

  Lemma contains_spec l x : contains (set_of l) x = true <-> In x l.
  Proof.
    unfold contains, set_of, put. rewrite tfold_right_eq.
    induction l as [|y l IH]; [easy|]. cbn [fold_right In]. rewrite get_update, <- IH.
    destruct (equalP x y); intuition congruence.
  Qed.

  Definition subset (l m : list A) : bool := forallb (contains (set_of m)) l.

  (** For each item, whether it is in [l] and whether it is in [m]. *)
  Definition sides (l m : list A) : table A (bool * bool) :=
    let also_in_m old := match old with Some (true, _) => (true, true) | _ => (false, true) end in
    tfold_right (fun x t => update t x also_in_m)
      (tfold_right (fun x t => put t x (true, false)) Empty l) m.

  Lemma get_sides l m x :
    get (sides l m) x = if member x l || member x m then Some (member x l, member x m) else None.
  Proof.
    unfold sides, put, member. rewrite !tfold_right_eq. revert x.
    induction m as [|y m IHm]; [induction l as [|y l IH]; [easy|]|]; intros x;
      cbn [fold_right existsb] in *; rewrite get_update.
    - rewrite IH. now destruct (equal x y).
    - rewrite !IHm. destruct (equalP x y) as [->|]; [|easy].
      now destruct (existsb _ l), (existsb _ m).
  Qed.

  Lemma sides_coherent l m : Coherent (sides l m).
  Proof.
    unfold sides. rewrite !tfold_right_eq. induction m; [induction l|]; cbn [fold_right];
      [split; [constructor|easy]|now apply update_coherent..].
  Qed.

  Definition same_set (l m : list A) : bool :=
    all_values (fun found => fst found && snd found) (sides l m).

  Lemma same_set_spec l m : same_set l m = true <-> forall x, In x l <-> In x m.
  Proof.
    unfold same_set. rewrite all_values_eq, forallb_forall. split.
    - intros All x. specialize (All (x, (member x l, member x m))).
      rewrite (proj2 (sides_coherent l m)), get_sides in All. rewrite <- !member_spec.
      destruct (member x l), (member x m); cbn in All; intuition.
    - intros Same [x found]. rewrite (proj2 (sides_coherent l m)), get_sides.
      specialize (Same x). rewrite <- !member_spec in Same.
      destruct (member x l), (member x m); intros [= <-]; cbn; intuition.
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
