(* The unproved reader: bytes from files, and the structure of JSON and CSV, but no numbers. *)

open Checker

exception Malformed of string

let attempt read =
  try Ok (read ()) with
  | Malformed cause | Sys_error cause -> Bad cause
  | Yojson.Json_error cause -> Bad (String.map (fun c -> if c = '\n' then ' ' else c) cause)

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

let deepest_nesting = 200

let rec repeats_a_name = function
  | [] -> false
  | fields when List.compare_length_with fields 8 > 0 ->
      let seen = Hashtbl.create (List.length fields) in
      List.iter (fun (name, _) -> Hashtbl.replace seen name ()) fields;
      List.compare_length_with fields (Hashtbl.length seen) > 0
  | (name, _) :: rest ->
      List.exists (fun (other, _) -> String.equal name other) rest || repeats_a_name rest

(* A long list of objects has the same few names over and over. *)
let recent_names = Array.make 256 ""

let shared name =
  let slot = Hashing.text name land (Array.length recent_names - 1) in
  if not (String.equal recent_names.(slot) name) then recent_names.(slot) <- name;
  recent_names.(slot)

(* It is built as Yojson reads, so that no second tree is held. *)
let rec read_value depth state (input : Lexing.lexbuf) : json =
  let at = input.lex_curr_pos in
  match if at < input.lex_buffer_len then Bytes.get input.lex_buffer at else ' ' with
  | ('[' | '{') when depth >= deepest_nesting -> raise (Malformed "nested over 200 deep")
  | '[' -> JList (List.rev (Yojson.Raw.read_list_rev (read_value (depth + 1)) state input))
  | '{' ->
      let add fields name state input =
        (shared name, read_value (depth + 1) state input) :: fields
      in
      let fields = Yojson.Raw.read_fields add [] state input in
      if repeats_a_name fields then raise (Malformed "a field is repeated");
      JObject (List.rev fields)
  | '"' -> JString (Yojson.Raw.read_string state input)
  | '0' .. '9' | '-' | 't' | 'f' | 'n' -> (
      match Yojson.Raw.read_json state input with
      | `Null -> JNull
      | `Bool b -> JBool b
      | `Intlit literal | `Floatlit literal -> JNumber literal
      | _ -> raise (Malformed "not JSON"))
  | _ -> raise (Malformed (Printf.sprintf "expected a JSON value at byte %d" at))

(* Lexing.from_string would copy the text, which the lexer only reads. *)
let reading text =
  let lex_buffer = Bytes.unsafe_of_string text and lex_buffer_len = String.length text in
  { (Lexing.from_string ~with_positions:false "") with lex_buffer; lex_buffer_len }

let parse_json text =
  attempt (fun () ->
      let state = Yojson.init_lexer () in
      let input = reading (without_bom text) in
      Yojson.Raw.read_space state input;
      let value = read_value 0 state input in
      Yojson.Raw.read_space state input;
      if Yojson.Raw.read_eof input then value else raise (Malformed "text follows the JSON value"))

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
