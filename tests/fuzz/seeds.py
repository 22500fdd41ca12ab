"""seeds.py FOLDER: writes the first inputs of each fuzz target to FOLDER/TARGET/."""

import hashlib
import io
import json
import struct
import sys
import tempfile
from pathlib import Path
from typing import Iterator

import netCDF4
import numpy

from harness import ROOT, Cli, fixture_problems, problem

DIGEST_LENGTH = 64
INLINE_PROBLEMS = [
    problem("site", complex=[[0, 1]], sections={"0": 1, "1": 2}),
    problem("documents", name="fuzz", ignore=["/n*"], views=[
        {"name": "a", "data": {"x": 1, "z": [{}]}}, {"name": "b", "data": {"x": 2, "n": "é"}}]),
    problem("tables", key=["k"], columns={"v": {"tolerance": {"rel": 0.1}}}, views=[
        {"name": "a", "rows": [{"k": 1, "v": 2}, {"k": 1, "v": 3}], "rollup": "sum"},
        {"name": "b", "rows": [{"k": 1, "w": 9}], "define": {"v": "w"}, "where": "k > 0"}]),
    problem("arrays", shape=[2, 3], boundary="wrap", nodata="nan", views=[
        {"name": "a", "dtype": "float16", "data": [[1, "inf"], [2, 3]], "origin": [-1, 0]},
        {"name": "b", "dtype": "int8", "data": [[1, 2, 3, 4]], "origin": [0, 1], "expr": "x / 2"}]),
]


def problems() -> Iterator[bytes]:
    yield from (json.dumps(each, ensure_ascii=False).encode() for each in INLINE_PROBLEMS)
    yield from (path.read_bytes() for path in fixture_problems())


def tables() -> Iterator[bytes]:
    texts = ['k,v,w\n1,"a\n""b",2\n2,1.50,\n', "\ufeffTitle\r\nK;V\r\n1;1,5\r\n#x\r\n;\r\n",
             "k\tv\n1\t2024-03-09T10:00:00.5+02:00\n", 'k,v\n1,"(€1,234.50)"\n1,NA\n',
             '{"k": 1, "v": [2]}\n{"k": "x", "w": null}\n']
    yield from (bytes([choice]) + text.encode() for choice in range(20) for text in texts)


def expressions() -> Iterator[bytes]:
    yield from (b"(x0 - 32) * 5 / 9 ^ -2 % 7", b"if(x0 in (1, 2) or not x1 >= 0, abs(x0), 1 / 0)",
                b"round(min(x0, 1e3), 2) + floor(max(`x0`, .5))", b"coalesce(x0, year(x1))",
                b"concat(upper(trim(x1)), substr(lower(x1), 2, 3), replace(x1, 'e', ''''))",
                b"is_blank(x0) and month(x1) != date(x1)")


def npy_files() -> Iterator[bytes]:
    for dtype in ("<f8", ">i2", "|b1", "<f2"):
        for order in (numpy.ascontiguousarray, numpy.asfortranarray):
            file = io.BytesIO()
            numpy.save(file, order(numpy.arange(6).reshape(2, 3).astype(dtype)))
            yield file.getvalue()


def safetensors_files() -> Iterator[bytes]:
    header = json.dumps({"__metadata__": {"a": "b"},
                         "w": {"dtype": "BF16", "shape": [2, 2], "data_offsets": [0, 8]},
                         "b": {"dtype": "F8_E5M2", "shape": [], "data_offsets": [8, 9]},
                         "n": {"dtype": "F6_E2M3", "shape": [2, 2], "data_offsets": [9, 12]},
                         "z": {"dtype": "C64", "shape": [1], "data_offsets": [12, 20]}}).encode()
    yield struct.pack("<Q", len(header)) + header + bytes(range(20))


def netcdf_files() -> Iterator[bytes]:
    with tempfile.TemporaryDirectory() as folder:
        for form in ("NETCDF3_CLASSIC", "NETCDF3_64BIT_OFFSET", "NETCDF3_64BIT_DATA"):
            with netCDF4.Dataset(Path(folder) / "seed.nc", "w", format=form) as file:
                file.title = "seed"
                file.createDimension("t", None)
                file.createDimension("x", 3)
                file.createVariable("v", "i2", ("t", "x"), fill_value=-1)[:] = numpy.eye(2, 3)
                file.createVariable("c", "S1", ("t",))[0] = b"a"
                file.createVariable("x", "f8", ("x",)).valid_range = [0.0, 1.0]
            yield (Path(folder) / "seed.nc").read_bytes()


def npz_files() -> Iterator[bytes]:
    for save in (numpy.savez, numpy.savez_compressed):
        file = io.BytesIO()
        save(file, a=numpy.arange(3), z=numpy.ones((2, 2), "c8"))
        yield file.getvalue()


def workbooks() -> Iterator[bytes]:
    """The four parts that xlsx_fuzz.c packs, between NULs."""
    shared = ['<w><workbookPr date1904="0"/><sheet name="S" r:id="1"/></w>',
              '<s><numFmts><numFmt numFmtId="164" formatCode="[h]:mm &quot;d&quot;\\y"/></numFmts>'
              '<cellXfs><xf/><xf numFmtId="22"/><xf numFmtId="164"/></cellXfs></s>',
              "<s><si><t>k</t></si><si><r><t>_xD83D__xDE00_</t></r><rPh><t>x</t></rPh></si></s>"]
    cells = ['<c r="B3" s="1"><v>45360.5</v></c>', '<c s="2"><f>1</f><v>-1.5e0</v></c>',
             '<c t="b"><v>1</v></c>', '<c t="inlineStr"><is><t>a,"\n</t></is></c>',
             '<c t="d"><v>2024-03-09T10:00:00.5</v></c>', '<c r="D3" t="e"><v>#N/A</v></c>']
    for cell in cells:
        sheet = ('<w><dimension ref="A1:B3"/><sheetData><row><c t="s"><v>0</v></c><c t="s"><v>1</v>'
                 f'</c></row><row r="3"><c><v>7</v></c>{cell}</row></sheetData></w>')
        yield "\0".join([*shared, sheet]).encode()


def store_entries() -> Iterator[bytes]:
    code = b"object"
    digest = hashlib.sha256(code).hexdigest().encode()
    fields = [digest, b"gfx90a", b"compiler", digest, digest, digest, b"kernel\n", code]
    yield b"sheafcheck kernels\n\x01" + b"".join(bytes([len(field)]) + field for field in fields)


def written_by(*arguments: str) -> Iterator[bytes]:
    """What the program writes to the last argument, for each small problem."""
    with tempfile.TemporaryDirectory() as folder:
        cli = Cli(Path(folder))
        for each in INLINE_PROBLEMS:
            cli.run("check", cli.write("problem.json", each), "--witnesses", "2", *arguments)
            yield (cli.folder / arguments[-1]).read_bytes()


def main() -> None:
    seeds = {
        "json": (path.read_bytes() for path in sorted(ROOT.glob("fixtures/*/*.json"))),
        "yaml": (path.read_bytes() for path in sorted(ROOT.glob("fixtures/*/*/*.yaml"))),
        "problem": problems(), "csv": tables(), "expression": expressions(), "npy": npy_files(),
        "netcdf": netcdf_files(), "npz": npz_files(),
        "safetensors": safetensors_files(), "store": store_entries(), "xlsx": workbooks(),
        "part": (part[:-DIGEST_LENGTH] for part in written_by("--part", "1/1", "--out", "out")),
        "baseline": written_by("--write-baseline", "out"),
    }
    for target, inputs in seeds.items():
        folder = Path(sys.argv[1]) / target
        folder.mkdir(parents=True, exist_ok=True)
        for number, contents in enumerate(inputs):
            (folder / f"seed-{number}").write_bytes(contents)


if __name__ == "__main__":
    main()
