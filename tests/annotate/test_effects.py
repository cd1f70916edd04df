"""Every move and join, between rows of every two labels, changes the result or is refused with a reason."""

import json
import re
from itertools import product
from pathlib import Path

import pytest

import tablecrf
from tablecrf.errors import UsageError
from tests.annotate.desk import LABELS, Desk

pytestmark = pytest.mark.usefixtures("in_empty_folder")

FIRST, SECOND = 3, 4
EDITS = [
    *(("join", {"row": row, "step": step}) for row in (FIRST, SECOND) for step in (-1, 0, 1)),
    *(("parent", {"row": FIRST, "parent": parent}) for parent in (None, 1, SECOND)),
    *(("parent", {"row": SECOND, "parent": parent}) for parent in (None, 1, FIRST)),
]


def content(tables):
    return [(table.columns, table.rows, table.aggregates) for table in tables]


def figures(tables):
    return set(re.findall(r"\d+", str([table.rows for table in tables])))


@pytest.mark.parametrize(("upper", "lower"), list(product("HDTGANB", repeat=2)))
def test_an_edit_changes_the_result_or_is_refused_and_keeps_the_records_figures(upper, lower):
    Path("corpus").mkdir()
    for at, (one, other, end) in enumerate(
        [("31", "", "Oak,59\n"), ("", "47", ""), ("31", "47", "Oak,59\n")]
    ):
        desk = Desk("t.csv", f"Town,People\nNorth,\nAsh,12\nElm,{one}\nYew,{other}\n{end}")
        labels = f"HGD{upper}{lower}" + ("D" if end else "")
        line = json.dumps({"document": "t.csv", "table": 0, "kind": "vertical", "rows": labels})
        LABELS.write_text(line)
        before = tablecrf.extract("t.csv", labels=LABELS)
        of_records = {
            text for text, label in zip(["12", one, other, "59"], labels[2:]) if text and label == "D"
        }
        assert of_records <= figures(before)
        for action, request in EDITS:
            try:
                desk.do(action, **request)
            except UsageError:
                assert LABELS.read_text() == line
                continue
            after = tablecrf.extract("t.csv", labels=LABELS)
            assert content(after) != content(before), (at, action, request)
            assert of_records <= figures(after), (at, action, request)
            LABELS.write_text(line)
