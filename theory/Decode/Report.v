(** Reading a JSON report. *)

From Sheafcheck Require Export Decode.Fields.

Section Report.
  Variable address_in : json -> attempt (list scalar).

  (** An [at] that cannot be read is the address of nothing. *)
  Definition address_of (entry : json) : list scalar :=
    default [Token "unreadable"] (succeeded (needed "at" address_in entry)).

  Definition kinds_without_address :=
    ["nothing_compared"; "invalid_cover"; "missing_section"; "missing_overlap"; "invalid_overlap"].
  Definition kinds_without_views :=
    ["mismatch"; "shape_mismatch"; "uncovered"; "no_gluing"; "dtype_mismatch"; "uncompared_array"].

  Definition read_group (j : json) : attempt (json * list string) :=
    do v <- needed "value" Ok j; do names <- needed "views" (list_of as_text) j; Ok (v, names).

  (** What each view has, by the [values] of a finding that is no mismatch. *)
  Definition read_holdings (name : string) (j : json) : attempt (list (string * scalar)) :=
    let held v := default (Token "unreadable") (succeeded (
      if equal name "dtype_mismatch" then do s <- as_text v; Ok (Text s)
      else do n <- as_integer v; Ok (Whole n))) in
    do groups <- (if member name ["dtype_mismatch"; "unmatched_row"; "duplicate_key"]
                  then field_or [] "values" (list_of read_group) j else Ok []);
    Ok (each (v, names) <- groups; tmap (fun view => (view, held v)) names).

  Definition read_finding (j : json) : attempt finding :=
    do name <- needed "kind" as_text j;
    do names <- field_or [] "views" (list_of as_text) j;
    do cover <- field_or None "cover" (nullable as_integer) j;
    do count <- maybe "count" as_integer j;
    do gap <- field_or None "gap" (nullable as_number) j;
    do values <- (if equal name "mismatch" then needed "values" (list_of read_group) j else Ok []);
    do held <- read_holdings name j;
    let is_placeless :=
      member name kinds_without_address || equal name "no_gluing" && negb (has "at" j) in
    Ok {| finding_label := (name, if is_placeless then [] else address_of j,
                            if member name kinds_without_views then [] else sort_texts names);
          finding_cover := cover; finding_count := count; finding_gap := gap;
          finding_values := values; finding_holdings := held |}.

  Definition read_witness (j : json) : attempt witness :=
    do view <- needed "view" as_text j;
    do v <- needed "value" Ok j;
    do path <- field_or [] "path" (list_of as_text) j;
    Ok {| witness_label := (view, address_of j); witness_value := v; witness_path := path |}.

  Definition read_override (j : json) : attempt override :=
    do view <- needed "view" as_text j; do values <- needed "values" (list_of read_group) j;
    Ok {| override_address := address_of j; winner := view; override_values := values |}.

  Definition read_coverage (j : json) : attempt (string * (Z * Z)) :=
    do view <- needed "view" as_text j;
    do made <- needed "claims" as_integer j;
    do compared <- needed "compared" as_integer j;
    Ok (view, (made, compared)).

  Definition read_limit (name : string) (j : json) : attempt (option Z) :=
    let limit v := match v with JString s => if equal s "all" then Ok None
      else Bad "expected all or a number"
                                | _ => some as_natural v end in
    field_or (Some 100) "limits" (field_or (Some 100) name limit) j.

  Definition read_report (j : json) : attempt report :=
    let count name := needed "counts" (needed name as_integer) j in
    do compatible <- needed "verdict" (one_of [("compatible", true); ("obstructed", false)]) j;
    do n_views <- count "views";
    do n_overlaps <- count "checked_overlaps";
    do n_witnesses <- count "restriction_witnesses";
    do n_obstructions <- count "obstructions";
    do kinds <- needed "counts" (needed "by_kind" (map_of as_integer)) j;
    do widest <- needed "max_gap" (nullable as_number) j;
    do consistency <- field_or None "consistency_radius" (nullable as_number) j;
    do rows <- needed "coverage" (list_of read_coverage) j;
    do listed <- needed "obstructions" (list_of read_finding) j;
    do most_findings <- read_limit "findings" j;
    do shown <- needed "witnesses" (list_of read_witness) j;
    do most_witnesses <- read_limit "witnesses" j;
    Ok {| says_compatible := compatible; view_count := n_views; overlap_count := n_overlaps;
          witness_count := n_witnesses; obstruction_count := n_obstructions; by_kind := kinds;
          max_gap := widest; radius := consistency; coverage := rows;
          findings := listed; finding_limit := most_findings;
          witnesses := shown; witness_limit := most_witnesses |}.
End Report.
