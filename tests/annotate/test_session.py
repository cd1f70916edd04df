"""Edits, and the corpus that they leave, without a browser."""

import json
from pathlib import Path

import pytest

import tablecrf
from tablecrf.annotate import edits
from tablecrf.annotate.session import Session
from tablecrf.annotate.store import Corpus
from tablecrf.errors import SourceError, UsageError
from tablecrf.model import shipped_model
from tablecrf.options import Options
from tablecrf.sources.files import read_file

PLAIN = "Town,People\nAsh,120\nElm,340\nOak,215\n"
ACROSS = "Name,Ash,Elm,Oak\nPeople,120,340,215\nFounded,1901,1875,1933\n"


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def open_session(path, content=None, warn=pytest.fail):
    if content is not None:
        Path(path).write_text(content)
    session = Session(Corpus("corpus"), Options(), shipped_model(), warn)
    session.add(read_file(path, Options()))
    return session


def edit(session, change, *arguments):
    needs_model = [session.model] if change in (edits.with_kind, edits.with_ranges) else []
    session.save(0, change(session.labelling(session.entries[0]), *arguments, *needs_model))


def label(session, letters):
    for at, letter in enumerate(letters):
        edit(session, edits.with_label, at, at, letter)


def lines():
    return [json.loads(line) for line in Path("corpus/labels.jsonl").read_text().splitlines()]


def records(source):
    return [table.rows for table in tablecrf.extract(source, labels="corpus/labels.jsonl")]


def test_nothing_is_written_before_a_change():
    open_session("towns.csv", PLAIN)
    assert not Path("corpus").exists()


def test_correction_applies_to_the_original_its_copy_and_a_renamed_file():
    label(open_session("towns.csv", PLAIN), "HDDN")
    (line,) = lines()
    assert (line["table"], line["rows"], line["source"]) == (0, "HDDN", "towns.csv")
    Path("renamed.csv").write_text(PLAIN)
    for source in ("towns.csv", f"corpus/{line['document']}", "renamed.csv"):
        assert records(source) == [[("Ash", 120), ("Elm", 340)]]


def test_reopening_by_original_or_copy_edits_the_same_line():
    label(open_session("towns.csv", PLAIN), "HDDN")
    for source, letters in (("towns.csv", "HDDA"), (f"corpus/{lines()[0]['document']}", "HDDD")):
        label(open_session(source), letters)
        assert [(line["rows"], line["source"]) for line in lines()] == [(letters, "towns.csv")]


def test_other_lines_and_unknown_keys_survive():
    Path("corpus").mkdir()
    other = '{"table":3,  "document":"docs/x.html", "rows": null, "mine": 1.50}\r\n\n'
    own = {"document": "t.csv", "table": 0, "rows": "H???", "split": "dev", "mine": [1]}
    Path("corpus/labels.jsonl").write_bytes((other + json.dumps(own)).encode())
    session = open_session("corpus/t.csv", PLAIN)
    edit(session, edits.with_label, 1, 3, "D")
    text = Path("corpus/labels.jsonl").read_bytes().decode()
    assert text.startswith(other)
    assert json.loads(text.removeprefix(other)).items() >= (own | {"rows": "HDDD"}).items()
    session.undo()
    assert Path("corpus/labels.jsonl").read_bytes().decode() == other + json.dumps(own) + "\n"


def test_labels_file_broken_meanwhile_is_not_overwritten():
    session = open_session("towns.csv", PLAIN)
    label(session, "H")
    Path("corpus/labels.jsonl").write_text("{oops")
    with pytest.raises(SourceError, match="line 1"):
        label(session, "T")
    assert Path("corpus/labels.jsonl").read_text() == "{oops"


def test_labels_that_do_not_fit_give_way_to_the_guess():
    Path("corpus").mkdir()
    Path("corpus/labels.jsonl").write_text('{"document": "t.csv", "table": 0, "rows": "HD"}')
    warnings = []
    label(open_session("corpus/t.csv", PLAIN, warnings.append), "HDDD")
    assert "do not fit" in warnings[0]
    assert [line["rows"] for line in lines()] == ["HDDD"]


def test_horizontal_table_is_labelled_along_its_columns():
    session = open_session("towns.csv", ACROSS)
    edit(session, edits.with_kind, 0, "horizontal")
    label(session, "HDDN")
    assert lines()[0]["regions"] == [{"range": "A1:D3", "kind": "horizontal", "labels": "HDDN"}]
    assert records("towns.csv") == [[("Ash", 120, 1901), ("Elm", 340, 1875)]]
    edit(session, edits.with_kind, 0, "vertical")
    assert "regions" not in lines()[0]
    assert len(lines()[0]["rows"]) == 3


def test_ranges_part_a_grid_and_join_it_again():
    session = open_session("two.csv", "Town,People,River,Km\nAsh,120,Wye,250\nElm,340,Dee,113\n")
    edit(session, edits.with_ranges, "a1:b3, C1:D3")
    edit(session, edits.with_kind, 0, "vertical")
    edit(session, edits.with_kind, 1, "vertical")
    label(session, "HDDHDN")
    assert records("two.csv") == [[("Ash", 120), ("Elm", 340)], [("Wye", 250)]]
    assert [table.rows for table in session.preview(session.entries[0]).tables] == records("two.csv")
    edit(session, edits.with_ranges, "")
    label(session, "HDD")
    assert records("two.csv") == [[("Ash", 120, "Wye", 250), ("Elm", 340, "Dee", 113)]]


@pytest.mark.parametrize("ranges", ["A1:Z99", "B3:A1", "top"])
def test_wrong_range(ranges):
    with pytest.raises(UsageError):
        edit(open_session("towns.csv", PLAIN), edits.with_ranges, ranges)


def test_table_can_be_skipped_and_brought_back():
    session = open_session("towns.csv", PLAIN)
    edit(session, edits.with_kind, 0, "navigational")
    assert records("towns.csv") == []
    label(session, "HDDD")
    assert len(records("towns.csv")[0]) == 3


def test_rows_are_saved_in_source_order_and_style_sheets_are_copied():
    Path("css").mkdir()
    Path("css/site.css").write_text(".key { display: none }")
    page = """<link rel=stylesheet href="css/site.css"><table><thead><tr><th>Town<th>People<tfoot><tr><td>All
        <td>460<tbody><tr><td>Ash<td><i class=key>9</i>120<tr><td>Elm<td>340</table>"""
    label(open_session("page.html", page), "HDDA")
    assert lines()[0]["rows"] == "HADD"
    assert records(f"corpus/{lines()[0]['document']}") == [[("Ash", 120), ("Elm", 340)]]


def test_saved_corpus_trains():
    label(open_session("towns.csv", PLAIN), "HDDD")
    across = open_session("across.csv", ACROSS)
    edit(across, edits.with_kind, 0, "horizontal")
    model = tablecrf.train("corpus", base=shipped_model())
    assert len(tablecrf.extract("towns.csv", model=model)[0].rows) == 3
