(** The rules that a problem may waive with [allow]. A version is only a list of waivers. *)

From Sheafcheck Require Export Base.Attempt.

Inductive waiver :=
| MissingColumns | MissingFields | UncomparedArrays | DtypeChanges | OneSidedNodata
| EmptyAsBlank | CodeSpellings | BlankTerms | UnnamedColumns | RepeatedKeys | EmptyViews.

Definition word_for (w : waiver) : string :=
  match w with
  | MissingColumns => "missing_columns" | MissingFields => "missing_fields"
  | UncomparedArrays => "uncompared_arrays" | DtypeChanges => "dtype_changes"
  | OneSidedNodata => "one_sided_nodata" | EmptyAsBlank => "empty_as_blank"
  | CodeSpellings => "code_spellings" | BlankTerms => "blank_terms"
  | UnnamedColumns => "unnamed_columns" | RepeatedKeys => "repeated_keys" | EmptyViews => "empty"
  end.

#[export] Instance Key_waiver : Key waiver.
Proof. apply (key_by word_for). now intros [] []. Defined.

Definition waivers_of_a_view := [MissingColumns; MissingFields].

Definition waivers_of_version_1 :=
  waivers_of_a_view ++ [UncomparedArrays; DtypeChanges; OneSidedNodata; EmptyAsBlank; CodeSpellings;
                        BlankTerms; UnnamedColumns].

Definition all_waivers := waivers_of_version_1 ++ [RepeatedKeys; EmptyViews].
