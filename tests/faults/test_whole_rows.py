"""Every allocation of tables with no key, with repeated keys or lost columns is failed in turn."""

import pytest

from sweeping import sweep


@pytest.mark.parametrize("options", [
    (), ("--key", "id", "--tol", "v*=0.5"), ("--key", "id", "--allow", "repeated_keys")])
def test_checking(cli, options):
    cli.write("a.csv", "id,v,memo,at\n1,1,x,\n1,2,x,\n2,3,x,\n3,4,x,\n4,5,x,\n5,6,x,\n")
    cli.write("b.csv", "id,v,note\n1,1,x\n1,9,x\n2,30,x\n3,40,x\n4,50,x\n")
    sweep(cli, "out.json", "diff", "a.csv", "b.csv", "--ignore", "a?", "--report", "out.json",
          "--report", "out.csv", *options)


def test_titles_hints_and_options_that_add_up(cli):
    cli.write("a.csv", "Stock\nby town\ntown,shelf\nLima,x\nOslo,y\n")
    cli.write("b.csv", "Stock\nby town\ntown,shelf\nLIMA,x\nOslo,y\n")
    sweep(cli, "out.json", "diff", "a.csv", "b.csv", "--type", "*=text",
          "--fold", "shelf=space", "--report", "out.json")
