"""The guide's tables of differing verdicts, held against the libraries themselves."""

import numpy
import pandas
import polars
import pytest
import torch

import sheafcheck

NAN = float("nan")


def passes(check, *views, **options):
    try:
        check(*views, **options)
    except AssertionError:
        return False
    return True


def frame(values, dtype=None, ids=(1, 2), index=None):
    return pandas.DataFrame({"id": ids, "v": pandas.array(values, dtype)}, index=index)


PLAIN = frame([1, 2], "int64")


@pytest.mark.parametrize("left, right, theirs, ours, remedy", [
    (PLAIN, PLAIN[::-1], False, True, {"key": None, "by_position": True}),
    (PLAIN, PLAIN[["v", "id"]], False, True, None),
    (PLAIN, frame([1, 2], "int64", index=[7, 8]), False, True, None),
    (frame([1, 2], "float64"), frame([1, 2.000001], "float64"), True, False, {"rel_tol": 1e-5}),
    (PLAIN, frame([1, 2], "int32"), False, True, None),
    (PLAIN, frame([1, 2], "float64"), False, True, None),
    (PLAIN, frame(["1", "2"]), False, False, None),
    (frame([0.1, 2], "float32"), frame([0.1, 2], "float64"), False, True, None),
    (frame([NAN, 2], "float64"), frame([None, 2], "Float64"), False, True, None),
    (frame([1, 2], ids=(1, 1)), frame([1, 2], ids=(1, 1)), True, False, {"allow": "repeated_keys"}),
    (PLAIN[:0], PLAIN[:0], True, False, {"allow": "empty"}),
])
def test_frames(left, right, theirs, ours, remedy):
    assert passes(pandas.testing.assert_frame_equal, left, right) == theirs
    assert passes(sheafcheck.assert_agree, left, right, key="id") == ours
    if remedy is not None:
        assert sheafcheck.diff(left, right, **{"key": "id", **remedy}).passed == theirs


def test_only_pandas_means_a_blank_by_nan():
    blank = frame([NAN, 2], "float64")
    assert sheafcheck.diff(blank, polars.DataFrame({"id": [1, 2], "v": [None, 2.0]}), key="id")
    assert not sheafcheck.diff(blank, polars.DataFrame({"id": [1, 2], "v": [NAN, 2.0]}), key="id")


def test_folding():
    assert sheafcheck.diff(frame(["Oslo ", "a"]), frame(["OSLO", "a"]), key="id",
                           fold={"v": "case,space"})


@pytest.mark.parametrize("left, right, by_numpy, by_torch, ours, remedy", [
    ([1.0], [1 + 1e-9], True, True, False, {"rel_tol": 1e-7}),
    ([NAN], [NAN], True, False, True, {"floats": "ieee"}),
    ([1.0], [1], True, False, False, {"allow": "dtype_changes"}),
    ([1.0, 1.0], 1.0, True, False, False, None),
    ([], [], True, True, False, {"allow": "empty"}),
])
def test_arrays(left, right, by_numpy, by_torch, ours, remedy):
    views = numpy.array(left), numpy.array(right)
    assert passes(numpy.testing.assert_allclose, *views) == by_numpy
    assert passes(torch.testing.assert_close, *views) == by_torch
    assert passes(sheafcheck.assert_agree, *views) == ours
    if remedy is not None:
        assert sheafcheck.diff(*views, **remedy).passed != ours
