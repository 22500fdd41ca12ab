(* The structure of CSV: RFC 4180, with any line ends. A quote inside an unquoted cell is text. *)

open Checker

let malformed cause = raise (Json_reader.Malformed cause)

(* At most [count] records, after [skipped] lines. *)
let split text (style : csv_style) skipped count =
  let length = String.length text in
  let is c i = i < length && text.[i] = c in
  let is_mark mark i = match mark with Some c -> is c i | None -> false in
  let is_quote = is_mark style.quote_mark in
  let is_space i = is ' ' i || is '\t' i in
  let is_delimiter = if style.delimiter = None then is_space else is_mark style.delimiter in
  let rec skip_padding i =
    if style.delimiter = None && is_space i then skip_padding (i + 1) else i
  in
  let ends_line i = i >= length || is '\n' i || is '\r' i in
  let rec next_line i =
    if not (ends_line i) then next_line (i + 1)
    else if is '\r' i && is '\n' (i + 1) then i + 2
    else i + 1
  in
  (* The character that an escape at [i] stands for. Any other pair stays as it is written. *)
  let escaped i =
    let next = i + 1 in
    if next >= length || not (is_mark style.escape_mark i) then None
    else if is_quote i then if is_quote next then Some text.[next] else None
    else if is_quote next || is_mark style.escape_mark next || is_delimiter next || ends_line next
    then Some text.[next]
    else if style.quote_mark <> None then None
    else List.assoc_opt text.[next] [ ('n', '\n'); ('t', '\t'); ('r', '\r') ]
  in
  let buffer = Buffer.create 64 in
  let rec read_until is_end ~in_quotes i =
    let doubled = in_quotes && is_quote i && is_quote (i + 1) in
    match if doubled then Some text.[i] else escaped i with
    | Some c ->
        Buffer.add_char buffer c;
        read_until is_end ~in_quotes (i + 2)
    | None when is_end i -> i
    | None when i >= length -> malformed "a quote is not closed"
    | None ->
        Buffer.add_char buffer text.[i];
        read_until is_end ~in_quotes (i + 1)
  in
  let ends_cell i = ends_line i || is_delimiter i in
  let rec record cells i =
    Buffer.clear buffer;
    let stop =
      if is_quote i then read_until is_quote ~in_quotes:true (i + 1) + 1
      else read_until ends_cell ~in_quotes:false i
    in
    let cells = (if stop = i then None else Some (Buffer.contents buffer)) :: cells in
    if ends_line (skip_padding stop) then (List.rev cells, next_line stop)
    else if is_delimiter stop then record cells (skip_padding (stop + 1))
    else malformed "text follows a closing quote"
  in
  let is_comment i =
    let size = min (String.length style.comment_mark) (length - i) in
    style.comment_mark <> "" && String.sub text i size = style.comment_mark
  in
  let rec records found count i =
    if i >= length || count = 0 then List.rev found
    else if is_comment i then records found count (next_line i)
    else
      let cells, next = record [] (skip_padding i) in
      records (cells :: found) (count - 1) next
  in
  let rec skip lines i = if lines <= 0 || i >= length then i else skip (lines - 1) (next_line i) in
  records [] count (skip skipped 0)
