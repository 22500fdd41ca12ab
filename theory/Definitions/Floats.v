(** Binary floats: the exact value of a pattern of bits, rounding to nearest, and steps. *)

From Sheafcheck Require Export Definitions.Equality Decode.Numerals.

(** Without infinities, as in float8_e4m3fn, only the pattern of all ones is NaN. *)
Record float_format := Format { exponent_bits : Z; fraction_bits : Z; has_infinities : bool }.

Definition float32 := Format 8 23 true.
Definition float64 := Format 11 52 true.

Definition float_formats : list (string * float_format) :=
  [("float16", Format 5 10 true); ("bfloat16", Format 8 7 true); ("float32", float32);
   ("float64", float64); ("float8_e4m3fn", Format 4 3 false); ("float8_e5m2", Format 5 2 true)].

Definition bit (n : Z) : Z := Z.shiftl 1 n.
Definition not_a_number := Token "nan".

Section Format.
  Variable f : float_format.

  Definition sign_bit := bit (exponent_bits f + fraction_bits f).
  Definition hidden_bit := bit (fraction_bits f).

  (** The least subnormal is [2 ^ least_exponent]. *)
  Definition least_exponent := 2 - bit (exponent_bits f - 1) - fraction_bits f.

  (** The first magnitude that is not finite. *)
  Definition overflow := if has_infinities f then sign_bit - hidden_bit else sign_bit - 1.
  Definition quiet_nan := if has_infinities f then overflow + hidden_bit / 2 else overflow.

  Definition float_value (bits : Z) : scalar :=
    let negative := sign_bit <=? bits in
    let magnitude := if negative then bits - sign_bit else bits in
    if magnitude <? overflow then
      let binade := Z.max 0 (Z.shiftr magnitude (fraction_bits f) - 1) in
      let units := magnitude - binade * hidden_bit in
      Number (scaled 2 (if negative then - units else units) (least_exponent + binade))
    else if has_infinities f && (magnitude =? overflow)
    then Token (if negative then "-inf" else "inf")
    else not_a_number.

  Definition nearest_even (q : Q) : Z :=
    let up := floor_of (q + (1 # 2)) in if is_integer (q + (1 # 2)) then up - up mod 2 else up.

  (** The bits of the float nearest to [q], or of the first that is not finite. *)
  Definition round_bits (negative : bool) (q : Q) : Z :=
    let in_least_units := (Qabs q * scaled 2 1 (- least_exponent))%Q in
    let binade := Z.max 0 (Z.log2 (floor_of in_least_units) - fraction_bits f) in
    let magnitude := binade * hidden_bit + nearest_even (in_least_units * scaled 2 1 (- binade)) in
    Z.min magnitude overflow + if negative then sign_bit else 0.

  (** How many floats lie between zero and the one nearest to [q], signed; [None] if that one is not
      finite. *)
  Definition steps_from_zero (q : Q) : option Z :=
    let magnitude := round_bits false q in
    if magnitude <? overflow then Some (if is_negative q then - magnitude else magnitude) else None.
End Format.

(** Whether two floats, each with its type as a [Note], are at most so many steps apart in the type
    that has fewer significand bits. *)
Definition within_steps (most : Z) (u v : value) : bool :=
  match u, v with
  | [Number x; Note a], [Number y; Note b] =>
      match assoc a float_formats, assoc b float_formats with
      | Some f, Some g =>
          let coarser := if fraction_bits f <? fraction_bits g then f else g in
          match steps_from_zero coarser x, steps_from_zero coarser y with
          | Some i, Some j => Z.abs (i - j) <=? most
          | _, _ => false
          end
      | _, _ => false
      end
  | _, _ => false
  end.

Example floats_are_exact :
  map (float_value (Format 5 10 true)) [1; 15360; 49152; 31743; 31744; 64512; 32256] =
  [Number (1 # 16777216); Number 1; Number (-2); Number 65504; Token "inf"; Token "-inf";
   not_a_number].
Proof. reflexivity. Qed.

Example halves_round_to_even :
  map (round_bits (Format 5 10 true) false) [1 # 33554432; 3 # 33554432; 2049 # 1; 2051 # 1;
                                             65520 # 1] =
  [0; 2; 26624; 26626; 31744].
Proof. reflexivity. Qed.
