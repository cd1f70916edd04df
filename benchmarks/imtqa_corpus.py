"""Turn IM-TQA into a corpus of kinds: python benchmarks/imtqa_corpus.py IMTQA OUTPUT

IMTQA is a folder with a page for each table in `docs/`, and a `truth.jsonl`. Each line of that has the
table's `document`, `group`, `grid` of texts and `type`: vertical, hierarchical, horizontal or complex.
OUTPUT becomes a corpus for `tablecrf train`. It has kinds, and no row labels. The model card has the credit.
"""

import json
import shutil
import sys
from pathlib import Path

from tablecrf.values import Shape, classify


def kind_of(table: dict) -> str | None:
    """None for a table that should not be learnt from."""
    if table["type"] in ("vertical", "hierarchical"):
        return "vertical"
    if table["type"] != "horizontal":
        return None
    if len(table["grid"][0]) == 2:
        return "attribute_value"
    # IM-TQA calls many matrices of numbers horizontal. They read as well either way, so tablecrf leaves them.
    inside = {classify(text) for row in table["grid"][1:] for text in row[1:] if text}
    return None if inside <= {Shape.NUMBER, Shape.MISSING} else "horizontal"


def main(source: Path, output: Path) -> None:
    (output / "docs").mkdir(parents=True, exist_ok=True)
    lines = []
    for table in map(json.loads, (source / "truth.jsonl").read_bytes().splitlines()):
        if kind := kind_of(table):
            document = f"docs/{table['document']}"
            shutil.copyfile(source / document, output / document)
            lines.append(
                {"document": document, "table": 0, "kind": kind, "rows": None, "group": table["group"]}
            )
    (output / "labels.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines), "utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
