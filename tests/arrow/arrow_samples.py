"""Arrow arrays of every type, each with the text that its values must be read as."""

import datetime
import uuid
from decimal import Decimal
from typing import Any, Optional

import numpy
import pyarrow as pa  # type: ignore[import]

LONG = "a text that is too long to lie within a view, née ☃"
BIG = "1234567890123456789012345678901234567890.0123456789"
ID = "0f8fad5b-d9cb-469f-a165-70867728950e"
Sample = tuple[Any, list[Optional[str]]]


def plain(kind: Any, *spellings: str, read: Any = str) -> Sample:
    return pa.array([*map(read, spellings), None], kind), [*spellings, None]


def given(kind: Any, *pairs: tuple[Any, Optional[str]]) -> Sample:
    return (pa.array([value for value, _ in pairs] + [None], kind),
            [spelling for _, spelling in pairs] + [None])


def integers(name: str) -> Sample:
    limits = numpy.iinfo(name)
    return plain(pa.type_for_alias(name), str(limits.min), str(limits.max), "1", read=int)


def unions(mode: str) -> Sample:
    codes = pa.array([5, 9, 5, 9], pa.int8())
    if mode == "dense":
        union = pa.UnionArray.from_dense(codes, pa.array([0, 0, 1, 1], pa.int32()),
                                         [pa.array([7, None]), pa.array(["x", "y"])],
                                         type_codes=[5, 9])
    else:
        union = pa.UnionArray.from_sparse(
            codes, [pa.array([7, 0, None, 0]), pa.array(["", "x", "", "y"])], type_codes=[5, 9])
    return union, ["7", "x", None, "y"]


def lists(kind: Any) -> Sample:
    return given(kind(pa.int32()), ([1, None], "[1,null]"), ([], "[]"), ([3], "[3]"))


SAMPLES: dict[str, Sample] = {
    **{f"{sign}int{bits}": integers(f"{sign}int{bits}")
       for sign in ("", "u") for bits in (8, 16, 32, 64)},
    "null": (pa.nulls(3), [None] * 3),
    "boolean": given(pa.bool_(), (True, "true"), (False, "false")),
    "bool8": (pa.ExtensionArray.from_storage(pa.bool8(), pa.array([2, 0, None], pa.int8())),
              ["true", "false", None]),
    "float16": plain(pa.float16(), "0.1", "65500", "0.00000006", "-inf", read=numpy.float16),
    "float32": plain(pa.float32(), "0.1", "16777216", "nan", read=float),
    "float64": plain(pa.float64(), "0.1", "0.30000000000000004", "1" + "0" * 300, "inf",
                     read=float),
    "decimal32": plain(pa.decimal32(9, 2), "-9999999.99", "0.5", read=Decimal),
    "decimal64": plain(pa.decimal64(18, 18), "0.999999999999999999", "0", read=Decimal),
    "decimal128": plain(pa.decimal128(38, 0), "9" * 38, "-" + "9" * 38, str(2**63), str(-2**63),
                        str(2**64), "-1", read=Decimal),
    "fine decimal": plain(pa.decimal128(38, 30), "1.5", "-0." + "0" * 29 + "1", read=Decimal),
    "coarse decimal": plain(pa.decimal128(5, -3), "12000", "-1000", read=Decimal),
    "decimal256": plain(pa.decimal256(76, 10), BIG, "-" + BIG, "-0.1", read=Decimal),
    **{str(kind): plain(kind, "1.10", "", " x", LONG)
       for kind in (pa.string(), pa.large_string(), pa.string_view())},
    **{str(kind): given(kind, (b"\x00\xff", "0x00ff"), (b"", "0x"), (b"A" * 20, "0x" + "41" * 20))
       for kind in (pa.binary(), pa.large_binary(), pa.binary_view())},
    "fixed binary": given(pa.binary(2), (b"ab", "0x6162"), (b"cd", "0x6364")),
    "date32": given(pa.date32(), (-1, "1969-12-31"), (2932896, "9999-12-31"),
                    (2932897, "+10000-01-01"), (-719529, "-0001-12-31"), (2**31 - 1, "infinity")),
    "date64": plain(pa.date64(), "1969-12-31", "2024-02-29", read=datetime.date.fromisoformat),
    "seconds": given(pa.timestamp("s"), (-1, "1969-12-31T23:59:59Z"),
                     (253402300800, "+10000-01-01 00:00:00")),
    "zoned": given(pa.timestamp("ms", "Asia/Tokyo"), (1500, "1970-01-01T00:00:01.5Z")),
    "microseconds": given(pa.timestamp("us"), (-1, "1969-12-31T23:59:59.999999Z"),
                          (1 - 2**63, "-infinity")),
    "nanoseconds": given(pa.timestamp("ns", "UTC"), (2**63 - 1, "2262-04-11T23:47:16.854775807Z"),
                         (-2**63, "1677-09-21T00:12:43.145224192Z")),
    "time32": given(pa.time32("ms"), (3600_500, "01:00:00.5"), (0, "00:00:00")),
    "time64": given(pa.time64("ns"), (86400 * 10**9 - 1, "23:59:59.999999999")),
    "duration": given(pa.duration("ns"), (-1, "-0.000000001"), (90 * 10**9, "90")),
    "interval": given(pa.month_day_nano_interval(), ((1, -2, 3_500_000_000), "P1M-2DT3.5S")),
    "uuid": given(pa.uuid(), (uuid.UUID(ID).bytes, ID)),
    "json": plain(pa.json_(), '{"a":[1,2]}', '"x"', "5"),
    **{kind.__name__: lists(kind)
       for kind in (pa.list_, pa.large_list, pa.list_view, pa.large_list_view)},
    "fixed list": given(pa.list_(pa.float32(), 2), ([0.1, None], "[0.1,null]"),
                        ([float("nan"), -float("inf")], '["NaN","-Infinity"]')),
    "map": given(pa.map_(pa.int8(), pa.string()),
                 ([(1, 'a"b'), (2, None)], '{"1":"a\\"b","2":null}'),
                 ([], "{}")),
    "struct": given(pa.struct({"d": pa.date32(), "s": pa.struct({"l": pa.list_(pa.binary())})}),
                    ({"d": 1, "s": {"l": [b"a"]}}, '{"d":"1970-01-02","s":{"l":["0x61"]}}'),
                    ({}, '{"d":null,"s":null}')),
    "dictionary": (pa.DictionaryArray.from_arrays(pa.array([1, None, 0, 2, 1], pa.int32()),
                                                  ["x", "007", None]),
                   ["007", None, "x", None, "007"]),
    "unsigned dictionary": (pa.DictionaryArray.from_arrays(pa.array([200, 3], pa.uint8()),
                                                           list(range(1000, 1256))),
                            ["1200", "1003"]),
    "runs": (pa.RunEndEncodedArray.from_arrays([2, 3, 5], ["x", None, "y"]),
             ["x", "x", None, "y", "y"]),
    "dense union": unions("dense"),
    "sparse union": unions("sparse"),
}


def values_read(report: dict[str, Any]) -> list[Optional[str]]:
    """What the first view has in each row of a column, from a report of all witnesses."""
    first = report["witnesses"][0]["view"]
    return [seen["value"] for seen in report["witnesses"] if seen["view"] == first]
