"""Problems that the tests of the report formats share."""

from typing import Any

from harness import Json, problem

# Text that means something in Markdown, HTML, XML or a terminal.
AWKWARD = [
    "<script>alert(1)</script>", "</td></table><img src=x>", "a|b", "a\\|b", "`tick` ``two``",
    "**bold** _it_ ~~gone~~ a_b_c __x__", "[link](page.html) ![i](x.png)", "&amp; &#65; ]]> <!--",
    "@someone #12 :smile: $x$", "www.example.com https://example.com a@example.com",
    "- item", "1. first", "# title", "back\\", "'\" onclick=\"x", "Zürich 東京",
]


def documents(*contents: Any, name: str = "demo", **fields: Any) -> Json:
    """Views named a, b, c, ..."""
    views = [{"name": chr(ord("a") + i), "data": data} for i, data in enumerate(contents)]
    return problem("documents", name=name, views=views, **fields)


def cells(*values: Any) -> Json:
    """One table for each value, all with the same key."""
    views = [{"name": chr(ord("a") + i), "rows": [{"id": "1", "v": value}]}
             for i, value in enumerate(values)]
    return problem("tables", name="demo", key=["id"], views=views)


def disagreements(count: int, name: str = "demo") -> Json:
    """Two documents that differ in so many fields, and agree in one more."""
    first = {f"f{i:03}": i for i in range(count)}
    second = {field: value + 1 for field, value in first.items()}
    return documents({"same": 0, **first}, {"same": 0, **second}, name=name)


def awkward(word: str) -> Json:
    """The word is the name of the problem, of a view and of a column, and a value."""
    views = [{"name": word, "rows": [{"id": "1", word: word}, {"id": word, word: "0"}]},
             {"name": "other", "rows": [{"id": "1", word: "plain"}]}]
    return problem("tables", name=word, key=["id"], views=views)
