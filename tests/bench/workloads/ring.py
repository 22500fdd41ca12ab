"""A site: a cycle of 10^5 vertices and 10^5 edges, with a section of dimension 4 on every cell."""

import json
import random
from pathlib import Path

import measure

VERTICES = 100_000
GROWTH = 10


def write_ring(folder: Path, size: int) -> None:
    chance = random.Random(1)
    value = [chance.randrange(1000) for _ in range(4)]
    opens = [f"{cell}{i}" for cell in "ve" for i in range(size)]
    sections = {name: value for name in opens}
    for edge in chance.sample(range(size), measure.PLANTED):
        sections[f"e{edge}"] = [*value[:3], value[3] + 1]
    restrictions = [{"from": f"v{(edge + end) % size}", "to": f"e{edge}"}
                    for edge in range(size) for end in (0, 1)]
    (folder / "problem.json").write_text(json.dumps({
        "sheafcheck": 1, "kind": "site", "opens": opens, "restrictions": restrictions,
        "sections": sections}))


def python_mismatches() -> int:
    site = json.loads(Path("problem.json").read_text())
    sections = site["sections"]
    return len({step["to"] for step in site["restrictions"]
                if sections[step["from"]] != sections[step["to"]]})


def run() -> None:
    arguments = ["check", "problem.json"]
    folder = measure.dataset("ring", lambda folder: write_ring(folder, VERTICES))
    larger = measure.dataset("ring-larger", lambda folder: write_ring(folder, GROWTH * VERTICES))
    ours = measure.time_sheafcheck(arguments, folder)
    peer = measure.time_peer(python_mismatches, folder)
    grown = measure.time_sheafcheck(arguments, larger)
    measure.show("sheafcheck", ours)
    measure.show("Python, loading and comparing lists", peer)
    measure.show("sheafcheck, ten times the size", grown)
    measure.show_ratio("speed against Python", peer.seconds / ours.seconds, "1 or more")
    measure.show_ratio("time at ten times the size", grown.seconds / ours.seconds, "12 or less")
    measure.show_ratio("resident memory at ten times the size",
                       grown.resident_mib / ours.resident_mib, "12 or less")
