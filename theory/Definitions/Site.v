(** What a site problem means. *)

From Sheafcheck Require Export Definitions.Report Definitions.Paths Decode.Evaluate.

(** [None] is a coordinate that is not claimed. *)
Definition vector := list (option Q).

Inductive matrix_row := Dense (coefficients : list Q) | Sparse (terms : list (Z * Q)).

Inductive site_map :=
| Identity
| Pick (positions : list Z)
| Affine (rows : list (matrix_row * Q))  (** each row with its offset *)
| Formulas (outputs : list expression).

Definition coordinate (x : vector) (i : Z) : option Q := default (Some 0%Q) (item x i).

(** Nothing is claimed of what is computed from an unclaimed coordinate. *)
Definition row_value (x : vector) (row : matrix_row * Q) : option Q :=
  let products := match fst row with
                  | Dense coefficients => zip coefficients x
                  | Sparse terms => tmap (fun term => (snd term, coordinate x (fst term))) terms
                  end in
  fold_left (fun sum p =>
    match sum, snd p with
    | Some total, Some q => Some (plus total (fst p * q))
    | _, _ => if is_zero (fst p) then sum else None
    end) products (Some (snd row)).

(** [x7] reads coordinate 7. *)
Definition position_named (name : string) : option Z :=
  match after "x" (chars name) with Some digits => read_integer digits | None => None end.

Definition apply_map (r : ring) (f : site_map) (x : vector) : option vector :=
  match f with
  | Identity => Some x
  | Pick positions => Some (tmap (coordinate x) positions)
  | Affine rows => Some (tmap (fun row => option_map (canonical r) (row_value x row)) rows)
  | Formulas outputs =>
      let value_of name :=
        match position_named name with Some i => coordinate x i | None => None end in
      succeeded (traverse (fun e =>
        if negb (forallb (fun name => is_some (value_of name)) (names_in e)) then Ok None
        else do q <- calculate r value_of e; Ok (Some q)) outputs)
  end.

Record cover := { target : string; members : list string }.

(** The listing that [meet] is the intersection of two opens, or that they are disjoint. *)
Record intersection := { one_side : string; other_side : string; meet : option string }.

Record site := {
  site_ring : ring;
  opens : list string;  (** in topological order *)
  restrictions : list (restriction site_map);
  section : string -> option vector;
  covers : list cover;
  intersections : option (list intersection);
  site_tolerance : tolerance;
  site_disjoint : bool
}.

Definition value_in (r : ring) (x : vector) : value :=
  tmap (fun claimed => match claimed with
                       | Some q => if is_modular r then Whole (Qnum q) else Number q
                       | None => Blank
                       end) x.

Definition says_something (x : vector) : bool := is_empty x || existsb is_some x.

Definition AgreeWhereClaimed (t : tolerance) : value -> value -> Prop :=
  Forall2 (fun a b => a = Blank \/ b = Blank \/ ScalarsAgree t a b).

Definition open_in (k : Z) (o : string) : place := Place k [Text o].

(** An obstruction to the structure of cover [k]. It is known by its views. *)
Definition structural (kind : string) (k : Z) (names : list string) (position : Z) : obstruction :=
  Obstruction kind (Place k []) (sort_texts names) position.

Section Meaning.
  Variable s : site.

  Definition Inside (o u : string) : Prop := In o (opens s) /\ Contains (restrictions s) u o.

  Definition Becomes (view o : string) (state : outcome vector) : Prop :=
    In o (opens s) /\ Outcome (restrictions s) (apply_map (site_ring s)) (section s) view o state.

  (** With no covers, all sections are checked together. *)
  Definition InCover (k : Z) (view : string) : Prop :=
    covers s = [] /\ k = 0 \/ exists c, In (k, c) (numbered (covers s)) /\ Inside view (target c).

  Definition SiteClaims (c : claim) : Prop :=
    exists view o x k, Becomes view o (Value x) /\ InCover k view /\ says_something x = true /\
                       c = Claim view (open_in k o) (value_in (site_ring s) x) 0.

  Definition PathFault (f : obstruction) : Prop :=
    exists view o k, InCover k view /\
      (Becomes view o Undefined /\ f = Obstruction "undefined_value" (open_in k o) [view] 0 \/
       Becomes view o PathDependent /\ f = Obstruction "path_dependent" (open_in k o) [view] 0).

  Definition Member (c : cover) (u : string) : Prop := In u (members c) /\ Inside u (target c).

  Definition Repeated (c : cover) (i : Z) (u : string) : Prop :=
    exists j, In (j, u) (numbered (members c)) /\ j < i.

  Definition Listed (listings : list intersection) (u v : string) : Prop :=
    exists l, In l listings /\
      ((u, v) = (one_side l, other_side l) \/ (u, v) = (other_side l, one_side l)).

  Definition CoverFault (k : Z) (c : cover) (f : obstruction) : Prop :=
    (members c = [] /\ f = structural "invalid_cover" k [] 0) \/
    (exists i u, In (i, u) (numbered (members c)) /\ (~ Inside u (target c) \/ Repeated c i u) /\
                 f = structural "invalid_cover" k [u] i) \/
    (exists u, Member c u /\ section s u = None /\ f = structural "missing_section" k [u] 0) \/
    (exists listings u v, intersections s = Some listings /\ Member c u /\ Member c v /\
                          (text_before u v = true /\ ~ Inside u v /\ ~ Inside v u /\
                           ~ Listed listings u v) /\
                          f = structural "missing_overlap" k [u; v] 0).

  Definition WronglyListed (l : intersection) : Prop :=
    match meet l with
    | Some o => ~ (Inside o (one_side l) /\ Inside o (other_side l))
    | None => exists o, Inside o (one_side l) /\ Inside o (other_side l)
    end.

  Definition StructureFault (f : obstruction) : Prop :=
    (exists k c, In (k, c) (numbered (covers s)) /\ CoverFault k c f) \/
    (exists i l, In (i, l) (numbered (default [] (intersections s))) /\ WronglyListed l /\
                 f = structural "invalid_overlap" 0 [one_side l; other_side l] i).

  Definition site_meaning : meaning := {|
    views := tfilter (fun o => is_some (section s o)) (opens s);
    Agrees _ := AgreeWhereClaimed (site_tolerance s);
    Claims := SiteClaims;
    Fault f := PathFault f \/ StructureFault f;
    Excused _ := site_disjoint s = true
  |}.

  (** For [repair], which compares nothing. *)
  Definition structure_meaning : meaning := {|
    views := views site_meaning;
    Agrees := Agrees site_meaning;
    Claims _ := False;
    Fault := StructureFault;
    Excused _ := True
  |}.
End Meaning.

(** An exact number, as a report writes it. *)
Definition spells_exactly (j : json) (q : Q) : bool :=
  match j with JString s => equal (read_exact s) (Some q) | _ => false end.

Definition spells_coordinate (j : json) (x : scalar) : bool :=
  match x with
  | Number q => spells_exactly j q
  | Whole z => spells_exactly j (inject_Z z)
  | Blank => match j with JNull => true | _ => false end
  | _ => false
  end.

Definition site_notation (s : site) : notation :=
  let into := index_by inner (restrictions s) in
  let is_step u v := existsb (fun r => equal (outer r) u) (lookup into v) in
  {| spells _ j v :=
       match j with JList items => pairwise spells_coordinate items v | _ => false end;
     leads_to path c :=
       equal (hd_error path) (Some (claimant c)) &&
       equal (address (claim_place c)) [Text (hd "" (reverse path))] &&
       forallb (fun hop => is_step (fst hop) (snd hop)) (zip path (tl path));
     has_gaps := negb (is_modular (site_ring s));
     is_time _ := false;
     is_own c := equal (address (claim_place c)) [Text (claimant c)] |}.

(** For a command that compares nothing. *)
Definition without_claims (gaps : bool) : notation :=
  {| spells _ _ _ := false; leads_to _ _ := false; has_gaps := gaps; is_time _ := false;
     is_own _ := false |}.
