(* The structure of JSON. Yojson reads numbers, words and escapes; its own tree is not used, since
   building and converting it takes longer than most of a check. *)

open Checker

exception Malformed of string

let deepest_nesting = 200

let refuse (input : Lexing.lexbuf) cause =
  raise (Malformed (Printf.sprintf "%s at byte %d" cause input.lex_curr_pos))

let char_at (input : Lexing.lexbuf) i =
  if i < input.lex_buffer_len then Bytes.get input.lex_buffer i else '\000'

let advance (input : Lexing.lexbuf) = input.lex_curr_pos <- input.lex_curr_pos + 1

let rec peek (input : Lexing.lexbuf) =
  match char_at input input.lex_curr_pos with
  | ' ' | '\n' | '\r' | '\t' ->
      advance input;
      peek input
  | c -> c

let takes input mark =
  let found = peek input = mark in
  if found then advance input;
  found

let expect input mark =
  if not (takes input mark) then refuse input (Printf.sprintf "expected %C" mark)

let rec plain_end input i =
  match char_at input i with '"' | '\\' | '\000' -> i | _ -> plain_end input (i + 1)

let read_string state (input : Lexing.lexbuf) =
  if peek input <> '"' then refuse input "expected a string";
  let start = input.lex_curr_pos + 1 in
  let stop = plain_end input start in
  if char_at input stop = '"' then (
    input.lex_curr_pos <- stop + 1;
    Bytes.sub_string input.lex_buffer start (stop - start))
  else Yojson.Raw.read_string state input

let read_word state input =
  match Yojson.Raw.read_json state input with
  | `Null -> JNull
  | `Bool b -> JBool b
  | (`Intlit literal | `Floatlit literal) when literal <> "-Infinity" -> JNumber literal
  | _ -> refuse input "expected a JSON value"

(* What stands between an opening mark and [closing], with commas between. *)
let read_items input closing read_item =
  let rec more found =
    let found = read_item () :: found in
    if takes input ',' then more found
    else (
      expect input closing;
      List.rev found)
  in
  advance input;
  if takes input closing then [] else more []

(* A long list of objects has the same few names over and over. *)
let recent_names = Array.make 256 ""

let shared name =
  let slot = Hashing.text name land (Array.length recent_names - 1) in
  if not (String.equal recent_names.(slot) name) then recent_names.(slot) <- name;
  recent_names.(slot)

let rec repeats_a_name = function
  | [] -> false
  | fields when List.compare_length_with fields 8 > 0 ->
      let seen = Hashtbl.create (List.length fields) in
      List.iter (fun (name, _) -> Hashtbl.replace seen name ()) fields;
      List.compare_length_with fields (Hashtbl.length seen) > 0
  | (name, _) :: rest ->
      List.exists (fun (other, _) -> String.equal name other) rest || repeats_a_name rest

let rec read_value depth state input : json =
  match peek input with
  | ('[' | '{') when depth >= deepest_nesting -> refuse input "nested over 200 deep"
  | '[' -> JList (read_items input ']' (fun () -> read_value (depth + 1) state input))
  | '{' ->
      let read_field () =
        let name = shared (read_string state input) in
        expect input ':';
        (name, read_value (depth + 1) state input)
      in
      let fields = read_items input '}' read_field in
      if repeats_a_name fields then refuse input "a field is repeated in the object that ends";
      JObject fields
  | '"' -> JString (read_string state input)
  | '0' .. '9' | '-' | 't' | 'f' | 'n' -> read_word state input
  | _ -> refuse input "expected a JSON value"

let parse text =
  (* Lexing.from_string would copy the text, which is only read. *)
  let lex_buffer = Bytes.unsafe_of_string text and lex_buffer_len = String.length text in
  let input = { (Lexing.from_string ~with_positions:false "") with lex_buffer; lex_buffer_len } in
  match read_value 0 (Yojson.init_lexer ()) input with
  | exception Yojson.Json_error _ -> refuse input "a malformed string, number or word"
  | value ->
      ignore (peek input);
      if input.lex_curr_pos < lex_buffer_len then refuse input "text follows the value";
      value
