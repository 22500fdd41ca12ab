"""In a long run, noise does not hide the fault."""

import random
import re

import pytest

from harness import problem
from report_examples import disagreements, documents

GAPS = [1201, 1402, 1603, 1804, 1905]


def export(cli, name, change=lambda row: row):
    rows = (change({"id": i, "amount": f"{i}.50", "rate": "0.5", "city": "Oslo"})
            for i in range(2000))
    lines = [",".join(map(str, row.values())) + "\n" for row in rows if row is not None]
    return cli.write(name, "id,amount,rate,city\n" + "".join(lines))


def damage(row):
    number = row["id"]
    if number < 410:
        row["amount"] = f"{number}.51"
    elif number in GAPS:
        row["amount"] = f"{number + 1000}.50"
    elif number == 1500:
        row["rate"] = "NaN"
    return None if 1700 <= number < 1730 else row


@pytest.fixture
def exports(cli):
    """Rounding noise, five large gaps, a NaN and 30 lost rows, all in the last view."""
    names = [export(cli, "old.csv"), export(cli, "mirror.csv"), export(cli, "new.csv", damage)]
    return cli.write("p.json", problem(
        "tables", name="orders", key=["id"], views=[{"file": name} for name in names]))


@pytest.mark.parametrize("form", ["text", "markdown"])
def test_every_fault_is_on_the_first_page(cli, exports, form):
    page = cli.run("check", exports, "--format", form).stdout.split("<details>")[0]
    assert "The likely culprit is new.csv" in page and "lacks 30 rows" in page
    assert all(f"key {number}, column amount" in page for number in GAPS)
    assert "key 1500, column rate" in page and "NaN" in page and "key 1700" in page
    assert "city" not in page and len(page.splitlines()) <= 60


def test_threads_and_parts_give_the_same_page(cli, exports):
    whole = cli.run("check", exports, "--threads", 1).stdout
    assert cli.run("check", exports, "--threads", 3).stdout == whole
    for part in "123":
        assert cli.run("check", exports, "--part", f"{part}/3", "--out", part).returncode == 0
    assert cli.run("merge-parts", "3", "1", "2").stdout == whole


def test_a_chosen_limit_lists_findings_in_their_order(cli, exports):
    page = cli.run("check", exports, "--max-findings", 150).stdout
    assert re.findall(r"^mismatch at key (\d+)", page, re.MULTILINE) == list(map(str, range(150)))
    assert "The likely culprit is new.csv" in page


def test_many_columns_share_a_page(cli):
    views = [{"name": name, "rows": [{"id": i, **{f"c{k:03}": side * k for k in range(1, 300)}}
                                     for i in range(3)]} for side, name in enumerate("ab")]
    page = cli.run("check", cli.write("p.json", problem("tables", key=["id"], views=views))).stdout
    assert len(page.splitlines()) <= 60 and "mismatches in 299 of 299" in page
    assert re.findall(r"^  (c\d+) ", page, re.MULTILINE)[:2] == ["c299", "c298"]


@pytest.mark.parametrize("others", [0, 200])
def test_a_row_that_several_views_lack_is_told_once(cli, others):
    rows = [{"id": i, "v": 0} for i in range(others + 2)]
    views = [{"name": "full", "rows": rows}, *({"name": n, "rows": rows[:1]} for n in "abc")]
    cli.write("p.json", problem("tables", key=["id"], views=views))
    page = cli.run("check", "p.json").stdout
    assert len(re.findall(r"(at| ) key 1\s", page)) == 1
    assert "3 views lack this key: a, b, c." in page


@pytest.mark.parametrize("seed", range(10))
def test_the_culprit_is_the_planted_one_though_others_differ_within_the_tolerance(cli, seed):
    chance = random.Random(seed)
    count = chance.randint(3, 7)
    faulty = chance.randrange(count)
    contents = [{f"f{i}": chance.randint(0, 5) + (100 if view == faulty and i > 20 else 0)
                 for i in range(40)} for view in range(count)]
    page = cli.run("check", cli.write("p.json", documents(*contents, tolerance={"abs": 5}))).stdout
    assert f"The likely culprit is {'abcdefg'[faulty]}: " in page
    assert "no two others differ." in page


def test_nobody_is_blamed_without_a_majority(cli):
    page = cli.run("check", cli.write("p.json", disagreements(9))).stdout
    assert "No majority says whether a or b is right." in page
    cli.write("p.json", documents(*({f"f{i}": view for i in range(9)} for view in range(3))))
    assert "No one view stands out" in cli.run("check", "p.json").stdout


def test_with_a_baseline_the_page_shows_what_is_new(cli, exports):
    cli.run("check", exports, "--write-baseline", "known.json")
    export(cli, "mirror.csv", lambda row: {**row, "city": "Rome"} if row["id"] >= 1800 else row)
    page = cli.run("check", exports, "--baseline", "known.json").stdout
    assert "key 1800, column city" in page and "column amount" not in page
    assert "culprit is new.csv" not in page
    columns = cli.report("check", exports, "--baseline", "known.json")["summary"]["columns"]
    assert {row["column"]: row["new"] for row in columns} == {"amount": 0, "rate": 0, "city": 200}


def test_a_flood_of_one_warning_does_not_hide_another(cli):
    views = [{"name": f"v{i:02}", "rows": [{"id": 1, "v": 0}, {"id": 2, "v": 0}], "where": "id = 1"}
             for i in range(40)]
    views[0]["rows"][0]["lone"] = 1
    page = cli.run("check", cli.write("p.json", problem("tables", key=["id"], views=views))).stdout
    assert len(page.splitlines()) < 20 and "lone" in page and "more warnings" in page


def test_a_nan_comes_before_the_noise_of_its_own_column(cli):
    names = [export(cli, "old.csv"), export(cli, "new.csv", lambda row: {
        **row, "amount": "NaN" if row["id"] == 1500 else f"{row['id']}.51"})]
    page = cli.run("diff", *names, "--key", "id").stdout
    assert "The worst mismatch is at key 1500, column amount: " in page


def test_hints_of_a_long_run_give_flags(cli):
    names = [export(cli, "old.csv"), export(cli, "new.csv", damage)]
    assert "pass --view 2:partial=true" in cli.run("diff", *names, "--key", "id").stdout


def test_a_column_that_several_views_lack_is_told_once(cli):
    names = [cli.write("a.csv", "id,v,x,y\n1,0,0,0\n"),
             *(cli.write(name, "id,v\n1,0\n") for name in ("b.csv", "c.csv"))]
    page = cli.run("diff", *names, "--key", "id").stdout
    assert page.count("2 views lack this column: b.csv, c.csv.") == 2


def test_a_drifting_replica_is_named_with_its_nan_and_the_sizes_of_its_gaps(cli):
    drifted = [0.5 + 2**-20] * 200 + [100.5, "nan"]
    views = [{"name": f"rank{rank}", "dtype": "float32",
              "data": drifted if rank == 2 else [0.5] * 202} for rank in range(4)]
    page = cli.run("check", cli.write("p.json", problem("arrays", views=views))).stdout
    assert "The likely culprit is rank2: " in page
    assert "The worst mismatch is at index [201]: 0.5 in rank0 and 2 more; nan in rank2." in page
    assert "Gaps by decade: 200 from 1e-7, 1 from 1e2." in page


def test_noisy_columns_do_not_crowd_out_the_large_gaps(cli):
    def row(i, side):
        return {"id": i, "rate": "NaN" if side and i == 3 else 1, "amount": 1000 * side * (i > 4),
                **{f"noise{k}": side for k in range(80)}}
    views = [{"name": name, "rows": [row(i, side) for i in range(10)]}
             for side, name in enumerate("ab")]
    page = cli.run("check", cli.write("p.json", problem("tables", key=["id"], views=views))).stdout
    assert page.count("column amount  ") == 5 and "key 3, column rate  " in page
