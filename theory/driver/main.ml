(* The command line of sheafcheck-verify. *)

let usage =
  "usage: sheafcheck-verify [OPTION...] PROBLEM... REPORT\n\
   Checks a JSON report of sheafcheck against its problems and their data.\n\
   Status: 0 verified, 1 the report is wrong, 2 bad input, 3 the run failed, 4 not covered."

(* Text from the inputs must not be able to drive a terminal. *)
let printable = String.map (fun c -> if c < ' ' || c = '\127' then '?' else c)

let print channel lines =
  List.iter (fun line -> output_string channel (printable line ^ "\n")) lines;
  flush channel

let finish ?(notes = []) status lines =
  print (if status = 2 || status = 3 then stderr else stdout) lines;
  print stderr notes;
  exit status

let read_json path =
  match Checker.bind (Reader.read_file path) Reader.parse_json with
  | Checker.Ok json -> json
  | Checker.Bad cause | Checker.Uncovered cause ->
      let prefix = path ^ ": " in
      finish 2 [ (if String.starts_with ~prefix cause then cause else prefix ^ cause) ]

let run options problem_paths report_path =
  let report = read_json report_path in
  let unchecked = Checker.unchecked_problems report in
  let checked = List.filter (fun path -> not (List.mem path unchecked)) problem_paths in
  let asked = List.map (fun path -> (Reader.beside path, read_json path)) checked in
  let culprit, verdict = Checker.verify_all options asked report in
  let status, lines = Checker.explain verdict in
  let status = Big.to_int status in
  let prefix = match (culprit, asked) with Some path, _ :: _ :: _ -> path ^ ": " | _ -> "" in
  let notes = if status = 0 then Checker.not_checked options report else [] in
  finish ~notes status (List.map (( ^ ) prefix) lines)

let name_and_value setting =
  match String.split_on_char '=' setting with
  | name :: (_ :: _ as value) -> (name, String.concat "=" value)
  | _ -> raise (Arg.Bad "--set takes NAME=VALUE")

(* An option of the run that is not known here may have changed the question. *)
let decline_unknown_options known =
  let rec scan = function
    | word :: rest when String.starts_with ~prefix:"--" word && word <> "--help" -> (
        let name = List.hd (String.split_on_char '=' word) in
        match (List.find_opt (fun (key, _, _) -> key = name) known, rest) with
        | None, _ -> finish 4 (snd (Checker.explain (NotCovered ("the option " ^ name))))
        | Some (_, Arg.String _, _), _ :: rest when name = word -> scan rest
        | _ -> scan rest)
    | _ :: rest -> scan rest
    | [] -> ()
  in
  scan (List.tl (Array.to_list Sys.argv))

let () =
  (* Nearly all that is built stays alive, so frequent collections are wasted. *)
  let next_fit = 0 in
  Gc.set { (Gc.get ()) with space_overhead = 1000; allocation_policy = next_fit };
  let absolute = ref None and relative = ref None and steps = ref None in
  let baseline = ref None and out = ref None and norm = ref None and fixed = ref [] in
  let ring = ref None and cover = ref None in
  let preferred = ref [] and allowed = ref [] and named = ref [] and paths = ref [] in
  let setting target = Arg.String (fun value -> target := Some value) in
  let words target = Arg.String (fun list -> target := !target @ String.split_on_char ',' list) in
  let set_name = Arg.String (fun setting -> named := name_and_value setting :: !named) in
  let known =
    [
      ("--abs-tol", setting absolute, "A  replace the problem's absolute tolerance");
      ("--rel-tol", setting relative, "R  replace the problem's relative tolerance");
      ("--ulp", setting steps, "N  replace the problem's tolerance in steps between floats");
      ("--allow", words allowed, "WORD,...  the rules that the run waived");
      ("--set", set_name, "NAME=VALUE  a name that the run set");
      ("--baseline", setting baseline, "FILE  the baseline that the run was given");
      ("--prefer", words preferred, "VIEW,...  the views that glue was told to prefer");
      ("--out", setting out, "FILE  the file that glue wrote, if not where the report says");
      ("--norm", setting norm, "N  the norm that repair was given");
      ("--fix", words fixed, "VIEW,...  the views that repair was told to fix");
      ("--ring", setting ring, "R  the ring of the cohomology");
      ("--cover", setting cover, "K  the cover that cohomology was given");
      ("--max-mismatches", Arg.String ignore, "N  accepted; it changes nothing that is checked");
      ("--reference", Arg.String ignore, "VIEW  likewise");
      ("--keep-going", Arg.Unit ignore, " likewise");
      ("--exact", Arg.Unit ignore, " likewise");
      ("--filtration", Arg.Unit ignore, " likewise");
    ]
  in
  decline_unknown_options known;
  Arg.parse known (fun path -> paths := path :: !paths) usage;
  match !paths with
  | report :: (_ :: _ as problems) -> (
      let options : Checker.options =
        {
          abs_option = !absolute;
          rel_option = !relative;
          ulp_option = !steps;
          allow_option = !allowed;
          set_option = !named;
          prefer_option = !preferred;
          out_option = !out;
          baseline_option = !baseline;
          norm_option = !norm;
          fix_option = !fixed;
          ring_option = !ring;
          cover_option = !cover;
        }
      in
      try run options (List.rev problems) report with
      | Out_of_memory | Stack_overflow -> finish 3 [ "out of memory" ]
      | Sys_error cause -> finish 3 [ cause ])
  | _ -> finish 2 (String.split_on_char '\n' usage)
