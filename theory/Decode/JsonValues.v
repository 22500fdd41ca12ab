(** A JSON value spelt out as scalars, in a form that equal values share: numbers in lowest terms,
    and members in order of name. *)

From Sheafcheck Require Export Decode.Fields.

Section Spelling.
  Variable number : Q -> value.

  Fixpoint spell_out (j : json) : attempt value :=
    match j with
    | JNull => Ok [Token "null"]
    | JBool b => Ok [Token (if b then "true" else "false")]
    | JString s => Ok [Text s]
    | JNumber _ => do q <- as_number j; Ok (number q)
    | JList items =>
        do inside <- traverse_flat spell_out items; Ok (Token "[" :: inside +++ [Token "]"])
    | JObject fields =>
        do named <- traverse (fun f => do v <- spell_out (snd f); Ok (fst f, v)) fields;
        Ok (if is_empty named then [Token "{}"]
            else Token "{" :: (each f <- sort_by fst named; Text (fst f) :: snd f) +++ [Token "}"])
    end.
End Spelling.

Definition sized (s : string) : string := write_natural (text_size s) ^^ ":" ^^ s.

(** A text that only equal values share. *)
Definition encoded (v : value) : string :=
  join (tmap (fun x => match x with
                       | Blank => "b"
                       | Number q | Inner q => "q" ^^ sized (write_exact q)
                       | Whole z => "z" ^^ sized (write_integer z)
                       | Text s => "s" ^^ sized s
                       | Token s | Note s => "t" ^^ sized s
                       end) v).

(** [a.b] is a member of that very name, or else the member [b] of the member [a]. *)
Fixpoint member_at (path : list string) (j : json) : option json :=
  match path, field (String.concat "." path) j with
  | first :: (_ :: _) as rest, None =>
      match field first j with Some inside => member_at rest inside | None => None end
  | _, found => found
  end.
