"""HDF5 files that h5py wrote, with h5diff as a second opinion."""

import re
import shutil
import subprocess

import h5py
import numpy as np
import pytest

from harness import lacking
from scientific_files import FILTERS, found, refused, save_hdf5, warned

FIELD = np.arange(7 * 30 * 50, dtype="f4").reshape(7, 30, 50) // 3


def pair(cli, first, second, **options):
    return [save_hdf5(cli.folder / "a.h5", first, **options),
            save_hdf5(cli.folder / "b.h5", second, **options)]


def changed(array, index, value):
    copy = array.copy()
    copy[index] = value
    return copy


def found_by_h5diff(cli, *arguments):
    if not shutil.which("h5diff"):
        lacking("h5diff")
    output = subprocess.run(["h5diff", "-r", *arguments], cwd=cli.folder, check=False,
                            stdout=subprocess.PIPE, text=True).stdout
    places, name = [], None
    for line in output.splitlines():
        if match := re.match(r"dataset: </(.*?)>", line):
            name = match[1]
        elif match := re.match(r"attribute: <(.*?) of </(.*?)>>", line):
            name = f"{match[2]}@{match[1]}"
        elif match := re.match(r"\[([ \d]*)\]", line):
            places.append(("mismatch", name, *map(int, match[1].split())))
    return sorted(places)


@pytest.mark.parametrize("filters", [*FILTERS[:4], FILTERS[-1], {"compression": "szip"}], ids=str)
def test_the_findings_are_those_of_h5diff(cli, filters):
    draw = np.random.default_rng(5)
    first = {"fields/t": FIELD, "fields/deep/n": FIELD.astype(">i8"), "u": FIELD.astype("u2"),
             "fields/t@range": np.array([0.0, 9.0]), "@steps": np.array([1, 2, 3])}
    second = {name: array.copy() for name, array in first.items()}
    for array in second.values():
        array.flat[draw.choice(array.size, 6)] += draw.choice([1, 4], 6).astype(array.dtype)
    second["fields/t"][-1, -1, -1] = np.nan
    files = [save_hdf5(cli.folder / "a.h5", first, chunks=(2, 16, 16), **filters),
             save_hdf5(cli.folder / "b.h5", second, chunks=(7, 4, 9), **filters)]
    expected = found_by_h5diff(cli, *files)
    assert len(expected) > 20 and found(cli.report("diff", *files)) == expected
    beyond = [each for each in found_by_h5diff(cli, "-d", "2", *files) if "@" not in each[1]]
    assert found(cli.report("diff", *files, "--abs-tol", "2", "--ignore", "*@*")) == beyond


@pytest.mark.parametrize("options", [{"userblock_size": 1024}, {"libver": "latest"},
                                     {"track_order": True}], ids=str)
def test_every_layout_reads_alike(cli, options):
    sparse = np.full(FIELD.shape, 5, "i4")
    sparse[2, 3] = 6
    plain = {"contiguous": FIELD, "compact": FIELD[0, 0], "scaled": sparse, "sparse": sparse,
             "unwritten": np.full(4, 2.5), "virtual": FIELD[::2], "grown": FIELD, "soft": FIELD}
    with h5py.File(cli.folder / "b.mat", "w", **options) as file:
        file["contiguous"] = FIELD
        compact = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
        compact.set_layout(h5py.h5d.COMPACT)
        file.create_dataset("compact", data=FIELD[0, 0], dcpl=compact)
        file.create_dataset("scaled", data=sparse, scaleoffset=0, compression="lzf")
        file.create_dataset("sparse", FIELD.shape, "i4", fillvalue=5, chunks=(2, 9, 9))[2, 3] = 6
        file.create_dataset("unwritten", (4,), "f8", fillvalue=2.5)
        layout = h5py.VirtualLayout(FIELD[::2].shape, "f4")
        layout[:] = h5py.VirtualSource(".", "contiguous", FIELD.shape)[::2]
        file.create_virtual_dataset("virtual", layout)
        file.create_dataset("grown", data=FIELD, maxshape=(None, None, 50), compression="gzip")
        file["soft"] = h5py.SoftLink("/contiguous")
    report = cli.report("diff", save_hdf5(cli.folder / "a.h5", plain), "b.mat", "--kind", "arrays")
    assert found(report) == []
    assert report["counts"]["checked_overlaps"] == sum(array.size for array in plain.values())


def test_attributes_have_no_tolerance_or_nodata(cli):
    first = {"g/t": np.zeros(2), "g/t@units": "K", "g@step": 0.5, "@title": "x", "@gone": 1}
    second = {"g/t": np.array([0.5, 9]), "g/t@units": "°C", "g@step": 9.0, "@title": np.bytes_("x")}
    question = {"sheafcheck": 2, "kind": "arrays", "tolerance": {"abs": 10}, "nodata": 0.5,
                "allow": ["one_sided_nodata"],
                "views": [{"file": name} for name in pair(cli, first, second)]}
    report = cli.check(question)
    assert found(report) == [("mismatch", "g/t@units"), ("mismatch", "g@step"),
                             ("missing_array", "@gone")]
    assert [value["value"] for value in report["obstructions"][0]["values"]] == ["K", "°C"]
    assert all("ignore" in each["hint"] for each in report["obstructions"])
    report = cli.check({**question, "ignore": ["*@*"]})
    assert found(report) == [] and "ignored_arrays" in warned(report)


def test_attributes_that_agree_do_not_hide_data_that_was_never_compared(cli):
    contents = {"t": np.zeros(2), "t@units": "K"}
    views = [{"file": name, "origin": [start]}
             for name, start in zip(pair(cli, contents, contents), (0, 2))]
    report = cli.check({"sheafcheck": 2, "kind": "arrays", "shape": [4], "views": views})
    assert found(report) == [("uncompared_array", "t")]


def test_an_attribute_is_renamed_with_its_owner(cli):
    files = pair(cli, {"t": np.ones(2), "t@units": "K"}, {"temp": np.ones(2), "temp@units": "C"})
    assert found(cli.report("diff", *files, "--rename", "temp=t")) == [("mismatch", "t@units")]


@pytest.mark.parametrize("options", [{}, {"chunks": (3,), "compression": "lzf", "shuffle": True}])
@pytest.mark.parametrize("note", ["S5", h5py.string_dtype()])
def test_a_compound_gives_an_array_for_each_field(cli, options, note):
    members = [("id", ">i2"), ("at", "f8", (2,)), ("note", note),
               ("state", [("z", "c8"), ("on", "?")])]
    first = np.zeros(40, members)
    first["id"], first["note"] = np.arange(40), b"plain"
    second = np.zeros(40, np.dtype(members[::-1], align=True))
    for name in first.dtype.names:
        second[name] = first[name]
    second["at"][5, 1], second["note"][6], second["state"][7] = 1, b"other", (1j, True)
    report = cli.report("diff", *pair(cli, {"p": first}, {"p": second}, **options))
    assert found(report) == [("mismatch", "p.at", 5, 1), ("mismatch", "p.note", 6),
                             ("mismatch", "p.state.on", 7), ("mismatch", "p.state.z", 7)]
    assert report["counts"]["checked_overlaps"] == 6 * 40


def test_a_lost_field_is_missing(cli):
    files = pair(cli, {"p": np.zeros(2, [("a", "i4"), ("b", "i4")])},
                 {"p": np.zeros(2, [("a", "i4")])})
    assert found(cli.report("diff", *files)) == [("missing_array", "p.b")]


def test_text_is_compared_as_text(cli):
    fixed = np.array([b"1.0", b"same", b"\xff", b"", b"a "], "S9")
    varying = np.array([b"1", b"same", b"\xfe", b"", b"a"], h5py.string_dtype("ascii"))
    files = pair(cli, {"s": fixed, "n": np.array([b"0"])}, {"s": varying, "n": np.zeros(1, "u4")})
    report = cli.report("diff", *files, "--abs-tol", "99", "--allow", "dtype_changes")
    assert found(report) == [("mismatch", "n", 0), *(("mismatch", "s", i) for i in (0, 2, 4))]
    assert all(len({value["value"] for value in each["values"]}) == 2
               for each in report["obstructions"])


def test_the_labels_of_an_enumeration_are_compared(cli):
    first, second = ({"e": np.array([0, 1], h5py.enum_dtype(labels, "i1"))}
                     for labels in ({"ice": 0, "sea": 1}, {"ice": 1, "sea": 0}))
    assert found(cli.report("diff", *pair(cli, first, second))) == [("mismatch", "e@enum_labels")]


def add_virtual(file, source, name="t"):
    layout = h5py.VirtualLayout((3,), "f8")
    layout[:] = h5py.VirtualSource(source, name, (3,))
    file.create_virtual_dataset("odd", layout)


def add_link_through_a_link(file, folder):
    file["door"] = h5py.ExternalLink(str(folder / "other.h5"), "/")
    file["odd"] = h5py.SoftLink("/door/t")


def add_virtual_through_a_link(file, folder):
    file["door"] = h5py.ExternalLink(str(folder / "other.h5"), "/")
    add_virtual(file, ".", "door/t")


UNREADABLE = {
    "external link": lambda file, folder: file.update(
        odd=h5py.ExternalLink(str(folder / "other.h5"), "t")),
    "external storage": lambda file, folder: file.create_dataset(
        "odd", (3,), "f8", external=[(str(folder / "other.h5"), 0, 24)]),
    "virtual sources": lambda file, folder: add_virtual(file, str(folder / "other.h5")),
    "does not hold": lambda file, folder: add_virtual(file, ".", "absent"),
    "not followed": add_virtual_through_a_link,
    "nothing that this file holds": add_link_through_a_link,
    "link to nothing": lambda file, folder: file.update(odd=h5py.SoftLink("/absent")),
    "link back": lambda file, folder: file.update(odd=file["/"]),
    "references": lambda file, folder: file.create_dataset("odd", (1,), h5py.ref_dtype),
    "variable length": lambda file, folder: file.create_dataset("odd", (1,), h5py.vlen_dtype("i4")),
    "opaque": lambda file, folder: file.update(odd=np.void(b"abc")),
    "not supported": lambda file, folder: file.create_dataset("odd", (1,), np.longdouble),
    "filter 32001": lambda file, folder: file.create_dataset(
        "odd", (1,), "f8", compression=32001, allow_unknown_filter=True),
}


@pytest.mark.parametrize("words", UNREADABLE)
def test_what_cannot_be_read_is_an_error_unless_it_is_ignored(cli, words):
    save_hdf5(cli.folder / "other.h5", {"t": np.ones(3)})
    for name in pair(cli, {"t": np.ones(3)}, {"t": np.ones(3)}):
        with h5py.File(cli.folder / name, "a") as file:
            UNREADABLE[words](file, cli.folder)
    message = refused(cli, "a.h5", "b.h5", "--ignore", "door")
    assert message.startswith('a.h5: "odd" ') and words in message and "--ignore odd" in message
    report = cli.report("diff", "a.h5", "b.h5", "--ignore", "door", "--ignore", "odd")
    assert (found(report), warned(report)) == ([], ["ignored_arrays"])


@pytest.mark.parametrize("filters", [{"compression": "gzip"}, {"fletcher32": True},
                                     {"fletcher32": True, "compression": "szip"}], ids=str)
def test_a_damaged_chunk_is_an_error_even_in_both_files(cli, filters):
    contents = {"t": FIELD, "u": FIELD}
    files = pair(cli, contents, contents, chunks=(1, 30, 50), **filters)
    for name in files:
        with h5py.File(cli.folder / name) as file:
            chunk = file["t"].id.get_chunk_info(0 if "compression" in filters else 4)
        data = bytearray((cli.folder / name).read_bytes())
        data[chunk.byte_offset + chunk.size // 2] ^= 0x10
        cli.write(name, bytes(data))
    message = refused(cli, *files)
    assert f'"t" is damaged in the chunk at {list(chunk.chunk_offset)}' in message
    assert found(cli.report("diff", *files, "--ignore", "t")) == []


def test_a_chunk_of_the_wrong_length_is_an_error(cli):
    files = pair(cli, {"t": np.zeros(8)}, {"t": np.zeros(8)}, chunks=(4,), shuffle=True)
    with h5py.File(cli.folder / "b.h5", "a") as file:
        file["t"].id.write_direct_chunk((4,), bytes(24))
    assert "wrong length" in refused(cli, *files)


def test_equal_chunks_under_other_filters_are_not_taken_for_equal(cli):
    """The second file has the first one's bytes, but marks its chunk as not shuffled."""
    contents = {"t": np.array([1, 2], "<u2")}
    files = pair(cli, contents, contents, shuffle=True)
    with h5py.File(cli.folder / "b.h5", "a") as file:
        del file["t"]
        dataset = file.create_dataset("t", (2,), "<u2", shuffle=True)
        dataset.id.write_direct_chunk((0,), b"\1\2\0\0", filter_mask=1)
    assert found(cli.report("diff", *files)) == [("mismatch", "t", 0), ("mismatch", "t", 1)]


def test_a_file_that_is_cut_short_is_refused(cli):
    files = pair(cli, {"t": FIELD}, {"t": FIELD})
    whole = (cli.folder / "b.h5").read_bytes()
    for length in (5, 100, 3000, len(whole) - 1):
        cli.write("b.h5", whole[:length])
        assert refused(cli, *files).startswith("b.h5: it cannot be opened as HDF5")


def test_threads_and_parts_give_one_report(cli):
    large = np.arange(600 * 700, dtype="f8").reshape(600, 700)
    other = changed(large, (slice(None, None, 97), slice(None, None, 131)), -1)
    views = [{"file": save_hdf5(cli.folder / "a.h5", {"t": large}, chunks=(7, 700), compression=1)},
             {"file": save_hdf5(cli.folder / "b.h5", {"t": other.T.copy()}, chunks=(33, 250)),
              "transpose": {"t": [1, 0]}}]
    question = {"sheafcheck": 2, "kind": "arrays", "views": views}
    report = cli.check(question, "--threads", 1)
    assert found(report) == [("mismatch", "t", *at) for at in np.argwhere(other < 0).tolist()]
    assert cli.check(question, "--threads", 5) == report
    for part in (1, 2):
        cli.run("check", "problem.json", "--part", f"{part}/2", "--out", f"{part}.part")
    assert cli.report("merge-parts", "1.part", "2.part")["obstructions"] == report["obstructions"]


def test_standard_input_is_known_by_its_first_bytes(cli):
    files = pair(cli, {"t": FIELD}, {"t": changed(FIELD, (1, 2, 3), -1)}, compression="gzip")
    with subprocess.Popen(["cat", cli.folder / files[1]], stdout=subprocess.PIPE) as writer:
        report = cli.report("diff", files[0], "-", stdin=writer.stdout)
    assert found(report) == [("mismatch", "t", 1, 2, 3)]


def test_more_replicas_than_a_thread_can_hold_open(cli):
    """With 256 threads, each may have 65 files."""
    numbers = np.arange(3000) * (1 + 1j)
    files = [save_hdf5(cli.folder / f"{i}.h5", {"z": changed(numbers, 2999, (i == 68) * 1j)},
                       **FILTERS[i % 2]) for i in range(70)]
    report = cli.report("diff", *files, "--threads", 256)
    assert found(report) == [("mismatch", "z", 2999)]
    assert report["summary"]["arrays"][0]["odd_view"] == "68.h5"
