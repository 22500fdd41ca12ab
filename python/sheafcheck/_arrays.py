"""Arrays, tensors and mappings of them, as the library borrows them."""

from __future__ import annotations

import contextlib
import ctypes
import importlib
import itertools
import sys
from collections.abc import Mapping
from typing import Any, Iterator, Sequence

from ._errors import InputError
from ._native import CArray, c_string, library
from ._protocols import Elements, from_buffer, from_dlpack

DTYPES = {name.decode(): number for number, name in enumerate(
    itertools.takewhile(bool, map(library.python_dtype_name, itertools.count())))}
PLAIN_TYPES = (str, int, float, type(None), list, tuple)


def is_instance(data: Any, module: str, name: str) -> bool:
    """Imports nothing: there can be no instance of a class whose module is not loaded."""
    return isinstance(data, getattr(sys.modules.get(module), name, ()))


def members_of(data: Any) -> Mapping[Any, Any] | None:
    if is_instance(data, "xarray", "Dataset"):
        return dict(data.variables)
    if is_instance(data, "zarr", "Group"):
        return {name: data[name] for name in data.keys()}
    if is_instance(data, "numpy", "ndarray") and data.dtype.names:
        return {name: data[name] for name in data.dtype.names}
    return data if isinstance(data, Mapping) else None


def is_array(data: Any) -> bool:
    if isinstance(data, PLAIN_TYPES):
        return False
    if hasattr(data, "__dlpack__") or hasattr(data, "__array__"):
        return True
    try:
        memoryview(data)
    except TypeError:
        return False
    return True


def holds_arrays(data: Any) -> bool:
    """A NumPy scalar among plain data is only a number."""
    members = members_of(data)
    if members is not None:
        return any(map(holds_arrays, members.values()))
    if isinstance(data, (list, tuple)):
        return any(map(holds_arrays, data))
    return is_array(data) and not is_instance(data, "numpy", "generic")


def flatten(data: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, Any]]:
    """Names nested arrays as files do: with slashes in a Zarr or HDF5 group, and else dots."""
    members = members_of(data)
    if isinstance(data, (list, tuple)) and (
            holds_arrays(data) or any(isinstance(item, Mapping) for item in data)):
        members = dict(enumerate(data))
    if members is None:
        yield "".join(path[:-1]), data
        return
    is_group = is_instance(data, "zarr", "Group") or is_instance(data, "h5py", "Group")
    for name, member in members.items():
        yield from flatten(member, (*path, str(name), "/" if is_group else "."))


def from_numpy(array: Any) -> Elements:
    numpy = sys.modules["numpy"]
    if is_instance(array, "numpy.ma", "MaskedArray") and numpy.ma.is_masked(array):
        raise InputError("its mask would go unread; pass array.filled(VALUE), and nodata=VALUE")
    if not array.dtype.isnative:
        array = array.astype(array.dtype.newbyteorder("="))
    is_numeric = array.dtype.kind not in "MmUSOT"
    if not is_numeric:
        array = times_as_numbers(array) if array.dtype.kind in "Mm" else texts_as_numbers(array)
    return Elements(array, array.ctypes.data, array.dtype.name, array.shape, array.strides,
                    is_numeric=is_numeric)


def times_as_numbers(array: Any) -> Any:
    nanoseconds = array.astype(f"{array.dtype.kind}8[ns]", copy=False)
    if not (nanoseconds.astype(array.dtype).view("i8") == array.view("i8")).all():
        raise InputError("its times do not fit 64 bits of nanoseconds; pass array.view('int64')")
    return nanoseconds.view("i8")


def texts_as_numbers(array: Any) -> Any:
    """Each text's code points lie along one more axis, and -1 pads the shorter ones."""
    texts = array.ravel().tolist()
    strangers = [text for text in texts if not isinstance(text, (str, bytes))]
    if strangers:
        raise InputError(f"a {type(strangers[0]).__name__} is neither a number nor text; convert "
                         "it, or leave it out")
    width = max([1, *map(len, texts)])
    codes = sys.modules["numpy"].full((len(texts), width), -1, "int32")
    for row, text in zip(codes, texts):
        row[:len(text)] = list(map(ord, text) if isinstance(text, str) else text)
    return codes.reshape(*array.shape, width)


def from_torch(tensor: Any, stream: int | None) -> Elements:
    torch = sys.modules["torch"]
    tensor = tensor.detach().resolve_conj().resolve_neg()
    dtype = str(tensor.dtype).removeprefix("torch.")
    if dtype.startswith("float8"):
        tensor = tensor.view(torch.uint8)  # older releases export no float8
    with torch.cuda.device(tensor.device) if tensor.is_cuda else contextlib.nullcontext():
        if tensor.is_cuda and stream is None:
            stream = torch.cuda.current_stream().cuda_stream
        elements = from_dlpack(tensor, stream)
    elements.dtype = dtype
    return elements


def elements_of(data: Any, stream: int | None) -> Elements:
    if is_instance(data, "xarray", "Variable") or is_instance(data, "xarray", "DataArray"):
        data = data.data
    if is_instance(data, "numpy", "ndarray"):
        return from_numpy(data)
    if hasattr(data, "__arrow_c_stream__") and hasattr(data, "columns"):
        raise InputError("as an array, a frame would lose its columns' names; pass it as a view of "
                         "its own")
    if is_instance(data, "torch", "Tensor"):
        return from_torch(data, stream)
    if hasattr(data, "__dlpack__"):
        return from_dlpack(data, stream)
    if is_array(data) and not hasattr(data, "__array__"):
        return from_buffer(data)
    numpy = importlib.import_module("numpy")
    if isinstance(data, (list, tuple)) and not is_homogeneous(numpy.array(data, object)):
        raise InputError("one type cannot hold all of its items exactly; make it an array first")
    return from_numpy(numpy.asanyarray("\0None" if data is None else data))


def is_homogeneous(items: Any) -> bool:
    """NumPy rounds a large integer beside a float, and spells a number beside a text."""
    plain = items.ravel().tolist()
    converted = sys.modules["numpy"].array(plain).tolist()
    return all(new == old or old != old for new, old in zip(converted, plain))


def c_integers(numbers: Sequence[int]) -> ctypes.Array[ctypes.c_int64]:
    return (ctypes.c_int64 * len(numbers))(*numbers)


def describe(name: str, elements: Elements, origin: Sequence[int] | None) -> CArray:
    if origin is not None and (len(origin) != len(elements.shape)
                               or list(c_integers(origin)) != list(origin)):
        raise InputError(f"its origin needs {len(elements.shape)} indices, of 64 bits at most")
    bits_type = None
    if elements.dtype not in DTYPES and elements.dtype.startswith("float8"):
        bits_type = elements.dtype.encode()
    elif elements.dtype not in DTYPES:
        raise InputError(f"the type {elements.dtype} cannot be compared; these can: "
                         + ", ".join(DTYPES))
    return CArray(size=ctypes.sizeof(CArray), data=elements.address,
                  dtype=DTYPES["uint8" if bits_type else elements.dtype], bits_type=bits_type,
                  rank=len(elements.shape), shape=c_integers(elements.shape),
                  strides=None if elements.strides is None else c_integers(elements.strides),
                  origin=None if origin is None else c_integers(origin),
                  location=elements.stream is not None, stream=elements.stream,
                  name=c_string(name) if name else None)
