"""Python's values as JSON text. Unlike the json module, it keeps the digits of a Decimal."""

from __future__ import annotations

import datetime
import json
import numbers
import os
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

from ._errors import InputError


def spell(value: Any, what: str, *, are_fields: bool = False) -> str:
    """A problem's fields may also be paths, fractions and NaN, which it takes as text."""
    try:
        return spell_value(value, are_fields)
    except RecursionError:
        raise InputError(f"{what}: it is nested too deeply, or holds itself") from None
    except InputError as cause:
        raise InputError(f"{what}: {cause}") from None


def spell_value(value: Any, are_fields: bool) -> str:
    if value is None or isinstance(value, (bool, str)):
        return json.dumps(value)
    if isinstance(value, (int, float, Decimal)):
        return spell_number(value, are_fields)
    if isinstance(value, Mapping):
        members = (f"{spell_name(name)}:{spell_value(member, are_fields)}"
                   for name, member in value.items())
        return "{" + ",".join(members) + "}"
    if isinstance(value, (list, tuple)):
        return "[" + ",".join(spell_value(item, are_fields) for item in value) + "]"
    if isinstance(value, (datetime.date, datetime.time)):
        return json.dumps(value.isoformat())
    if are_fields and isinstance(value, Fraction):
        return json.dumps(str(value))
    if are_fields and isinstance(value, os.PathLike):
        return json.dumps(os.fsdecode(value))
    kind = getattr(getattr(value, "dtype", None), "kind", None)
    if kind in ("b", "i", "u", "f") and hasattr(value, "tolist"):
        if isinstance(value, numbers.Real):
            return spell_number(Decimal(str(value)), are_fields)
        return spell_value(value.tolist(), are_fields)
    raise InputError(f"JSON has no value for a {type(value).__name__}; convert it first")


def spell_number(value: int | float | Decimal, are_fields: bool) -> str:
    number = Decimal(float.__repr__(value) if isinstance(value, float) else value)
    if number.is_finite():
        return str(number)
    if are_fields:
        return json.dumps(str(float(number)))
    raise InputError(f"JSON has no number {value}; use None, or pass an array or a frame")


def spell_name(name: Any) -> str:
    if isinstance(name, str):
        return json.dumps(name)
    if isinstance(name, numbers.Integral):
        return json.dumps(str(name))
    raise InputError(f"the key {name!r} is neither text nor a whole number")
