"""The C declarations, and their errors as exceptions."""

from __future__ import annotations

import ctypes
from ctypes import POINTER, c_bool, c_char, c_char_p, c_int, c_int64, c_size_t, c_void_p, py_object
from pathlib import Path
from typing import Any

from ._errors import InputError, RunError

BAD_INPUT, FAILED = 2, 3
MESSAGE_SIZE = 2048


class CError(ctypes.Structure):
    _fields_ = [("status", c_int), ("message", c_char * MESSAGE_SIZE)]


class CArray(ctypes.Structure):
    _fields_ = [("size", c_size_t), ("data", c_void_p), ("dtype", c_int), ("rank", c_size_t),
                ("shape", POINTER(c_int64)), ("strides", POINTER(c_int64)),
                ("origin", POINTER(c_int64)), ("location", c_int), ("stream", c_void_p),
                ("name", c_char_p), ("bits_type", c_char_p)]


class CWatch(ctypes.Structure):
    _fields_ = [("is_cancelled", c_int), ("loss", c_int)]


# These give a status, and take an error after the arguments that are listed.
FALLIBLE: dict[str, list[Any]] = {
    "python_call_create": [c_char_p, c_void_p],
    "python_call_run": [c_void_p, c_int],
    "python_call_write": [c_void_p, c_char_p],
    "shf_context_add_warning": [c_void_p, c_char_p, c_char_p],
    "shf_context_set_file_reader": [c_void_p, c_void_p],
    "shf_option_find": [c_char_p, c_void_p],
    "shf_render": [c_void_p, c_size_t, c_int, c_void_p],
    "shf_request_add_array": [c_void_p, c_char_p, c_void_p],
    "shf_request_add_arrow": [c_void_p, c_char_p, c_void_p],
    "shf_request_add_document": [c_void_p, c_char_p, c_char_p, c_size_t],
    "shf_request_add_operand": [c_void_p, c_char_p],
    "shf_request_add_problem": [c_void_p, c_char_p, c_size_t],
    "shf_request_set": [c_void_p, c_char_p, c_char_p],
    "shf_request_set_item": [c_void_p, c_char_p, c_char_p],
}
# The result's type comes first.
INFALLIBLE: dict[str, list[Any]] = {
    "python_call_context": [c_void_p, c_void_p],
    "python_call_destroy": [None, c_void_p],
    "python_call_findings": [c_void_p, c_void_p, c_size_t, c_void_p],
    "python_call_has_every_finding": [c_bool, c_void_p],
    "python_call_release_views": [None, c_void_p],
    "python_call_request": [c_void_p, c_void_p],
    "python_call_result_count": [c_size_t, c_void_p],
    "python_call_results": [POINTER(c_void_p), c_void_p],
    "python_dtype_name": [c_char_p, c_size_t],
    "python_main": [c_int, c_int, c_void_p, c_void_p],
    "python_watch_begin": [None, c_void_p],
    "python_watch_end": [None],
    "shf_free": [None, c_void_p],
    "shf_result_passes": [c_bool, c_void_p],
    "shf_version": [c_char_p],
}


def load() -> ctypes.CDLL:
    try:
        loaded = ctypes.CDLL(str(Path(__file__).with_name("libsheafcheck-python.so")))
    except OSError as cause:
        raise ImportError(f"sheafcheck's library cannot be loaded ({cause}); install what that "
                          "names, or build the package on this machine") from None
    for name, parameters in FALLIBLE.items():
        getattr(loaded, name).argtypes = [*parameters, POINTER(CError)]
    for name, (returned, *parameters) in INFALLIBLE.items():
        getattr(loaded, name).restype = returned
        getattr(loaded, name).argtypes = parameters
    return loaded


library = load()

# A prototype of our own, since those of ctypes.pythonapi are shared with other packages.
capsule_pointer = ctypes.PYFUNCTYPE(c_void_p, py_object, c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi))


def attempt(name: str, *arguments: Any) -> None:
    """Calls a function of FALLIBLE, and raises its error."""
    error = CError()
    status = getattr(library, name)(*arguments, error)
    message = error.message.decode(errors="replace")
    if status == BAD_INPUT:
        raise InputError(message)
    if status != 0:
        raise MemoryError(message) if message == "out of memory" else RunError(message)


def c_string(text: str) -> bytes:
    if "\0" in text:
        raise InputError(f"{text!r} holds a NUL, which no name, path or option may")
    try:
        return text.encode(errors="surrogateescape")
    except UnicodeEncodeError:
        raise InputError(f"{text!r} is not valid Unicode") from None
