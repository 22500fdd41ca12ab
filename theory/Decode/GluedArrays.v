(** Reading the arrays that [glue] wrote. *)

From Sheafcheck Require Export Decode.Arrays.

(** Under ["floats": "bits"] a value may carry its bits. A zero's only give its sign, so they may
    be those of another type. *)
Definition element_fits (x : scalar) (bits : Z) (v : value) : bool :=
  match bare v with
  | [y] => equal x y
  | [y; Whole own] =>
      equal x y && if is_number x then Bool.eqb (own =? 0) (bits =? 0) else own =? bits
  | _ => false
  end.

Definition tensor_contents (nodata : option json) (name : string) (held : tensor)
    : attempt (list content) :=
  let shape := tensor_shape held in
  do void <- traverse (nodata_in (tensor_type held)) (optional nodata);
  Ok (Content (in_outline [Text name]) (equal (map Whole shape)) false ::
      tmap (fun position =>
        let bits := bits_at held position in
        let x := scalar_of_bits (tensor_type held) bits in
        Content (at_element name (index_at shape position)) (element_fits x bits) (member x void))
      (range (volume shape))).

(** Whether a NaN's bits were compared, and then written in a wider type. *)
Definition widens_nan (io : reader) (common : settings) (problem : json) (held : tensor)
    : attempt bool :=
  do floats <- read_floats problem;
  let is_nan position :=
    equal (scalar_of_bits (tensor_type held) (bits_at held position)) not_a_number in
  if negb (equal floats "bits" && existsb is_nan (range (volume (tensor_shape held))))
  then Ok false else
  do listed <- needed "views" (list_of (read_array_views io common false)) problem;
  Ok (existsb (fun t => width (tensor_type t) <? width (tensor_type held))
        (each some_views <- listed; each v <- some_views; tensors v)).

(** Preference passes over [nodata], which is a claim like any other in the definitions. *)
Definition may_claim_nodata (a : arrays) : bool :=
  negb (member OneSidedNodata (array_waivers a)) &&
  existsb (fun p => negb (forallb (fun position => is_some (element p position))
                                  (range (volume (extent p))))) (pieces a).

(** A .npy file gives its one array no name. *)
Definition read_glued_arrays (io : reader) (common : settings) (problem : json) (a : arrays)
    (bytes : string) : attempt glued_file :=
  decline "a glued file under ""arrays""" if has "arrays" problem;
  do held <- tensors_in io bytes;
  decline "a glued file of more than " ^^ write_natural most_elements ^^ " elements"
    if most_elements <? fold_left (fun n t => n + volume (tensor_shape t)) held 0;
  do widened <- traverse (widens_nan io common problem) (when is_npy bytes; held);
  decline "the bits of a NaN that was glued into a wider type" if existsb (fun b => b) widened;
  let name_of t := if is_npy bytes then hd "" (tmap array_name (pieces a)) else tensor_name t in
  do found <- traverse_flat (fun t => tensor_contents (field "nodata" problem) (name_of t) t) held;
  Ok {| contents := found; displaced _ := false |}.
