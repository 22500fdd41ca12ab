(** Reading a site with the report of each command on it. *)

From Sheafcheck Require Export Definitions.Case Decode.Options.
From Sheafcheck Require Import Decode.Report Decode.Repair Decode.Cohomology Theorems.Propagation.

Definition has_unclaimed (s : site) (view : string) : bool :=
  negb (forallb is_some (default [] (section s view))).

(** The program joins what several paths claim of a view, and wants of a compared view that it
    shares a coordinate with another. The definitions do neither, so they serve where that makes no
    difference. *)
Definition admit_unclaimed (s : site) : attempt unit :=
  if negb (existsb (has_unclaimed s) (opens s)) then Ok tt else
  do rows <- propagate (restrictions s) (apply_map (site_ring s)) (section s) (opens s)
    otherwise Bad "a cycle";
  decline "a section with an unclaimed coordinate that two paths restrict differently"
    if existsb (fun '(view, _, state) =>
         match state with PathDependent => has_unclaimed s view | _ => false end) (outcomes rows);
  let share x y := is_empty x || existsb (fun both => fst both && snd both) (zip x y) in
  let all_share (claims : @row vector) :=
    let masks := distinct (each (_, state) <- claims;
      match state with Value x => when says_something x; [tmap is_some x] | _ => [] end) in
    forallb (fun x => forallb (share x) masks) masks in
  decline "views that meet with no claimed coordinate in common, unless allow_disjoint is set"
    if negb (site_disjoint s || forallb (fun r => all_share (snd r)) rows);
  Ok tt.

Definition gluing_case (s : site) (dims : table string Z) (problem j : json) (r : report)
    : attempt (case * list string) :=
  let top := option_map target (hd_error (covers s)) in
  (* A refusal says nothing of the maps. *)
  let is_answered :=
    has "section" j || has "assignment" j || negb (is_empty (certified_findings j)) in
  let kept := when is_answered; match top with Some o => opens_below s [o] | None => opens s end in
  do d <- within "the problem" (read_diagram s dims kept);
  do h <- within "the problem" (read_sheaf s d (fun _ => true) problem);
  do (a, faults) <- within "the report" (read_gluing d h top j);
  Ok (GluingCase s h a r, faults).

(** The report states its norm and fixed views. If either option is given, they must be as asked. *)
Definition other_repair (o : options) (word : string) (fixed : list string) : list string :=
  when asks_for_repair o;
  (when differ word (default "squares" (norm_option o));
   ["the report is in the norm " ^^ quoted word]) ++
  (when negb (same_set fixed (fix_option o)); ["the report fixes other views than --fix names"]).

Definition repair_case (o : options) (s : site) (dims : table string Z) (problem j : json)
    (r : report) : attempt (case * list string) :=
  let in_report {A} (read : json -> attempt A) := within "the report" (needed "repair" read j) in
  do word <- in_report (needed "norm" as_text);
  do n <- as_norm word;
  do fixed <- in_report (needed "fixed" (list_of as_text));
  do listed <- in_report (field_or [] "certificate" read_weights);
  do d <- within "the problem" (read_diagram s dims (opens s));
  do p <- within "the problem" (read_repair s d n fixed (weight_in listed) problem);
  do (a, faults) <- in_report (fun given =>
    if existsb (fun name => has name given)
         ["assignment"; "cost"; "lower_bound"; "optimal"; "changes"; "certificate"]
    then do (a, faults) <- read_repaired d p listed given; Ok (Found a, faults)
    else read_failure (constraints p) None j);
  Ok (RepairCase s p a r,
      other_repair o word fixed ++
      (when negb (subset fixed (views (site_meaning s))); ["a fixed view is no view"]) ++ faults).

(** The report states its ring, but not its cover. *)
Definition cohomology_case (o : options) (common : settings) (problem j : json) (r : report)
    : attempt (case * list string) :=
  decline "generators" if has "generators" j;
  do name <- within "the report" (needed "ring" as_text j);
  decline "cohomology over Z" if equal name "Z";
  do cover_asked <-
    traverse (fun k => within "--cover" (as_position k)) (optional (cover_option o));
  do c <- within "the problem" (
    do rewritten <- over_ring name problem; do (s, dims) <- read_site common rewritten;
    require may_be_field (site_ring s) else "cohomology needs a prime modulus";
    read_cochains s dims (hd_error cover_asked) problem);
  do (ranks, faults) <- within "the report" (needed "cohomology" read_ranks j);
  Ok (CohomologyCase c ranks r,
      (when differ name (default name (ring_option o)); ["the report is over " ^^ name]) ++ faults).

(** The case, and the reasons, if any, for which the report is wrong as it is written. *)
Definition site_case (o : options) (common : settings) (problem j : json)
    : attempt (case * list string) :=
  decline "glue on a site with --prefer"
    if has "overridden" j || has "overridden_count" j || negb (is_empty (prefer_option o));
  decline "the file that glue wrote for a site" if is_some (out_option o);
  decline "the field " ^^ quoted "filtration" ^^ " outside check"
    if has "filtration" j && differ (command_of j) "check";
  do r <- within "the report" (read_report (text_address "open") j);
  if equal (command_of j) "cohomology" then cohomology_case o common problem j r else
  do (s, dims) <- within "the problem" (read_site common problem);
  require negb (is_empty (views (site_meaning s))) || is_gluing j && is_empty (covers s)
    else "the problem: there is no section";
  if equal (command_of j) "repair" then repair_case o s dims problem j r else
  do _ <- admit_unclaimed s;
  if is_gluing j then gluing_case s dims problem j r else
  do radii <- within "the report" (maybe "filtration" (map_of (nullable as_number)) j);
  let c := SiteCase s r in
  Ok (match radii with Some listed => WithFiltration c s listed | None => c end, []).
