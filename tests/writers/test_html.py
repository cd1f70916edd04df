from dataclasses import replace

from selectolax.lexbor import LexborHTMLParser

from tablecrf.grid import Grid, Row, Span
from tablecrf.labels import Region
from tablecrf.messages import Caution, Harm
from tablecrf.result import exportable
from tablecrf.table import Column, Extraction, Mark, Skipped
from tablecrf.writers import open_writer
from tablecrf.writers.html import notebook_view
from tests.writers.samples import clinics, table


def with_source(result, texts, labels, doubtful=()):
    grid = Grid("page.html", 0, "html", [Row(at, row) for at, row in enumerate(texts)], range(len(texts[0])))
    confidence = [0.5 if at in doubtful else 1.0 for at in range(len(labels))]
    doubts = [Caution(Harm.LOST, "doubt", f"row {at + 1} is odd", [at + 1]) for at in doubtful]
    return replace(
        result, warnings=[*result.warnings, *doubts], _region=Region(grid, "vertical", labels, confidence)
    )


def texts_of(html, selector):
    return [node.text() for node in LexborHTMLParser(html).css(selector)]


def test_rows_are_lettered_and_doubts_marked_without_colour():
    source = [["Clinic", "Cost"], ["North", "1.5"], ["South", "2.25"], ["Total", "3.75"]]
    html = with_source(clinics(), source, "HDDA", doubtful=[3])._repr_html_()
    assert texts_of(html, ".source th") == ["H", "D", "D", "A ? 50%"]
    assert texts_of(html, ".result td") == ["North", "1.5", "South", "2.25", "Total", "3.75"]
    assert texts_of(html, ".warnings li") == ["row 4 is odd", "a guess"]
    assert texts_of(html, ".verdict") == ["check"]


def test_merged_cells_are_drawn_once():
    result = with_source(clinics(), [["a", "a", "b", "b"]], "H")
    result._region.grid.rows[0].spans = {at: Span(1, 2, 0, at % 2) for at in range(4)}
    assert texts_of(result._repr_html_(), ".source td[colspan='2']")[1:] == ["a", "b"]


def test_long_table_is_shortened_but_keeps_its_doubts_and_totals():
    labels = "H" + "D" * 2000 + "A" + "D" * 2998
    source = [[f"row {at}"] for at in range(5000)]
    html = with_source(table("t", zip(range(4998)), n="integer"), source, labels, [3000])._repr_html_()
    shown = texts_of(html, ".source tr[data-row] td:last-child")
    assert {"row 0", "row 2001", "row 3000", "row 4999"} <= set(shown)
    left_out = sum(int(text.split()[1].replace(",", "")) for text in texts_of(html, ".source .gap"))
    assert len(shown) + left_out == 5000
    assert len(html) < 20_000


def test_report_escapes_all_text_and_lists_what_was_skipped(capsys):
    bad = '"><script>\x1b\udce9'
    result = with_source(table(bad, [(bad,)], [(bad,)]), [[bad]], "D")
    result = replace(result, source=bad, table=bad, title=bad, notes=[bad], warnings=[bad])
    result.columns, result.marks = [Column(bad, bad, "text", bad)], [Mark(bad, "rows", 0, bad, "A1")]
    skipped = [Skipped(bad, 1, "navigational"), Skipped(bad, 4, "navigational"), Skipped(bad, bad, "form")]
    with open_writer(format="html", warn=print) as writer:
        writer.write(Extraction(bad, [result], skipped, [bad]))
    html = capsys.readouterr().out
    assert "<script" not in html
    assert "\x1b" not in html
    assert texts_of(html, ".skip p")[1] == "Table 4: navigational (links to other pages)"
    assert "1 document · 1 table · 1 record · 3 skipped tables" in html


def test_report_links_each_reason_to_its_cell_or_row(capsys):
    result = with_source(clinics(), [["Clinic", "Cost"], ["North", "1.5"], ["Total", "9"]], "HDA")
    result.columns[1] = replace(result.columns[1], _first_cell="B2")
    result.warnings = [
        Caution(Harm.WRONG, "total", "a total", [3], ["cost"]),
        Caution(Harm.WRONG, "mark", "a column", columns=["cost"]),
        Caution(Harm.WRONG, "row", "a row", [2]),
        Caution(Harm.FORM, "type", "no reason to check"),
        "odd",
    ]
    skipped = Skipped(
        "page.html", 1, "form", _region=replace(result._region, kind="form", kind_confidence=0.6)
    )
    with open_writer(format="html", warn=print) as writer:
        writer.write(Extraction("page.html", [result], [skipped]))
    page = LexborHTMLParser(capsys.readouterr().out)
    targets = [link.attributes["href"] for link in page.css("#to-check .reasons a")]
    assert [page.css_first(target).text() for target in targets] == ["9", "1.5", "2D ?North1.5"]
    assert page.css("#to-check .reasons li")[-1].text() == "and 1 more"
    assert page.css_first(".skip p").text().endswith("60% sure")


def test_warnings_of_one_cause_are_one_line_after_the_more_harmful():
    alike = [Caution(Harm.FORM, "mixed", f"column {name} is mixed") for name in "abc"]
    result = replace(clinics(), warnings=[*alike, Caution(Harm.LOST, "cut", "it is cut short")])
    shown = texts_of(notebook_view(result), ".warnings li")
    assert shown == ["it is cut short", "column a is mixed (and 2 more like it)"]


def test_a_long_source_looks_the_same_once_its_unseen_rows_are_dropped():
    source = [["n"], *([str(at)] for at in range(4999))]
    labels = "H" + "D" * 2000 + "G" + "D" * 2998
    whole = with_source(table("t", zip(range(4998)), n="integer"), source, labels, [3000])
    kept = exportable(whole)
    assert kept._repr_html_() == whole._repr_html_()
    assert sum(bool(row.texts) for row in kept._region.grid.rows) < 30
