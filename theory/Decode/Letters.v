(** White space, and the case and accents of the scripts that the checker knows. Any other letter is
    declined. *)

From Sheafcheck Require Export Decode.Text.

Definition utf8 (point : Z) : list ascii :=
  let tail shift := 128 + Z.shiftr point shift mod 64 in
  map char_of
    (if point <? 128 then [point]
     else if point <? 2048 then [192 + point / 64; tail 0]
     else if point <? 65536 then [224 + point / 4096; tail 6; tail 0]
     else [240 + point / 262144; tail 12; tail 6; tail 0]).

Definition letter_of (point : Z) : string := of_chars (utf8 point).

(** Unicode's White_Space. *)
Definition white_space : table string unit :=
  set_of (map letter_of ([9; 10; 11; 12; 13; 32; 133; 160; 5760; 8232; 8233; 8239; 8287; 12288] ++
                         map (Z.add 8192) (range 11))).

Definition trim_white (s : string) : string :=
  let is_visible i := (32 <? byte_at s i) && (byte_at s i <? 128) in
  let skip := skip_while (contains white_space) in
  if is_visible 0 && is_visible (text_size s - 1) then s
  else join (reverse (skip (reverse (skip (letters s))))).

Definition single_spaced (s : string) : string :=
  let as_space letter := if contains white_space letter then " " else letter in
  String.concat " " (tfilter (differ "") (split_at " " (join (tmap as_space (letters s))))).

Definition capitals :=
  "ABCDEFGHIJKLMNOPQRSTUVWXYZÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÐÑÒÓÔÕÖØÙÚÛÜÝÞŸŁŠŽČĆŘŐŰŒ" ^^
  "АБВГДЕЁЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯ".
Definition smalls :=
  "abcdefghijklmnopqrstuvwxyzàáâãäåæçèéêëìíîïðñòóôõöøùúûüýþÿłšžčćřőűœ" ^^
  "абвгдеёжзийклмнопрстуфхцчшщъыьэюя".
Definition accented :=
  "ÀÁÂÃÄÅÇÈÉÊËÌÍÎÏÑÒÓÔÕÖÙÚÛÜÝŸŠŽČĆŘŐŰàáâãäåçèéêëìíîïñòóôõöùúûüýÿšžčćřőű".
Definition plain := "AAAAAACEEEEIIIINOOOOOUUUUYYSZCCROUaaaaaaceeeeiiiinooooouuuuyyszccrou".

Definition translation (from to : string) : table string string :=
  table_of (zip (letters from) (letters to)).
Definition to_small := translation (capitals ^^ smalls) (smalls ^^ smalls).
Definition to_capital := translation (capitals ^^ smalls) (capitals ^^ capitals).
Definition to_plain := translation accented plain.

(** ASCII, and the ideographs from U+5000 to U+9FFF, which have no case and no accents. *)
Definition is_inert (letter : string) : bool :=
  let first := byte_at letter 0 in (first <? 128) || (229 <=? first) && (first <=? 233).

Definition translate (by_letter : table string string) (s : string) : attempt string :=
  do parts <- traverse (fun letter =>
    match get by_letter letter with
    | Some other => Ok other
    | None =>
        if is_inert letter then Ok letter else Uncovered ("the case or accent of " ^^ quoted letter)
    end) (letters s);
  Ok (join parts).

Definition lower := translate to_small.
Definition upper := translate to_capital.
Definition strip_accents := translate to_plain.

(** Each combining mark, with the small letters that hold it and what is left of them. *)
Definition compositions : list (Z * string * string) :=
  [(768, "àèìòù", "aeiou"); (769, "áéíóúýć", "aeiouyc"); (770, "âêîôû", "aeiou");
   (771, "ãñõ", "ano"); (774, "й", "и"); (776, "äëïöüÿё", "aeiouyе"); (778, "å", "a");
   (779, "őű", "ou"); (780, "šžčř", "szcr"); (807, "ç", "c")].

Definition to_decomposed : table string string :=
  table_of (each (mark, composed, bases) <- compositions;
            each (letter, base) <- zip (letters composed) (letters bases);
            [(letter, base ^^ letter_of mark)]).

(** A column's name without regard to case, Unicode form or surrounding spaces. *)
Definition plain_name (s : string) : string :=
  let plain letter := let small := default letter (get to_small letter) in
                      default small (get to_decomposed small) in
  join (tmap plain (letters (trim_white s))).

Definition caseless_signs : table string unit :=
  set_of (letters "€£¥°²³§№–—’" ++ map (fun '(mark, _, _) => letter_of mark) compositions).

(** Whether [plain_name] knows all the other ways to write a letter. *)
Definition is_familiar (letter : string) : bool :=
  is_inert letter || is_some (get to_small letter) || contains caseless_signs letter ||
  contains white_space letter.
