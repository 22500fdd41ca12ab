"""A date_format reads every field of a cell, or is refused."""

import pytest

from harness import problem


def timestamps(first, second, date_format):
    views = [{"name": "a", "rows": [{"id": 1, "at": first}], "date_format": date_format},
             {"name": "b", "rows": [{"id": 1, "at": second}], "date_format": date_format}]
    return problem("tables", key=["id"], views=views, columns={"at": {"type": "timestamp"}})


@pytest.mark.parametrize("first, second, date_format", [
    ("2024/10/6", "2023/11/5", "%G/%V/%u"),
    ("2024/10", "2024/11", "%Y/%-W"),
    ("9/3/2024 01:05 AM", "9/3/2024 01:05 PM", "%d/%m/%Y %H:%M %p"),
])
def test_a_date_format_that_would_lose_a_field_is_refused(cli, first, second, date_format):
    assert "strptime skips" in cli.refusal(timestamps(first, second, date_format))


@pytest.mark.parametrize("written, iso, date_format", [
    ("2024/10/6", "2024-03-09", "%Y/%W/%u"),
    ("9/3/2024 01:05 PM", "2024-03-09T13:05", "%d/%m/%Y %I:%M %p"),
    ("9/3/2024 %V", "2024-03-09", "%d/%m/%Y %%V"),
    ("01/01/0001", "0001-01-01", "%d/%m/%Y"),
    ("Sat, 09 Mar 2024 10:00:00 GMT", "2024-03-09T10:00Z", "%a, %d %b %Y %T %Z"),
])
def test_a_date_format_keeps_every_field(cli, written, iso, date_format):
    assert cli.check(timestamps(written, iso, date_format))["verdict"] == "compatible"


@pytest.mark.parametrize("column_type", ["date", "timestamp"])
@pytest.mark.parametrize("key", ["id", "day"])
@pytest.mark.parametrize("formula", [
    "date(x)", "date(date(x))", "coalesce(date(x), x)", "concat(month(x), '-09')", "trim(x)"])
def test_a_computed_date_is_not_read_by_the_date_format_again(cli, formula, key, column_type):
    def verdict(iso):
        views = [{"name": "a", "rows": [{"id": 1, "x": "2024-09-03"}], "date_format": "%Y-%d-%m",
                  "define": {"day": formula}},
                 {"name": "b", "rows": [{"id": 1, "day": iso}]}]
        return cli.check(problem("tables", key=[key], views=views,
                                 columns={"day": {"type": column_type}}))["verdict"]

    assert (verdict("2024-03-09"), verdict("2024-09-03")) == ("compatible", "obstructed")
