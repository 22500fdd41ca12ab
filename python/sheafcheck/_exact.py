"""The exact numbers of a JSON report, which it spells as strings, as Python's numbers."""

from __future__ import annotations

import re
from decimal import Decimal
from fractions import Fraction
from typing import Any

NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?|-?[0-9]+/0*[1-9][0-9]*")
# Under these fields, every string that spells a number is one.
NUMERIC = {"gap", "max_gap", "max_relative_gap", "consistency_radius", "tolerance", "section",
           "assignment", "filtration", "repair", "certificate", "generators"}
# Under these, users' names and text stay as they are.
TEXTUAL = {"at", "name", "view", "views", "open", "path", "from", "to", "text", "twin", "file",
           "fixed", "conflicts"}
# Their members are named by the user.
MAPS = {"assignment", "filtration", "section", "weights", "bounds"}


def to_number(spelling: str, number: type) -> Any:
    if not NUMBER.fullmatch(spelling):
        return spelling
    if "/" in spelling:
        above, below = spelling.split("/")
        return Fraction(int(Decimal(above)), int(Decimal(below)))  # int(str) limits the digits
    return number(Decimal(spelling))


def convert(value: Any, number: type, field: str = "", is_numeric: bool = False,
            claims_numbers: bool = False) -> Any:
    if isinstance(value, str):
        return to_number(value, number) if is_numeric else value
    if isinstance(value, list):
        inner = "change" if field == "changes" else ""
        return [convert(item, number, inner, is_numeric, claims_numbers) for item in value]
    if not isinstance(value, dict):
        return value
    # A cell or a document's value may be text, unless a gap was measured from it.
    claims_numbers |= value.get("kind") in ("site", "arrays") or value.get("gap") is not None
    textual = () if field in MAPS else ("view",) if field == "change" else TEXTUAL
    return {name: member if name in textual else
            convert(member, number, name,
                    is_numeric or name in NUMERIC or (name == "value" and claims_numbers),
                    claims_numbers)
            for name, member in value.items()}
