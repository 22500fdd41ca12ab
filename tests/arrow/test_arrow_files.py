"""Arrow IPC files and streams, and how every Arrow type is read."""

import pyarrow as pa
import pytest

from arrow_samples import SAMPLES, values_read
from harness import need_module

TABLE = pa.table({"id": range(1000), "v": [f"text {row % 7}" for row in range(1000)]})


@pytest.fixture(autouse=True)
def module():
    need_module("parquet")


def ipc_bytes(table, start=pa.ipc.new_file, rows=None, **options):
    sink = pa.BufferOutputStream()
    with start(sink, table.schema, options=pa.ipc.IpcWriteOptions(**options)) as writer:
        writer.write_table(table, max_chunksize=rows)
    return sink.getvalue().to_pybytes()


def test_every_type_is_read_exactly_and_agrees_with_its_text(cli):
    """One table has them all, padded with nulls, since each run loads the library anew."""
    rows = max(len(array) for array, _ in SAMPLES.values())
    columns, lines = {"id": pa.array(range(rows))}, [[str(row)] for row in range(rows)]
    expected = {}
    for name, (array, spellings) in SAMPLES.items():
        columns[name] = pa.concat_arrays([array] * rows).slice(0, rows)
        expected[name] = (spellings * rows)[:rows]
        for line, text in zip(lines, expected[name]):
            line.append("" if text is None else '"' + text.replace('"', '""') + '"')
    cli.write("a.arrow", ipc_bytes(pa.table(columns)))
    cli.write("b.csv", "".join(",".join(line) + "\n" for line in [list(columns), *lines]))
    report = cli.report("diff", "a.arrow", "b.csv", "--key", "id", "--witnesses", "all",
                        "--view", "2:quoted_empty=text")
    assert report["obstructions"] == []
    assert expected == {
        name: values_read({"witnesses": [seen for seen in report["witnesses"]
                                         if seen["at"]["column"] == name]}) for name in SAMPLES}


def test_an_unknown_extension_is_refused_by_name_unless_it_is_ignored(cli):
    tensors = pa.ExtensionArray.from_storage(pa.fixed_shape_tensor(pa.int8(), [1]),
                                             pa.array([[1]], pa.list_(pa.int8(), 1)))
    table = pa.table({"id": [1], "v": [2], "t": pa.StructArray.from_arrays([tensors], ["x"])})
    names = [cli.write(name, ipc_bytes(table)) for name in ("a.arrow", "b.arrow")]
    done = cli.run("diff", *names, "--key", "id")
    assert done.returncode == 2
    assert done.stderr.startswith(
        'a.arrow: the column "t" has the extension type "arrow.fixed_shape_tensor"')
    assert cli.report("diff", *names, "--key", "id", "--ignore", "t")["verdict"] == "compatible"


def test_files_streams_and_pipes_number_their_rows_alike(cli):
    changed = TABLE.set_column(1, "v", pa.array(TABLE["v"].to_pylist()[:-1] + ["odd"]))
    cli.write("a.feather", ipc_bytes(TABLE, rows=3, compression="zstd"))
    cli.write("b.arrows", ipc_bytes(changed, pa.ipc.new_stream, rows=300, compression="lz4"))
    with open(cli.folder / cli.write("c", ipc_bytes(TABLE, pa.ipc.new_stream)), "rb") as pipe:
        report = cli.report("diff", "a.feather", "b.arrows", "-", "--by-position", stdin=pipe)
    [found] = report["obstructions"]
    assert found["at"] == {"key": ["1000"], "column": "v"}
    assert [source["line"] for source in found["provenance"]] == [1000] * 3


STREAM = ipc_bytes(TABLE, pa.ipc.new_stream, rows=500)
OFFSETS = b"".join(offset.to_bytes(4, "little") for offset in (0, 6, 12))


@pytest.mark.parametrize("contents, message", [
    (STREAM[:-8], "no end mark"),
    (STREAM[:-100], "cannot be read as Arrow IPC"),
    (STREAM + STREAM, "more data follows"),
    (ipc_bytes(TABLE)[:-1], "cannot be read as Arrow IPC"),
    (ipc_bytes(TABLE).replace(OFFSETS, OFFSETS[:7] + b"\x70" + OFFSETS[8:]), "offset"),
    (b"id,v\n1,2\n", "neither a file nor a stream"),
], ids=range(6))
def test_a_damaged_file_is_never_a_verdict(cli, contents, message):
    done = cli.run("diff", cli.write("a.arrow", contents), cli.write("b.arrow", STREAM),
                   "--partial", "--key", "id")
    assert done.returncode == 2 and done.stderr.startswith("a.arrow: ") and message in done.stderr
