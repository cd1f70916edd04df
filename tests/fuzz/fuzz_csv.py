"""Fuzzes format detection and the CSV reader: python -m tests.fuzz.fuzz_csv -max_total_time=120"""

import sys

import atheris

with atheris.instrument_imports(include=["tablecrf.readers"]):
    from tablecrf.document import Document
    from tablecrf.errors import SourceError
    from tablecrf.options import Options
    from tablecrf.readers.csv import read_csv
    from tablecrf.readers.formats import binary_format, text_format


def check(data):
    document = Document("fuzz.csv", data)
    try:
        binary_format(document) or text_format(document, data.decode("latin-1"), Options())
    except SourceError:
        return
    (grid,), _ = read_csv(document, Options(), data.decode("latin-1"))
    assert all(len(row.texts) == grid.width for row in grid.rows)
    if not data.replace(b"\0", b"").lstrip(b'"').lower().startswith(b"sep="):
        found = "".join(text for row in grid.rows for text in row.texts)
        assert list(filter(str.isalnum, found)) == list(filter(str.isalnum, data.decode("latin-1")))


if __name__ == "__main__":
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
