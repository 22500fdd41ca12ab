(** A problem together with a report about it, and the one question that the checker answers. *)

From Sheafcheck Require Export Definitions.Gluing Definitions.Documents Definitions.Tables.
From Sheafcheck Require Export Definitions.Arrays Definitions.Baseline.

Inductive data := Documents (d : documents) | Tables (t : tables) | Arrays (a : arrays).

Definition data_meaning (x : data) : meaning :=
  match x with
  | Documents d => documents_meaning d
  | Tables t => tables_meaning t
  | Arrays a => arrays_meaning a
  end.

Definition DataOutline (x : data) (c : claim) : Prop :=
  match x with
  | Documents d => DocumentOutline d c
  | Tables t => In c (table_outline t)
  | Arrays a => In c (array_outline a)
  end.

Inductive case :=
| SiteCase (s : site) (r : report)
| GluingCase (g : gluing) (a : answer) (r : report)
| DataCase (x : data) (n : notation) (r : report)
| AssemblyCase (x : data) (n : notation) (g : assembly) (r : report)
| WithBaseline (c : case) (b : baseline_use).

Fixpoint ReportIsRight (c : case) : Prop :=
  match c with
  | SiteCase s r => Right (site_meaning s) (site_notation s) r
  | GluingCase g a r => RightGluing g a r
  | DataCase x n r => Right (data_meaning x) n r
  | AssemblyCase x n g r => RightAssembly (data_meaning x) n (DataOutline x) g r
  | WithBaseline c b => ReportIsRight c /\ RightBaseline b
  end.

Fixpoint WellOrdered (c : case) : Prop :=
  match c with
  | SiteCase s _ => Topological (restrictions s) (opens s)
  | GluingCase g _ _ => Topological (restrictions (glue_site g)) (opens (glue_site g))
  | WithBaseline c _ => WellOrdered c
  | _ => True
  end.
