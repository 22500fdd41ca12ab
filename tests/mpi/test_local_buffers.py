"""Programs whose MPI ranks each lend only their own tile."""

import json
import re
import subprocess

import pytest

from harness import BUILD, ROOT

EXAMPLE = "examples/halo_exchange"


def launch(ranks, program, *arguments, status=0):
    command = [ROOT / "tests/mpi/launch", "-n", ranks, BUILD / program, *arguments]
    done = subprocess.run(list(map(str, command)), text=True, stdin=subprocess.DEVNULL,
                          capture_output=True, timeout=300)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def places(report):
    return set(re.findall(r"^mismatch at index (\[.*?\])", report, re.M))


@pytest.mark.parametrize("ranks", [1, 4])
def test_a_correct_exchange_passes_every_step(ranks):
    assert launch(ranks, EXAMPLE).startswith("step 10: halos: compatible")


def test_a_forgotten_corner_is_found_when_heat_reaches_it():
    report = launch(4, EXAMPLE, "forgotten-corner", status=1)
    assert report.startswith("step 3: halos: obstructed")
    assert places(report) == {"[7, 7]", "[7, 8]"}


def test_a_stale_edge_is_found():
    report = launch(4, EXAMPLE, "stale-edge", status=1)
    assert report.startswith("step 2: halos: obstructed")
    assert places(report) == {f"[{row}, 7]" for row in range(2, 7)}


def count_bytes(layout, side):
    figures = json.loads(launch(4, "tests/mpi/count_bytes", layout, side))
    assert figures["mismatches"] == [0, 1]
    return figures


def test_each_further_halo_cell_is_sent_once():
    small, large = (count_bytes("halos", side)["total"] for side in (100, 1000))
    assert large - small == pytest.approx(4 * 4 * 900 * 8, rel=0.05)


def test_replicas_are_shared_evenly_and_in_bounded_rounds():
    replica = 2400 * 2400 * 8
    figures = count_bytes("replicas", 2400)
    assert figures["most_to_a_rank"] < 0.8 * replica
    assert figures["most_at_once"] < 20 << 20 < figures["most_to_a_rank"]


def test_a_failure_on_one_rank_fails_all_and_hangs_none():
    verdict, allocations = launch(2, "tests/mpi/failing_rank").split()
    assert verdict == "passed" and int(allocations) > 100
