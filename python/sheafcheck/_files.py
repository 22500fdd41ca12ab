"""Parquet and Arrow files, through the caller's PyArrow: an shf_file_reader."""

from __future__ import annotations

import ctypes
import importlib
import itertools
from ctypes import CFUNCTYPE, POINTER, c_bool, c_char_p, c_int, c_size_t, c_uint64, c_void_p
from typing import Any, Callable, Iterator, Sequence

from ._errors import InputError
from ._native import BAD_INPUT, FAILED, MESSAGE_SIZE, CError
from ._tables import import_pyarrow

BATCH_ROWS = 1 << 14
LEAST_CELL_SIZE = 8  # encodings can store a cell in next to nothing
USUAL_COMPRESSION = 4


class CTableFile(ctypes.Structure):
    _fields_ = [("schema", c_void_p), ("handle", c_void_p), ("piece_count", c_size_t),
                ("piece_rows", POINTER(c_uint64)), ("decoded_size", c_uint64)]


Open = CFUNCTYPE(c_int, c_void_p, c_char_p, c_void_p, c_size_t, POINTER(CTableFile),
                 POINTER(CError))
Read = CFUNCTYPE(c_int, c_void_p, c_size_t, POINTER(c_bool), c_void_p, POINTER(CError))
Close = CFUNCTYPE(None, c_void_p)


class CFileReader(ctypes.Structure):
    _fields_ = [("size", c_size_t), ("user", c_void_p), ("open", Open), ("read", Read),
                ("close", Close)]


def stored_range_index(schema: Any, row_count: int) -> tuple[str, range] | None:
    """pandas keeps an evenly spaced index in a file's metadata, and not among its columns."""
    for index in (schema.pandas_metadata or {}).get("index_columns", []):
        if isinstance(index, dict) and index["name"] not in (None, *schema.names):
            labels = range(index["start"], index["stop"], index["step"])
            # A tool that filters the rows may leave the metadata as it was.
            return (str(index["name"]), labels) if len(labels) == row_count else None
    return None


class ParquetFile:
    """A row group is a piece, and has a reader of its own."""

    def __init__(self, pyarrow: Any, contents: Any) -> None:
        self.pyarrow = pyarrow
        self.contents = contents
        self.parquet: Any = importlib.import_module("pyarrow.parquet")
        self.metadata = self.parquet.read_metadata(pyarrow.BufferReader(contents))
        has_extensions = int(pyarrow.__version__.split(".")[0]) >= 21
        self.later_options = {"arrow_extensions_enabled": True} if has_extensions else {}
        self.leaves = [self.metadata.schema.column(i) for i in range(self.metadata.num_columns)]
        self.unit = self.lossless_int96_unit()
        self.stored = self.reader(self.unit).schema_arrow
        # PyArrow gives enumerations as bytes, which have the layout of text.
        enumerations = {leaf.path for leaf in self.leaves if leaf.logical_type.type == "ENUM"}
        self.schema = pyarrow.schema(
            field.with_type(pyarrow.string())
            if field.name in enumerations and field.type == pyarrow.binary() else field
            for field in self.stored)
        groups = [self.metadata.row_group(i) for i in range(self.metadata.num_row_groups)]
        rows = [group.num_rows for group in groups]
        if self.metadata.num_rows not in (0, sum(rows)):
            raise ValueError("its row groups do not add up to its number of rows")
        self.index = stored_range_index(self.stored, sum(rows))
        self.first_rows = [0, *itertools.accumulate(rows)]
        if self.index is not None:
            self.schema = self.schema.append(pyarrow.field(self.index[0], pyarrow.int64()))
        self.piece_count = len(rows)
        self.piece_rows: Any = (c_uint64 * len(rows))(*rows)
        self.decoded_size = (sum(group.total_byte_size for group in groups)
                             + sum(rows) * len(self.leaves) * LEAST_CELL_SIZE)

    def reader(self, unit: str) -> Any:
        return self.parquet.ParquetFile(
            self.pyarrow.BufferReader(self.contents), metadata=self.metadata, pre_buffer=False,
            coerce_int96_timestamp_unit=unit, page_checksum_verification=True,
            **self.later_options)

    def lossless_int96_unit(self) -> str:
        """Spark's old timestamps are wider than Arrow's, and PyArrow lets them wrap around."""
        paths = [leaf.path for leaf in self.leaves if leaf.physical_type == "INT96"]
        overflows = has_nanoseconds = False
        for group in range(self.metadata.num_row_groups if paths else 0):
            fine, coarse = (self.reader(unit).read_row_group(group, paths, use_threads=False)
                            for unit in ("ns", "us"))
            has_nanoseconds |= not coarse.cast(fine.schema, safe=False).equals(fine)
            try:
                coarse.cast(fine.schema)
            except ValueError:
                overflows = True
        if overflows and has_nanoseconds:
            raise ValueError("its INT96 timestamps fit neither nanoseconds nor microseconds")
        return "us" if overflows else "ns"

    def read(self, piece: int, wanted: Sequence[bool]) -> Any:
        fields = list(itertools.compress(self.stored, wanted))
        names = self.stored.names
        # PyArrow picks columns by name, and takes a dot for a step into a nested one.
        picks = fields and len(set(names)) == len(names) and not any("." in name for name in names)
        batches = self.reader(self.unit).iter_batches(
            BATCH_ROWS, [piece], [field.name for field in fields] if picks else None,
            use_threads=False)
        schema = self.pyarrow.schema(fields) if picks else self.stored
        if self.index is not None and (wanted[-1] or not picks):
            schema = schema.append(self.schema[-1])
            batches = self.with_index(batches, self.index[1][self.first_rows[piece]:], schema)
        return self.pyarrow.RecordBatchReader.from_batches(schema, batches)

    def with_index(self, batches: Iterator[Any], labels: range, schema: Any) -> Iterator[Any]:
        for batch in batches:
            column = self.pyarrow.array(labels[:batch.num_rows], self.pyarrow.int64())
            labels = labels[batch.num_rows:]
            yield self.pyarrow.record_batch([*batch.columns, column], schema=schema)


class ArrowFile:
    """An IPC file or stream, as one piece."""

    def __init__(self, pyarrow: Any, contents: Any) -> None:
        self.pyarrow = pyarrow
        self.contents = contents
        self.has_footer = contents[:6].to_pybytes() == b"ARROW1"
        opener = pyarrow.ipc.open_file if self.has_footer else pyarrow.ipc.open_stream
        self.schema = opener(contents).schema
        self.piece_count = 1
        self.piece_rows: Any = None
        self.decoded_size = contents.size * USUAL_COMPRESSION

    def batches(self) -> Iterator[Any]:
        source = self.pyarrow.BufferReader(self.contents)
        options = self.pyarrow.ipc.IpcReadOptions(use_threads=False)
        if self.has_footer:
            reader = self.pyarrow.ipc.open_file(source, options=options)
            yield from map(reader.get_batch, range(reader.num_record_batches))
            return
        reader = self.pyarrow.ipc.open_stream(source, options=options)
        end_of_batches = source.tell()
        for batch in reader:
            end_of_batches = source.tell()
            yield batch
        # PyArrow takes a stream that was cut between batches for a whole one.
        if source.tell() == end_of_batches:
            raise ValueError("the stream has no end mark, so it may have been cut")
        if source.tell() != self.contents.size:
            raise ValueError("more data follows the end of the stream")

    def read(self, piece: int, wanted: Sequence[bool]) -> Any:
        return self.pyarrow.RecordBatchReader.from_batches(self.schema,
                                                           map(validated, self.batches()))


def validated(batch: Any) -> Any:
    """A batch's bytes are used as they stand in the file, so its offsets must be checked."""
    batch.validate(full=True)
    return batch


open_files: dict[int, ParquetFile | ArrowFile] = {}


def report_failure(work: Callable[[], Any], error: Any) -> int:
    try:
        work()
        return 0
    except InputError as cause:
        status, message = BAD_INPUT, str(cause)
    except MemoryError:
        status, message = FAILED, "out of memory"
    except BaseException as cause:  # none may pass into C
        status, message = BAD_INPUT, f"PyArrow cannot read it: {cause}"
    error.contents.message = message.encode(errors="replace")[:MESSAGE_SIZE // 2]
    return status


def open_file(user: int, kind: bytes, address: int | None, length: int, out: Any,
              error: Any) -> int:
    def work() -> None:
        pyarrow = import_pyarrow("this format")
        contents = pyarrow.foreign_buffer(address, length) if address else pyarrow.py_buffer(b"")
        file: ParquetFile | ArrowFile = (ParquetFile(pyarrow, contents) if kind == b"parquet"
                                         else ArrowFile(pyarrow, contents))
        opened = out.contents
        file.schema._export_to_c(opened.schema)
        opened.piece_count = file.piece_count
        opened.piece_rows = file.piece_rows
        opened.decoded_size = file.decoded_size
        opened.handle = id(file)
        open_files[id(file)] = file
    return report_failure(work, error)


def read_piece(handle: int, piece: int, wanted: Any, stream: int, error: Any) -> int:
    file = open_files[handle]
    return report_failure(lambda: file.read(piece, wanted[:len(file.schema)])._export_to_c(stream),
                          error)


def close_file(handle: int) -> None:
    del open_files[handle]


FILE_READER = CFileReader(ctypes.sizeof(CFileReader), None, Open(open_file), Read(read_piece),
                          Close(close_file))
