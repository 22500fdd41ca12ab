(** Reading a baseline, and what a report says that it accepted. *)

From Sheafcheck Require Export Decode.Report Decode.JsonValues Definitions.Baseline.

(** One text for each JSON value, whatever the order of its fields, [views] and [values]. *)
Fixpoint canonical_text (in_any_order : bool) (j : json) : string :=
  match j with
  | JNull => "n"
  | JBool b => if b then "t" else "f"
  | JNumber literal => "#" ^^ sized literal
  | JString s => "s" ^^ sized s
  | JList items =>
      let parts := over_children (fun x => [canonical_text false x]) items in
      "[" ^^ join (if in_any_order then sort_texts parts else parts) ^^ "]"
  | JObject fields =>
      let text_of f :=
        sized (fst f) ^^ canonical_text (member (fst f) ["views"; "values"]) (snd f) in
      "{" ^^ join (sort_texts (over_children (fun f => [text_of f]) fields)) ^^ "}"
  end.

Definition explanatory_fields :=
  ["cover"; "gap"; "provenance"; "message"; "hint"; "accepted"; "twin"].

Definition pin := "exact".

Definition without (names : list string) (j : json) : json :=
  match j with
  | JObject fields => JObject (tfilter (fun f => negb (member (fst f) names)) fields)
  | _ => j
  end.

Definition as_identity (finding : json) : attempt string :=
  do fields <- as_fields (without (pin :: explanatory_fields) finding);
  let unpinned '(name, j) :=
    match j with
    | JList groups => (name, if equal name "values" then JList (tmap (without [pin]) groups) else j)
    | _ => (name, j)
    end in
  Ok (canonical_text false (JObject (tmap unpinned fields))).

Definition as_judged (finding : json) : attempt judged :=
  do text <- as_identity finding;
  do name <- needed "kind" as_text finding;
  do accepted <- field_or false "accepted" as_flag finding;
  Ok {| identity := text; is_accepted := accepted;
        may_be_accepted := negb (member name ["nothing_compared"; "uncompared_array"]) |}.

Definition problem_name (io : reader) (problem : json) : attempt string :=
  let file := last (split_at "/" (problem_path io)) "" in
  let stem :=
    if ends_with ".json" (plain_name file) then slice file 0 (text_size file - 5) else file in
  field_or stem "name" as_text problem.

Definition read_recorded (io : reader) (name path : string) : attempt (list json) :=
  do text <- read_argument io path; do j <- parse_json io text;
  do version <- needed "sheafcheck_baseline" as_integer j;
  decline "this version of the baseline" if negb (version =? 1);
  do problems <- needed "problems" (list_of Ok) j;
  traverse_flat (fun entry =>
    do own <- needed "name" as_text entry;
    if differ own name then Ok [] else
    decline "a baseline with several problems of one name" if has "file" entry;
    needed "obstructions" (list_of Ok) entry) problems.

(** [pins_hold] tells, of each entry, whether the data still has what it pins. *)
Definition read_baseline_use (io : reader) (pins_hold : list json -> attempt (list bool))
    (problem j : json) (path : string) : attempt baseline_use :=
  do name <- within "the problem" (problem_name io problem);
  do entries <- within "the baseline" (
    do found <- read_recorded io name path;
    do identities <- traverse as_identity found; do current <- pins_hold found;
    Ok (tmap (fun '(text, holds) => {| entry_identity := text; is_current := holds |})
             (zip identities current)));
  within "the report" (
    let count name := needed "counts" (needed name as_integer) j in
    do total <- count "obstructions"; do accepted <- count "accepted"; do stale <- count "stale";
    do limit <- read_limit "findings" j;
    decline "a baseline, unless every finding is listed: run with --max-findings all"
      if existsb (fun most => most <? total) (optional limit);
    do listed <- needed "obstructions" (list_of as_judged) j;
    do gone <- field_or [] "stale" (list_of as_identity) j;
    Ok {| recorded := entries; judged_findings := listed; accepted_count := accepted;
          stale_count := stale; stale_listed := gone; stale_limit := limit |}).
