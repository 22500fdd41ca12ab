(** The sheaf condition for functions on overlapping sets, as documents, tables and arrays are. *)

From Sheafcheck Require Export Base.Lists.

Section Gluing.
  Context {Point Value : Type}.

  (** A function on a set of points: [None] outside it. *)
  Definition partial_function : Type := Point -> option Value.

  Definition AgreeOnOverlaps (pieces : list partial_function) : Prop :=
    forall f g p x y, In f pieces -> In g pieces -> f p = Some x -> g p = Some y -> x = y.

  (** [whole] is defined on the union, and is each piece on that piece's set. *)
  Definition Glues (pieces : list partial_function) (whole : partial_function) : Prop :=
    forall p x, whole p = Some x <-> exists f, In f pieces /\ f p = Some x.

  Fixpoint first_defined (pieces : list partial_function) (p : Point) : option Value :=
    match pieces with
    | [] => None
    | f :: rest => match f p with Some x => Some x | None => first_defined rest p end
    end.

  Lemma first_defined_spec pieces p :
    match first_defined pieces p with
    | Some x => exists f, In f pieces /\ f p = Some x
    | None => forall f, In f pieces -> f p = None
    end.
  Proof.
    induction pieces as [|f rest IH]; cbn; [easy|]. destruct (f p) eqn:Here; [eauto|].
    destruct (first_defined rest p); [firstorder|]. intros g [<-|]; auto.
  Qed.

  Theorem compatible_functions_glue_uniquely pieces : AgreeOnOverlaps pieces ->
    exists whole, Glues pieces whole /\ forall other, Glues pieces other -> forall p,
      other p = whole p.
  Proof.
    intros Agreed. exists (first_defined pieces).
    assert (Whole : Glues pieces (first_defined pieces)).
    { intros p x. pose proof (first_defined_spec pieces p) as First.
      split; [now intros Found; rewrite Found in First|]. intros (f & Hf & Hx).
      destruct (first_defined pieces p) as [y|]; [|now rewrite (First f Hf) in Hx].
      destruct First as (g & Hg & Hy). f_equal. eauto. }
    split; [easy|]. intros other Other p.
    destruct (other p) as [x|] eqn:Hx; [symmetry; now apply Whole, Other|].
    destruct (first_defined pieces p) as [y|] eqn:Hy; [|easy].
    apply Whole, Other in Hy. congruence.
  Qed.

  Theorem mismatch_rules_out_gluing pieces f g p x y :
    In f pieces -> In g pieces -> f p = Some x -> g p = Some y -> x <> y ->
    forall whole, ~ Glues pieces whole.
  Proof.
    intros Hf Hg Hx Hy Differ whole Whole.
    assert (whole p = Some x /\ whole p = Some y) as [] by (split; apply Whole; eauto). congruence.
  Qed.
End Gluing.
