(* Hashes of 31 bits. Keys that differ only at their end, as v120 and v121 do, get neighbouring
   hashes: tables are mostly visited in such runs, which then stay in the cache. *)

let scatter n = (n * 0x278DDE6E5FD29F05) lsr 32
let near_bits = 8
let near = (1 lsl near_bits) - 1

let text s =
  let stem = ref 0 and tail = ref 0 in
  for i = 0 to String.length s - 1 do
    let code = Char.code s.[i] in
    let is_tail = i >= String.length s - 2 in
    stem := (!stem * 1000003) + if is_tail then code lsr 4 else code;
    tail := (!tail lsl 4) + (code land 15)
  done;
  Big.of_int (scatter !stem land lnot near lor (!tail land near))

let mix h x =
  let small n = if Big.fits_int n then Big.to_int n else Big.hash n in
  let x = small x in
  Big.of_int (scatter ((small h * 1000003) + (x asr near_bits)) lxor (x land near))
