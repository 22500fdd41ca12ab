(** The nullity of a matrix over each ring of a site. No modulus is tested for being prime: an
    elimination modulo n is one modulo each of its prime factors. *)

From Coq Require Import Znumtheory Lqa.
From Sheafcheck Require Export Theorems.Elimination.

Lemma rationals_domain : IsDomain rationals.
Proof.
  split; unfold Vanishes; cbn [rationals carrier Same embed add multiply]; try exact _.
  - split; intros; lra.
  - easy.
  - apply Qmult_integral.
  - intros a. destruct (Qeq_dec a 0); auto.
Qed.

Lemma residues_domain p : prime p -> IsDomain (residues p).
Proof.
  intros Prime. split; unfold Vanishes; cbn [residues carrier Same embed add multiply Qnum].
  - split; [intros a; exists 0|intros a b [k ?]; exists (- k)|
            intros a b c [j ?] [k ?]; exists (j + k)]; lia.
  - intros a b [j ?] c d [k ?]. exists (j + k). lia.
  - intros a b [j ?] c d [k ?]. exists (j * c + b * k). nia.
  - split; intros; exists 0; lia.
  - intros [?|?]%Zdivide_1; destruct Prime; lia.
  - intros a b. rewrite !Z.sub_0_r. now apply prime_mult.
  - intros a. destruct (Zdivide_dec p (a - 0)); auto.
Qed.

Lemma prime_factor n : 1 < n -> exists p, prime p /\ (p | n).
Proof.
  intros Large. generalize Large. pattern n. apply Zlt_0_ind; [|lia]. clear. intros n IH _ Large.
  destruct (prime_dec n) as [|Composite]; [eauto using Z.divide_refl|].
  destruct (not_prime_divide n Large Composite) as (d & Range & Divides).
  destruct (IH d) as (p & ? & ?); [lia..|]. eauto using Z.divide_trans.
Qed.

Definition eliminate_rationals : matrix -> attempt (Z + Q) :=
  eliminate (fun q => q) Qplus Qmult reduce is_zero
    (fun q => if is_zero q then None else Some (/ q)%Q).

Definition eliminate_modulo (n : Z) : matrix -> attempt (Z + Z) :=
  eliminate Qnum Z.add Z.mul (fun a => a mod n) (Z.eqb 0) (fun a => inverse_modulo a n).

Lemma is_zero_spec q : is_zero q = true <-> (q == 0)%Q.
Proof. unfold is_zero, Qeq. cbn. lia. Qed.

Lemma eliminate_modulo_right n a k p : eliminate_modulo n a = Ok (inl k) -> prime p -> (p | n) ->
  KernelDimension (residues p) a k.
Proof.
  intros Ended Prime Divides.
  assert (Remainder : forall b, (p | b mod n - b)).
  { intros b. apply (Z.divide_trans _ _ _ Divides). exists (- (b / n)).
    pose proof (Z_div_mod_eq_full b n). lia. }
  revert Ended. apply (eliminate_finds_dimension (residues p) (residues_domain p Prime));
    cbn [residues carrier Same embed multiply Qnum].
  - exact Remainder.
  - intros b <-%Z.eqb_eq. apply Z.divide_0_r.
  - intros b c. unfold inverse_modulo. destruct (loop _ _) as [s| |]; try easy.
    destruct (Z.eqb_spec ((b * s) mod n) 1) as [One|]; [|easy]. intros [= <-].
    destruct (Remainder (b * s)) as [j ?]. exists (- j). lia.
Qed.

(** A zero divisor splits the modulus in two. *)
Fixpoint nullity_modulo (fuel : nat) (n : Z) (a : matrix) : option Z :=
  match eliminate_modulo n a, fuel with
  | Ok (inl k), _ => if 1 <? n then Some k else None
  | Ok (inr divisor), S fuel =>
      let factor := Z.gcd divisor n in
      if negb ((1 <? factor) && (factor * (n / factor) =? n)) then None else
      match nullity_modulo fuel factor a, nullity_modulo fuel (n / factor) a with
      | Some one, Some other => Some (Z.max one other)
      | _, _ => None
      end
  | _, _ => None
  end.

Lemma nullity_of_product m n a j k :
  Nullity (Residues m) a j -> Nullity (Residues n) a k -> Nullity (Residues (m * n)) a (Z.max j k).
Proof.
  intros [(p & Hp & ? & ?) Left] [(q & Hq & ? & ?) Right]. split.
  - destruct (Z.max_spec j k) as [[_ ->]|[_ ->]]; [exists q|exists p];
      auto using Z.divide_mul_l, Z.divide_mul_r.
  - intros r d Prime [?|?]%(prime_mult _ Prime) ?; apply Z.max_le_iff; eauto.
Qed.

Lemma nullity_modulo_right a fuel : forall n k,
  nullity_modulo fuel n a = Some k -> Nullity (Residues n) a k.
Proof.
  assert (Direct : forall n k d, eliminate_modulo n a = Ok (inl d) ->
            (if 1 <? n then Some d else None) = Some k -> Nullity (Residues n) a k).
  { intros n k d Ended. destruct (Z.ltb_spec 1 n) as [(p & ? & ?)%prime_factor|]; [|easy].
    intros [= <-]. split; [exists p; eauto using eliminate_modulo_right|]. intros q e Prime ? He.
    apply Z.eq_le_incl, (dimension_unique _ (residues_domain q Prime) a _ _ He).
    now apply (eliminate_modulo_right n). }
  induction fuel as [|fuel IH]; intros n k; cbn [nullity_modulo];
    destruct (eliminate_modulo n a) as [[d|divisor]| |] eqn:Ended; try discriminate; eauto.
  destruct (_ && _) eqn:Splits; [|discriminate].
  apply andb_true_iff in Splits as [_ Product%Z.eqb_eq].
  destruct (nullity_modulo fuel (Z.gcd _ _) a) eqn:One; [|discriminate].
  destruct (nullity_modulo fuel (n / _) a) eqn:Other; [|discriminate].
  intros [= <-]. rewrite <- Product. apply nullity_of_product; auto.
Qed.

Definition most_factors := 200%nat.
Global Opaque most_factors.

Definition nullity (r : ring) (a : matrix) : option Z :=
  match r with
  | Residues n => nullity_modulo most_factors n a
  | _ => match eliminate_rationals a with Ok (inl k) => Some k | _ => None end
  end.

Theorem elimination_finds_nullity r a k : nullity r a = Some k -> Nullity r a k.
Proof.
  assert (Exact : nullity Rationals a = Some k -> KernelDimension rationals a k).
  { unfold nullity. destruct (eliminate_rationals a) as [[d|]| |] eqn:Ended; try discriminate.
    intros [= <-]. revert Ended. apply (eliminate_finds_dimension rationals rationals_domain).
    - exact reduce_eq.
    - apply is_zero_spec.
    - intros b c. destruct (is_zero b) eqn:Null; [easy|]. intros [= <-].
      apply Qmult_inv_r. now rewrite <- is_zero_spec, Null. }
  destruct r; [exact Exact..|apply nullity_modulo_right].
Qed.

Theorem nullity_is_unique r a j k : Nullity r a j -> Nullity r a k -> j = k.
Proof.
  destruct r; [apply dimension_unique, rationals_domain..|].
  intros [(p & ? & ? & ?) ?] [(q & ? & ? & ?) ?]. apply Z.le_antisymm; eauto.
Qed.
