import random

import pytest
from selectolax.lexbor import LexborHTMLParser

from tablecrf.document import Document
from tablecrf.options import Options
from tablecrf.readers import read
from tablecrf.readers.css.conditions import media_applies
from tests.readers.html_pages import cell_row, grids


@pytest.mark.parametrize(
    ("css", "attributes", "bold"),
    [
        ("table{font-weight:700}", "", True),
        ("body{font:italic bold 12px/2 Arial}", "", True),
        (".a{font-weight:bold} td{font-weight:normal}", "class=a", True),
        ("#b{font-weight:normal} td.a{font-weight:bold}", "class=a id=b", False),
        ("td{font-weight:normal} td{font-weight:bold}", "", True),
        ("#b{font-weight:bold}", "id=b style='font-weight:400'", False),
        ("td{font-weight:bold ! important}", "style='font-weight:400'", True),
        ("td{font-weight:bold!important}", "style='font-weight:400!important'", False),
        ("@layer base{#b{font-weight:bold}} td{font-weight:normal}", "id=b", False),
        ("td:where(.a){font-weight:bold} td{font-weight:normal}", "class=a", False),
        ("td:hover,td::before,td:after{font-weight:bold}", "", False),
        ("td:not(.absent){font-weight:bold}", "", True),
        ("@media print{td{font-weight:bold}}", "", False),
        ("@media (min-width:600px){@supports (a:b){td{font-weight:bold}}}", "", True),
        ("@keyframes a{td{font-weight:bold}}", "", False),
        ("<!-- @charset 'x'; /* } */ p{content:'}'} td{font-weight:bold} -->", "", True),
        ("table{color:red; & .a{font-weight:bold}}", "class=a", True),
        (r".md\:b{font-weight:bold}", "class=md:b", True),
        ("[data-k^='a,' i]{font-weight:bold}", "data-k=A,b", True),
    ],
)
def test_cascade(css, attributes, bold):
    assert cell_row("x", css, attributes).styles[0].bold is bold


@pytest.mark.parametrize("content", ["-", "(", "-$", r"\2212\00a0"])
def test_a_sign_that_a_style_sheet_draws_is_noted(content):
    assert cell_row("1.5", f"td::before{{content:'{content}'}}").extras[0].minus == "style"


def test_style_is_that_of_most_of_the_text():
    assert cell_row("<b>Total</b> x").styles[0].bold
    assert not cell_row("<b>N</b>orthside").styles[0].bold


def test_tags_and_presentational_attributes():
    html = """<table><tr bgcolor=SILVER><th>a<th align=left>b
        <td><font color=#f00 face="Arial, serif" size=+1><i><u>c</u></i></font></table>"""
    first, second, third = grids(html)[0].rows[0].styles
    assert (first.header, first.bold, first.align, first.background) == (True, True, "center", "#c0c0c0")
    assert second.align == "left"
    assert (third.colour, third.font, third.size) == ("#ff0000", "arial", 13.5)
    assert (third.italic, third.underline, third.header) == (True, True, False)


def test_black_on_white_is_no_colour():
    style = cell_row("a", "td{color:rgb(0,0,0);background:url(a.png) white}").styles[0]
    assert (style.colour, style.background) == ("", "")


@pytest.mark.parametrize(
    ("inner", "css", "borders"),
    [
        ("a", "td{border-bottom:3px double}", (False, True)),
        ("a", "tr{border-top:1px solid #000}", (True, False)),
        ("a", "table{border:1px solid}", (False, False)),
        ("a", "td{border:1px solid;border-width:0 0 1px}", (False, True)),
        ("a", "td{border:solid transparent}", (False, False)),
        ("<p>a</p>", "p{border-bottom:solid}", (False, True)),
        ("a<hr>", "", (False, True)),
    ],
)
def test_borders(inner, css, borders):
    style = cell_row(inner, css).styles[0]
    assert (style.border_top, style.border_bottom) == borders


def test_tables_inherit_bold_except_in_quirks_mode():
    page = "<div style='font-weight:bold'><table><tr><td>a</table></div>"
    assert not grids(page)[0].rows[0].styles[0].bold
    assert grids("<!DOCTYPE html>" + page)[0].rows[0].styles[0].bold


def test_like_cells_share_a_style():
    (grid,) = grids("<table>" + "<tr><td class=a>1<td><span>2</span>" * 50)
    assert len({style for row in grid.rows for style in row.styles}) == 1


@pytest.mark.parametrize(
    ("query", "applies"),
    [
        ("only screen and (max-width: 760px), (max-device-width: 1024px)", False),
        ("screen and (min-width: 48em)", True),
        ("not print", True),
        ("print, screen", True),
        ("(600px <= width < 900px)", False),
        ("(width > 900px)", True),
        ("(prefers-color-scheme: dark)", False),
    ],
)
def test_media(query, applies):
    assert media_applies(query) is applies


def test_linked_sheets_and_imports():
    sheets = {
        "https://example.org/css/a.css": b"@import url('b.css'); @import 'p.css' print; td{color:blue}",
        "https://example.org/css/b.css": b"@import 'a.css'; td{color:red;font-weight:bold}",
        "https://example.org/css/p.css": b"td{font-style:italic}",
    }
    html = b"""<base href=/css/><link rel=StyleSheet href=a.css><link rel=stylesheet href=gone.css>
        <link rel='alternate stylesheet' href=p.css><table><tr><td>a</table>"""
    document = Document("page", html, base_url="https://example.org/x/y", stylesheets=sheets.get)
    style = read(document, Options())[0][0].rows[0].styles[0]
    assert (style.colour, style.bold, style.italic) == ("#0000ff", True, False)


def test_selectors_match_what_lexbor_matches():
    rng = random.Random(0)
    filters = ["", "", ".a", ".b", ":first-child", ":last-child", ":nth-child(2n+1)", ":nth-child(-n+2)"]
    filters += [
        ":nth-last-child(2)",
        ":nth-of-type(2)",
        ":only-of-type",
        ":not(.a)",
        "[class~=b]",
        ":is(.a,th)",
    ]
    shapes = ["tr{} td{}", "tr{} > *{}", "tr{} + tr > td{}", "tr{} ~ tr th{}", "td{} + td{}", "th{} ~ td{}"]
    matched = 0
    for _ in range(300):
        cells = (f"<{rng.choice(['td', 'th'])} class={rng.choice('abc')}>{at}" for at in range(20))
        rows = (f"<tr class={rng.choice('abc')}>" + "".join(next(cells) for _ in range(4)) for _ in range(5))
        table = f"<table>{''.join(rows)}</table>"
        selector = rng.choice(shapes).format(*rng.choices(filters, k=2))
        (grid,) = grids(f"<style>{selector}{{font-style:italic}}</style>{table}")
        ours = {text for row in grid.rows for text, style in zip(row.texts, row.styles) if style.italic}
        assert ours == {node.text() for node in LexborHTMLParser(table).css(selector)}, selector
        matched += len(ours)
    assert matched > 300
