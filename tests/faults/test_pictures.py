"""Every allocation of the HTML report's pictures is failed in turn."""

import pytest

from harness import ROOT, problem
from sweeping import sweep


@pytest.mark.parametrize("name", ["site/exchange.json", "arrays/seam.json"])
def test_sites_and_tiles(cli, name):
    sweep(cli, "out.html", "check", ROOT / "fixtures" / name, "--report", "out.html")


def test_what_a_baseline_leaves_new(cli):
    def write(new):
        cli.write("problem.json", problem("documents", views=[
            {"name": name * 40, "data": {"old": i, "new": i * new}}
            for i, name in enumerate("abc")]))

    write(0)
    cli.run("check", "problem.json", "--write-baseline", "known.json")
    write(1)
    sweep(cli, "out.html", "check", "problem.json", "--baseline", "known.json",
          "--report", "out.html")
