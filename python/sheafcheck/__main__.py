"""The `sheafcheck` command. It runs in this process, so that PyArrow can read its Parquet files."""

import ctypes
import os
import sys

from ._files import FILE_READER
from ._native import library


def main() -> int:
    # The parser cuts its arguments in place.
    words = [ctypes.create_string_buffer(os.fsencode(word)) for word in sys.argv]
    argv = (ctypes.c_void_p * (len(words) + 1))(*map(ctypes.addressof, words))
    return int(library.python_main(len(words), argv, ctypes.byref(FILE_READER)))


if __name__ == "__main__":
    sys.exit(main())
