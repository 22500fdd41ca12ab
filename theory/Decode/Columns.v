(** What [columns] says of each column: how its cells are read, and how a report writes them. *)

From Sheafcheck Require Export Decode.Cells Definitions.Tables.

(** One entry of [columns]. *)
Record rule := {
  rule_type : option cell_type;
  rule_tolerance : option tolerance;
  rule_unknown : option bool;
  folds : list string
}.

Definition no_rule :=
  {| rule_type := None; rule_tolerance := None; rule_unknown := None; folds := [] |}.

Definition as_blank := one_of [("value", false); ("unknown", true)].

Definition as_cell_type :=
  one_of [("auto", Auto); ("text", Plain); ("number", Numerical); ("money", Money);
          ("date", Date); ("timestamp", Timestamp); ("boolean", YesOrNo); ("json", Structured);
          ("bytes", Bytes); ("float32", Rounded float32); ("float64", Rounded float64)].

Definition as_rule (j : json) : attempt rule :=
  do _ <- only ["type"; "tolerance"; "blank"; "fold"] j;
  do t <- maybe "type" as_cell_type j;
  do own <- maybe "tolerance" as_tolerance j;
  do unknown <- maybe "blank" as_blank j;
  do ways <- field_or [] "fold" (one_or_list_of (word_of ["space"; "case"; "accents"])) j;
  Ok {| rule_type := t; rule_tolerance := own; rule_unknown := unknown; folds := ways |}.

(** The rule of a column, by its plain name. Those of the [known] columns are looked up once. *)
Definition read_rules (known : list string) (problem : json) : attempt (string -> rule) :=
  do stated <- field_or [] "columns" (map_of as_rule) problem;
  let stated := tmap (fun '(name, r) => (plain_name name, r)) stated in
  do by_glob <- glob_map (tfilter (fun entry => is_glob (fst entry)) stated);
  let search name := default (default no_rule (by_glob name)) (assoc name stated) in
  let found := table_of (tmap (fun name => (name, search name)) known) in
  Ok (fun name => match get found name with Some r => r | None => search name end).

(** A value as one part of a key. *)
Definition as_part (v : value) : scalar :=
  match bare v with [x] => x | parts => Token (encoded parts) end.

Section Rules.
  Variables (io : reader) (rule_of : string -> rule).

  Definition key_type (name : string) : cell_type := default Plain (rule_type (rule_of name)).
  Definition value_type (name : string) : cell_type := default Auto (rule_type (rule_of name)).

  Definition is_time_column (name : string) : bool :=
    match value_type name with Date | Timestamp => true | _ => false end.

  Definition key_reader (name : string) : dialect -> cell -> attempt value :=
    let '(t, ways) := (key_type name, folds (rule_of name)) in
    fun d c => do text <- cell_text d c;
               if is_some text then typed io d t ways (trimmed c) else Ok [Blank].

  Definition cell_reader (name : string) (how : option rollup) : dialect -> cell -> attempt value :=
    let '(t, ways) := (value_type name, folds (rule_of name)) in
    fun d c =>
      match how, t with
      | None, _ => typed io d t ways c
      | Some _, (YesOrNo | Structured | Bytes | Rounded _) => Uncovered "a roll-up of this type"
      | Some Count, _ => typed io d Plain ways c
      | Some _, _ =>
          do v <- typed io d match t with Auto | Plain => Numerical | _ => t end ways c;
          require is_blank v || existsb is_number v else "a roll-up needs finite numbers"; Ok v
      end.

  Definition tolerance_of (common : tolerance) (name : string) : tolerance :=
    let own := rule_tolerance (rule_of name) in
    if is_time_column name then {| absolute := absolute (default exactly own); relative := 0 |}
    else default common own.

  Definition column_named (unknown : bool) (name : string) (how : option rollup) : column := {|
    column_name := name;
    as_typed := match value_type name with
                | Plain => fun v => match v with [Number q] => [Text (write_exact q)] | _ => v end
                | _ => fun v => v
                end;
    blank_is_unknown := default unknown (rule_unknown (rule_of name));
    column_rollup := how
  |}.

  (** The values that a report's text may stand for in a column, the likeliest first. *)
  Definition readings_shown (name : string) (j : json) : list value :=
    match j with
    | JNull => [[Blank]]
    | JString s | JNumber s =>
        let read t := optional (succeeded (typed_text io plain_dialect t (folds (rule_of name))
                                                     (Written s) s)) in
        let nested := when existsb (fun mark => starts_with mark s) ["["; "{"]; read Structured in
        let number := each q <- optional (read_exact s); [[Number q]] in
        match value_type name with
        | Date | Timestamp => read (value_type name) ++ number
        | Structured => read Structured
        | Money => [Text s] :: number
        | Numerical | Rounded _ | YesOrNo | Bytes => read (value_type name) ++ number
        | _ => read Plain ++ nested ++ number
        end
    | _ => []
    end.

  Definition spells_cell (name : string) (j : json) (v : value) : bool :=
    member v (readings_shown name j).

  (** A key's part is what some row has there, as [held] tells. A blank may be written as empty. *)
  Definition read_key_part (held : table (string * scalar) unit) (name : string) (j : json)
      : attempt scalar :=
    let as_blank := when equal (succeeded (as_text j)) (Some ""); [Blank] in
    find (fun x => contains held (name, x)) (tmap as_part (readings_shown name j) ++ as_blank)
      otherwise Bad "no row has this key".

  (** With no key, the [names] are those of all the compared columns. *)
  Definition table_address (names : list string) (held : table (string * scalar) unit) (j : json)
      : attempt (list scalar) :=
    do name <- maybe "column" as_text j;
    do parts <-
      match field "row" j, field "key" j with
      | Some row, _ =>
          do cells <- as_fields row;
          let cells := tmap (fun '(name, cell) => (plain_name name, cell)) cells in
          require size cells =? size names else "the row has other columns";
          traverse (fun name => do cell <- assoc name cells otherwise Bad "a column is missing";
                                Ok (name, cell)) names
      | None, Some key =>
          do cells <- list_of Ok key;
          require size cells =? size names else "the key has another length"; Ok (zip names cells)
      | None, None => Ok []
      end;
    do values <- traverse (fun '(name, part) => read_key_part held name part) parts;
    Ok (tmap (fun name => Text (plain_name name)) (optional name) ++ values).

  Definition spells_claim (p : place) (j : json) (v : value) : bool :=
    match v with
    | [Whole copies] => equal (succeeded (as_integer j)) (Some copies)
    | _ => spells_cell (column_of p) j v
    end.
End Rules.
