"""The bytes that four MPI ranks exchange to check their halos in place, at two sizes of tile."""

import json

from measure import BUILD, ROOT, Command, expect_found, run_once, show_ratio

SIDES = (1000, 8000)
REPLICA_SIDE = 4000


def count_bytes(layout: str, side: int) -> dict[str, int]:
    command: Command = [ROOT / "tests/mpi/launch", "--quiet", "-n", "4",
                        BUILD / "tests/mpi/count_bytes", layout, str(side)]
    figures: dict[str, int] = json.loads(run_once(command, ROOT, False).output)
    expect_found(layout, figures["mismatches"], [0, 1])
    return figures


def run() -> None:
    small, large = totals = [count_bytes("halos", side)["total"] for side in SIDES]
    for side, total in zip(SIDES, totals):
        halos = 4 * (4 * side + 4) * 8
        print(f"  tiles of {4 * side * side * 8:,} bytes, halos of {halos:,}: {total:,} sent")
    growth = SIDES[1] // SIDES[0]
    show_ratio(f"bytes sent, for tiles {growth ** 2} times as large", large / small,
               f"at most {growth}, as the halos")
    received = count_bytes("replicas", REPLICA_SIDE)["most_to_a_rank"]
    show_ratio("most that a rank receives, in replicas", received / (REPLICA_SIDE ** 2 * 8),
               "0.75 of one")
