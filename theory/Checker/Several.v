(** A report of several problems is right if each part is, and its verdict is theirs. *)

From Sheafcheck Require Export Checker.Verify.

(** A problem, with the reader of the files beside it. *)
Definition question : Type := reader * json.

Definition verdict_of (j : json) : option string := succeeded (needed "verdict" as_text j).

Definition parts_of (j : json) : attempt (list json) := field_or [j] "reports" (list_of Ok) j.

(** The problems that [--keep-going] says could not be checked. *)
Definition unchecked_problems (j : json) : list string :=
  default [] (succeeded (needed "errors" (list_of (needed "name" as_text)) j)).

(** Each problem with its report, and whether the verdict on all of them follows from theirs. *)
Definition read_parts (asked : list question) (j : json)
    : attempt (list (question * json) * bool) :=
  do version <- needed "sheafcheck_report" as_integer j;
  decline "this version of the report" if negb (version =? 1);
  do parts <- parts_of j;
  decline "a report in which no problem was checked" if is_empty parts;
  require size parts =? size asked
    else "name its " ^^ write_natural (size parts) ^^ " problem file(s), in the order of the run";
  let is_compatible part := equal (verdict_of part) (Some "compatible") in
  let overall := if negb (forallb is_compatible parts) then Some "obstructed"
                 else if has "unchecked" j || has "errors" j then None else Some "compatible" in
  Ok (zip asked parts, equal (verdict_of j) overall).

(** The first part that is not verified, with its problem's path. *)
Fixpoint verify_parts (o : options) (parts : list (question * json)) : option string * verdict :=
  match parts with
  | [] => (None, Verified)
  | ((io, problem), report) :: rest =>
      match verify io o problem report with
      | Verified => verify_parts o rest
      | other => (Some (problem_path io), other)
      end
  end.

Definition verify_all (o : options) (asked : list question) (j : json) : option string * verdict :=
  match within "the report" (read_parts asked j) with
  | Bad cause => (None, BadInput cause)
  | Uncovered feature => (None, NotCovered feature)
  | Ok (parts, follows) =>
      match verify_parts o parts with
      | (_, Verified) =>
          (None, if follows then Verified else Wrong [WrongMeasure "the overall verdict"])
      | other => other
      end
  end.

Definition PartVerified (o : options) (part : question * json) : Prop :=
  verify (fst (fst part)) o (snd (fst part)) (snd part) = Verified.

Lemma verify_parts_spec o parts :
  snd (verify_parts o parts) = Verified <-> Forall (PartVerified o) parts.
Proof.
  induction parts as [|[[io problem] report] parts IH]; [easy|].
  rewrite Forall_cons_iff, <- IH. unfold PartVerified. cbn [verify_parts fst snd].
  destruct (verify io o problem report); cbn [snd]; intuition discriminate.
Qed.

Theorem verify_all_verifies_each o asked j : snd (verify_all o asked j) = Verified <->
  exists parts, read_parts asked j = Ok (parts, true) /\ Forall (PartVerified o) parts.
Proof.
  unfold verify_all. destruct (read_parts asked j) as [[parts follows]| |]; cbn [within];
    [|split; [easy|now intros (? & ? & _)]..].
  pose proof (verify_parts_spec o parts) as Each. split.
  - destruct (verify_parts o parts) as [path []], follows; try easy.
    exists parts. now rewrite <- Each.
  - intros (? & [= <- ->] & All%Each). destruct (verify_parts o parts). cbn in All. now subst.
Qed.
