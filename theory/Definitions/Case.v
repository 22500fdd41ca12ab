(** A problem together with a report about it, and the one question that the checker answers. *)

From Sheafcheck Require Export Definitions.Gluing Definitions.Documents Definitions.Tables.
From Sheafcheck Require Export Definitions.Arrays.

Inductive case :=
| SiteCase (s : site) (r : report)
| DocumentsCase (d : documents) (n : notation) (r : report)
| TablesCase (t : tables) (n : notation) (r : report)
| ArraysCase (a : arrays) (n : notation) (r : report)
| GluingCase (g : gluing) (a : answer) (r : report).

Definition ReportIsRight (c : case) : Prop :=
  match c with
  | SiteCase s r => Right (site_meaning s) (site_notation s) r
  | DocumentsCase d n r => Right (documents_meaning d) n r
  | TablesCase t n r => Right (tables_meaning t) n r
  | ArraysCase a n r => Right (arrays_meaning a) n r
  | GluingCase g a r => RightGluing g a r
  end.

Definition WellOrdered (c : case) : Prop :=
  match c with
  | SiteCase s _ => Topological (restrictions s) (opens s)
  | GluingCase g _ _ => Topological (restrictions (glue_site g)) (opens (glue_site g))
  | _ => True
  end.
