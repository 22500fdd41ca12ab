"""Tensors in a GPU's memory, on the emulator. It runs queued work only when that is waited for."""

import pytest

from harness import ROOT

TENSORS = """
    import ctypes, numpy, sheafcheck
    from ctypes import byref, c_int64, c_size_t, c_void_p
    from sheafcheck._protocols import ROCM, CTensor

    hip = ctypes.CDLL("libamdhip64.so.7")
    new_capsule = ctypes.PYFUNCTYPE(ctypes.py_object, c_void_p, ctypes.c_char_p, c_void_p)(
        ("PyCapsule_New", ctypes.pythonapi))

    class Tensor:
        "The transpose of `values`, whose upload is still queued on the tensor's stream."
        def __init__(self, values):
            self.values, self.stream, address = values, c_void_p(), c_void_p()
            size = c_size_t(values.nbytes)
            assert not (hip.hipInit(0) or hip.hipStreamCreateWithFlags(byref(self.stream), 1)
                        or hip.hipMalloc(byref(address), size)
                        or hip.hipMemcpyHtoDAsync(address, c_void_p(values.ctypes.data), size,
                                                  self.stream))
            rows, columns = values.shape
            self.tensor = CTensor(address, ROCM, 0, 2, 2, 32, 1, (c_int64 * 2)(columns, rows),
                                  (c_int64 * 2)(1, columns))

        def __dlpack_device__(self):
            return ROCM, 0

        def __dlpack__(self, stream):
            self.asked = stream
            if stream != self.stream.value:
                assert not hip.hipStreamSynchronize(self.stream)
            return new_capsule(ctypes.addressof(self.tensor), b"dltensor", None)

    values = numpy.arange(64 * 48, dtype="float32").reshape(64, 48)
    changed = values.copy()
    changed[5, 7] += 0.5
    left, right = Tensor(values), Tensor(changed)
"""


@pytest.mark.parametrize("preparation, views, stream", [
    ("", "left, right", "0"),
    ("", "values.T, sheafcheck.View(right, stream=right.stream.value)", "right.stream.value"),
    ("right.__cuda_array_interface__ = {'stream': right.stream.value}", "left, right",
     "right.stream.value"),
])
def test_it_is_checked_where_it_lies(python, preparation, views, stream):
    python(f"""{TENSORS}
    {preparation}
    result = sheafcheck.diff({views})
    assert [(found["at"]["index"], found["gap"]) for found in result.findings] == [([7, 5], "0.5")]
    assert result.report["backend"]["hip_executed"] and right.asked == {stream}
    """, ROOT / "tests/emulator/run")


def test_the_cpu_never_reads_it(python):
    assert "other than cpu" in python(f"""{TENSORS}
    try:
        sheafcheck.diff(left, right, backend="cpu")
    except sheafcheck.InputError as error:
        print(error)
    """, ROOT / "tests/emulator/run")
