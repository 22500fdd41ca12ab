(** Reading a problem and a report, and declining what the checker does not cover. *)

From Sheafcheck Require Export Definitions.Case.
From Sheafcheck Require Import Decode.Report Decode.SiteCase Decode.GluedDocument Decode.GluedTable.
From Sheafcheck Require Import Decode.GluedArrays Decode.Pins.
From Sheafcheck Require Export Decode.Options.

(** Tolerances and waivers come from the problem and the options, never from the report. *)
Definition settings_of (o : options) (kind : string) (problem report : json) : attempt settings :=
  do version <- needed "sheafcheck" as_integer problem;
  decline "this version of the problem" if negb (member version [1; 2]);
  do stated <- field_or [] "allow" (one_or_list_of (as_waiver all_waivers)) problem;
  do typed <- traverse (fun word => as_waiver all_waivers (JString word)) (allow_option o);
  do (own, own_steps) <- field_or (exactly, None) "tolerance" as_array_tolerance problem;
  let replaced {A} (read : json -> attempt A) typed fallback :=
    match typed with Some s => read (JString s) | None => Ok fallback end in
  do a <- replaced as_number (abs_option o) (absolute own);
  do r <- replaced as_number (rel_option o) (relative own);
  do steps <- replaced (some as_natural) (ulp_option o) own_steps;
  decline "ulp outside arrays" if is_some steps && differ kind "arrays";
  do t <- make_tolerance a r;
  do apart <- field_or false "allow_disjoint" as_flag problem;
  let waived := (when version =? 1; waivers_of_version_1) ++ stated ++ typed in
  let gluing := is_gluing report in
  let checking := member (command_of report) ["check"; "diff"] in
  Ok {| allowed := if checking then t else exactly;
        allowed_steps := if checking then steps else None;
        disjoint := gluing || apart; is_glue := gluing; is_version_1 := version =? 1;
        waivers :=
          if gluing then UncomparedArrays :: tfilter (differ RepeatedKeys) waived else waived;
        set_names := set_option o |}.

Definition is_covered (o : options) (report : json) : attempt unit :=
  do version <- needed "sheafcheck_report" as_integer report;
  decline "this version of the report" if negb (version =? 1);
  do command <- needed "command" as_text report;
  decline command if negb (member command ["check"; "diff"; "glue"; "repair"; "cohomology"]);
  do counts <- needed "counts" Ok report;
  decline "a baseline that it was not given: pass --baseline"
    if (has "accepted" counts || has "stale" counts) && negb (is_some (baseline_option o));
  Ok tt.

Definition read_glued (io : reader) (common : settings) (problem : json) (x : data) (path : string)
    : attempt glued_file :=
  do bytes <- within "the glued file" (read_argument io path);
  within path
    match x with
    | Documents d => read_glued_document io common problem d bytes
    | Tables t => read_glued_table io problem t path bytes
    | Arrays a => read_glued_arrays io common problem a bytes
    end.

(** As with the tolerance, which views are preferred is never taken from the report. *)
Definition read_assembly (io : reader) (o : options) (common : settings) (problem : json) (x : data)
    (address_in : json -> attempt (list scalar)) (j : json) : attempt assembly :=
  require subset (prefer_option o) (views (data_meaning x)) else "--prefer names an unknown view";
  decline "--prefer with nodata, unless one_sided_nodata is allowed"
    if negb (is_empty (prefer_option o)) &&
       match x with Arrays a => may_claim_nodata a | _ => false end;
  do (listed, count, output) <- within "the report" (
    do listed <- field_or [] "overridden" (list_of (read_override address_in)) j;
    do count <- field_or 0 "overridden_count" as_integer j;
    do output <- needed "output" (nullable as_text) j; Ok (listed, count, output));
  do file <-
    match output with
    | Some path =>
        do f <- read_glued io common problem x (default path (out_option o)); Ok (Some f)
    | None => Ok None
    end;
  Ok {| preferred := prefer_option o; overrides := listed; override_count := count;
        written := file |}.

Definition with_baseline (io : reader) (o : options) (problem j : json)
    (pins_hold : list json -> attempt (list bool)) (c : case) : attempt case :=
  match baseline_option o with
  | Some path => do b <- read_baseline_use io pins_hold problem j path; Ok (WithBaseline c b)
  | None => Ok c
  end.

Definition data_case {P} (io : reader) (o : options) (common : settings) (problem j : json)
    (read : reader -> settings -> json -> attempt (loaded P)) (as_data : P -> data)
    (pins_hold : loaded P -> list json -> attempt (list bool)) : attempt case :=
  do l <- within "the problem" (
    do folder <- maybe "folder" (as_path common) problem;
    read (fold_right in_folder io (optional folder)) common problem);
  do r <- within "the report" (read_report (read_address l) j);
  let x := as_data (problem_of l) in
  do c <- (if negb (is_gluing j) then Ok (DataCase x (notation_of l) r) else
           do g <- read_assembly io o common problem x (read_address l) j;
           Ok (AssemblyCase x (notation_of l) g r));
  with_baseline io o problem j (pins_hold l) c.

(** Why the report is about some other question than the one asked, if it is. *)
Definition other_question (o : options) (kind : string) (common : settings) (report : json)
    : attempt (option string) :=
  do reported <- needed "kind" as_text report;
  do (t, steps) <-
    field_or (allowed common, allowed_steps common) "tolerance" as_array_tolerance report;
  do settled <- field_or 0 "overridden_count" as_integer report;
  Ok (if differ reported kind
      then Some ("the report is of " ^^ reported ^^ ", and the problem of " ^^ kind)
      else if is_empty (prefer_option o) && (0 <? settled) && differ kind "site"
      then Some "the report overrides some views; to accept it, pass the run's --prefer"
      else if equal (absolute t, relative t, steps)
                    (absolute (allowed common), relative (allowed common), allowed_steps common)
      then None
      else Some ("the report was made with another tolerance; to accept it, pass --abs-tol " ^^
                 write_exact (absolute t) ^^ " --rel-tol " ^^ write_exact (relative t) ^^
                 join (tmap (fun n => " --ulp " ^^ write_natural n) (optional steps)))).

Definition read_case (io : reader) (o : options) (problem report : json)
    : attempt (case + string) :=
  do _ <- within "the report" (is_covered o report);
  decline "the file that repair wrote"
    if equal (command_of report) "repair" && is_some (out_option o);
  require is_gluing report || is_empty (prefer_option o) && negb (is_some (out_option o))
    else "--prefer and --out are for a report of glue";
  require equal (command_of report) "repair" || negb (asks_for_repair o)
    else "--norm and --fix are for a report of repair";
  require equal (command_of report) "cohomology" ||
          negb (is_some (ring_option o) || is_some (cover_option o))
    else "--ring and --cover are for a report of cohomology";
  do kind <- within "the problem" (needed "kind" as_text problem);
  require equal kind "site" || member (command_of report) ["check"; "diff"; "glue"]
    else command_of report ^^ " is for sites";
  decline "the kind " ^^ quoted kind
    if negb (member kind ["site"; "documents"; "tables"; "arrays"]);
  do common <- within "the problem" (settings_of o kind problem report);
  do other <- within "the report" (other_question o kind common report);
  match other with Some reason => Ok (inr reason) | None =>
    if equal kind "site" then
      do decoded <- site_case o common problem report;
      match snd decoded with
      | reason :: _ => Ok (inr reason)
      | [] => do c <- with_baseline io o problem report no_pins (fst decoded); Ok (inl c)
      end
    else
      do c <- (if equal kind "documents"
               then data_case io o common problem report read_documents Documents (fun _ => no_pins)
               else if equal kind "tables"
               then data_case io o common problem report read_tables Tables table_pins
               else data_case io o common problem report read_arrays Arrays array_pins);
      Ok (inl c)
  end.
