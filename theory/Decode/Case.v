(** Reading a problem and a report, and declining what the checker does not cover. *)

From Sheafcheck Require Export Definitions.Case.
From Sheafcheck Require Import Decode.Report Decode.Gluing Decode.GluedDocument Decode.GluedTable.
From Sheafcheck Require Import Decode.GluedArrays Decode.Baseline.
From Sheafcheck Require Export Decode.Fields.

(** The command line's options, as they were typed. *)
Record options := {
  abs_option : option string;
  rel_option : option string;
  prefer_option : list string;
  out_option : option string;
  baseline_option : option string
}.

Definition is_gluing (report : json) : bool :=
  equal (succeeded (needed "command" as_text report)) (Some "glue").

(** The tolerance comes from the problem and the options, never from the report. *)
Definition settings_of (o : options) (problem report : json) : attempt settings :=
  if is_gluing report then Ok {| allowed := exactly; disjoint := true; is_glue := true |} else
  do own <- field_or exactly "tolerance" as_tolerance problem;
  let replaced typed fallback :=
    match typed with
    | Some s => as_number (JString s)
    | None => Ok fallback
    end in
  do a <- replaced (abs_option o) (absolute own); do r <- replaced (rel_option o) (relative own);
  do t <- make_tolerance a r;
  do apart <- field_or false "allow_disjoint" as_flag problem;
  Ok {| allowed := t; disjoint := apart; is_glue := false |}.

Definition is_covered (o : options) (report : json) : attempt unit :=
  do version <- needed "sheafcheck_report" as_integer report;
  decline "this version of the report" if negb (version =? 1);
  do command <- needed "command" as_text report;
  decline "cohomology" if equal command "cohomology";
  do counts <- needed "counts" Ok report;
  decline "a baseline that it was not given: pass --baseline"
    if (has "accepted" counts || has "stale" counts) && negb (is_some (baseline_option o));
  Ok tt.

Definition read_glued (io : reader) (problem : json) (x : data) (path : string)
    : attempt glued_file :=
  do bytes <- within "the glued file" (read_argument io path);
  within path
    match x with
    | Documents d => read_glued_document io d bytes
    | Tables t => read_glued_table io problem t path bytes
    | Arrays a => read_glued_arrays io problem a bytes
    end.

(** As with the tolerance, which views are preferred is never taken from the report. *)
Definition read_assembly (io : reader) (o : options) (problem : json) (x : data)
    (address_in : json -> attempt (list scalar)) (j : json) : attempt assembly :=
  require subset (prefer_option o) (views (data_meaning x)) else "--prefer names an unknown view";
  do (listed, count, output) <- within "the report" (
    do listed <- field_or [] "overridden" (list_of (read_override address_in)) j;
    do count <- field_or 0 "overridden_count" as_integer j;
    do output <- needed "output" (nullable as_text) j; Ok (listed, count, output));
  do file <-
    match output with
    | Some path => do f <- read_glued io problem x (default path (out_option o)); Ok (Some f)
    | None => Ok None
    end;
  Ok {| preferred := prefer_option o; overrides := listed; override_count := count;
        written := file |}.

Definition data_case {P} (io : reader) (o : options) (problem j : json) (as_data : P -> data)
    (read : attempt (loaded P)) : attempt case :=
  do l <- within "the problem" read;
  do r <- within "the report" (read_report (read_address l) j);
  let x := as_data (problem_of l) in
  if negb (is_gluing j) then Ok (DataCase x (notation_of l) r) else
  do g <- read_assembly io o problem x (read_address l) j;
  Ok (AssemblyCase x (notation_of l) g r).

Definition site_case (o : options) (common : settings) (problem j : json) : attempt case :=
  decline "glue on a site with --prefer"
    if has "overridden" j || has "overridden_count" j || negb (is_empty (prefer_option o));
  decline "the file that glue wrote for a site" if is_some (out_option o);
  do (s, dims) <- within "the problem" (read_site common problem);
  do r <- within "the report" (read_report (text_address "open") j);
  if negb (is_gluing j) then Ok (SiteCase s r) else
  do a <- within "the report" (read_answer (site_ring s) j);
  do g <- within "the problem" (read_gluing s dims a);
  Ok (GluingCase g a r).

(** Why the report is about some other question than the one asked, if it is. *)
Definition other_question (o : options) (kind : string) (common : settings) (report : json)
    : attempt (option string) :=
  do reported <- needed "kind" as_text report;
  do t <- field_or (allowed common) "tolerance" as_tolerance report;
  do settled <- field_or 0 "overridden_count" as_integer report;
  Ok (if differ reported kind
      then Some ("the report is of " ^^ reported ^^ ", and the problem of " ^^ kind)
      else if is_empty (prefer_option o) && (0 <? settled) && differ kind "site"
      then Some "the report overrides some views; to accept it, pass the run's --prefer"
      else if equal (absolute t, relative t) (absolute (allowed common), relative (allowed common))
      then None
      else Some ("the report was made with another tolerance; to accept it, pass --abs-tol " ^^
                 write_exact (absolute t) ^^ " --rel-tol " ^^ write_exact (relative t))).

Definition read_case (io : reader) (o : options) (problem report : json)
    : attempt (case + string) :=
  do _ <- within "the report" (is_covered o report);
  require is_gluing report || is_empty (prefer_option o) && negb (is_some (out_option o))
    else "--prefer and --out are for a report of glue";
  do (kind, common) <- within "the problem" (
    do version <- needed "sheafcheck" as_integer problem;
    require version =? 1 else "unknown format version";
    do kind <- needed "kind" as_text problem; do common <- settings_of o problem report;
    Ok (kind, common));
  do other <- within "the report" (other_question o kind common report);
  match other with Some reason => Ok (inr reason) | None =>
    do c <- (if equal kind "site" then site_case o common problem report
             else if equal kind "documents"
             then data_case io o problem report Documents (read_documents io common problem)
             else if equal kind "tables"
             then data_case io o problem report Tables (read_tables io common problem)
             else if equal kind "arrays"
             then data_case io o problem report Arrays (read_arrays io common problem)
             else Bad ("the problem: unknown kind " ^^ quoted kind));
    match baseline_option o with
    | Some path => do b <- read_baseline_use io problem report path; Ok (inl (WithBaseline c b))
    | None => Ok (inl c)
    end
  end.
