(** Extraction to OCaml. Each directive is trusted: it replaces a definition with the same function
    from Zarith or the OCaml library. *)

From Coq Require Import Extraction ExtrOcamlBasic ExtrOcamlNativeString ExtrOcamlZBigInt.
From Sheafcheck Require Import Checker.Explain.

Extraction Blacklist List String Z.

Extract Inlined Constant String.eqb => "String.equal".
Extract Inlined Constant Ascii.eqb => "Char.equal".
Extract Inlined Constant Z.leb => "Big_int_Z.le_big_int".
Extract Inlined Constant Z.ltb => "Big_int_Z.lt_big_int".
Extract Inlined Constant Z.add => "Big.add".
Extract Inlined Constant Z.sub => "Big.sub".
Extract Inlined Constant Z.mul => "Big.mul".
Extract Inlined Constant Z.gcd => "Big_int_Z.gcd_big_int".
Extract Constant Z.log2 =>
  "fun n -> if Big_int_Z.sign_big_int n > 0 then Big.of_int (Big.log2 n) else Big.zero".
Extract Constant Z.pow =>
  "fun b e -> if Big_int_Z.sign_big_int e < 0 then Big.zero else Big.pow b (Big.to_int e)".

(** These compute other numbers than their definitions do. That is harmless, since no proof depends
    on which function a hash or a route is. *)
Extract Constant digest => "int".
Extract Inlined Constant no_digest => "0".
Extract Inlined Constant hash_integer => "Hashing.integer".
Extract Inlined Constant hash_text => "Hashing.text".
Extract Inlined Constant mix => "Hashing.mix".
Extract Inlined Constant route_of => "Hashing.route".
Extract Inlined Constant turn => "Hashing.turn".
Extract Inlined Constant onward => "Hashing.onward".
Extract Inlined Constant same_route => "Hashing.same".

Extract Constant code => "fun c -> Big.of_int (Char.code c)".
Extract Constant char_of => "fun n -> Char.chr (Big.to_int (Big.max n Big.zero) land 255)".
Extract Constant text_size => "fun s -> Big.of_int (String.length s)".
Extract Constant text_before => "fun a b -> String.compare a b < 0".
Extract Constant byte_at =>
  "fun s i -> if Big.sign i >= 0 && Big.lt i (Big.of_int (String.length s))
              then Big.of_int (Char.code s.[Big.to_int i]) else Big.zero".

(** So that an objection is worked out only when it is raised, and so that no closure is made for
    each step of decoding. *)
Extraction Inline unless bind.

Extraction "checker.ml" verify_all unchecked_problems explain not_checked bind.
