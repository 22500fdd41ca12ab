"""Tensors and tiles in the HTML report."""

import itertools

import numpy
import pytest

from array_files import save_tensors
from harness import problem

BOX = "(({x, y, width, height}) => [x, y, width, height])(it.getBBox())"
SEAM = problem("arrays", shape=[2, 5], views=[
    {"name": "west", "dtype": "int8", "origin": [0, 0], "data": [[1, 2, 3], [4, 5, 6]]},
    {"name": "east", "dtype": "int8", "origin": [0, 2], "data": [[3, 0, 0], [9, 0, 0]]}])


def ring_of_tiles(side, faults):
    """A periodic grid of tiles of 6 by 6 with a halo of 1. `faults` gives a tile's wrong part."""
    views = []
    for row, column in itertools.product(range(side), repeat=2):
        data = numpy.zeros((8, 8), int)
        if (row, column) in faults:
            data[faults[row, column]] = 1
        views.append({"name": f"t_{row}_{column}", "dtype": "int8", "data": data.tolist(),
                      "origin": [6 * row - 1, 6 * column - 1]})
    return problem("arrays", shape=[6 * side] * 2, boundary="wrap", views=views)


def test_the_map_puts_tiles_and_mismatches_in_their_places(show):
    page = show(SEAM)
    cell = page.each(".frame", BOX)[0][2] / 5
    assert page.each(".tile", BOX) == [[0, 0, 3 * cell, 2 * cell],
                                       [2 * cell, 0, 3 * cell, 2 * cell]]
    assert page.each(".box", BOX) == [[2 * cell, cell, cell, cell]]
    assert page.each(".label") == page.each(".suspect") == ["west", "east"]
    assert page.each(".axis text") == [*"01234", "column (axis 1)", *"01", "row (axis 0)"]
    assert "equally suspect: west and east. The first disagrees along its right edge (column 2" in (
        page.each(".map p")[0])


@pytest.mark.parametrize("tile", [(1, 2), (0, 0), (3, 3)])
@pytest.mark.parametrize("wrong, says", [
    (numpy.s_[0, :], "along its top edge"), (numpy.s_[-1, :], "along its bottom edge"),
    (numpy.s_[:, 0], "along its left edge"), (numpy.s_[:, -1], "along its right edge"),
    (numpy.s_[-1, 0], "at its bottom left corner"),
])
def test_the_suspect_tile_is_outlined_and_its_edge_named(show, tile, wrong, says):
    page = show(ring_of_tiles(4, {tile: wrong}))
    sentence, = page.each(".map p")
    assert set(page.each(".suspect")) == {"t_%d_%d" % tile}
    assert says in sentence and sentence.count(" its ") == 1


def test_4096_tiles_get_a_light_page_with_a_close_up(show, cli):
    page = show(ring_of_tiles(64, {(40, 17): numpy.s_[:, -1]}))
    assert (cli.folder / "report.html").stat().st_size < 200_000
    assert "is t_40_17. It disagrees along its right edge" in page.each(".map p")[0]
    assert {"t_40_17", "t_40_18", "t_39_17"} <= set(page.each("svg + svg .label"))
    assert "4096 tiles" in page.each(".map figcaption")[0]


def test_with_a_baseline_the_map_shows_what_is_new(show, cli):
    known = {(0, 0): numpy.s_[:, :]}
    cli.run("check", cli.write("p0.json", ring_of_tiles(4, known)), "--write-baseline", "k.json")
    page = show(ring_of_tiles(4, {**known, (2, 2): numpy.s_[0, :]}),
                options=["--baseline", "k.json"])
    assert page.each(".suspect") == ["t_2_2"] and len(page.each(".box")) == 8


def test_tensors_come_by_their_gap_with_the_rank_that_drifts(show, cli):
    drifts = {"many.small": (1, 1e-3, 50), "one.large": (2, 9, 1), "nan": (0, numpy.nan, 1),
              "calm": (0, 0, 0), "fifth": (1, 1e-4, 1), "sixth": (1, 1e-5, 1)}
    for rank in range(3):
        tensors = {name: numpy.zeros(50, "f4") for name in drifts}
        for name, (odd, gap, count) in drifts.items():
            tensors[name][:count] = gap if rank == odd else 0
        save_tensors(cli.folder / f"r{rank}.safetensors",
                     {name: ("float32", values) for name, values in tensors.items()})
    page = show(problem("arrays", views=[{"file": "*.safetensors"}]))
    rows = page.each(".bars:not(.gaps) tbody tr", "[it.cells[0].title, it.cells[4].title[1]]")
    assert rows == [["nan", "0"], ["one.large", "2"], ["many.small", "1"], ["fifth", "1"],
                    ["sixth", "1"]]
    assert page.each(".gaps tr")[:3] == ["NaN or inf1", "1e0 to 1e11", "1e-3 to 1e-250"]
    assert page.each(".map h3") == ["Map of nan", "Map of one.large"]
    assert "Maps show 2 of the 5 arrays with mismatches." in page.each(".note")
