"""Array files and element types, written from their formats' descriptions and not from the C."""

import json
import math
import struct
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from typing import Any, Union

import numpy as np

Array = Any
# A finite element is a Fraction; the others are "nan", "inf" and "-inf".
Value = Union[Fraction, str]

CODES = {"bool": "BOOL", "int8": "I8", "int16": "I16", "int32": "I32", "int64": "I64",
         "uint8": "U8", "uint16": "U16", "uint32": "U32", "uint64": "U64", "float16": "F16",
         "bfloat16": "BF16", "float32": "F32", "float64": "F64", "float8_e4m3fn": "F8_E4M3",
         "float8_e5m2": "F8_E5M2"}
# NumPy lacks these, so their arrays hold the bits.
STORED_AS = {"bfloat16": "uint16", "float8_e4m3fn": "uint8", "float8_e5m2": "uint8"}


def storage(dtype: str) -> Any:
    return np.dtype(STORED_AS.get(dtype, dtype))


def decode(dtype: str, element: Any) -> Value:
    if dtype == "bfloat16":
        number = struct.unpack("<f", struct.pack("<I", int(element) << 16))[0]
    elif dtype == "float8_e5m2":
        number = struct.unpack("<e", struct.pack("<H", int(element) << 8))[0]
    elif dtype == "float8_e4m3fn":
        sign, exponent, fraction = int(element) >> 7, int(element) >> 3 & 15, int(element) & 7
        size = fraction / 512 if exponent == 0 else (8 + fraction) * 2.0 ** (exponent - 10)
        number = math.nan if (exponent, fraction) == (15, 7) else (-1) ** sign * size
    else:
        number = element.item()
    return Fraction(number) if math.isfinite(number) else str(number)


@lru_cache(maxsize=None)
def small_floats(dtype: str) -> dict[Value, int]:
    return {decode(dtype, bits): bits for bits in reversed(range(256 ** storage(dtype).itemsize))}


def encode(dtype: str, value: Value) -> Any:
    """The element with exactly this value, or None."""
    if dtype in STORED_AS:
        return small_floats(dtype).get(value)
    if "float" in dtype:
        with np.errstate(over="ignore"):
            element = storage(dtype).type(float(value))
        return element if decode(dtype, element) == value else None
    low, high = (0, 1) if dtype == "bool" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    fits = isinstance(value, Fraction) and value.denominator == 1 and low <= value <= high
    return int(value) if fits else None


def safetensors(header: Any, data: bytes) -> bytes:
    text = json.dumps(header).encode()
    return struct.pack("<Q", len(text)) + text + data


def save_tensors(path: Path, tensors: dict[str, tuple[str, Array]]) -> None:
    header: dict[str, Any] = {"__metadata__": {"format": "pt"}}
    data = b""
    for name, (dtype, array) in tensors.items():
        header[name] = {"dtype": CODES[dtype], "shape": list(array.shape),
                        "data_offsets": [len(data), len(data) + array.nbytes]}
        data += array.tobytes()
    path.write_bytes(safetensors(header, data))


def load_tensors(path: Path) -> dict[str, tuple[str, Array]]:
    contents = path.read_bytes()
    start = 8 + struct.unpack_from("<Q", contents)[0]
    tensors = {}
    for name, entry in json.loads(contents[8:start]).items():
        dtype = next(own for own, code in CODES.items() if code == entry["dtype"])
        first, end = (start + offset for offset in entry["data_offsets"])
        assert first % storage(dtype).itemsize == 0
        tensors[name] = (dtype,
                         np.frombuffer(contents[first:end], storage(dtype)).reshape(entry["shape"]))
    return tensors
