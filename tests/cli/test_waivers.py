"""A waiver that was used gives one warning with a count, however the run is divided."""

import pytest

from harness import problem

ROWS = 40_000


def version_2(kind, **fields):
    return {**problem(kind, **fields), "sheafcheck": 2}


def messages(report, word):
    return [each["message"] for each in report["warnings"] if each["kind"] == word]


def by_parts(cli, count):
    for index in range(1, count + 1):
        done = cli.run("check", "problem.json", "--part", f"{index}/{count}", "--out", f"{index}.p")
        assert done.returncode == 0, done.stderr
    return cli.report("merge-parts", *(f"{index}.p" for index in range(1, count + 1)))


def test_the_count_is_the_same_for_any_threads_or_parts(cli):
    rows = "".join(f"{row},1\n" * (2 if row % 100 == 0 else 1) for row in range(ROWS))
    views = [{"file": cli.write(name, "id,v\n" + rows)} for name in ("a.csv", "b.csv")]
    stated = version_2("tables", key=["id"], allow=["repeated_keys", "empty"], views=views)
    alone = cli.check(stated, "--threads", 1)
    assert [each["kind"] for each in alone["warnings"]] == ["repeated_keys"]
    assert f": {ROWS // 100}" in messages(alone, "repeated_keys")[0]
    assert cli.check(stated, "--threads", 4)["warnings"] == alone["warnings"]
    assert by_parts(cli, 3)["warnings"] == alone["warnings"]


def test_the_warning_quotes_only_the_first_few(cli):
    views = [{"name": "a", "data": {f"f{number:02}": 1 for number in range(30)}},
             {"name": "b", "data": {"f00": 1}, "allow": ["missing_fields"]}]
    [message] = messages(cli.check(version_2("documents", views=views)), "missing_fields")
    assert ": 29, such as" in message and "/f01" in message and "/f29" not in message


@pytest.mark.parametrize("last, verdict", [("", "compatible"), ("1,2\n", "obstructed")])
def test_empty_excuses_views_only_if_all_are_empty_in_every_part(cli, last, verdict):
    views = [{"file": cli.write("a.csv", "id,v\n")},
             {"file": cli.write("b.csv", "id,v\n" + last), "where": "v = 3"}]
    cli.write("problem.json", version_2("tables", key=["id"], allow=["empty"], views=views))
    assert by_parts(cli, 3)["verdict"] == verdict


def test_a_view_may_allow_only_what_it_lacks(cli):
    views = [{"name": "a", "data": {}, "allow": ["empty"]}]
    assert "for the whole problem" in cli.refusal(version_2("documents", views=views))


def test_parts_with_other_waivers_do_not_merge(cli):
    views = [{"name": name, "data": {"v": 1}} for name in "ab"]
    cli.write("problem.json", version_2("documents", views=views))
    cli.run("check", "problem.json", "--part", "1/2", "--out", "1.p")
    cli.run("check", "problem.json", "--part", "2/2", "--out", "2.p", "--allow", "missing_fields")
    done = cli.run("merge-parts", "1.p", "2.p")
    assert done.returncode == 2 and "different options" in done.stderr
