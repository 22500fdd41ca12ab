(** The checker's answer in words, with its exit status. *)

From Sheafcheck Require Export Checker.Several.

Definition write_scalar (x : scalar) : string :=
  match x with
  | Blank => "null" | Number q | Inner q => write_exact q | Whole z => write_integer z
  | Text s => quoted s | Token s | Note s => s
  end.

Definition listing_of (parts : list string) : string := "[" ^^ String.concat ", " parts ^^ "]".
Definition write_address (parts : list scalar) : string := listing_of (tmap write_scalar parts).

Definition most_shown := 10.

Definition explain_objection (o : objection) : list string :=
  match o with
  | WrongVerdict compatible =>
      ["the verdict should be " ^^ if compatible then "compatible" else "obstructed"]
  | WrongCount name really => [name ^^ " should be " ^^ write_integer really]
  | WrongKinds really =>
      ["by_kind should be " ^^
       listing_of (tmap (fun '(k, n) => k ^^ ": " ^^ write_integer n) really)]
  | WrongMeasure name => [name ^^ " is wrong or missing"]
  | WrongCoverage [] => ["coverage does not list each view once"]
  | WrongCoverage rows =>
      tmap (fun '(view, (made, compared)) =>
              "coverage of " ^^ quoted view ^^ " should be " ^^ write_integer made ^^ " claims, " ^^
              write_integer compared ^^ " compared") rows
  | WrongLength listing =>
      ["the list of " ^^ listing ^^ " is not as long as their count and its limit make it"]
  | FalseFindings listed =>
      each f <- take most_shown listed;
      let '(name, spot, names) := finding_label f in
      ["the " ^^ name ^^ (if is_empty spot then "" else " at " ^^ write_address spot) ^^
       (if is_empty names then "" else " of " ^^ listing_of (tmap quoted names)) ^^
       " is not real, is listed too often, or has a wrong gap, count or value"]
  | FalseWitnesses listed =>
      each w <- take most_shown listed;
      ["the witness of " ^^ quoted (fst (witness_label w)) ^^ " at " ^^
       write_address (snd (witness_label w)) ^^
       " is not real, is listed too often, or has a wrong value or path"]
  | FalseOverrides spots =>
      each spot <- take most_shown spots;
      ["the override at " ^^ write_address spot ^^
       " is not real, is listed too often, or has a wrong view or value"]
  | FalseContents places =>
      each p <- take most_shown places;
      ["the glued file has a wrong, invented or repeated entry at " ^^ write_address (address p)]
  | MissingContents places =>
      each spot <- distinct (tmap address (take most_shown places));
      ["the glued file has nothing at " ^^ write_address spot]
  end.

Definition explain (v : verdict) : Z * list string :=
  match v with
  | Verified => (0, ["verified"])
  | Wrong reasons => (1, each o <- reasons; tmap (String.append "wrong: ") (explain_objection o))
  | OtherQuestion reason => (1, ["wrong: " ^^ reason])
  | BadInput cause => (2, [cause])
  | NotCovered feature => (4, ["not verified: the checker does not cover " ^^ feature])
  end.

Definition checked_fields (part : json) : list string :=
  ["sheafcheck_report"; "command"; "kind"; "verdict"; "counts"; "max_gap"; "consistency_radius";
   "tolerance"; "limits"; "obstructions"; "stale"; "witnesses"; "coverage"; "overridden";
   "overridden_count"] ++
  if differ (succeeded (needed "kind" as_text part)) (Some "site") then ["output"] else
  (when negb (is_some (succeeded (needed "output" as_text part))); ["output"]) ++
  default [] (assoc (command_of part)
    [("check", ["filtration"]); ("glue", ["section"; "assignment"; "freedom"]);
     ("repair", ["repair"]); ("cohomology", ["ring"; "cohomology"])]).

(** What a report has that "verified" does not speak of, whatever fields later versions add. *)
Definition not_checked (o : options) (j : json) : list string :=
  let others := each part <- default [] (succeeded (parts_of j));
                each (name, _) <- default [] (succeeded (as_fields part));
                when negb (member name (checked_fields part)); [name] in
  let failed := default 0 (succeeded (needed "unchecked" as_natural j)) in
  (when 0 <? failed;
   ["not checked: the " ^^ write_natural failed ^^ " problem(s) that got no verdict"]) ++
  (when has "repair" j && negb (asks_for_repair o);
   ["not checked: that the norm and the fixed views are those that you asked for; " ^^
    "repeat --norm and --fix"]) ++
  (when has "cohomology" j && negb (is_some (ring_option o));
   ["not checked: that the ring is the one that you asked for; pass --ring"]) ++
  ["not checked: " ^^ String.concat ", " (sort_texts (distinct others) ++
                                          ["the findings' order, wording and provenance"])].

Theorem status_zero_means_verified v : fst (explain v) = 0 <-> v = Verified.
Proof. now destruct v. Qed.
