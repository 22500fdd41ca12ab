"""Two float32 arrays of 256 MiB in Python, with a relative tolerance."""

import importlib.util
import re
from typing import Any, Callable

import numpy

from measure import PLANTED, ROOT, THREADS, show, show_ratio, time_peer

ELEMENTS = 1 << 26
TOLERANCE = 1e-5


def load() -> list[Any]:
    """As after another order of summation, most elements are off by a step or a few."""
    random = numpy.random.default_rng(5)
    expected = random.standard_normal(ELEMENTS, dtype=numpy.float32)
    expected[expected == 0] = 1
    steps = random.integers(0, 4, ELEMENTS, dtype=numpy.uint8)
    actual = (expected.view(numpy.uint32) + steps).view(numpy.float32)
    actual[random.choice(ELEMENTS, PLANTED, replace=False)] += 1
    return [actual, expected]


def count_in_message(assertion: Callable[[], Any], pattern: str) -> int:
    try:
        assertion()
    except AssertionError as failure:
        return int(re.findall(pattern, str(failure))[0])
    return 0


def with_assert_agree(*views: Any) -> int:
    check = importlib.import_module("sheafcheck").assert_agree
    return count_in_message(lambda: check(*views, rel_tol=TOLERANCE, threads=THREADS),
                            r"(\d+) mismatches")


def with_diff(*views: Any) -> int:
    result = importlib.import_module("sheafcheck").diff(*views, rel_tol=TOLERANCE, threads=THREADS)
    return int(result.counts["obstructions"])


def with_numpy(actual: Any, expected: Any) -> int:
    return count_in_message(lambda: numpy.testing.assert_allclose(actual, expected, rtol=TOLERANCE),
                            r"Mismatched elements: (\d+)")


def with_torch(*views: Any) -> int:
    torch: Any = importlib.import_module("torch")
    torch.set_num_threads(THREADS)
    tensors = list(map(torch.from_numpy, views))
    return count_in_message(lambda: torch.testing.assert_close(*tensors, rtol=TOLERANCE, atol=0),
                            r"Mismatched elements: (\d+)")


def run() -> None:
    ours = time_peer(with_assert_agree, ROOT, imports=["sheafcheck"], load=load)
    allclose = time_peer(with_numpy, ROOT, imports=["numpy.testing"], load=load)
    show("sheafcheck.assert_agree", ours)
    show("sheafcheck.diff", time_peer(with_diff, ROOT, imports=["sheafcheck"], load=load))
    show("numpy.testing.assert_allclose", allclose)
    if importlib.util.find_spec("torch") is not None:
        show("torch.testing.assert_close",
             time_peer(with_torch, ROOT, imports=["torch.testing"], load=load))
    show_ratio("assert_allclose's time over ours", allclose.seconds / ours.seconds, "at least 20")
