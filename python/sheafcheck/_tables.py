"""Frames as Arrow streams."""

from __future__ import annotations

import importlib
from typing import Any, Callable, Iterator

from ._arrays import is_instance
from ._errors import InputError
from ._worker import Worker


def is_pandas(data: Any) -> bool:
    return is_instance(data, "pandas", "DataFrame") or is_instance(data, "pandas", "Series")


def is_table(data: Any) -> bool:
    is_labelled_array = any(is_instance(data, "xarray", name) for name in ("Dataset", "DataArray"))
    return is_pandas(data) or (hasattr(data, "__arrow_c_stream__") and not is_labelled_array)


def is_column(data: Any) -> bool:
    return is_instance(data, "pandas", "Series") or is_instance(data, "polars", "Series")


def import_pyarrow(purpose: str) -> Any:
    try:
        return importlib.import_module("pyarrow")
    except ImportError:
        raise InputError(f"{purpose} needs PyArrow; run `pip install pyarrow`") from None


def from_pandas(frame: Any, warn: Callable[[str], None]) -> Any:
    """pandas's own stream loses a RangeIndex that has a name, and exports an index with none."""
    pyarrow = import_pyarrow("a pandas frame")
    if is_instance(frame, "pandas", "Series"):
        frame = frame.to_frame("value" if frame.name is None else frame.name)
    columns = [(str(name), column) for name, column in frame.items()]
    for level, name in enumerate(frame.index.names):
        labels = frame.index.get_level_values(level)
        if name is None:
            if len(labels) > 0 and labels.dtype.kind not in "iu":
                warn("has an index with no name, which was not compared; rename_axis() names it.")
        elif not any(own == str(name) and column.array.equals(labels.array)
                     for own, column in columns):
            columns.insert(min(level, len(columns)), (str(name), labels))
    arrays = []
    for name, column in columns:
        try:
            arrays.append(pyarrow.array(column, from_pandas=True))
        except (ValueError, TypeError, NotImplementedError, OverflowError) as cause:
            raise InputError(f'the column "{name}" has no Arrow type ({cause}); convert it with '
                             "astype(), or drop it") from None
    return pyarrow.table(arrays, names=[name for name, _ in columns])


def batches_from_caller(reader: Any, worker: Worker) -> Iterator[Any]:
    """A reader may run a cursor that serves only the thread that made it, as sqlite3's do."""
    batches = iter(reader)
    while (batch := worker.ask_caller(lambda: next(batches, None))) is not None:
        yield batch


def export_stream(data: Any, warn: Callable[[str], None], worker: Worker) -> Any:
    """Gives the capsule of a stream of rows. A lone column becomes a table."""
    if is_pandas(data):
        data = from_pandas(data, warn)
    elif is_instance(data, "polars", "Series"):
        data = data.to_frame(data.name or "value")
    elif is_instance(data, "pyarrow", "ChunkedArray"):
        data = import_pyarrow("a column").table({"value": data})
    elif is_instance(data, "pyarrow", "RecordBatchReader"):
        data = data.from_batches(data.schema, batches_from_caller(data, worker))
    return data.__arrow_c_stream__()
