(** What was asked: the command line's options as they were typed, and the report's command. *)

From Sheafcheck Require Export Decode.Fields.

Record options := {
  abs_option : option string;
  rel_option : option string;
  ulp_option : option string;
  allow_option : list string;
  set_option : list (string * string);
  prefer_option : list string;
  out_option : option string;
  baseline_option : option string;
  norm_option : option string;
  fix_option : list string;
  ring_option : option string;
  cover_option : option string
}.

Definition asks_for_repair (o : options) : bool :=
  is_some (norm_option o) || negb (is_empty (fix_option o)).

Definition command_of (report : json) : string :=
  default "" (succeeded (needed "command" as_text report)).

Definition is_gluing (report : json) : bool := equal (command_of report) "glue".
