(** Rationals in lowest terms, by one [gcd]: the standard [Qred] is far slower once extracted. *)

From Sheafcheck Require Export Base.Lists.

Definition reduce (q : Q) : Q :=
  let d := Z.pos (Qden q) in
  if d =? 1 then q else let g := Z.gcd (Qnum q) d in (Qnum q / g) # Z.to_pos (d / g).

Lemma reduce_is_Qred q : reduce q = Qred q.
Proof.
  destruct q as [n d]. unfold reduce, Qred. cbn [Qnum Qden].
  pose proof (Z.ggcd_gcd n (Z.pos d)) as Gcd.
  pose proof (Z.ggcd_correct_divisors n (Z.pos d)) as Parts.
  destruct (Z.ggcd n (Z.pos d)) as (g & a & b). cbn [fst snd] in *. destruct Parts as [Hn Hd].
  destruct (Z.eqb_spec (Z.pos d) 1) as [One|_].
  - rewrite One, Z.gcd_1_r in Gcd. subst g. f_equal; lia.
  - rewrite <- Gcd, Hn, Hd, !(Z.mul_comm g), !Z.div_mul; [easy|lia|lia].
Qed.

(** Reduced rationals are identical exactly when they are the same number. *)
Theorem reduce_decides_equality p q : reduce p = reduce q <-> (p == q)%Q.
Proof.
  rewrite !reduce_is_Qred. split; [|apply Qred_complete].
  intros Same. now rewrite <- (Qred_correct p), Same, Qred_correct.
Qed.

Lemma reduce_eq q : (reduce q == q)%Q.
Proof. rewrite reduce_is_Qred. apply Qred_correct. Qed.

Definition plus (a b : Q) : Q := reduce (a + b).
Definition times (a b : Q) : Q := reduce (a * b).
Definition over (a b : Q) : Q := reduce (a / b).
Definition is_zero (q : Q) : bool := Qnum q =? 0.
Definition is_negative (q : Q) : bool := Qnum q <? 0.
Definition floor_of (q : Q) : Z := Qnum q / Z.pos (Qden q).
Definition is_integer (q : Q) : bool := Qnum q mod Z.pos (Qden q) =? 0.
