(** The answer that a report of [glue] or [repair] gives. Each comes with a list of the faults in
    the way that it is written, which the terms of the definitions cannot hold. *)

From Sheafcheck Require Export Decode.Certificates Definitions.Gluing.

Definition read_assignment (d : diagram) (j : json) : attempt (list given * list string) :=
  do listed <- map_of (list_of as_number) j;
  Ok (each (o, values) <- listed; coordinates_of o values,
      when negb (same_set (tmap fst listed) (kept_opens d)) || repeats (tmap fst listed);
      ["the assignment does not list each open once"]).

(** The target's section with its restrictions, each along one path. All paths are checked later. *)
Definition carried_down (h : sheaf) (top : list given) : list given :=
  entries (fold_left (fun t r =>
    let x u := default 0%Q (get t u) in
    fold_left (fun more '(u, row) =>
                 put more u (canonical (sheaf_ring h) (restricted x (outer r) row)))
              (coordinates_of (inner r) (along r)) t) (affine_maps h) (table_of top)).

Definition read_glued_section (d : diagram) (h : sheaf) (top : option string) (j : json)
    : attempt (glued * list string) :=
  do free <- needed "freedom" as_integer j;
  do (values, faults) <-
    match top with
    | Some o => do x <- needed "section" (list_of as_number) j;
                Ok (carried_down h (coordinates_of o x), [])
    | None => needed "assignment" (read_assignment d) j
    end;
  let is_misspelt q := belongs (sheaf_ring h) q && differ (canonical (sheaf_ring h) q) q in
  Ok ({| glued_values := values; freedom := free |},
      faults ++ (when existsb is_misspelt (tmap snd values); ["a residue is not reduced"]) ++
      (when has "section" j && has "assignment" j; ["there is both a section and an assignment"])).

Definition certified_findings (j : json) : list json :=
  tfilter (has "certificate") (default [] (succeeded (needed "obstructions" (list_of Ok) j))).

(** For a report that holds no section. *)
Definition read_failure {A} (h : sheaf) (top : option string) (j : json)
    : attempt (answer A * list string) :=
  do kinds <- needed "counts" (needed "by_kind" as_fields) j;
  match certified_findings j with
  | finding :: _ => do (c, faults) <- read_refutation h top finding; Ok (Certified c, faults)
  | [] =>
      decline "no_gluing without its certificate"
        if is_some (assoc "no_gluing" kinds) &&
          equal (succeeded (needed "limits" (needed "findings" as_integer) j)) (Some 0);
      Ok (Refused, [])
  end.

Definition read_gluing (d : diagram) (h : sheaf) (top : option string) (j : json)
    : attempt (answer glued * list string) :=
  if has "section" j || has "assignment" j
  then do (g, faults) <- read_glued_section d h top j; Ok (Found g, faults)
  else read_failure h top j.
