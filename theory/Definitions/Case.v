(** A problem together with a report about it, and the one question that the checker answers. *)

From Sheafcheck Require Export Definitions.Gluing Definitions.Documents Definitions.Tables.
From Sheafcheck Require Export Definitions.Arrays Definitions.Baseline.
From Sheafcheck Require Export Definitions.Cohomology Definitions.Filtration.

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
| GluingCase (s : site) (h : sheaf) (a : answer glued) (r : report)
| RepairCase (s : site) (p : repair) (a : answer repaired) (r : report)
| CohomologyCase (c : cochains) (ranks : list Z) (r : report)
| DataCase (x : data) (n : notation) (r : report)
| AssemblyCase (x : data) (n : notation) (g : assembly) (r : report)
| WithBaseline (c : case) (b : baseline_use)
| WithFiltration (c : case) (s : site) (listed : list (string * option Q)).

Fixpoint ReportIsRight (c : case) : Prop :=
  match c with
  | SiteCase s r => Right (site_meaning s) (site_notation s) r
  | GluingCase s h a r => RightGluing s h a r
  | RepairCase s p a r => RightRepairing s p a r
  | CohomologyCase c ranks r => RightCohomology c ranks r
  | DataCase x n r => Right (data_meaning x) n r
  | AssemblyCase x n g r => RightAssembly (data_meaning x) n (DataOutline x) g r
  | WithBaseline c b => ReportIsRight c /\ RightBaseline b
  | WithFiltration c s listed => ReportIsRight c /\ RightFiltration s listed
  end.

Fixpoint WellOrdered (c : case) : Prop :=
  match c with
  | SiteCase s _ | GluingCase s _ _ _ | RepairCase s _ _ _ => Topological (restrictions s) (opens s)
  | WithBaseline c _ => WellOrdered c
  | WithFiltration c s _ => WellOrdered c /\ Topological (restrictions s) (opens s)
  | _ => True
  end.
