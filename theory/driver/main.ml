(* The command line of sheafcheck-verify. *)

let usage =
  "usage: sheafcheck-verify [OPTION...] PROBLEM... REPORT\n\
   Checks a JSON report of sheafcheck against its problems and their data.\n\
   Status: 0 verified, 1 the report is wrong, 2 bad input, 3 the run failed, 4 not covered."

(* Text from the inputs must not be able to drive a terminal. *)
let printable = String.map (fun c -> if c < ' ' || c = '\127' then '?' else c)

let finish status lines =
  let channel = if status = 2 || status = 3 then stderr else stdout in
  List.iter (fun line -> output_string channel (printable line ^ "\n")) lines;
  flush channel;
  exit status

let read_json path =
  match Checker.bind (Reader.read_file path) Reader.parse_json with
  | Checker.Ok json -> json
  | Checker.Bad cause | Checker.Uncovered cause ->
      let prefix = path ^ ": " in
      finish 2 [ (if String.starts_with ~prefix cause then cause else prefix ^ cause) ]

let run options problem_paths report_path =
  let asked = List.map (fun path -> (Reader.beside path, read_json path)) problem_paths in
  let culprit, verdict = Checker.verify_all options asked (read_json report_path) in
  let status, lines = Checker.explain verdict in
  let prefix = match (culprit, asked) with Some path, _ :: _ :: _ -> path ^ ": " | _ -> "" in
  finish (Big.to_int status) (List.map (( ^ ) prefix) lines)

let () =
  (* Nearly all that is built stays alive, so frequent collections are wasted. *)
  let next_fit = 0 in
  Gc.set { (Gc.get ()) with space_overhead = 1000; allocation_policy = next_fit };
  let absolute = ref None and relative = ref None in
  let baseline = ref None and out = ref None in
  let preferred = ref [] and paths = ref [] in
  let prefer views = preferred := !preferred @ String.split_on_char ',' views in
  let setting target = Arg.String (fun value -> target := Some value) in
  Arg.parse
    [
      ("--abs-tol", setting absolute, "A  replace the problem's absolute tolerance");
      ("--rel-tol", setting relative, "R  replace the problem's relative tolerance");
      ("--baseline", setting baseline, "FILE  the baseline that the run was given");
      ("--prefer", Arg.String prefer, "VIEW,...  the views that glue was told to prefer");
      ("--out", setting out, "FILE  the file that glue wrote, if not where the report says");
    ]
    (fun path -> paths := path :: !paths)
    usage;
  match !paths with
  | report :: (_ :: _ as problems) -> (
      let options : Checker.options =
        {
          abs_option = !absolute;
          rel_option = !relative;
          prefer_option = !preferred;
          out_option = !out;
          baseline_option = !baseline;
        }
      in
      try run options (List.rev problems) report with
      | Out_of_memory | Stack_overflow -> finish 3 [ "out of memory" ]
      | Sys_error cause -> finish 3 [ cause ])
  | _ -> finish 2 (String.split_on_char '\n' usage)
