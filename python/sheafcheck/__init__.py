"""Do these tables, arrays or documents agree, and if not, where?

    result = sheafcheck.diff(old_frame, "new.parquet", key="id", abs_tol="0.01")
    sheafcheck.assert_agree(model.state_dict(), "model.safetensors", ulp=1)

Options are those of the command line, with underscores for dashes. A switch takes True, a list
takes a list, and NAME=VALUE takes a dict. A float means the decimal that it prints as.
"""

from __future__ import annotations

import os
import warnings
from collections.abc import Mapping
from typing import Any, Callable, Sequence, Union

from . import _views
from ._call import Call, Purpose
from ._errors import Error, InputError, RunError
from ._native import library
from ._result import Result
from ._views import View

__all__ = ["Error", "InputError", "Result", "RunError", "View", "assert_agree", "check",
           "cohomology", "diff", "glue", "repair"]
__version__: str = library.shf_version().decode()

Problem = Union[str, "os.PathLike[str]", Mapping[str, Any]]

_WRITING_OPTIONS = ("report", "write_baseline", "save_problem", "out")


def diff(*views: Any, **options: Any) -> Result:
    """Compares two or more copies of one thing, as `sheafcheck diff` does.

    A view is a path, a frame (anything with ``__arrow_c_stream__``), an array (the buffer
    protocol or DLPack), a mapping of names to arrays, plain JSON data, or a `View` of any of
    these. Common options are `key`, `abs_tol`, `rel_tol`, `ulp`, `ignore` and `allow`.

    Raises InputError for bad input. Views that disagree raise nothing: see `Result.passed`.
    """
    return _result(_run_diff, views, options)


def assert_agree(*views: Any, **options: Any) -> None:
    """As `diff`, but raises AssertionError, with a short report, unless the views pass."""
    __tracebackhide__ = True
    try:
        call = _run_diff(views, options, Purpose.ASSERTION)
    except Error as cause:
        raise cause.with_traceback(None)
    if not call.passed:
        raise AssertionError(call.render("text").rstrip("\n"))
    for omission in call.omissions:
        warnings.warn(omission, stacklevel=2)


def check(*problems: Problem, **options: Any) -> Result:
    """Checks problem files, or one problem that is given as a dict.

    In a dict, paths are relative to the working folder, and a view may be a `View` of a frame or
    of arrays.
    """
    return _result(_runner("check"), problems, options)


def glue(problem: Problem, out: str | os.PathLike[str] | None = None, **options: Any) -> Result:
    """Writes the whole that the views are parts of to `out`, or shows why there is none.

    A site needs no `out`: see ``result.report["assignment"]``.
    """
    return _result(_runner("glue"), [problem], {**options, "out": out})


def repair(problem: Problem, **options: Any) -> Result:
    """Finds the global section nearest to a site's views; see ``result.report["repair"]``."""
    return _result(_runner("repair"), [problem], options)


def cohomology(problem: Problem, **options: Any) -> Result:
    """Computes the cohomology of a site's sheaf; see ``result.report["cohomology"]``."""
    return _result(_runner("cohomology"), [problem], options)


_Runner = Callable[[Sequence[Any], Mapping[str, Any], Purpose], Call]


def _start(command: str, options: Mapping[str, Any]) -> Call:
    call = Call(command)
    for name, value in options.items():
        call.set_option(name, value)
    return call


def _run_diff(views: Sequence[Any], options: Mapping[str, Any], purpose: Purpose) -> Call:
    if len(views) < 2:
        raise InputError("it takes two or more views to compare")
    call = _start("diff", options)
    _views.add_views(call, views, options.get("kind"))
    _views.exempt_coded_arrays(call, views, options)
    call.run(purpose)
    return call


def _runner(command: str) -> _Runner:
    def run(problems: Sequence[Any], options: Mapping[str, Any], purpose: Purpose) -> Call:
        call = _start(command, options)
        for problem in problems:
            if isinstance(problem, Mapping):
                _views.add_problem(call, problem)
            elif _views.is_path(problem):
                call.add_path(problem)
            else:
                raise InputError(f"a problem is a path or a dict, not a {type(problem).__name__}")
        call.run(purpose)
        return call
    return run


def _result(run: _Runner, operands: Sequence[Any], options: Mapping[str, Any]) -> Result:
    quiet = {name: value for name, value in options.items() if name not in _WRITING_OPTIONS}
    return Result(run(operands, options, Purpose.RESULT),
                  repeat=lambda: run(operands, quiet, Purpose.EVERY_FINDING))
