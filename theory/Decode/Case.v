(** Reading a problem and a report, and declining what the checker does not cover. *)

From Sheafcheck Require Export Definitions.Case.
From Sheafcheck Require Import Decode.Report Decode.Gluing Decode.Documents Decode.Tables.
From Sheafcheck Require Import Decode.Arrays.
From Sheafcheck Require Export Decode.Fields.

(** [--abs-tol] and [--rel-tol], as they were typed. *)
Record options := { abs_option : option string; rel_option : option string }.

Definition is_gluing (report : json) : bool :=
  equal (succeeded (needed "command" as_text report)) (Some "glue").

(** The tolerance comes from the problem and the options, never from the report. *)
Definition settings_of (o : options) (problem report : json) : attempt settings :=
  if is_gluing report then Ok {| allowed := exactly; disjoint := true |} else
  do own <- field_or exactly "tolerance" as_tolerance problem;
  let replaced typed fallback :=
    match typed with
    | Some s => as_number (JString s)
    | None => Ok fallback
    end in
  do a <- replaced (abs_option o) (absolute own); do r <- replaced (rel_option o) (relative own);
  do t <- make_tolerance a r;
  do apart <- field_or false "allow_disjoint" as_flag problem;
  Ok {| allowed := t; disjoint := apart |}.

Definition is_covered (report : json) : attempt unit :=
  do version <- needed "sheafcheck_report" as_integer report;
  decline "this version of the report" if negb (version =? 1);
  decline "a report of several problems" if has "reports" report;
  do command <- needed "command" as_text report;
  decline "cohomology" if equal command "cohomology";
  decline "glue with --prefer" if has "overridden" report;
  do counts <- needed "counts" Ok report;
  decline "a baseline" if has "accepted" counts || has "stale" counts; Ok tt.

Definition with_report {P} (make : P -> notation -> report -> case) (problem : attempt (loaded P))
    (j : json) :=
  decline "a glued document, table or array" if is_gluing j;
  do l <- within "the problem" problem;
  do r <- within "the report" (read_report (read_address l) j);
  Ok (make (problem_of l) (notation_of l) r).

Definition site_case (common : settings) (problem j : json) : attempt case :=
  do (s, dims) <- within "the problem" (read_site common problem);
  do r <- within "the report" (read_report (text_address "open") j);
  if negb (is_gluing j) then Ok (SiteCase s r) else
  do a <- within "the report" (read_answer (site_ring s) j);
  do g <- within "the problem" (read_gluing s dims a);
  Ok (GluingCase g a r).

(** Why the report is about some other question than the one asked, if it is. *)
Definition other_question (kind : string) (common : settings) (report : json)
    : attempt (option string) :=
  do reported <- needed "kind" as_text report;
  do t <- field_or (allowed common) "tolerance" as_tolerance report;
  Ok (if differ reported kind
      then Some ("the report is of " ^^ reported ^^ ", and the problem of " ^^ kind)
      else if equal (absolute t, relative t) (absolute (allowed common), relative (allowed common))
      then None
      else Some ("the report was made with another tolerance; to accept it, pass --abs-tol " ^^
                 write_exact (absolute t) ^^ " --rel-tol " ^^ write_exact (relative t))).

Definition read_case (io : reader) (o : options) (problem report : json)
    : attempt (case + string) :=
  do _ <- within "the report" (is_covered report);
  do (kind, common) <- within "the problem" (
    do version <- needed "sheafcheck" as_integer problem;
    require version =? 1 else "unknown format version";
    do kind <- needed "kind" as_text problem; do common <- settings_of o problem report;
    Ok (kind, common));
  do other <- within "the report" (other_question kind common report);
  match other with Some reason => Ok (inr reason) | None =>
    do c <- (if equal kind "site" then site_case common problem report
             else if equal kind "documents"
             then with_report DocumentsCase (read_documents io common problem) report
             else if equal kind "tables"
             then with_report TablesCase (read_tables io common problem) report
             else if equal kind "arrays"
             then with_report ArraysCase (read_arrays io common problem) report
             else Bad ("the problem: unknown kind " ^^ quoted kind));
    Ok (inl c)
  end.
