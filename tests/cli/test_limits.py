"""Past each documented limit comes a quick error that names it, under a cap on memory and time."""

import json
import os
import resource
import struct

import pytest

from harness import problem

MEMORY = 512 << 20
SECONDS = 10


def cap():
    # A sanitizer reserves terabytes of address space, and is slow.
    if not os.environ.get("SHEAFCHECK_SANITIZED"):
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
        resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))


def two_opens(value=1, map=None, **fields):
    restriction = {"from": "U", "to": "V", **({"map": map} if map else {})}
    return problem("site", opens=["U", "V"], restrictions=[restriction],
                   sections={"U": value, "V": 1}, **fields)


def chain(length):
    opens = [f"o{i}" for i in range(length)]
    return problem("site", opens=opens, sections=dict.fromkeys(opens, 1),
                   restrictions=[{"from": a, "to": b} for a, b in zip(opens, opens[1:])])


def with_file(kind, name, contents, **fields):
    def make(cli):
        cli.write(name, contents())
        return problem(kind, views=[{"name": view, "file": name} for view in "ab"], **fields)
    return make


def with_cell(length):
    return with_file("tables", "a.csv", lambda: "k,v\n1," + "x" * length, key=["k"])


def nested(depth):
    return two_opens(1, {"expr": ["(" * depth + "x0" + ")" * depth]})


def simplices(count, vertices):
    disjoint = [list(range(vertices * i, vertices * (i + 1))) for i in range(count)]
    return problem("site", complex=disjoint, sections={"0": 1})


def npy(shape):
    header = f"{{'descr': '<f8', 'fortran_order': False, 'shape': {shape}, }}\n".encode()
    return lambda: b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header + bytes(8)


def placed(origin):
    view = {"name": "a", "dtype": "int8", "data": [1], "origin": [origin]}
    return problem("arrays", shape=[4], boundary="ignore", views=[view])


CASES = {
    "value": (lambda cli: two_opens("9" * 400_000), "2^20"),
    "huge value": (lambda cli: two_opens("9" * 50_000_000), "2^20"),
    "modulus": (lambda cli: two_opens(ring="Z/" + "9" * 400_000), "2^20"),
    "computed value": (lambda cli: two_opens(9, {"expr": ["x0 ^ 999999999"]}), "2^20"),
    "exponent": (lambda cli: json.dumps(two_opens("?")).replace('"?"', "1e1000"), "exponent"),
    "JSON nesting": (with_file("documents", "a.json", lambda: "[" * 201 + "]" * 201), "200"),
    "expression nesting": (lambda cli: nested(201), "200"),
    "expression size": (lambda cli: two_opens(1, {"expr": ["x0" + " + 1" * 300_000]}), "1 MiB"),
    "cell": (with_cell(2**24 + 1), "16 MiB"),
    "dimension": (lambda cli: two_opens(dims={"U": 10**6 + 1}), "10^6"),
    "picked index": (lambda cli: two_opens(1, {"pick": [10**12]}), "10^6"),
    "simplex": (lambda cli: simplices(1, vertices=21), "20"),
    "faces": (lambda cli: simplices(100, vertices=20), "10^8"),
    "claims": (lambda cli: chain(50_000), "10^9"),
    "rank": (with_file("arrays", "a.npy", npy((1,) * 33)), "32"),
    "index": (lambda cli: placed(2**62 + 1), f"limit of {2**62}"),
    "stated npy size": (with_file("arrays", "a.npy", npy((10**6, 10**6))), "bytes"),
    "stated header size": (with_file("arrays", "a.safetensors",
                                     lambda: struct.pack("<Q", 2**40) + b"{}"), "header"),
}


@pytest.mark.parametrize("name", CASES)
def test_past_a_limit(cli, name):
    make, says = CASES[name]
    done = cli.run("check", cli.write("problem.json", make(cli)), "--threads", "2", preexec_fn=cap)
    assert (done.returncode, done.stdout) == (2, ""), done.stderr
    assert says in done.stderr


@pytest.mark.parametrize("make", [
    lambda cli: two_opens("9" * 315_000, {"expr": ["x0 / x0"]}),
    lambda cli: nested(200),
    lambda cli: two_opens(1, {"expr": ["x0" + " * 1" * 260_000]}),
    lambda cli: two_opens([1] * 10**6, {"pick": [10**6 - 1]}),
    with_file("documents", "a.json", lambda: "[" * 200 + "]" * 200),
    with_cell(2**24),
    with_file("arrays", "a.npy", npy((1,) * 32)),
])
def test_just_within_a_limit(cli, make):
    report = cli.check(make(cli), "--threads", "2", "--witnesses", "0", preexec_fn=cap)
    assert report["verdict"] == "compatible"
