(** Weak duality: multipliers that cancel bound the cost of every global section from below. *)

From Coq Require Import Lqa.
From Sheafcheck Require Export Definitions.Repair Theorems.Certificate.

Local Open Scope Q_scope.

Lemma largest_bounds {A} (term : A -> Q) l :
  0 <= largest term l /\ forall x, In x l -> term x <= largest term l.
Proof.
  unfold largest. induction l as [|y l [Positive IH]] using rev_ind; [easy|].
  rewrite fold_left_app. cbn [fold_left]. split; [now apply Q.max_le_iff; left|].
  intros x [Hx| ->%in_one]%in_app_iff; apply Q.max_le_iff; auto using Qle_refl.
Qed.

Lemma opposed_product y r : y * - r <= Qabs y * Qabs r.
Proof. rewrite <- (Qabs_opp r), <- Qabs_Qmult. apply Qle_Qabs. Qed.

Lemma completed_square y r w : 0 < w -> y * - r <= w * (r * r) + y * y / (4 * w).
Proof.
  intros Positive. set (t := y / (2 * w)).
  assert (Square : w * (r * r) + y * y / (4 * w) - y * - r == w * ((r + t) * (r + t)))
    by (unfold t; field; lra).
  assert (0 <= w * ((r + t) * (r + t))); [|lra].
  apply Qmult_le_0_compat; [lra|]. generalize (r + t). intros. nra.
Qed.

(** Hoelder's inequality, for a greatest term against a total of at most 1. *)
Lemma shares_of_largest {A} (f share size : A -> Q) l :
  (forall a, In a l -> 0 <= share a /\ f a <= share a * size a) -> sum share l <= 1 ->
  sum f l <= largest size l.
Proof.
  intros Each Total. destruct (largest_bounds size l) as [Positive Greatest].
  apply Qle_trans with (largest size l * sum share l); [|nra].
  rewrite <- sum_times. apply sum_le. intros a Ha.
  specialize (Each a Ha). specialize (Greatest a Ha). nra.
Qed.

Section Duality.
  Variables (p : repair) (x : unknown -> Q).

  Let gain (m : measurement) : Q := multiplier m * - change x m.

  Lemma total_below_gain others :
    Cancels (all_weighted p others) 0 -> Oriented (weighted (constraints p) others) ->
    Solves Rationals x (map snd (weighted (constraints p) others)) ->
    right_total (all_weighted p others) <= sum gain (measurements p).
  Proof.
    intros Vanish Signs Solved. pose proof (oriented_residual _ _ Signs Solved) as Slack.
    pose proof (cancelled Rationals _ _ x (fun _ => eq_refl) Vanish (proj1 Solved)) as Total.
    apply multiple_of_zero in Total. unfold weighted_residual in *.
    unfold all_weighted in Total at 1. rewrite sum_app, sum_map in Total. cbn [fst snd] in Total.
    rewrite (sum_same _ (fun m => -1 * gain m) (measurements p)), sum_times in Total; [lra|].
    intros m _. rewrite compared_residual. unfold gain, change. lra.
  Qed.

  Lemma gain_below_lost_mass :
    (forall m, In m (measurements p) -> change x m <= 0) ->
    sum (fun view => largest multiplier (snd view)) (loose p) <= 1 ->
    sum gain (measurements p) <=
    largest (fun view => sum (fun m => - change x m) (snd view)) (loose p).
  Proof.
    intros Falls. unfold measurements. rewrite sum_each. apply shares_of_largest. intros view Hview.
    destruct (largest_bounds multiplier (snd view)) as [Positive Greatest]. split; [easy|].
    rewrite <- sum_times. apply sum_le. intros m Hm. specialize (Greatest m Hm).
    assert (change x m <= 0) by (apply Falls, in_each; eauto). unfold gain. nra.
  Qed.

  Theorem weak_duality others bound :
    ProvesBound p others bound -> IsGlobalSection (constraints p) x -> Fits (constraints p) x ->
    bound <= cost p x.
  Proof.
    intros (Field & Positive & Vanish & Signs & Dual) Global Fitting.
    pose proof (section_solves_weighted _ others _ Global Fitting) as Solved.
    rewrite Field in Solved.
    pose proof (total_below_gain _ Vanish Signs Solved) as Gain. revert Dual Gain.
    generalize (right_total (all_weighted p others)). intros total. clear - Positive Fitting.
    unfold WithinDualNorm, cost, constraints in *. destruct (repair_norm p).
    - intros Dual Gain.
      enough (Each : sum gain (measurements p) <=
        sum (fun m => weight m * (change x m * change x m) +
                      multiplier m * multiplier m / (4 * weight m)) (measurements p))
        by (rewrite sum_plus in Each; lra).
      apply sum_le. intros m ?%Positive. apply completed_square. lra.
    - intros [Shares Bound] Gain. apply (Qle_trans _ _ _ Bound), (Qle_trans _ _ _ Gain).
      revert Shares. apply shares_of_largest. intros m Weight%Positive. split.
      + apply Qle_shift_div_l; [lra|]. rewrite Qmult_0_l. apply Qabs_nonneg.
      + apply (Qle_trans _ _ _ (opposed_product _ _)), Qle_lteq. right. field. lra.
    - intros [Small Bound] Gain. apply (Qle_trans _ _ _ Bound), (Qle_trans _ _ _ Gain), sum_le.
      intros m Hm%Small. apply (Qle_trans _ _ _ (opposed_product _ _)).
      apply Qmult_le_compat_r; [easy|apply Qabs_nonneg].
    - intros [Shares Bound] Gain. apply (Qle_trans _ _ _ Bound), (Qle_trans _ _ _ Gain).
      apply gain_below_lost_mass; [|easy]. intros m Hm. unfold change.
      enough (x (fst (measured m)) <= snd (measured m)) by lra. apply Fitting.
      cbn [maxima]. rewrite !in_tapp, in_tmap. eauto.
  Qed.
End Duality.
