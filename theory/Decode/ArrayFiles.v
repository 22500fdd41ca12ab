(** Arrays as they are stored: .npy, .safetensors, raw bytes and nested lists. *)

From Sheafcheck Require Export Decode.Floats Definitions.Arrays.

(** [bits_at] takes a row-major position. *)
Record tensor :=
  { tensor_name : string; tensor_type : dtype; tensor_shape : list Z; bits_at : Z -> Z }.

Definition byte_values := 256.

(** The unsigned integer whose bytes, the most significant first, lie at [start] plus [offsets]. *)
Definition unsigned_at (bytes : string) (offsets : list Z) (start : Z) : Z :=
  fold_left (fun n offset => n * byte_values + byte_at bytes (start + offset)) offsets 0.

Definition little_endian (count : Z) : list Z := reverse (range count).

Definition stored (name bytes : string) (start : Z) (t : dtype) (shape : list Z)
    (big_endian fortran : bool)
    : attempt tensor :=
  let step := width t in
  let offsets := if big_endian then range step else little_endian step in
  let slot position :=
    if fortran then position_of (reverse shape) (reverse (index_at shape position)) else position in
  require start + volume shape * step <=? text_size bytes
    else "the file is shorter than its shape needs";
  Ok {| tensor_name := name; tensor_type := t; tensor_shape := shape;
        bits_at position := unsigned_at bytes offsets (start + step * slot position) |}.

(** The header is a Python literal, which differs from JSON only in these spellings. *)
Definition npy_header_as_json (header : string) : string :=
  fold_left (fun s '(old, new) => replace old new s)
    [(" ", ""); ("'", """"); ("(", "["); (")", "]"); (",]", "]"); (",}", "}");
     ("True", "true"); ("False", "false"); ("L", "")] header.

Definition is_npy (bytes : string) : bool :=
  (byte_at bytes 0 =? 147) && equal (slice bytes 1 5) "NUMPY".

Definition read_npy (io : reader) (bytes : string) : attempt tensor :=
  require is_npy bytes && member (byte_at bytes 6) [1; 2; 3]
    else "not a .npy file of version 1 to 3";
  let size_bytes := if byte_at bytes 6 =? 1 then 2 else 4 in
  let header_size := unsigned_at bytes (little_endian size_bytes) 8 in
  do header <- parse_json io (npy_header_as_json (slice bytes (8 + size_bytes) header_size));
  do descr <- succeeded (needed "descr" as_text header) otherwise Uncovered "a compound dtype";
  do t <- one_of npy_dtypes
    (JString (of_chars (skip_while (fun c => is_char c "<>|=") (chars descr))));
  do fortran <- needed "fortran_order" as_flag header;
  do shape <- needed "shape" (list_of as_natural) header;
  stored "" bytes (8 + size_bytes + header_size) t shape (equal (slice descr 0 1) ">") fortran.

Definition read_safetensors (io : reader) (bytes : string) : attempt (list tensor) :=
  let header_size := unsigned_at bytes (little_endian 8) 0 in
  do header <- parse_json io (slice bytes 8 header_size);
  do fields <- as_fields header;
  traverse (fun '(name, j) =>
    do type_code <- needed "dtype" as_text j;
    do t <- assoc type_code tensor_dtypes otherwise Uncovered ("the dtype " ^^ type_code);
    do shape <- needed "shape" (list_of as_natural) j;
    do offsets <- needed "data_offsets" (list_of as_natural) j;
    let start := hd 0 offsets in
    require equal offsets [start; start + volume shape * width t]
      else "data_offsets do not fit the shape";
    stored name bytes (8 + header_size + start) t shape false false)
  (tfilter (fun f => differ (fst f) "__metadata__") fields).

Definition tensors_in (io : reader) (bytes : string) : attempt (list tensor) :=
  if is_npy bytes then do one <- read_npy io bytes; Ok [one] else
  decline "an array file that is neither .npy nor .safetensors" if differ (slice bytes 8 1) "{";
  read_safetensors io bytes.

Definition read_tensors (io : reader) (view : json) (path : string) : attempt (list tensor) :=
  do _ <- decline_extensions ["npz"; "h5"; "hdf5"; "hdf"; "he5"; "nc"; "nc4"; "cdf"; "json"] path;
  within path (
    do bytes <- read_file io path;
    if has "shape" view then
      do t <- needed "dtype" as_dtype view; do shape <- needed "shape" (list_of as_natural) view;
      require volume shape * width t =? text_size bytes
        else "the file's size does not fit its shape";
      do raw <- stored "" bytes 0 t shape false false; Ok [raw]
    else tensors_in io bytes).

Fixpoint shape_of_lists (j : json) : list Z :=
  match j with
  | JList ((first :: _) as items) => size items :: shape_of_lists first
  | JList [] => [0]
  | _ => []
  end.

Fixpoint leaves_of (shape : list Z) (j : json) : attempt (list json) :=
  match shape, j with
  | [], _ => Ok [j]
  | n :: shape, JList items =>
      require size items =? n else "the lists are ragged"; traverse_flat (leaves_of shape) items
  | _, _ => Bad "the lists are ragged"
  end.

Definition inline_tensor (t : dtype) (data : json) : attempt tensor :=
  let shape := shape_of_lists data in
  do leaves <- leaves_of shape data;
  do bits <- traverse (bits_of_json t) leaves;
  let by_position := table_of (numbered bits) in
  Ok {| tensor_name := ""; tensor_type := t; tensor_shape := shape;
        bits_at position := default 0 (get by_position position) |}.
