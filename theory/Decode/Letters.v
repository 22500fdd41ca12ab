(** Letter case and accents, for the scripts that the checker knows. Any other letter is
    declined. *)

From Sheafcheck Require Export Decode.Text.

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

(** A column's name without regard to case or surrounding spaces. *)
Definition plain_name (s : string) : string :=
  join (tmap (fun letter => default letter (get to_small letter)) (letters (trim s))).
