(** Element types: the exact value of a pattern of bits, and rounding to nearest. *)

From Sheafcheck Require Export Decode.Fields.

(** Without infinities, as in float8_e4m3fn, only the pattern of all ones is NaN. *)
Record float_format := Format { exponent_bits : Z; fraction_bits : Z; has_infinities : bool }.

Inductive dtype :=
  Boolean | Signed (bytes : Z) | Unsigned (bytes : Z) | Float (format : float_format).

Definition float64 := Format 11 52 true.

(** Each type's name, its code in .npy, and its code in .safetensors. *)
Definition dtypes : list (string * string * string * dtype) :=
  [("bool", "b1", "BOOL", Boolean);
   ("int8", "i1", "I8", Signed 1); ("int16", "i2", "I16", Signed 2);
   ("int32", "i4", "I32", Signed 4); ("int64", "i8", "I64", Signed 8);
   ("uint8", "u1", "U8", Unsigned 1); ("uint16", "u2", "U16", Unsigned 2);
   ("uint32", "u4", "U32", Unsigned 4); ("uint64", "u8", "U64", Unsigned 8);
   ("float16", "f2", "F16", Float (Format 5 10 true));
     ("bfloat16", "", "BF16", Float (Format 8 7 true));
   ("float32", "f4", "F32", Float (Format 8 23 true)); ("float64", "f8", "F64", Float float64);
   ("float8_e4m3fn", "", "F8_E4M3", Float (Format 4 3 false));
   ("float8_e5m2", "", "F8_E5M2", Float (Format 5 2 true))].

Definition as_dtype := one_of (map (fun '(name, _, _, t) => (name, t)) dtypes).
Definition npy_dtypes := each (_, npy, _, t) <- dtypes; when differ npy ""; [(npy, t)].
Definition tensor_dtypes := map (fun '(_, _, tensor, t) => (tensor, t)) dtypes.

Definition width (t : dtype) : Z :=
  match t with
  | Boolean => 1
  | Signed bytes | Unsigned bytes => bytes
  | Float f => (1 + exponent_bits f + fraction_bits f) / 8
  end.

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
End Format.

Definition scalar_of_bits (t : dtype) (bits : Z) : scalar :=
  match t with
  | Boolean => Number (if bits =? 0 then 0 else 1)
  | Unsigned _ => Number (inject_Z bits)
  | Signed bytes =>
      let all := bit (8 * bytes) in
      Number (inject_Z (if bits + bits <? all then bits else bits - all))
  | Float f => float_value f bits
  end.

(** The bits of an element written inline. *)
Definition bits_of_json (t : dtype) (j : json) : attempt Z :=
  match t, j with
  | Boolean, JBool b => Ok (if b then 1 else 0)
  | Float f, (JNumber s | JString s) =>
      let negative := is_some (after "-" (chars s)) in
      if equal s "nan" then Ok (quiet_nan f)
      else if member s ["inf"; "-inf"] then Ok (overflow f + if negative then sign_bit f else 0)
      else do q <- as_number j; Ok (round_bits f negative q)
  | _, _ =>
      do n <- as_integer j;
      let bits := n mod bit (8 * width t) in
      require equal (scalar_of_bits t bits) (Number (inject_Z n))
        else "an element does not fit its dtype";
      Ok bits
  end.

(** Whether a report's text is [q] itself, or a decimal that reads back as the float64 [q] and is
    right to its last digit. *)
Definition spells_element (s : string) (q : Q) : bool :=
  equal (read_exact s) (Some q) ||
  match read_scientific (chars s) with
  | Some (n, e) =>
      let shown := scaled ten n e in
      let zeros := size (fst (span (Ascii.eqb "0") (reverse (chars (write_integer n))))) in
      equal (float_value float64 (round_bits float64 (n <? 0) shown)) (Number q) &&
      negb (Qle_bool (scaled ten 1 (e + zeros)) (Qabs (shown - q)))
  | None => false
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
