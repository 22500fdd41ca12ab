(** The one model behind every kind of problem: views make claims at places.

    Nothing here is an algorithm. Agreement is asked of every pair of claims. *)

From Sheafcheck Require Export Base.Counting Base.Rational.

Inductive scalar :=
| Blank
| Number (q : Q)      (** only these have a gap *)
| Inner (q : Q)       (** a number inside a cell's JSON value *)
| Whole (z : Z)       (** an index, a residue or a count: no tolerance applies *)
| Text (s : string)
| Token (s : string)  (** neither text nor a number, such as NaN or [true] *)
| Note (s : string).  (** what bears on agreement beside the value itself, such as a currency *)
Definition value := list scalar.

Definition is_note (x : scalar) : bool := match x with Note _ => true | _ => false end.
Definition notes (v : value) : list string := each x <- v; match x with Note s => [s] | _ => [] end.

(** The value itself, which is what a report shows. *)
Definition bare (v : value) : value :=
  if existsb is_note v then tfilter (fun x => negb (is_note x)) v else v.

Record tolerance := { absolute : Q; relative : Q }.

Definition Close (t : tolerance) (a b : Q) : Prop :=
  (Qabs (a - b) <= absolute t + relative t * Qmax (Qabs a) (Qabs b))%Q.

Definition ScalarsAgree (t : tolerance) (a b : scalar) : Prop :=
  a = b \/
  exists x y, (a = Number x /\ b = Number y \/ a = Inner x /\ b = Inner y) /\ Close t x y.

Definition Agree (t : tolerance) : value -> value -> Prop := Forall2 (ScalarsAgree t).

(** A site is checked cover by cover; in the other kinds [cover_number] is 0. *)
Record place := Place { cover_number : Z; address : list scalar }.

(** [source] tells apart the claims that one view makes at one place, as a wrapped tile can. *)
Record claim := Claim { claimant : string; claim_place : place; claimed : value; source : Z }.

(** [detail] is the count of an [uncovered]; elsewhere it tells apart findings that look alike.
    [holdings] is what each view has, where a finding lists it: a dtype, or copies of a row. *)
Record obstruction := Itemised {
  kind : string; obstruction_place : place; culprits : list string; detail : Z;
  holdings : list (string * scalar)
}.
Notation Obstruction kind p names detail := (Itemised kind p names detail []).

Definition nowhere := Place 0 [].
Definition mismatch_at (p : place) := Obstruction "mismatch" p [] 0.
Definition nothing_compared (view : string) := Obstruction "nothing_compared" nowhere [view] 0.

(** What a problem means. Each kind defines one. *)
Record meaning := {
  views : list string;
  Agrees : place -> value -> value -> Prop;
  Claims : claim -> Prop;
  Fault : obstruction -> Prop;  (** the kind's own obstructions *)
  Excused : string -> Prop      (** the view need not be compared *)
}.

Section Meaning.
  Variable m : meaning.

  Definition ClaimAt (p : place) (c : claim) : Prop := Claims m c /\ claim_place c = p.

  Definition Overlap (p : place) : Prop := exists a b, ClaimAt p a /\ ClaimAt p b /\ a <> b.

  Definition Witness (c : claim) : Prop := Claims m c /\ Overlap (claim_place c).

  Definition Mismatch (p : place) : Prop :=
    Overlap p /\ exists a b, ClaimAt p a /\ ClaimAt p b /\ ~ Agrees m p (claimed a) (claimed b).

  Definition Compared (view : string) : Prop :=
    exists c, Witness c /\ claimant c = view /\ bare (claimed c) <> [Blank].

  Definition Compatible : Prop :=
    (forall p a b,
       Overlap p -> ClaimAt p a -> ClaimAt p b -> Agrees m p (claimed a) (claimed b)) /\
    (forall view, In view (views m) -> Compared view \/ Excused m view) /\
    (forall o, ~ Fault m o).

  Definition Obstructs (o : obstruction) : Prop :=
    (exists p, Mismatch p /\ o = mismatch_at p) \/
    (exists view, In view (views m) /\ ~ (Compared view \/ Excused m view) /\
                  o = nothing_compared view) \/
    Fault m o.

  (** [d] is the distance between [u] and [v] in some coordinate. *)
  Definition Distance (u v : value) (d : Q) : Prop :=
    exists x y, In (Number x, Number y) (combine u v) /\ d = Qabs (x - y).

  (** A place's gap is the greatest of these. *)
  Definition Spread (p : place) (d : Q) : Prop :=
    exists a b, ClaimAt p a /\ ClaimAt p b /\ Distance (claimed a) (claimed b) d.
End Meaning.
