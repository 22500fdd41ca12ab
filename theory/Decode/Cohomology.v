(** A site's cochain complex, and the ranks that a report gives. *)

From Sheafcheck Require Export Decode.Sheaf Definitions.Cohomology.
From Sheafcheck Require Import Theorems.Propagation.

(** Each row has its columns ascending and no zero, so that equal maps are equal terms. *)
Definition linear_map : Type := list (list (Z * Q)).

Definition composed (r : ring) (later : list affine_row) (earlier : linear_map) : linear_map :=
  let rows := table_of (numbered earlier) in
  tmap (fun row : affine_row =>
    let terms := each (j, c) <- fst row; tmap (fun '(k, q) => (k, (c * q)%Q)) (lookup rows j) in
    sort_within 40 (fun a b => fst a <? fst b)
      (each (k, own) <- groups fst terms;
       let total := canonical r (sum snd own) in when negb (is_zero total); [(k, total)])) later.

(** The map from each open to each at or below it, which every path must give. *)
Definition composite_maps (r : ring) (d : diagram)
    : attempt (list (string * string * linear_map)) :=
  let identity o : option linear_map :=
    Some (tmap (fun j => [(j, 1%Q)]) (range (dimension_of d o))) in
  do rows <- propagate (kept_maps d) (fun f x => Some (composed r f x)) identity (kept_opens d)
    otherwise Bad "a cycle";
  traverse_long (fun '(from, to, state) =>
    match state with
    | Value f => Ok (from, to, f)
    | _ => Bad ("the maps from " ^^ quoted from ^^ " to " ^^ quoted to ^^ " do not commute")
    end) (outcomes rows).

Definition most_chains := 1000000.

Definition last_open (chain : cell) : string := hd "" (reverse chain).

Definition chains_of (names : list string) (nested : list (string * string))
    : attempt (list (list cell)) :=
  let below := index_by fst (tfilter (fun p => differ (fst p) (snd p)) nested) in
  loop_attempts (fun '(layer, done, total) =>
    if is_empty layer then Ok (inr (reverse done)) else
    let total := fold_left (fun n chain => n + size (lookup below (last_open chain))) layer total in
    decline "cohomology on more than " ^^ write_natural most_chains ^^ " chains of opens"
      if most_chains <? total;
    Ok (inl (each chain <- layer; tmap (fun p => chain ++ [snd p]) (lookup below (last_open chain)),
             layer :: done, total)))
    (tmap (fun o => [o]) names, [], 0).

(** The faces by degree, if the opens and restrictions are exactly those of [complex]. *)
Definition faces_if_cellular (d : diagram) (simplices : list (list Z))
    : option (list (list cell)) :=
  let '(names, cofaces) := complex_site simplices [] in
  if negb (same_set names (kept_opens d) &&
           same_set (tmap (fun r => (outer r, inner r)) cofaces)
                    (tmap (fun r => (outer r, inner r)) (kept_maps d))) then None else
  let by_size := index_by size (distinct (each simplex <- simplices; faces_of simplex)) in
  Some (tmap (fun degree => tmap (tmap write_natural) (lookup by_size (degree + 1)))
             (range (size (entries by_size)))).

Definition read_cochains (s : site) (dims : table string Z) (cover_asked : option Z)
    (problem : json) : attempt cochains :=
  do kept <- match cover_asked with
             | Some k => do c <- item (covers s) k otherwise Bad "--cover names no cover";
                         Ok (opens_below s (members c))
             | None => Ok (opens s)
             end;
  do d <- read_diagram s dims kept;
  do maps <- composite_maps (site_ring s) d;
  do simplices <- field_or [] "complex" (list_of as_simplex) problem;
  do (cells, open_of) <-
    match faces_if_cellular d simplices with
    | Some faces => Ok (faces, String.concat "-")
    | None => do chains <- chains_of kept (tmap fst maps); Ok (chains, last_open)
    end;
  let by_ends := table_of maps in
  Ok {| coefficients_in := site_ring s; layers := if is_empty cells then [[]] else cells;
        cell_dimension c := dimension_of d (open_of c);
        cell_map face whole := lookup by_ends (open_of face, open_of whole) |}.

Definition edit_fields (edit : string -> json -> list json) (j : json) : json :=
  match j with
  | JObject fields => JObject (each (name, v) <- fields; tmap (pair name) (edit name v))
  | _ => j
  end.

(** The maps' linear parts are read as if the problem named this ring. Offsets and sections need
    not lie in it: a section only fixes a dimension. *)
Definition over_ring (name : string) (problem : json) : attempt json :=
  let each_item edit j := match j with JList items => JList (tmap edit items) | _ => edit j end in
  let linear := edit_fields (fun key v => when differ key "offset"; [v]) in
  let with_linear_map := edit_fields (fun key v => [if equal key "map" then linear v else v]) in
  do fields <- as_fields (edit_fields (fun key v =>
    if equal key "ring" then []
    else if equal key "sections" then [edit_fields (fun _ x => [each_item (fun _ => JNull) x]) v]
    else if equal key "maps" then [edit_fields (fun _ f => [linear f]) v]
    else if equal key "restrictions" then [each_item with_linear_map v]
    else [v]) problem);
  Ok (JObject (("ring", JString name) :: fields)).

(** Fermat's test, which only guards against a slip: see [Nullity] for a composite that passes. *)
Definition may_be_field (r : ring) : bool :=
  match r with
  | Residues n =>
      forallb (fun base => equal (power r base n) (Some (canonical r base))) [2; 3; 5]%Q
  | _ => true
  end.

(** The ranks, and what is wrong with the way that they are listed. *)
Definition read_ranks (j : json) : attempt (list Z * list string) :=
  do degrees <- list_of (needed "degree" as_integer) j;
  do ranks <- list_of (needed "rank" as_integer) j;
  do torsion <- list_of (needed "torsion" (list_of Ok)) j;
  Ok (ranks, (when differ degrees (range (size ranks)); ["the degrees do not count from 0"]) ++
             (when negb (forallb is_empty torsion); ["there is no torsion over a field"])).
