(** Reading a certificate as a multiplier for each equation. A slip here could only make a true
    certificate fail, since the multipliers are checked afterwards. *)

From Sheafcheck Require Export Decode.Sheaf.

(** Where a certificate lists a weight: the words that lead to its list, and its position there. *)
Definition slot : Type := list string * Z.

Definition weights_at (path : list string) (j : json) : attempt (list (slot * Q)) :=
  do listed <- list_of as_number j;
  Ok (each (i, w) <- numbered listed; when negb (is_zero w); [((path, i), w)]).

Definition restriction_path (from to : string) (copy : Z) : list string :=
  ["restrictions"; from; to; write_natural copy].

(** The weights that are not 0. *)
Definition read_weights (certificate : json) : attempt (list (slot * Q)) :=
  do views <- needed "weights" as_fields certificate;
  do of_views <- traverse_flat (fun '(view, j) => weights_at ["weights"; view] j) views;
  do arrows <- field_or [] "restrictions" (list_of (fun j =>
    do from <- needed "from" as_text j; do to <- needed "to" as_text j;
    do copy <- field_or 0 "copy" as_natural j;
    needed "weights" (weights_at (restriction_path from to copy)) j)) certificate;
  do bounds <- field_or [] "bounds" (map_of as_fields) certificate;
  do of_bounds <- traverse_flat (fun '(o, sides) =>
    traverse_flat (fun '(side, j) => weights_at ["bounds"; o; side] j) sides) bounds;
  Ok (of_views +++ (each own <- arrows; own) +++ of_bounds).

Definition weight_in (listed : list (slot * Q)) : slot -> Q :=
  let by_slot := table_of listed in fun place => default 0%Q (get by_slot place).

Definition view_weight (weight_at : slot -> Q) (g : given) : Q :=
  weight_at (["weights"; fst (fst g)], snd (fst g)).

Definition restriction_weights (weight_at : slot -> Q) (h : sheaf) : list Q :=
  reverse (snd (fold_left (fun '(copies, done) r =>
    let copy := default 0 (get copies (outer r, inner r)) in
    let path := restriction_path (outer r) (inner r) copy in
    (put copies (outer r, inner r) (copy + 1),
     rev_append (tmap (fun i => weight_at (path, i)) (range (size (along r)))) done))
    (affine_maps h) (Empty, []))).

(** Under [mass] a coordinate can have several bounds on one side. The tightest takes the weight. *)
Definition bound_weights (weight_at : slot -> Q) (side : string) (is_as_tight : Q -> Q -> bool)
    (bounds : list given) : list Q :=
  let tightest := fold_left (fun t '(k, (u, q)) =>
    update t u (fun old => match old with
                           | Some best => if is_as_tight (snd best) q then best else (k, q)
                           | None => (k, q)
                           end)) (numbered bounds) Empty in
  tmap (fun '(k, (u, _)) =>
    if equal (option_map fst (get tightest u)) (Some k)
    then weight_at (["bounds"; fst u; side], snd u) else 0%Q) (numbered bounds).

Definition multipliers_in (weight_at : slot -> Q) (h : sheaf) : multipliers :=
  {| of_restrictions := restriction_weights weight_at h;
     of_held := tmap (view_weight weight_at) (held h);
     of_minima := bound_weights weight_at "min" (fun best q => Qle_bool q best) (minima h);
     of_maxima := bound_weights weight_at "max" Qle_bool (maxima h) |}.

(** The complaint, if some weight belongs to no equation. [more] are those used beside [m]. *)
Definition stray_weights (listed : list (slot * Q)) (m : multipliers) (more : list Q) :=
  let used := of_restrictions m +++ of_held m +++ of_minima m +++ of_maxima m +++ more in
  when differ (size listed) (size (tfilter (fun w => negb (is_zero w)) used));
  ["the certificate weighs an equation or bound that the problem does not have"].

(** With a cover, a certificate weighs composite maps. Its weights are carried up to the target,
    from the innermost opens on, and leave one on each restriction that they pass. *)
Definition carried_up (h : sheaf) (m : multipliers) : multipliers :=
  let add_terms := fold_left (fun (t : table unknown Q) term =>
    update t (fst term) (fun old => plus (default 0%Q old) (snd term))) in
  let carry e '(totals, weights) :=
    let w := match left_side e with (u, _) :: _ => (- default 0 (get totals u))%Q | [] => 0%Q end in
    (add_terms (left_total [(w, e)]) totals, w :: weights) in
  let start := add_terms (left_total (weighted h m)) Empty in
  {| of_restrictions := snd (tfold_right carry (start, []) (restriction_equations h));
     of_held := of_held m; of_minima := of_minima m; of_maxima := of_maxima m |}.

(** The refutation, and what is wrong with the way that it is written. *)
Definition read_refutation (h : sheaf) (top : option string) (finding : json)
    : attempt (refutation * list string) :=
  do listed <- needed "certificate" read_weights finding;
  do modulus <- needed "certificate" (needed "modulus" as_integer) finding;
  do names <- needed "views" (list_of as_text) finding;
  do round <- field_or [] "loop" (list_of as_text) finding;
  let m := multipliers_in (weight_in listed) h in
  Ok ({| refuted_at := if is_some top then top else hd_error round;
         blamed := names; open_loop := round; modulus_of := modulus;
         weights_of := if is_some top && forallb is_zero (of_restrictions m)
                       then carried_up h m else m |},
      stray_weights listed m []).
