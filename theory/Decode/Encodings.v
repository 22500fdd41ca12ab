(** Turning the encodings that spreadsheets write into UTF-8. *)

From Sheafcheck Require Export Decode.Letters.

Definition from_latin1 (bytes : string) : attempt string :=
  Ok (of_chars (each c <- chars bytes; utf8 (code c))).

(** Where windows-1252 differs from Latin-1: the bytes from 128. A question mark is unassigned. *)
Definition windows_letters := letters "€?‚ƒ„…†‡ˆ‰Š‹Œ?Ž??‘’“”•–—˜™š›œ?žŸ".

Definition from_windows (bytes : string) : attempt string :=
  do decoded <- traverse_flat (fun c =>
    match (if code c <? 128 then None else item windows_letters (code c - 128)) with
    | Some letter => require differ letter "?" else "this is not windows-1252"; Ok (chars letter)
    | None => Ok (utf8 (code c))
    end) (chars bytes);
  Ok (of_chars decoded).

Definition from_utf16 (big_endian : bool) (bytes : string) : attempt string :=
  let unit_at i :=
    let '(first, second) := (byte_at bytes (2 * i), byte_at bytes (2 * i + 1)) in
    if big_endian then 256 * first + second else 256 * second + first in
  let is_high i := unit_at i / 1024 =? 54 in
  let is_low i := unit_at i / 1024 =? 55 in
  require text_size bytes mod 2 =? 0 else "this is not UTF-16";
  do decoded <- traverse_flat (fun i =>
    if is_high i then
      require is_low (i + 1) else "this is not UTF-16";
      Ok (utf8 (65536 + 1024 * (unit_at i mod 1024) + unit_at (i + 1) mod 1024))
    else if is_low i then require is_high (i - 1) else "this is not UTF-16"; Ok []
    else Ok (utf8 (unit_at i))) (range (text_size bytes / 2));
  Ok (of_chars decoded).

Definition from_marked_utf16 (bytes : string) : attempt string :=
  let mark := [byte_at bytes 0; byte_at bytes 1] in
  decline "UTF-16 without a byte-order mark" if negb (member mark [[254; 255]; [255; 254]]);
  from_utf16 (byte_at bytes 0 =? 254) bytes.

Definition from_utf8 (bytes : string) : attempt string :=
  require byte_at bytes 0 <? 254 else "this is not UTF-8"; Ok bytes.

Definition encodings : list (list string * (string -> attempt string)) :=
  [(["utf-8"; "utf8"; "utf-8-sig"], from_utf8);
   (["latin1"; "latin-1"; "iso-8859-1"], from_latin1);
   (["windows-1252"; "cp1252"], from_windows);
   (["utf-16"], from_marked_utf16);
   (["utf-16le"], from_utf16 false);
   (["utf-16be"], from_utf16 true)].

Definition decoded (encoding bytes : string) : attempt string :=
  match find (fun known => member (plain_name encoding) (fst known)) encodings with
  | Some (_, decode) => decode bytes
  | None => Uncovered ("the encoding " ^^ encoding)
  end.
