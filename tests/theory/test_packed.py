"""Tables that are compressed, or not in UTF-8: each must agree with its plain twin."""

import gzip
import io
import zlib
from random import Random

import pytest

from harness import problem
from verifier import BAD_INPUT, NOT_COVERED, VERIFIED, WRONG, verify


def table(words, rows=3):
    draw = Random(rows)
    return "id,v\n" + "".join(f"{i},{draw.choice(words)}\n" for i in range(rows))


def report_on(cli, text, name, stored, **view):
    views = [{"file": cli.write("plain.csv", text)}, {"file": cli.write(name, stored), **view}]
    report = cli.check(problem("tables", key=["id"], views=views))
    assert report["verdict"] == "compatible"
    return report


def with_name(data):
    stored = io.BytesIO()
    with gzip.GzipFile("table.csv", "wb", fileobj=stored, mtime=0) as packed:
        packed.write(data)
    return stored.getvalue()


def with_every_header_field(data):
    packed = gzip.compress(data, mtime=0)
    header = packed[:3] + b"\x1e" + packed[4:10] + b"\x02\x00\x00\x01name\x00comment\x00"
    return header + (zlib.crc32(header) & 0xFFFF).to_bytes(2, "little") + packed[10:]


def with_fixed_codes(data):
    packer = zlib.compressobj(wbits=31, strategy=zlib.Z_FIXED)
    return packer.compress(data) + packer.flush()


@pytest.mark.parametrize("pack", [
    with_name, with_every_header_field, with_fixed_codes, lambda data: gzip.compress(data, 0),
    lambda data: gzip.compress(data[:999], 1) + gzip.compress(b"") + gzip.compress(data[999:]),
], ids=["named", "header", "fixed", "stored", "members"])
def test_gzip(cli, pack):
    """The words give matches of every length, from as far back as the window reaches."""
    draw = Random(1)
    words = ["".join(draw.choices("abcdefgé", k=1 + i)) for i in range(300)]
    text = table(words, 700)
    report = report_on(cli, text, "packed.csv.gz", pack(text.encode()))
    assert verify(cli, report) == (VERIFIED, "verified\n")
    cli.write("packed.csv.gz", pack(text[:-1].encode() + b"x\n"))
    assert verify(cli, report)[0] == WRONG


def test_the_format_is_that_of_the_name_inside(cli):
    report = report_on(cli, "id,v\n1,5\n", "rows.jsonl.gz", gzip.compress(b'{"id": 1, "v": 5}\n'))
    assert verify(cli, report)[0] == VERIFIED


def test_gzip_that_is_cut_short_is_refused(cli):
    text = table(["alpha", "beta"], 40)
    packed = gzip.compress(text.encode())
    report = report_on(cli, text, "packed.csv.gz", packed)
    for length in range(2, len(packed), 7):
        cli.write("packed.csv.gz", packed[:length])
        status, output = verify(cli, report)
        assert status == BAD_INPUT and "cut short" in output, length
    cli.write("packed.csv.gz", packed + b"more")
    assert verify(cli, report)[0] == NOT_COVERED


@pytest.mark.parametrize("encoding", ["latin1", "windows-1252", "UTF-16", "utf-16le", "utf-16be"])
def test_encodings(cli, encoding):
    letters = "".join(map(chr, [*range(0x80, 0x900), *range(0x2000, 0x2200), 0xFFFD, 0x1F9EA]))
    text = table([letters.encode(encoding, "ignore").decode(encoding)])
    report = report_on(cli, text, "other.csv", text.encode(encoding), encoding=encoding)
    assert verify(cli, report) == (VERIFIED, "verified\n")
    cli.write("other.csv", text.replace("é", "è", 1).encode(encoding))
    assert verify(cli, report)[0] == WRONG


@pytest.mark.parametrize("encoding, ending", [
    ("windows-1252", b"\x81"), ("utf-16le", b"a"), ("utf-16le", b"\x00\xd8"),
    ("utf-16le", b"\x00\xdc"),
])
def test_bytes_outside_an_encoding_are_refused(cli, encoding, ending):
    text = table(["a"])
    report = report_on(cli, text, "other.csv", text.encode(encoding), encoding=encoding)
    cli.write("other.csv", text.encode(encoding) + ending)
    status, output = verify(cli, report)
    assert status == BAD_INPUT and "this is not" in output
