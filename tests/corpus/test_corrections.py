import json
from hashlib import sha256

import pytest

from tablecrf.corpus.annotations import Annotation, read_annotations
from tablecrf.corpus.corrections import Corrections, load_corrections
from tablecrf.corpus.regions import to_annotation
from tablecrf.document import Document
from tablecrf.errors import SourceError
from tablecrf.model import shipped_model
from tablecrf.options import Options
from tablecrf.pipeline import extract_document, label_document
from tests.schema.helpers import extraction
from tests.support import ROOT

CONTENT = b"Day,Visits,,Room,Seats\nMon,3,,Hall,30\nTue,4,,Gym,12\n"


def corrected(folder, location, **line):
    file = folder / "labels.jsonl"
    file.write_text(json.dumps({"table": 0, "kind": "vertical", "rows": "HDN"} | line))
    return extract_document(Document(location, CONTENT), Options(), shipped_model(), load_corrections(file))


@pytest.mark.parametrize(
    ("location", "line"),
    [
        ("{folder}/docs/a.csv", {"document": "docs/a.csv"}),
        ("./in/../a.csv", {"document": "a.csv"}),
        ("https://example.org/a.csv#top", {"document": "https://example.org/a.csv"}),
        ("first.csv", {"document": "docs/a.csv", "source": "first.csv"}),
        ("renamed.csv", {"document": "docs/a.csv", "sha256": sha256(CONTENT).hexdigest()}),
    ],
)
def test_a_line_finds_its_document(tmp_path, location, line):
    result = corrected(tmp_path, location.format(folder=tmp_path), **line)
    assert [table.rows for table in result.tables] == [[("Mon", 3, "Hall", 30)]]
    assert result.corrected_by == [line["document"]]


def test_lines_that_match_nothing_are_noticed(tmp_path):
    result = corrected(tmp_path, "b.csv", document="a.csv")
    (warning,) = load_corrections(tmp_path).unused(result.corrected_by)
    assert warning.endswith("no source matches the labels for a.csv")
    assert "table 7" in corrected(tmp_path, "a.csv", document="a.csv", table=7).warnings[0]


def test_regions_decide(tmp_path):
    regions = [{"range": "D1:E3", "kind": "vertical", "labels": "HDA"}]
    (table,) = corrected(tmp_path, "a.csv", document="a.csv", regions=regions).tables
    assert (table.rows, table.aggregates) == ([("Hall", 30)], [("Gym", 12)])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ({"rows": "HD"}, "has 3 rows, but 2 labels"),
        ({"regions": [{"range": "A1:B3", "kind": "horizontal", "labels": "HDD"}]}, "has 2 columns in A1:B3"),
        ({"regions": [{"range": "A8:B9", "kind": "vertical", "labels": "HD"}]}, "no cells in A8:B9"),
        ({"rows": "HDX"}, "line 1: \"rows\" has 'X'"),
        ({"kind": "upright"}, "line 1: unknown kind"),
        ({"table": True}, 'line 1: "table" must be'),
        ({"regions": [{"range": "B3:A1", "kind": "vertical", "labels": "H"}]}, "top left to bottom right"),
    ],
)
def test_labels_that_do_not_fit_are_a_clear_error(tmp_path, line, message):
    with pytest.raises(SourceError, match=message):
        corrected(tmp_path, "a.csv", document="a.csv", **line)


def test_labels_are_in_source_order():
    page = "<table><thead><tr><td>A<td>B<tfoot><tr><td>All<td>3<tbody><tr><td>x<td>1<tr><td>y<td>2</table>"
    assert extraction(page, {0: ("vertical", "HADD")}).tables[0].aggregates == [("All", 3)]


def test_unknown_rows_take_the_models_label():
    document = Document("a.csv", b"Day,Visits\nMon,3\nTue,4\n")
    (guess,) = label_document(document, Options(), shipped_model())
    (mixed,) = label_document(
        document, Options(), shipped_model(), Corrections([Annotation("a.csv", 0, "vertical", "??N")])
    )
    assert (mixed.labels, mixed.confidence) == (guess.labels[:2] + "N", [*guess.confidence[:2], 1.0])


def test_a_file_is_read_and_written_without_loss(tmp_path):
    line = {"document": "a", "table": "S", "kind": "matrix", "rows": "H?", "by": "x\u2028", "group": "g"}
    (tmp_path / "l").write_text(json.dumps(line, ensure_ascii=False) + "\n\n", encoding="utf-8-sig")
    assert [annotation.to_json() for annotation in read_annotations(tmp_path / "l")] == [line]


CASES = sorted(
    path for path in (ROOT / "tests" / "cases").iterdir() if path.suffix in (".html", ".csv", ".xlsx")
)


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.name)
def test_predictions_as_corrections_change_no_record(path):
    document, model = Document(str(path), path.read_bytes()), shipped_model()
    lines = [Annotation.from_json(to_annotation(one)) for one in label_document(document, Options(), model)]
    plain, again = (
        extract_document(document, Options(), model, given) for given in (None, Corrections(lines))
    )
    assert [(t.title, t.columns, t.rows) for t in again.tables] == [
        (t.title, t.columns, t.rows) for t in plain.tables
    ]
