(** What a problem about JSON documents means. *)

From Sheafcheck Require Export Definitions.Assembly Definitions.Waivers Decode.Text.

(** A [Branch] is an object, or a list whose items are matched one by one: their names are then
    their indices or keys. Anything else is one value, however deep it is. *)
Inductive document :=
| Leaf (v : value)
| Branch (is_list : bool) (children : list (string * document)).

Record documents := {
  document_views : list (string * document);
  ignored : string -> bool;
  may_lack_fields : string -> bool;  (** by view *)
  document_tolerance : tolerance;
  document_waivers : list waiver;
  documents_disjoint : bool
}.

Definition child_pointer (pointer name : string) : string :=
  pointer ^^ "/" ^^ replace "/" "~1" (replace "~" "~0" name).

Definition at_pointer (pointer : string) : place := Place 0 [Text pointer].

Definition sort_of (part : document) : option bool :=
  match part with Leaf _ => None | Branch is_list _ => Some is_list end.

(** What a branch claims where another view has something else. *)
Definition empty_branch (is_list : bool) : value :=
  if is_list then [Token "["; Token "]"] else [Token "{}"].

Section Meaning.
  Variable d : documents.

  (** [Part p whole q part]: within [whole], which lies at [p], [part] lies at [q], and neither it
      nor anything on the way to it is ignored. *)
  Inductive Part : string -> document -> string -> document -> Prop :=
  | itself p whole : ignored d p = false -> Part p whole p whole
  | in_child p is_list children name child q part :
      ignored d p = false -> In (name, child) children ->
      Part (child_pointer p name) child q part -> Part p (Branch is_list children) q part.

  Definition Has (view pointer : string) (part : document) : Prop :=
    exists root, In (view, root) (document_views d) /\ Part "" root pointer part.

  Definition Contested (pointer : string) (is_list : bool) : Prop :=
    exists view part, Has view pointer part /\ sort_of part <> Some is_list.

  Definition DocumentClaims (c : claim) : Prop :=
    (exists view pointer v, Has view pointer (Leaf v) /\ c = Claim view (at_pointer pointer) v 0) \/
    (exists view pointer is_list children,
       Has view pointer (Branch is_list children) /\ Contested pointer is_list /\
       c = Claim view (at_pointer pointer) (empty_branch is_list) 0).

  (** Some view has a child of this name in a branch of this sort. *)
  Definition Offered (pointer : string) (is_list : bool) (name : string) : Prop :=
    exists view children, Has view pointer (Branch is_list children) /\ In name (map fst children).

  Definition MissingField (f : obstruction) : Prop :=
    exists view pointer is_list children name,
      Has view pointer (Branch is_list children) /\ may_lack_fields d view = false /\
      Offered pointer is_list name /\ ~ In name (map fst children) /\
      ignored d (child_pointer pointer name) = false /\
      f = Obstruction "missing_field" (at_pointer (child_pointer pointer name)) [view] 0.

  (** A glued document has every field of every view, even one that holds an empty object. *)
  Definition DocumentOutline (c : claim) : Prop :=
    exists view pointer part,
      Has view pointer part /\ c = Claim view (in_outline [Text pointer]) [] 0.

  Definition all_void : bool :=
    member EmptyViews (document_waivers d) &&
    forallb (fun view => match snd view with Branch _ [] => true | _ => false end)
      (document_views d).

  Definition documents_meaning : meaning := {|
    views := tmap fst (document_views d);
    Agrees _ := Agree (document_tolerance d);
    Claims := DocumentClaims;
    Fault := MissingField;
    Excused _ := documents_disjoint d || all_void = true
  |}.
End Meaning.
