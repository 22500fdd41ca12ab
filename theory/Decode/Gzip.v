(** Unpacking gzip (RFC 1952) and its deflate streams (RFC 1951). Positions count bits. *)

From Sheafcheck Require Export Decode.Text.

Definition byte_bits := 8.
Definition window_size := 32768.
Definition end_of_block := 256.

(** What is unpacked so far. [window] has the latest bytes, by position modulo its size. *)
Record unpacked := { byte_count : Z; window : table Z ascii; backwards : list ascii }.

Definition emit (out : unpacked) (c : ascii) : unpacked :=
  {| byte_count := byte_count out + 1; backwards := c :: backwards out;
     window := put (window out) (byte_count out mod window_size) c |}.

Definition repeat_byte (distance : Z) (out : unpacked) : unpacked :=
  emit out (default zero (get (window out) ((byte_count out - distance) mod window_size))).

(** A canonical Huffman code: for each length from 1, how many symbols have it, and which. *)
Definition huffman : Type := list (Z * table Z Z).

Definition huffman_of (lengths : list Z) : huffman :=
  let by_length := index_by snd (numbered lengths) in
  tmap (fun shorter => let symbols := tmap fst (lookup by_length (shorter + 1)) in
                       (size symbols, table_of (numbered symbols))) (range 15).

Definition copies (count x : Z) : list Z := tmap (fun _ => x) (range count).

Definition fixed_codes : huffman * huffman :=
  (huffman_of (copies 144 8 ++ copies 112 9 ++ copies 24 7 ++ copies 8 8),
   huffman_of (copies 30 5)).

(** The least value of each symbol and its number of extra bits, which rises by one every [step]
    symbols after the first [2 * step]. *)
Definition scale (least step count : Z) : list (Z * Z) :=
  reverse (snd (fold_left (fun '(least, done) symbol =>
    let extra := Z.max 0 (symbol / step - 1) in (least + 2 ^ extra, (least, extra) :: done))
    (range count) (least, []))).

Definition match_lengths := scale 3 4 28 ++ [(258, 0)].
Definition match_distances := scale 1 2 30.
Definition length_code_order := [16; 17; 18; 0; 8; 7; 9; 6; 10; 5; 11; 4; 12; 3; 13; 2; 14; 1; 15].

Definition damaged {A} : attempt A := Bad "the gzip data is damaged or cut short".

Section Stream.
  Variable bytes : string.

  Definition bit_at (p : Z) : Z :=
    Z.shiftr (byte_at bytes (p / byte_bits)) (p mod byte_bits) mod 2.

  Definition number_at (p count : Z) : Z :=
    fold_right (fun i n => n + n + bit_at (p + i)) 0 (range count).

  Definition is_past_end (p : Z) : bool := byte_bits * text_size bytes <? p.
  Definition next_byte (p : Z) : Z := (p + byte_bits - 1) / byte_bits.

  (** [rank] counts from the first code of the length that is reached. *)
  Fixpoint read_symbol (lengths : huffman) (rank p : Z) : attempt (Z * Z) :=
    match lengths with
    | [] => damaged
    | (count, symbols) :: longer =>
        let rank := rank + rank + bit_at p in
        if count <=? rank then read_symbol longer (rank - count) (p + 1)
        else if is_past_end (p + 1) then damaged
        else Ok (default 0 (get symbols rank), p + 1)
    end.

  Definition read_scaled (steps : list (Z * Z)) (symbol p : Z) : attempt (Z * Z) :=
    do (least, extra) <- item steps symbol otherwise damaged;
    Ok (least + number_at p extra, p + extra).

  Definition read_block (codes : huffman * huffman) (p : Z) (out : unpacked) :=
    loop_attempts (fun '(p, out) =>
      do (symbol, p) <- read_symbol (fst codes) 0 p;
      if symbol <? end_of_block then Ok (inl (p, emit out (char_of symbol)))
      else if symbol =? end_of_block then Ok (inr (p, out))
      else
        do (count, p) <- read_scaled match_lengths (symbol - end_of_block - 1) p;
        do (symbol, p) <- read_symbol (snd codes) 0 p;
        do (distance, p) <- read_scaled match_distances symbol p;
        if byte_count out <? distance then damaged
        else Ok (inl (p, Z.iter count (repeat_byte distance) out))) (p, out).

  (** Symbols from 16 stand for runs: of the last length, or of zeros. *)
  Definition read_lengths (code : huffman) (count p : Z) : attempt (list Z * Z) :=
    loop_attempts (fun '(found, p) =>
      if count <? size found then damaged
      else if count =? size found then Ok (inr (reverse found, p)) else
      do (symbol, p) <- read_symbol code 0 p;
      if symbol <? 16 then Ok (inl (symbol :: found, p)) else
      do (run, p) <- read_scaled [(3, 2); (3, 3); (11, 7)] (symbol - 16) p;
      Ok (inl (copies run (if symbol =? 16 then hd 0 found else 0) +++ found, p))) ([], p).

  Definition read_codes (p : Z) : attempt (huffman * huffman * Z) :=
    let literals := 257 + number_at p 5 in
    let distances := 1 + number_at (p + 5) 5 in
    let given := 4 + number_at (p + 10) 4 in
    let stated :=
      zip length_code_order (tmap (fun i => number_at (p + 14 + 3 * i) 3) (range given)) in
    let code := huffman_of (tmap (fun symbol => default 0 (assoc symbol stated)) (range 19)) in
    do (lengths, p) <- read_lengths code (literals + distances) (p + 14 + 3 * given);
    Ok (huffman_of (take literals lengths), huffman_of (drop literals lengths), p).

  Definition read_stored (p : Z) (out : unpacked) : attempt (Z * unpacked) :=
    let start := next_byte p + 4 in
    let count := number_at (byte_bits * next_byte p) 16 in
    if text_size bytes <? start + count then damaged
    else Ok (byte_bits * (start + count), fold_left emit (chars (slice bytes start count)) out).

  Definition inflate (p : Z) (out : unpacked) : attempt (Z * unpacked) :=
    loop_attempts (fun '(p, out) =>
      let method := number_at (p + 1) 2 in
      do after <- (if method =? 0 then read_stored (p + 3) out
                   else if method =? 1 then read_block fixed_codes (p + 3) out
                   else if method =? 2
                   then do (codes, p) <- read_codes (p + 3); read_block codes p out
                   else damaged);
      Ok (if bit_at p =? 1 then inr after else inl after)) (p, out).

  Definition is_gzip_at (i : Z) : bool := (byte_at bytes i =? 31) && (byte_at bytes (i + 1) =? 139).

  (** The byte after a member's header, whose flags announce a block, two texts and a checksum. *)
  Definition after_header (start : Z) : attempt Z :=
    let has flag := bit_at (byte_bits * (start + 3) + flag) =? 1 in
    let skip_text flag i :=
      if has flag then loop (fun i => if byte_at bytes i =? 0 then inr (i + 1) else inl (i + 1)) i
      else Ok i in
    let i := start + 10 in
    do i <- skip_text 3 (if has 2 then i + 2 + number_at (byte_bits * i) 16 else i);
    do i <- skip_text 4 i;
    Ok (if has 1 then i + 2 else i).

  Definition is_padding (start : Z) : bool :=
    (byte_at bytes start =? 0) &&
    forallb (fun i => byte_at bytes (start + i) =? 0) (range (text_size bytes - start)).

  (** The members, one after another. Each one's length is checked, but not its checksum. *)
  Definition gunzip : attempt string :=
    loop_attempts (fun '(start, before) =>
      if is_padding start then Ok (inr (of_chars (reverse (backwards before)))) else
      decline "bytes after the gzip data" if negb (is_gzip_at start);
      do first <- after_header start;
      do (p, out) <- inflate (byte_bits * first) before;
      let finish := next_byte p + 8 in
      let stated := number_at (byte_bits * (finish - 4)) 32 in
      if (text_size bytes <? finish) ||
         differ stated ((byte_count out - byte_count before) mod 2 ^ 32)
      then damaged else Ok (inl (finish, out)))
      (0, {| byte_count := 0; window := Empty; backwards := [] |}).
End Stream.
