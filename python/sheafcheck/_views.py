"""What each view is, and handing it to a call."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any, Sequence

from . import _json
from ._arrays import PLAIN_TYPES, holds_arrays, is_array, is_instance
from ._call import Call
from ._errors import InputError
from ._tables import is_column, is_table


class View:
    """Data or a path, with the fields that a view has in a problem file.

    ``View(frame, name="ledger", where="amount > 0")``, ``View("old.csv", delimiter=";")`` and
    ``View(weights, rename={"module.*": "*"})`` are views. `stream` is the handle of the GPU stream
    on which tensors are to be read; by default it is their own.
    """

    __module__ = "sheafcheck"

    def __init__(self, data: Any, name: str | None = None, *, stream: int | None = None,
                 **fields: Any) -> None:
        self.data = data
        self.name = name
        self.stream = stream
        self.fields = fields

    def __repr__(self) -> str:
        return f"<sheafcheck.View {self.name or type(self.data).__name__}>"


def is_path(data: Any) -> bool:
    return isinstance(data, (str, os.PathLike))


def kind_of(data: Any) -> str:
    if is_path(data):
        return "path"
    if is_table(data):
        return "tables"
    try:
        if is_array(data) or holds_arrays(data):
            return "arrays"
    except RecursionError:
        raise InputError("a view is nested too deeply, or holds itself") from None
    if isinstance(data, (*PLAIN_TYPES, Mapping)) or is_instance(data, "decimal", "Decimal"):
        return "documents"
    raise InputError(f"a {type(data).__name__} is no view; pass a path, a frame, an array, a "
                     "mapping of arrays, or JSON data")


def default_name(index: int, count: int) -> str:
    return ("left", "right")[index] if count == 2 else f"view {index + 1}"


def with_labels(views: Sequence[View]) -> list[Any]:
    """Each view's data. If all are xarray's, coordinates and differing dimensions are added."""
    if all(is_instance(view.data, "xarray", "DataArray") for view in views):
        datasets = [{**view.data.coords.variables, "(values)": view.data.variable}
                    for view in views]
    elif all(is_instance(view.data, "xarray", "Dataset") for view in views):
        datasets = [dict(view.data.variables) for view in views]
    else:
        return [view.data for view in views]
    if any("transpose" in view.fields for view in views):
        return datasets
    for name in {name for dataset in datasets for name in dataset}:
        holders = [dataset for dataset in datasets if name in dataset]
        if len({holder[name].dims for holder in holders}) > 1:
            for holder in holders:
                holder[f"{name}@dimensions"] = ",".join(map(str, holder[name].dims))
    return datasets


def add_views(call: Call, given: Sequence[Any], stated_kind: Any) -> None:
    views = [view if isinstance(view, View) else View(view) for view in given]
    kinds = [kind_of(view.data) for view in views]
    are_arrays = "arrays" in kinds or stated_kind == "arrays"
    labelled = with_labels(views)
    names: set[str] = set()
    for index, (view, kind) in enumerate(zip(views, kinds)):
        name = default_name(index, len(views)) if view.name is None else str(view.name)
        fields = dict(view.fields)
        if kind == "path":
            call.add_path(view.data)
            fields["name"] = view.name
        elif name in names:
            raise InputError(f'two views are named "{name}"')
        elif kind == "tables" and not (are_arrays and is_column(view.data)):
            call.add_table(name, view.data)
        elif are_arrays:
            call.add_arrays(name, labelled[index], view.stream, fields.pop("origin", None))
        else:
            call.add_document(name, view.data)
        names.add(name)
        call.set_option("view", [
            f"{index + 1}:{field}={_json.spell(value, field, are_fields=True)}"
            for field, value in fields.items() if value is not None or field != "name"])


def exempt_coded_arrays(call: Call, views: Sequence[Any], options: Mapping[str, Any]) -> None:
    """A tolerance that is meant for the numbers must not let one letter pass for the next."""
    renames = options.get("rename") or any("rename" in view.fields for view in views
                                           if isinstance(view, View))
    tolerates = any(options.get(name) for name in ("abs_tol", "rel_tol", "tol"))
    if call.coded_arrays and tolerates:
        if renames:
            refuse_coded_arrays(call, "with both a tolerance and `rename`")
        call.set_option("tol", dict.fromkeys(sorted(call.coded_arrays), 0))


def refuse_coded_arrays(call: Call, where: str) -> None:
    if call.coded_arrays:
        raise InputError(f'the array "{min(call.coded_arrays)}" holds text or times, which cannot '
                         f"be compared {where}; leave it out")


def add_problem(call: Call, problem: Mapping[str, Any]) -> None:
    """A view's data in memory stays out of the problem's text, and is lent under its name."""
    kind = problem.get("kind")
    given = problem.get("views")
    if kind not in ("tables", "arrays", "documents") or not isinstance(given, (list, tuple)):
        call.add_problem(problem)
        return
    stated: list[Any] = []
    lent: list[View] = []
    inline = "rows" if kind == "tables" else "data"
    for index, view in enumerate(given):
        if isinstance(view, View):
            named = {} if view.name is None else {"name": view.name}
            fields = {**named, "file" if is_path(view.data) else inline: view.data, **view.fields}
        elif isinstance(view, Mapping):
            fields = dict(view)
        else:
            raise InputError(f"view {index + 1} of the problem must be a dict or a View")
        field = inline if inline in fields else "data"
        data = fields.get(field)
        if is_table(data) if kind == "tables" else kind == "arrays" and holds_arrays(data):
            del fields[field]
            fields.setdefault("name", f"view {index + 1}")
            fields.update({"rows": []} if kind == "tables" else {})
            lent.append(View(data, str(fields["name"]), stream=getattr(view, "stream", None),
                             origin=fields.pop("origin", None) if kind == "arrays" else None))
        stated.append(fields)
    call.add_problem({**problem, "views": stated})
    for view in lent:
        if kind == "tables":
            call.add_table(str(view.name), view.data)
        else:
            call.add_arrays(str(view.name), view.data, view.stream, view.fields["origin"])
    refuse_coded_arrays(call, "in a problem")
