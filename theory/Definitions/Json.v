(** JSON as the reader hands it over: a number is still its literal. *)

From Sheafcheck Require Export Base.Lists.

Inductive json :=
| JNull
| JBool (b : bool)
| JNumber (literal : string)
| JString (s : string)
| JList (items : list json)
| JObject (fields : list (string * json)).
