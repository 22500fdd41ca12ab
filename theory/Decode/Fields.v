(** The reader that the driver supplies, and the fields of JSON objects. *)

From Sheafcheck Require Export Definitions.Assembly Definitions.Waivers.
From Sheafcheck Require Export Decode.Numerals Decode.Letters Decode.Glob.

(** With no [delimiter], runs of spaces and tabs part the cells. *)
Record csv_style := {
  delimiter : option ascii;
  quote_mark : option ascii;
  escape_mark : option ascii;
  comment_mark : string
}.

(** [None] is a cell with nothing in it, not even quotes. *)
Definition csv_record : Type := list (option string).

(** All that is done outside Coq. Paths are relative to the problem file. *)
Record reader := {
  problem_path : string;
  read_file : string -> attempt string;
  read_argument : string -> attempt string;  (** this one's is relative to the current folder *)
  list_folder : string -> list string;
  parse_json : string -> attempt json;
  text_lines : string -> list string;
  (** [split_csv text lines style most]: at most [most] records, after [lines] lines. *)
  split_csv : string -> Z -> csv_style -> option Z -> attempt (list csv_record)
}.

(** The same, with paths relative to a folder. *)
Definition in_folder (folder : string) (io : reader) : reader :=
  let resolve path := if equal (slice path 0 1) "/" then path else folder ^^ "/" ^^ path in
  {| problem_path := problem_path io; read_file path := read_file io (resolve path);
     read_argument := read_argument io; list_folder path := list_folder io (resolve path);
     parse_json := parse_json io; text_lines := text_lines io; split_csv := split_csv io |}.

Definition as_text (j : json) : attempt string :=
  match j with JString s => Ok s | _ => Bad "expected a string" end.
Definition as_flag (j : json) : attempt bool :=
  match j with JBool b => Ok b | _ => Bad "expected true or false" end.

Definition as_fields (j : json) : attempt (list (string * json)) :=
  match j with JObject fields => Ok fields | _ => Bad "expected an object" end.

Definition as_number (j : json) : attempt Q :=
  match j with
  | JNumber s | JString s => read_exact (trim s) otherwise Bad (quoted s ^^ " is not a number")
  | _ => Bad "expected a number"
  end.

Definition as_integer (j : json) : attempt Z :=
  do q <- as_number j; require is_integer q else "expected an integer"; Ok (Qnum q).

Definition as_natural (j : json) : attempt Z :=
  do n <- as_integer j; require 0 <=? n else "expected an integer from 0"; Ok n.

Definition list_of {A} (read : json -> attempt A) (j : json) : attempt (list A) :=
  match j with JList items => traverse_long read items | _ => Bad "expected a list" end.

(** One item stands for a list of one. *)
Definition one_or_list_of {A} (read : json -> attempt A) (j : json) : attempt (list A) :=
  match j with JList items => traverse read items | _ => traverse read [j] end.

Definition map_of {A} (read : json -> attempt A) (j : json) : attempt (list (string * A)) :=
  do fields <- as_fields j;
  traverse_long (fun '(name, v) => do x <- within name (read v); Ok (name, x)) fields.

Definition some {A} (read : json -> attempt A) (j : json) : attempt (option A) :=
  do x <- read j; Ok (Some x).

Definition nullable {A} (read : json -> attempt A) (j : json) : attempt (option A) :=
  match j with JNull => Ok None | _ => some read j end.

Definition one_of {A} (choices : list (string * A)) (j : json) : attempt A :=
  do s <- as_text j; assoc s choices otherwise Uncovered ("the choice " ^^ quoted s).

Definition word_of (words : list string) := one_of (map (fun w => (w, w)) words).

Definition field (name : string) (j : json) : option json :=
  match j with JObject fields => assoc name fields | _ => None end.

Definition has (name : string) (j : json) : bool := is_some (field name j).

Definition needed {A} (name : string) (read : json -> attempt A) (j : json) : attempt A :=
  match field name j with
  | Some v => within name (read v)
  | None => Bad (quoted name ^^ " is missing")
  end.

Definition field_or {A} (fallback : A) (name : string) (read : json -> attempt A) (j : json)
    : attempt A :=
  match field name j with Some v => within name (read v) | None => Ok fallback end.

Definition maybe {A} (name : string) (read : json -> attempt A) := field_or None name (some read).

Definition only (known : list string) (j : json) : attempt unit :=
  do fields <- as_fields j;
  match find (fun f => negb (member (fst f) known)) fields with
  | Some f => Uncovered ("the field " ^^ quoted (fst f))
  | None => Ok tt
  end.

Definition only_in_problem (known : list string) :=
  only (["sheafcheck"; "kind"; "name"; "description"; "$schema"; "tolerance";
         "allow_disjoint"; "allow"; "folder"] ++ known).

Definition exactly : tolerance := {| absolute := 0; relative := 0 |}.

Definition is_exact (t : tolerance) : bool := is_zero (absolute t) && is_zero (relative t).

Definition make_tolerance (a r : Q) : attempt tolerance :=
  require Qle_bool 0 a && Qle_bool 0 r && Qle_bool r 1
    else "abs must be at least 0, and rel from 0 to 1";
  Ok {| absolute := a; relative := r |}.

Definition as_tolerance (j : json) : attempt tolerance :=
  do _ <- only ["abs"; "rel"] j;
  do a <- field_or 0%Q "abs" as_number j; do r <- field_or 0%Q "rel" as_number j;
  make_tolerance a r.

(** Arrays also take [ulp]. *)
Definition as_array_tolerance (j : json) : attempt (tolerance * option Z) :=
  do fields <- as_fields j; do steps <- field_or None "ulp" (nullable as_natural) j;
  do t <- as_tolerance (JObject (tfilter (fun f => differ (fst f) "ulp") fields)); Ok (t, steps).

Definition field_named (token : string) : string := replace "~0" "~" (replace "~1" "/" token).

Definition follow (pointer : string) (root : json) : attempt json :=
  fold_attempts (fun j part =>
    let name := field_named part in
    match j with
    | JList items => match read_integer (chars name) with Some i => item items i | None => None end
    | _ => field name j
    end otherwise Bad ("nothing lies at " ^^ quoted pointer))
  (tl (split_at "/" pointer)) root.

Definition read_json (io : reader) (path : string) : attempt json :=
  within path (do text <- read_file io path; parse_json io text).

(** Declines a file of a format that only the program reads. *)
Definition decline_extensions (extensions : list string) (path : string) : attempt unit :=
  let name := plain_name path in
  decline "the format of " ^^ quoted path
    if existsb (fun e => ends_with ("." ^^ e) name || ends_with ("." ^^ e ^^ ".gz") name)
               extensions;
  Ok tt.

Definition starts_with (prefix s : string) : bool := equal (slice s 0 (text_size prefix)) prefix.

Definition is_glob (path : string) : bool := existsb (fun c => is_char c "*?[") (chars path).

(** The file of exactly this name, or else the sorted paths that match, part by part. A wildcard
    does not match a hidden name. *)
Definition expand (io : reader) (pattern : string) : attempt (list string) :=
  if negb (is_glob pattern) || is_some (succeeded (read_file io pattern)) then Ok [pattern] else
  let hidden name := is_some (after "." (chars name)) in
  do found <- fold_attempts (fun folders part =>
    do steps <- read_glob part;
    Ok (each folder <- folders;
        each name <- (if member part [""; "."; ".."] then [part] else list_folder io folder);
        when glob_matches steps name && implb (hidden name) (hidden part);
        [folder ^^ name ^^ "/"]))
    (split_at "/" pattern) [""];
  require negb (is_empty found) else quoted pattern ^^ " matches no file";
  Ok (sort_texts (tmap (fun path => slice path 0 (text_size path - 1)) found)).

(** The name of each view that one entry of [views] gives, with its file. *)
Definition name_views (view : json) (paths : list string) : attempt (list (string * string)) :=
  do name <- maybe "name" as_text view;
  match name, paths with
  | Some name, [path] => Ok [(name, path)]
  | Some name, _ => Ok (tmap (fun path => (name ^^ ":" ^^ path, path)) paths)
  | None, _ => Ok (tmap (fun path => (path, path)) paths)
  end.

Definition distinct_views (names : list string) : attempt unit :=
  require negb (is_empty names) else "there is no view";
  require negb (repeats names) else "two views have one name"; Ok tt.

(** What every kind reads alike. *)
Record settings := {
  allowed : tolerance;
  allowed_steps : option Z;  (** [ulp] *)
  disjoint : bool;
  is_glue : bool;
  is_version_1 : bool;
  waivers : list waiver;
  set_names : list (string * string)  (** [--set] *)
}.

Definition as_waiver (known : list waiver) := one_of (map (fun w => (word_for w, w)) known).

Definition view_waivers (common : settings) (view : json) : attempt (list waiver) :=
  do own <- field_or [] "allow" (one_or_list_of (as_waiver waivers_of_a_view)) view;
  Ok (own ++ waivers common).

(** Version 2 fills in [${NAME}], and reads [$${] as [${]. *)
Definition as_path (common : settings) (j : json) : attempt string :=
  do written <- as_text j;
  if is_version_1 common then Ok written else
  loop_attempts (fun '(l, done) =>
    match l, after "$${" l, after "${" l with
    | [], _, _ => Ok (inr (of_chars (reverse done)))
    | _, Some rest, _ => Ok (inl (rest, rev_append (chars "${") done))
    | _, _, Some rest =>
        let '(name, rest) := span (fun c => negb (Ascii.eqb c "}")) rest in
        do text <- set_value (set_names common) (of_chars name);
        decline "a wildcard or a brace in the value of --set"
          if existsb (fun c => is_char c "*?[{}\") (chars text);
        Ok (inl (tl rest, rev_append (chars text) done))
    | c :: rest, _, _ => Ok (inl (rest, c :: done))
    end) (chars written, []).

(** A problem in the terms of one kind, with the way that its reports write places and values. *)
Record loaded (Problem : Type) := Loaded {
  problem_of : Problem;
  notation_of : notation;
  read_address : json -> attempt (list scalar)
}.
Arguments Loaded {Problem}.
Arguments problem_of {Problem}.
Arguments notation_of {Problem}.
Arguments read_address {Problem}.

Definition plain_notation (spelled : place -> json -> value -> bool) (timed : place -> bool)
    : notation :=
  {| spells := spelled; leads_to _ _ := true; has_gaps := true; is_time := timed;
     is_own _ := false |}.

Definition text_address (name : string) (j : json) : attempt (list scalar) :=
  do s <- needed name as_text j; Ok [Text s].
