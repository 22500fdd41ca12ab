(* Hashes of 40 bits. Keys that differ only at their end, as v120 and v121 do, share a subtree:
   tables are mostly visited in such runs, which then stay in the cache. *)

let bits = 40
let scatter n = (n * 0x278DDE6E5FD29F05) lsr (Sys.int_size - bits)
let near_bits = 8
let near = (1 lsl near_bits) - 1
let integer n = if Big.fits_int n then Big.to_int n else Big.hash n

let text s =
  let stem = ref 0 and tail = ref 0 in
  let tail_start = Int.max 0 (String.length s - 2) in
  for i = 0 to tail_start - 1 do
    stem := (!stem * 1000003) + Char.code s.[i]
  done;
  for i = tail_start to String.length s - 1 do
    let code = Char.code s.[i] in
    stem := (!stem * 1000003) + (code lsr 4);
    tail := (!tail lsl 4) + (code land 15)
  done;
  scatter !stem lxor !tail

let mix h x = scatter ((h * 1000003) + (x asr near_bits)) lxor (x land near)

(* A table reads a route from its top. The first bits choose the subtree, and the next ones the
   place within it. *)
let later_bits = 20

let route h =
  let far = h lsr near_bits in
  let subtree = far lsr later_bits and later = far land ((1 lsl later_bits) - 1) in
  let route = (((subtree lsl near_bits) lor (h land near)) lsl later_bits) lor later in
  route lsl (Sys.int_size - bits)

let turn route = (route < 0, route lsl 1 < 0)
let onward route = route lsl 2
let same (a : int) b = a = b
