(** Amounts of money, with their currencies. *)

From Sheafcheck Require Export Decode.Dialect.

(** The spellings that the checker knows, each with the currency that it stands for. *)
Definition currencies : list (string * string) :=
  [("$", "$"); ("£", "£"); ("¥", "¥"); ("US$", "USD"); ("€", "EUR"); ("₹", "INR"); ("₽", "RUB");
   ("₩", "KRW"); ("₺", "TRY"); ("₪", "ILS")] ++
  map (fun name => (name, name))
    (split_at " " ("USD CAD AUD NZD HKD SGD TWD GBP JPY CNY EUR INR RUB KRW TRY ILS CHF SEK NOK " ^^
                   "DKK PLN CZK HUF ZAR")).

Definition grouping_marks := [","; "."; "'"; "’"] ++ grouping_spaces.

Definition amount_letters : table string unit :=
  set_of (one_char tab :: letters "0123456789+-()" ++ grouping_marks).

(** The amount without its currency, and that currency if it names one. *)
Definition split_currency (s : string) : option (string * list string) :=
  let written := join (tfilter (fun letter => negb (contains amount_letters letter)) (letters s)) in
  if member written [""; "e"; "E"] then Some (trim s, []) else
  option_map (fun name => (trim_white (replace written "" s), [name])) (assoc written currencies).

(** Brackets and a trailing minus both make an amount negative. *)
Definition split_sign (s : string) : bool * string :=
  if equal (slice s 0 1) "(" && ends_with ")" s then (true, trim (slice s 1 (text_size s - 2)))
  else if ends_with "-" s then (true, trim (slice s 0 (text_size s - 1))) else (false, s).

Definition money_in (d : dialect) (s : string) : option value :=
  match split_currency s with None => None | Some (amount, currency) =>
    let '(negative, digits) := split_sign amount in
    let read mark point := read_numeral (with_point point (ungroup mark point (chars digits))) in
    let marks := if equal (thousands d) "" then "" :: grouping_marks else [thousands d] in
    option_map (fun q => Number (if negative then (- q)%Q else q) :: tmap Note currency)
      (first_some (fun mark => first_some (read mark) (decimal_marks d)) marks)
  end.

Definition marks_in (s : string) : list ascii := tfilter (fun c => is_char c ".,") (chars s).

(** Whether its one mark may as well group thousands, as in [1.500] or [$1,500]. *)
Definition is_doubtful (s : string) : bool :=
  let '(whole, rest) := span is_digit (skip_while (fun c => negb (is_digit c)) (chars s)) in
  let '(fraction, more) := span is_digit (tl rest) in
  let is_anglo := existsb (fun sign => member sign (letters s)) ["$"; "£"] in
  negb (Ascii.eqb (hd "0"%char whole) "0") && (size whole <=? 3) && (size fraction =? 3) &&
  negb (existsb is_digit more) && (size (marks_in s) =? 1) &&
  existsb (fun c => Ascii.eqb c "." || Ascii.eqb c "," && is_anglo) (optional (hd_error rest)).

(** In a file that may have either decimal mark, a doubtful amount needs others that settle it. *)
Definition check_marks (d : dialect) (name : string) (amounts : list string) : attempt unit :=
  let doubtful := when several (decimal_marks d); tfilter is_doubtful amounts in
  if is_empty doubtful then Ok tt else
  let marks texts := distinct (each s <- texts; tmap one_char (marks_in s)) in
  let clear := tfilter (fun s => negb (is_doubtful s)) amounts in
  require negb (is_empty (marks clear))
    else "the marks in " ^^ quoted name ^^ " may group thousands: state decimal";
  decline "the amount " ^^ quoted (hd "" doubtful) ^^ " beside others with other marks"
    if several (marks amounts) || existsb (fun s => several (marks_in s)) clear;
  Ok tt.
