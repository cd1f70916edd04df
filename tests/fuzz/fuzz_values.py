"""Any lines, typed as a column, give no error and lose nothing: `python -m tests.fuzz.fuzz_values`."""

import sys

import atheris

with atheris.instrument_imports(include=["tablecrf"]):
    from tablecrf.options import Options
    from tablecrf.schema.types.infer import RawColumn, type_columns
    from tablecrf.table import COLUMN_TYPES
    from tests.schema.types.lossless import check_cell, check_column

OPTIONS = [Options()] * 9 + [Options(types={"c": kind}) for kind in COLUMN_TYPES]
LANGUAGES = ["", "en-US", "de", "ja"]


def fuzz(data):
    if not data:
        return
    header, *texts = (" ".join(line.split()) for line in data[1:].decode(errors="replace").split("\n"))
    source = RawColumn("c", header, texts, None, None, max(0, len(texts) - data[0] // 64))
    (column,) = type_columns([source], language=LANGUAGES[data[0] // 16 % 4], options=OPTIONS[data[0] % 16])
    check_column(source, column)
    for text in texts:
        check_cell(text)


if __name__ == "__main__":
    atheris.Setup(sys.argv, fuzz)
    atheris.Fuzz()
