(* The unproved reader: bytes from files, and the structure of CSV, but no numbers. *)

open Checker

exception Malformed = Json_reader.Malformed

let attempt read = try Ok (read ()) with Malformed cause | Sys_error cause -> Bad cause

let read_file path =
  attempt (fun () ->
      if Sys.is_directory path then raise (Malformed "it is a folder");
      let channel = open_in_bin path in
      Fun.protect
        ~finally:(fun () -> close_in channel)
        (fun () -> really_input_string channel (in_channel_length channel)))

let list_folder path = try Array.to_list (Sys.readdir path) with Sys_error _ -> []

let without_bom text =
  if String.starts_with ~prefix:"\xEF\xBB\xBF" text then String.sub text 3 (String.length text - 3)
  else text

let parse_json text = attempt (fun () -> Json_reader.parse (without_bom text))

let text_lines text =
  List.concat_map (String.split_on_char '\r') (String.split_on_char '\n' (without_bom text))

(* RFC 4180, with any line ends. A quote inside an unquoted cell is text. *)
let split_csv text skipped_lines delimiter comment most =
  let text = without_bom text in
  let is c i = i < String.length text && text.[i] = c in
  let ends_line i = i >= String.length text || is '\n' i || is '\r' i in
  let rec next_line i =
    if not (ends_line i) then next_line (i + 1)
    else if is '\r' i && is '\n' (i + 1) then i + 2
    else i + 1
  in
  let rec cell_end i = if ends_line i || is delimiter i then i else cell_end (i + 1) in
  let rec quoted_cell buffer i =
    if i >= String.length text then raise (Malformed "a quote is not closed")
    else if is '"' i && not (is '"' (i + 1)) then (Buffer.contents buffer, i + 1)
    else (
      Buffer.add_char buffer text.[i];
      quoted_cell buffer (if is '"' i then i + 2 else i + 1))
  in
  let rec record cells i =
    let cell, stop =
      if is '"' i then quoted_cell (Buffer.create 16) (i + 1)
      else
        let stop = cell_end i in
        (String.sub text i (stop - i), stop)
    in
    if is delimiter stop then record (cell :: cells) (stop + 1)
    else if ends_line stop then (List.rev (cell :: cells), next_line stop)
    else raise (Malformed "text follows a closing quote")
  in
  let is_comment i =
    let count = min (String.length comment) (String.length text - i) in
    comment <> "" && String.sub text i count = comment
  in
  let rec records found count i =
    if i >= String.length text || count = 0 then List.rev found
    else if is_comment i then records found count (next_line i)
    else
      let cells, next = record [] i in
      records (cells :: found) (count - 1) next
  in
  let rec skip lines i = if lines = 0 then i else skip (lines - 1) (next_line i) in
  let count = Option.fold ~none:max_int ~some:Big.to_int most in
  attempt (fun () -> records [] count (skip (Big.to_int skipped_lines) 0))

let beside problem_path : reader =
  let resolve path =
    if Filename.is_relative path then Filename.concat (Filename.dirname problem_path) path else path
  in
  {
    problem_path;
    read_file = (fun path -> read_file (resolve path));
    read_argument = read_file;
    list_folder = (fun path -> list_folder (resolve path));
    parse_json;
    text_lines;
    split_csv;
  }
