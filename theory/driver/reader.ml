(* The unproved reader: bytes from files, and the structure of JSON and CSV, but no numbers. *)

open Checker

exception Malformed = Json_reader.Malformed

let attempt read = try Ok (read ()) with Malformed cause | Sys_error cause -> Bad cause

let read_file path =
  if Sys.file_exists path && Sys.is_directory path then Uncovered "a folder in place of a file"
  else
    attempt (fun () ->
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

let split_csv text skipped_lines style most =
  let count = Option.fold ~none:max_int ~some:Big.to_int most in
  attempt (fun () -> Csv_reader.split (without_bom text) style (Big.to_int skipped_lines) count)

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
