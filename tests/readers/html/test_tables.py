import gzip
import json
import random

import pytest

from tablecrf.document import Document
from tablecrf.errors import SourceError
from tablecrf.grid import Span
from tablecrf.labels import DATA_KINDS
from tablecrf.options import Options
from tablecrf.readers import read
from tests.readers.html_pages import check_grid, check_spans, grids, texts
from tests.support import require_corpus

SMALL = "<table><tr><td>a<td>b</table>"


def page_warnings(html):
    return read(Document("page.html", html.encode()), Options())[1]


def test_junk_spans():
    html = "<table><tr><td rowspan='2px'>a<td colspan=' 2;'>b<tr><td colspan=-1>c<td rowspan=x>d"
    (grid,) = grids(html + "<tr><td colspan='100%'>e")
    assert [row.texts for row in grid.rows] == [["a", "b", "b"], ["a", "c", "d"], ["e", "e", "e"]]
    assert grid.rows[2].spans[1] == Span(height=1, width=3, down=0, across=1)


def test_spans_follow_the_standard():
    rng = random.Random(0)

    def row():
        return [
            (rng.choice([0, 1, 1, 1, 2, 9]), rng.choice([0, 1, 1, 2, 5])) for _ in range(rng.randint(0, 4))
        ]

    for _ in range(300):
        check_spans([[row() for _ in range(rng.randint(0, 5))] for _ in range(rng.randint(1, 3))])


def test_tfoot_is_last_and_keeps_its_index():
    (grid,) = grids("<table><thead><tr><th>h<tfoot><tr><td>f<tbody><tr><td>b<tr></table>")
    assert [(row.texts, row.index, row.section) for row in grid.rows] == [
        (["h"], 0, "head"),
        (["b"], 2, "body"),
        ([""], 3, "body"),
        (["f"], 1, "foot"),
    ]


def test_nested_tables():
    outer, inner = grids(f"<table><tr><td>x{SMALL}<td>y</table>")
    assert (outer.id, inner.id, inner.parent) == (0, 1, 0)
    assert outer.rows[0].texts == ["x a b", "y"]
    assert outer.rows[0].extras[0].nested == (1,)


def test_deep_nesting_does_not_multiply_text():
    found = grids("<table><tr><td>a<td>" * 300 + "word " * 10_000)
    assert sum(len(text) for grid in found for text in grid.rows[0].texts) < 1_000_000
    assert len(found[-1].rows[0].texts[1]) == 49_999


def test_hidden_rows_stay_and_take_no_part_in_spans():
    (grid,) = grids("<table><tr><td rowspan=2>a<td>b<tr hidden><td>c<td>d<tr><td>e</table>")
    assert [(row.texts, row.hidden) for row in grid.rows] == [
        (["a", "b"], False),
        (["c", "d"], True),
        (["a", "e"], False),
    ]


def test_hidden_columns():
    html = "<style>td:nth-child(2){display:none}</style><table><tr><td>a<td>key<td>b</table>"
    (grid,) = grids(html)
    assert (grid.rows[0].texts, list(grid.columns)) == (["a", "b"], [0, 2])
    assert "'key'" in grid.warnings[0]
    assert texts(html, include_hidden=True) == [["a", "key", "b"]]


def test_an_invisible_cell_keeps_its_slot():
    html = "<table><tr><td>a<td style='visibility:hidden'>key<td>b</table>"
    assert texts(html) == [["a", "", "b"]]
    assert "'key'" in grids(html)[0].warnings[0]
    assert texts(html, include_hidden=True) == [["a", "key", "b"]]


@pytest.mark.parametrize(
    "html",
    [
        "<div hidden><table><tr><th>h<tr><td>a</table></div>",
        "<table style='visibility:hidden'><tr><th>h<tr><td>a</table>",
        "<table><thead><tr><th>h<tbody style='display:none'><tr><td>a</table>",
        "<table><tr><td>h<tr hidden><td>a</table>",
        "<style>@media (max-width:600px){th{display:none}}</style><table><tr><th>h<tr><td>a</table>",
    ],
)
def test_tables_hidden_or_collapsed_whole_are_visible(html):
    assert [(row.texts, row.hidden) for row in grids(html)[0].rows] == [(["h"], False), (["a"], False)]


def test_aria_tables_do_not_shift_ids():
    aria, plain = grids(
        """<div role=grid aria-label=Beds><div role=rowgroup>
        <div role=row><div><span role=columnheader aria-colspan=2>h</span></div></div></div>
        <div role=row><span role=gridcell>a</span><span role=gridcell>b</span></div></div>"""
        + SMALL
    )
    assert (aria.id, plain.id, aria.caption) == ("aria-0", 0, "Beds")
    assert [row.texts for row in aria.rows] == [["h", "h"], ["a", "b"]]
    assert aria.rows[0].styles[0].header


def test_tables_in_comments():
    html = f"<h2>Pitching</h2><!-- {SMALL} --><!--[if IE]>{SMALL}<![endif]-->{SMALL}</html><!--{SMALL}-->"
    assert [grid.id for grid in grids(html)] == [0]
    assert "--comments" in page_warnings(html)[0]
    found = grids(html, comments=True)
    assert [grid.id for grid in found] == ["comment-0", 0, "comment-1"]
    assert (found[0].rows[0].texts, found[0].heading) == (["a", "b"], "Pitching")


def test_context():
    first, second, third = grids(
        f"""<html lang=pt-BR><title>Page</title><form>
        <table class=priceList border=0><caption>Cap<sup>1</sup></caption><tr><td>a</table></form>
        <script>x</script><div lang=de>{SMALL}</div><h2>Head<span hidden>x</span></h2>{SMALL}"""
    )
    assert (first.caption, first.heading, third.heading) == ("Cap", "Page", "Head")
    assert (first.language, second.language) == ("pt-BR", "de")
    assert (first.follows, second.follows, third.follows) == (None, 0, None)
    assert first.hints == {"class:price", "class:list", "attr:border=0", "in:form", "has:caption"}


@pytest.mark.parametrize(
    ("rows", "obvious"),
    [
        ("<tr><td>a", True),
        ("<tr><td>&nbsp;<td><img src=a.png>", True),
        (f"<tr><td>{SMALL}<td>{SMALL}", True),
        ("<tr><th>a<th>b", False),
        ("<tr><td><img alt=a><td><img alt=b>", False),
        (f"<tr><td>{SMALL}<td>{SMALL}" * 2, False),
    ],
)
def test_obvious_layout(rows, obvious):
    for skip_layout in (False, True):
        grid = grids(f"<table>{rows}</table>", skip_layout=skip_layout)[0]
        assert bool(grid.obvious_layout) is obvious
        assert bool(grid.rows) is not (obvious and skip_layout)


def test_skipping_layout_keeps_the_text_of_a_nested_box():
    assert texts("<table><tr><td>a<td><table><tr><td>b</table></table>", skip_layout=True) == [["a", "b"]]


def test_a_page_cut_short_is_warned_of():
    assert "cut short" in page_warnings("<table><tr><td>a<td>1,2")[0]
    assert page_warnings("<table><tr><td>a<td>1</body>") == page_warnings(SMALL) == []


@pytest.mark.parametrize(
    ("html", "flag"),
    [
        pytest.param("<div>" * 40_000 + SMALL, "--max-nesting", id="deep"),
        pytest.param("<span><div></span>" * 40_000 + SMALL, "--max-nesting", id="misnested"),
        pytest.param("<table><tr><td>" * 2000, "--max-nesting", id="tables"),
        pytest.param(
            SMALL + "".join(f"<p><b id={at}>x</p>" for at in range(4000)), "--max-nesting", id="reopened"
        ),
        pytest.param(
            SMALL + "<p>" + "".join(f"<b id={at}>" for at in range(400)) + "</p>" + "<p>x</p>" * 6000,
            "--max-nesting",
            id="reopened in closed blocks",
        ),
        pytest.param("<table><tr>" + "<td rowspan=0>x" * 2000 + "<tr>" * 2000, "--max-cells", id="spans"),
        pytest.param("<table><tr>" + "<td>x" * 5000 + "<tr>" * 5000, "--max-cells", id="ragged"),
        pytest.param("<style>" + "td{color:red}" * 600_000 + "</style>" + SMALL, "--max-css-work", id="css"),
    ],
)
def test_limits(html, flag):
    with pytest.raises(SourceError, match=flag):
        grids(html)


@pytest.mark.parametrize(
    "piece", ["<tr><td><font>a<td><div>b", "<p><font size=2>a", "<li><b>a", "<a name=x>a"]
)
def test_unclosed_tags_are_not_depth(piece):
    assert len(grids(("<table>" if "<tr>" in piece else SMALL) + piece * 500, max_nesting=50)) == 1


def test_ordinary_rules_on_a_long_table_use_up_no_css_work():
    html = "<style>td:nth-child(2),td+td{color:red}</style><table>" + "<tr><td>a<td>b" * 2000
    assert grids(html, max_css_work=1000)[0].rows[-1].styles[1].colour == "#ff0000"


def test_a_class_for_each_cell_uses_up_no_css_work():
    html = "<style>td{color:red}</style><table>" + "".join(f"<tr><td class=c{at}>a" for at in range(2000))
    assert grids(html, max_css_work=1000)[0].rows[-1].styles[0].colour == "#ff0000"


def test_corpus_rows_match_their_labels():
    folder = require_corpus() / "web"
    lines = (folder / "labels.jsonl").read_text(encoding="utf-8").splitlines()
    for labelled in map(json.loads, lines[::15]):
        content = gzip.decompress((folder / labelled["document"]).read_bytes())
        found = read(Document(labelled["document"], content), Options())[0]
        grid = next(grid for grid in found if grid.id == labelled["table"])
        check_grid(grid)
        assert labelled["rows"] is None or len(labelled["rows"]) == len(grid.rows)
        assert not (grid.obvious_layout and labelled["kind"] in DATA_KINDS)


XHTML = (
    '<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml"><head><script src="a/b.js"/></head>'
    '<body><table><tr><td><span hidden=""/>a<br/>b</td><td/><td><![CDATA[1 < 2]]></td></tr></table></body>'
)


@pytest.mark.parametrize("name", ["page.xhtml", "page.html", "-"])
def test_an_xhtml_element_may_close_itself(name):
    (grid,), _ = read(Document(name, XHTML.encode()), Options())
    assert grid.rows[0].texts == ["a b", "", "1 < 2"]


def test_a_cell_that_would_fade_in_keeps_its_text():
    assert texts("<table><tr><td><div style=opacity:0>12</div><td>3</table>") == [["12", "3"]]
