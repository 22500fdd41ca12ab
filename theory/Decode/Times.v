(** Dates and instants, as seconds since 1970 in UTC. *)

From Sheafcheck Require Export Decode.Numerals Base.Counting.

Record moment := Moment { year : Z; month : Z; day : Z; since_midnight : Q; zone_seconds : Z }.

Definition days_in (y m : Z) : Z :=
  let leap := (y mod 4 =? 0) && (negb (y mod 100 =? 0) || (y mod 400 =? 0)) in
  if m =? 2 then (if leap then 29 else 28) else if member m [4; 6; 9; 11] then 30 else 31.

Definition is_real_day (t : moment) : bool :=
  (1 <=? month t) && (month t <=? 12) && (1 <=? day t) && (day t <=? days_in (year t) (month t)).

Definition midnight (t : moment) : Z :=
  let leap_days y := y / 4 - y / 100 + y / 400 in
  let earlier_months :=
    fold_left (fun days m => days + days_in (year t) (m + 1)) (range (month t - 1)) 0 in
  let earlier_years := 365 * (year t - 1970) + leap_days (year t - 1) - leap_days 1969 in
  86400 * (earlier_years + earlier_months + day t - 1).

Definition instant (t : moment) : Q :=
  plus (inject_Z (midnight t - zone_seconds t)) (since_midnight t).

(** Between [fewest] and [most] digits. *)
Definition digit_field (fewest most : Z) (l : list ascii) : option (Z * list ascii) :=
  let '(n, count, _) := digits_onto (take most l) 0 0 in
  if fewest <=? count then Some (n, drop count l) else None.

Local Notation "'then' x <- o ; next" := (match o with Some x => next | None => None end)
  (at level 200, x pattern, o at level 100, right associativity, only parsing).

Definition skip (mark : string) (l : list ascii) : list ascii := default l (after mark l).

Definition read_zone (l : list ascii) : option Z :=
  match l with
  | [] => Some 0
  | c :: rest =>
      if is_char c "Zz" && is_empty rest then Some 0
      else if negb (is_char c "+-") then None
      else then (hours, l) <- digit_field 2 2 rest;
           then (minutes, l) <- (if is_empty l then Some (0, []) else digit_field 2 2 (skip ":" l));
           if is_empty l then Some ((if Ascii.eqb c "-" then -60 else 60) * (60 * hours + minutes))
           else None
  end.

Definition read_clock (l : list ascii) : option (Q * Z) :=
  then (hours, l) <- digit_field 2 2 l;
  then (minutes, l) <- digit_field 2 2 (skip ":" l);
  let '(seconds, l) := default (0, l) (digit_field 2 2 (skip ":" l)) in
  let '(fraction, places, l) :=
    match l with
    | c :: rest => if is_char c ".," then digits_onto rest 0 0 else (0, 0, l)
    | [] => (0, 0, l)
    end in
  then zone <- read_zone (skip " " l);
  let whole := inject_Z (3600 * hours + 60 * minutes + seconds) in
  if (hours <? 24) && (minutes <? 60) && (seconds <? 60)
  then Some (plus whole (scaled ten fraction (- places)), zone) else None.

(** ISO 8601: a calendar date, and perhaps a time of day and a zone. *)
Definition read_iso (s : string) : option moment :=
  then (y, l) <- digit_field 4 4 (trim_chars (chars s));
  then (m, l) <- digit_field 2 2 (skip "-" l);
  then (d, l) <- digit_field 2 2 (skip "-" l);
  then (clock, zone) <-
    match l with
    | [] => Some (0%Q, 0)
    | c :: rest => if is_char c "Tt " then read_clock rest else None
    end;
  let t := Moment y m d clock zone in if is_real_day t then Some t else None.

(** The numeric fields of [strptime], each with its letter. *)
Fixpoint read_fields (format l : list ascii) : option (list (string * Z)) :=
  match format with
  | [] => if is_empty l then Some [] else None
  | c :: format' =>
      match format', Ascii.eqb c "%" with
      | letter :: format'', true =>
          then (n, l) <- digit_field 1 (if Ascii.eqb letter "Y" then 4 else 2) l;
          then fields <- read_fields format'' l; Some ((one_char letter, n) :: fields)
      | _, _ => then l <- after_prefix [c] l; read_fields format' l
      end
  end.

(** An ISO day also fits a format such as %Y-%d-%m. A computed day must not be read by it, and cells
    do not record here whether they were computed. *)
Definition misreads_iso (format : string) : bool :=
  match after_prefix (chars "%Y-") (chars format), after_prefix (chars "%Y-%m") (chars format) with
  | Some _, None => true
  | _, _ => false
  end.

(** The moment so many seconds after 1970. *)
Definition moment_at (seconds : Q) : option moment :=
  let start y m := midnight (Moment y m 1 0 0) in
  let whole := floor_of seconds in
  let latest first := fold_left (fun found x => if first x <=? whole then x else found) in
  let near := 1970 + whole / 86400 * 400 / 146097 in
  let y := latest (fun y => start y 1) [near; near + 1] (near - 1) in
  let m := latest (start y) (tmap Z.succ (range 12)) 1 in
  let days := (whole - start y m) / 86400 in
  if (y <? 1) || (9999 <? y) then None
  else Some (Moment y m (days + 1) (plus seconds (inject_Z (- start y m - 86400 * days))) 0).

(** A spreadsheet counts days, of which 25569 is the first of 1970, and means whole milliseconds.
    Before its day 61 it goes by a leap day that 1900 did not have. *)
Definition from_serial (days : Q) : option moment :=
  if negb (Qle_bool 61 days) then None
  else moment_at (reduce (floor_of ((days - 25569) * 86400000 + (1 # 2)) # 1000)).

(** The formats in which a date is a number. *)
Definition counted_formats : list (string * (Q -> option moment)) :=
  [("excel", from_serial); ("%s", moment_at); ("epoch", moment_at);
   ("epoch_ms", fun n => moment_at (over n 1000));
   ("epoch_us", fun n => moment_at (over n 1000000))].

Definition is_covered_format (format : string) : bool :=
  is_some (assoc format counted_formats) ||
  several (split_at "%" format) &&
  negb (misreads_iso format) &&
  forallb (fun part => match chars part with c :: _ => is_char c "YmdHMS" | [] => false end)
          (tl (split_at "%" format)).

Definition read_formatted (format s : string) : option moment :=
  then fields <- read_fields (chars format) (trim_chars (chars s));
  let field letter fallback := default fallback (assoc letter fields) in
  then y <- assoc "Y" fields;
  let t := Moment y (field "m" 1) (field "d" 1)
                  (inject_Z (3600 * field "H" 0 + 60 * field "M" 0 + field "S" 0)) 0 in
  if is_real_day t then Some t else None.

Definition write_month (t : moment) : string :=
  of_chars (fixed_digits 4 (year t)) ^^ "-" ^^ of_chars (fixed_digits 2 (month t)).
Definition write_day (t : moment) : string :=
  write_month t ^^ "-" ^^ of_chars (fixed_digits 2 (day t)).

Example moments_are_found :
  map (fun n => option_map write_day (moment_at (inject_Z n))) [0; -1; 1709164800; 1735689599] =
  map Some ["1970-01-01"; "1969-12-31"; "2024-02-29"; "2024-12-31"].
Proof. vm_compute. reflexivity. Qed.

Example instants_are_exact :
  map (fun s => option_map instant (read_iso s)) ["1970-01-02"; "2024-03-09T10:00:00.5+02:00";
                                                  "2023-02-29"] =
  [Some (86400 # 1); Some (3419942401 # 2); None].
Proof. reflexivity. Qed.
