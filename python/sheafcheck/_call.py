"""One call of a command: it hands options and views to the library's request, and runs that."""

from __future__ import annotations

import contextlib
import ctypes
import enum
import os
from collections.abc import Mapping
from typing import Any, Iterator

from . import _arrays, _json, _tables
from ._errors import InputError
from ._files import FILE_READER
from ._native import attempt, c_string, capsule_pointer, library
from ._worker import Worker

FORMATS = {"text": 0, "json": 2, "markdown": 3, "html": 4, "junit": 5}
GUARD_MARK = b"\xff"


class Purpose(enum.IntEnum):
    ASSERTION = 0
    RESULT = 1
    EVERY_FINDING = 2


def spell_option(value: Any) -> str:
    """A float's str is the shortest decimal that reads back as it, so 0.1 is one tenth."""
    if isinstance(value, (bytes, os.PathLike)):
        return os.fsdecode(value)
    if isinstance(value, (list, tuple)):
        return ",".join(map(spell_option, value))
    return str(value)


def is_list(value: Any) -> bool:
    is_scalar = isinstance(value, (str, bytes)) or getattr(value, "ndim", None) == 0
    return hasattr(value, "__iter__") and not is_scalar


@contextlib.contextmanager
def blaming(what: str) -> Iterator[None]:
    """Another library's refusal to export its data is bad input."""
    try:
        yield
    except MemoryError:
        raise
    except Exception as cause:
        foreign = None if isinstance(cause, InputError) else cause
        raise InputError(f"{what}: {cause}") from foreign


class Call:
    def __init__(self, command: str) -> None:
        self.handle = ctypes.c_void_p()
        self.destroy = library.python_call_destroy  # modules may be gone by the end
        self.worker = Worker()
        self.lent: list[Any] = []
        self.omissions: list[str] = []  # what the caller did not ask to leave out
        self.coded_arrays: set[str] = set()  # of text or times, to which no tolerance applies
        attempt("python_call_create", command.encode(), ctypes.byref(self.handle))
        self.request = library.python_call_request(self.handle)
        self.context = library.python_call_context(self.handle)
        attempt("shf_context_set_file_reader", self.context, ctypes.byref(FILE_READER))

    def __del__(self) -> None:
        self.destroy(self.handle)

    def __reduce__(self) -> str:
        raise TypeError("a result cannot be pickled; keep its `report`, which is a dict")

    def set_option(self, name: str, value: Any) -> None:
        option = c_string(name)
        if getattr(value, "dtype", None) == "bool" and value.ndim == 0:
            value = bool(value)
        if value is None or value is False:
            attempt("shf_option_find", option, ctypes.byref(ctypes.c_void_p()))
        elif value is True:
            attempt("shf_request_set", self.request, option, None)
        elif isinstance(value, Mapping):
            self.set_option(name, [f"{key}={spell_option(item)}" for key, item in value.items()])
        elif is_list(value):
            for item in value:
                attempt("shf_request_set_item", self.request, option, c_string(spell_option(item)))
        else:
            attempt("shf_request_set", self.request, option, c_string(spell_option(value)))

    def add_path(self, path: Any) -> None:
        attempt("shf_request_add_operand", self.request, c_string(os.fsdecode(path)))

    def add_problem(self, problem: Mapping[str, Any]) -> None:
        text = _json.spell(problem, "the problem", are_fields=True).encode()
        attempt("shf_request_add_problem", self.request, text, len(text))

    def add_document(self, name: str, data: Any) -> None:
        text = _json.spell(data, name).encode()
        attempt("shf_request_add_document", self.request, c_string(name), text, len(text))

    def add_table(self, name: str, data: Any) -> None:
        def warn(message: str) -> None:
            self.omissions.append(f'View "{name}" {message}')
            attempt("shf_context_add_warning", self.context, b"unnamed_index",
                    c_string(self.omissions[-1]))

        with blaming(name):
            capsule = _tables.export_stream(data, warn, self.worker)
            stream = capsule_pointer(capsule, b"arrow_array_stream")
        attempt("shf_request_add_arrow", self.request, c_string(name), stream)
        self.lent.append(data)

    def add_arrays(self, name: str, data: Any, stream: int | None, origin: Any = None) -> None:
        with blaming(name):
            members = list(_arrays.flatten(data))
            if not members:
                raise InputError("it holds no arrays")
        for array_name, member in members:
            with blaming(f'{name}, array "{array_name}"' if array_name else name):
                elements = _arrays.elements_of(member, stream)
                described = _arrays.describe(array_name, elements, origin)
            self.lent += [elements, described]
            if not elements.is_numeric:
                self.coded_arrays.add(array_name)
            attempt("shf_request_add_array", self.request, c_string(name), ctypes.byref(described))

    def run(self, purpose: Purpose) -> None:
        def work() -> None:
            try:
                attempt("python_call_run", self.handle, purpose)
            finally:
                library.python_call_release_views(self.handle)
                self.lent.clear()
        self.worker.perform(work)

    @property
    def count(self) -> int:
        return int(library.python_call_result_count(self.handle))

    @property
    def passed(self) -> bool:
        results = library.python_call_results(self.handle)[:self.count]
        return all(map(library.shf_result_passes, results))

    @property
    def has_every_finding(self) -> bool:
        return bool(library.python_call_has_every_finding(self.handle))

    def render(self, name: str) -> str:
        if name not in FORMATS:
            raise InputError(f"there is no format {name!r}; use " + ", ".join(FORMATS))

        def work() -> str:
            rendered = ctypes.c_void_p()
            try:
                attempt("shf_render", library.python_call_results(self.handle), self.count,
                        FORMATS[name], ctypes.byref(rendered))
                return ctypes.string_at(rendered).decode(errors="replace")
            finally:
                library.shf_free(rendered)
        return self.worker.perform(work)

    def write(self, path: str) -> None:
        self.worker.perform(lambda: attempt("python_call_write", self.handle, c_string(path)))

    def findings_csv(self, index: int) -> bytes:
        """With no guards. It is empty if the problem was not checked, or kept checkpoints."""
        length = ctypes.c_size_t()
        address = library.python_call_findings(self.handle, index, ctypes.byref(length))
        if address is None:
            return b""
        return (ctypes.c_char * length.value).from_address(address).raw.replace(GUARD_MARK, b"")
