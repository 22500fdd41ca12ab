(** The consistency radius of the opens at or below each open. *)

From Sheafcheck Require Export Definitions.Site.

(** [d] is 0, or a distance between a section and what a view at or below [top] claims there. *)
Definition DeviationBelow (s : site) (top : string) (d : Q) : Prop :=
  d = 0%Q \/
  exists view o x y, Inside s view top /\ Becomes s view o (Value x) /\ section s o = Some y /\
                     Distance (value_in (site_ring s) x) (value_in (site_ring s) y) d.

(** Over Z/n each radius is null. *)
Definition RightFiltration (s : site) (listed : list (string * option Q)) : Prop :=
  (forall o, In o (tmap fst listed) <-> In o (opens s)) /\
  forall entry, In entry listed ->
    match snd entry with
    | Some g => is_modular (site_ring s) = false /\ Greatest (DeviationBelow s (fst entry)) g
    | None => is_modular (site_ring s) = true
    end.
