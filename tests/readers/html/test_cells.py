import random
from urllib.parse import urljoin

import pytest

from tablecrf.readers.urls import resolve
from tests.readers.html_pages import cell_row, grids


@pytest.mark.parametrize(
    ("inner", "text"),
    [
        ("<b>N</b>orth<wbr>side", "Northside"),
        ("a<br>b<p>c</p>d", "a b c d"),
        ("9<script>x()</script><style>p{}</style><!-- c -->", "9"),
        ("<span style='DISPLAY : none'>007</span>7", "7"),
        ("<span hidden>0</span><span style='visibility:hidden'>0</span>7", "7"),
        ("<span style='visibility:hidden'>0<b style='visibility:visible'>7</b></span>", "7"),
        ("<span style='font-size:0'>0</span><span style='color:transparent'>0</span>7", "7"),
        ("<span class='sr-only'>Rank </span>7", "7"),
        ("<span style='position:absolute;left:-9999px'>Rank </span>7", "7"),
        ("<span style='position:absolute;clip:rect(1px,1px,1px,1px)'>Rank </span>7", "7"),
        ("<span aria-hidden=true>7</span>", "7"),
        ("<s>10</s>12", "10 12"),
        ("<span style='float:left'>1</span>2", "1 2"),
        ("<span style='display:inline-block'>1</span>.5", "1.5"),
        ("<div style='display:flex'><span>a</span><span>b</span></div>", "a b"),
        ("CO<sub>2</sub>", "CO2"),
        ("<ruby>東<rt>ひがし</rt></ruby>", "東"),
        ("<img alt=Norway><noscript><img alt=Norway></noscript>", "Norway"),
        ("<img alt=flag> Bergen", "Bergen"),
        ("<img src=a.png>", "image"),
        ("<img src=/i/spacer.gif>", ""),
        ("<svg><title>Yes</title></svg>", "Yes"),
        ("<i class='fa fa-check'></i><span class=sr-only>Yes</span>", "Yes"),
        ("<input value=12><input type=hidden value=x>", "12"),
        ("<select><option>a<option selected>b</select>", "b"),
        ("<select><option>All<option>b</select>", ""),
        ("<input type=checkbox disabled>", "no"),
        ("<button>Name</button>", "Name"),
    ],
)
def test_text_is_what_a_reader_sees(inner, text):
    assert cell_row(inner).texts[0] == text


@pytest.mark.parametrize(
    "mark",
    [
        "<sup>1</sup>",
        "<sup><a href='#n'><b>1</b></a></sup>",
        "<span class=note>1</span>",
        "<font style='font-size:6pt;position:relative;top:-3pt'>1</font>",
    ],
)
def test_a_superscript_never_joins_a_number(mark):
    row = cell_row(f"48{mark}", ".note{vertical-align:super}")
    assert (row.texts[0], row.extras[0].marks) == ("48", ("1",))


def test_a_symbol_font_shows_other_characters():
    assert cell_row("5 <font face=Symbol>m</font>g").texts[0] == "5 µg"
    assert cell_row("<span style='font-family: Wingdings'>ü</span>").texts[0] == "✓"


def test_parts_and_flags():
    extra = cell_row("<h3>a</h3><ul><li>b</li><li>c<br><br>d</li></ul><input>").extras[0]
    assert extra.parts == ("a", "b", "c", "d")
    assert (extra.heading, extra.has_list, extra.control, extra.image) == (True, True, True, False)


def test_links_are_absolute():
    row = cell_row("<a href='../b?x=1'>a</a><a href='#top'>b</a><a href='javascript:go()'>c</a>")
    assert row.extras[0].links == ("https://example.org/b?x=1",)
    (grid,) = grids("<base href='//example.com/d/'><table><tr><td><a href=e>a</a><td>b</table>")
    assert grid.rows[0].extras[0].links == ("https://example.com/d/e",)


def test_quick_link_resolution_agrees_with_urljoin():
    rng = random.Random(0)
    for _ in range(3000):
        link = "".join(
            rng.choices(["/", "../", "./", "a", "b.c", "?q=/", "#f", ":", "//"], k=rng.randint(1, 5))
        )
        base = rng.choice(["https://example.org/a/b.html?x=1", "https://example.org", "file:///a/b/"])
        assert resolve(base, link) == urljoin(base, link)


def test_indent():
    assert cell_row("\n      a").indent == 0
    assert cell_row("\n &nbsp;&nbsp;<b>a</b>").indent == 2
    assert cell_row("a", attributes="style='padding:0 0 0 12pt'").indent == 4
    assert cell_row("<p style='margin-left:24pt;text-indent:-12pt'>a</p>").indent == 4
    assert cell_row("", attributes="style='padding-left:12pt'").indent == 0
