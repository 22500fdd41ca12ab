(** Element types, and how their values are written. *)

From Sheafcheck Require Export Decode.Fields Definitions.Floats.

Inductive dtype :=
  Boolean | Signed (bytes : Z) | Unsigned (bytes : Z) | Float (format : float_format).

Definition dtypes : list (string * dtype) :=
  [("bool", Boolean); ("int8", Signed 1); ("int16", Signed 2); ("int32", Signed 4);
   ("int64", Signed 8); ("uint8", Unsigned 1); ("uint16", Unsigned 2); ("uint32", Unsigned 4);
   ("uint64", Unsigned 8)] ++ map (fun '(name, f) => (name, Float f)) float_formats.

(** Each type's name, its code in .npy, and its code in .safetensors. *)
Definition dtype_codes : list (string * string * string) :=
  [("bool", "b1", "BOOL"); ("int8", "i1", "I8"); ("int16", "i2", "I16"); ("int32", "i4", "I32");
   ("int64", "i8", "I64"); ("uint8", "u1", "U8"); ("uint16", "u2", "U16"); ("uint32", "u4", "U32");
   ("uint64", "u8", "U64"); ("float16", "f2", "F16"); ("bfloat16", "", "BF16");
   ("float32", "f4", "F32"); ("float64", "f8", "F64"); ("float8_e4m3fn", "", "F8_E4M3");
   ("float8_e5m2", "", "F8_E5M2")].

Definition as_dtype := one_of dtypes.

Definition npy_dtypes :=
  each (name, npy, _) <- dtype_codes; when differ npy "";
  tmap (pair npy) (optional (assoc name dtypes)).
Definition tensor_dtypes :=
  each (name, _, tensor) <- dtype_codes; tmap (pair tensor) (optional (assoc name dtypes)).

Definition dtype_name (t : dtype) : string :=
  let traits t := match t with
                  | Boolean => [] | Signed n => [n] | Unsigned n => [- n]
                  | Float f => [exponent_bits f; fraction_bits f]
                  end in
  default "" (option_map fst (find (fun known => equal (traits (snd known)) (traits t)) dtypes)).

Definition width (t : dtype) : Z :=
  match t with
  | Boolean => 1
  | Signed bytes | Unsigned bytes => bytes
  | Float f => (1 + exponent_bits f + fraction_bits f) / 8
  end.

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
