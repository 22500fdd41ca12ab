"""Where an object keeps its elements, by DLPack or the buffer protocol."""

from __future__ import annotations

import ctypes
import sys
from ctypes import (POINTER, c_char_p, c_int, c_int32, c_int64, c_ssize_t, c_uint8, c_uint16,
                    c_uint32, c_uint64, c_void_p, py_object)
from dataclasses import dataclass
from typing import Any, Sequence

from ._errors import InputError
from ._native import capsule_pointer

CUDA, ROCM, CUDA_MANAGED = 2, 10, 13
HOST_DEVICES = (1, 3, 11)  # ordinary memory, and the pinned memory of CUDA and ROCm
CUDA_LEGACY_STREAM = 1
DLPACK_FAMILIES = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex"}
DLPACK_TYPES = {(6, 8): "bool", (10, 8): "float8_e4m3fn", (11, 8): "float8_e4m3fnuz",
                (12, 8): "float8_e5m2", (13, 8): "float8_e5m2fnuz", (14, 8): "float8_e8m0fnu"}
BUFFER_FAMILIES = {**dict.fromkeys("bhilqn", "int"), **dict.fromkeys("BHILQNc", "uint"),
                   **dict.fromkeys("efd", "float"), "Zf": "complex", "Zd": "complex"}
NATIVE_ORDERS = "@=" + ("<" if sys.byteorder == "little" else ">!")
STRIDED_READ = 0x1C  # PyBUF_RECORDS_RO


@dataclass
class Elements:
    owner: Any  # keeps the memory in place
    address: int
    dtype: str
    shape: Sequence[int]
    strides: Sequence[int] | None  # in bytes
    stream: int | None = None  # None on the host
    is_numeric: bool = True  # else they are codes for text or times


class CTensor(ctypes.Structure):
    _fields_ = [("data", c_void_p), ("device_type", c_int32), ("device_id", c_int32),
                ("ndim", c_int32), ("code", c_uint8), ("bits", c_uint8), ("lanes", c_uint16),
                ("shape", POINTER(c_int64)), ("strides", POINTER(c_int64)),
                ("byte_offset", c_uint64)]


class CVersionedTensor(ctypes.Structure):
    _fields_ = [("major", c_uint32), ("minor", c_uint32), ("manager", c_void_p),
                ("deleter", c_void_p), ("flags", c_uint64), ("tensor", CTensor)]


class CBuffer(ctypes.Structure):
    _fields_ = [("buf", c_void_p), ("obj", c_void_p), ("len", c_ssize_t), ("itemsize", c_ssize_t),
                ("readonly", c_int), ("ndim", c_int), ("format", c_char_p), ("shape", c_void_p),
                ("strides", c_void_p), ("suboffsets", c_void_p), ("internal", c_void_p)]


get_buffer = ctypes.PYFUNCTYPE(c_int, py_object, POINTER(CBuffer), c_int)(
    ("PyObject_GetBuffer", ctypes.pythonapi))
release_buffer = ctypes.PYFUNCTYPE(None, POINTER(CBuffer))(("PyBuffer_Release", ctypes.pythonapi))
capsule_name = ctypes.PYFUNCTYPE(c_char_p, py_object)(("PyCapsule_GetName", ctypes.pythonapi))


def from_buffer(data: Any) -> Elements:
    view = memoryview(data)
    code = view.format.lstrip(NATIVE_ORDERS)
    if code != "?" and code not in BUFFER_FAMILIES:
        raise InputError(f"a buffer of the format {view.format!r} cannot be compared; pass it "
                         "through numpy.asarray")
    exported = CBuffer()
    get_buffer(view, exported, STRIDED_READ)
    address = exported.buf or 0
    release_buffer(exported)
    dtype = "bool" if code == "?" else f"{BUFFER_FAMILIES[code]}{8 * view.itemsize}"
    return Elements(view, address, dtype, view.shape or (), view.strides)


def export(data: Any, device: int, stream: int | None) -> Any:
    """The producer makes `stream` wait for whatever work it has queued on the tensor."""
    ordering = {}
    if stream is not None:
        ordering["stream"] = CUDA_LEGACY_STREAM if stream == 0 and device != ROCM else stream
    try:
        return data.__dlpack__(max_version=(1, 1), **ordering)
    except TypeError:
        return data.__dlpack__(**ordering)


def from_dlpack(data: Any, stream: int | None) -> Elements:
    """The capsule is only borrowed, so its own destructor gives the tensor back."""
    device = int(data.__dlpack_device__()[0])
    if device not in (*HOST_DEVICES, CUDA, ROCM, CUDA_MANAGED):
        raise InputError("it is on a device that is neither NVIDIA's nor AMD's; copy it to the "
                         "host")
    if device in HOST_DEVICES:
        stream = None
    elif stream is None:
        stream = getattr(data, "__cuda_array_interface__", {}).get("stream") or 0
    capsule = export(data, device, stream)
    name = capsule_name(capsule)
    if name == b"dltensor_versioned":
        versioned = CVersionedTensor.from_address(capsule_pointer(capsule, name))
        if versioned.major != 1:
            raise InputError(f"it uses version {versioned.major} of DLPack, and only 1 is known")
        tensor = versioned.tensor
    else:
        tensor = CTensor.from_address(capsule_pointer(capsule, b"dltensor"))
    dtype = DLPACK_TYPES.get((tensor.code, tensor.bits))
    if dtype is None and tensor.code in DLPACK_FAMILIES:
        dtype = f"{DLPACK_FAMILIES[tensor.code]}{tensor.bits}"
    if dtype is None or tensor.lanes != 1:
        raise InputError(f"DLPack's type {tensor.code}, with {tensor.lanes} x {tensor.bits} bits, "
                         "cannot be compared")
    strides = None
    if tensor.strides:
        strides = [step * (tensor.bits // 8) for step in tensor.strides[:tensor.ndim]]
    return Elements((capsule, data), (tensor.data or 0) + tensor.byte_offset, dtype,
                    tensor.shape[:tensor.ndim], strides, stream)
