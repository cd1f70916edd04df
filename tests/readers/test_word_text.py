"""What a Word file shows where it does not store plain text: symbols, fields, numbers, notes and the like."""

import io
import random
import re

import pytest

import tablecrf
from tablecrf.document import Document
from tablecrf.errors import SourceError
from tablecrf.options import Options
from tablecrf.readers import read
from tests.readers.sheets.workbooks import grid_of, grids_of, parts_of, texts, zipped
from tests.readers.word_files import paragraph, run, table, word_file

ROWS = [["Branch", "Loans"], ["Ash", "1200"], ["Elm", "800"], ["Oak", "450"]]
RECORDS = [("Ash", 1200), ("Elm", 800), ("Oak", 450)]
HIDDEN = "<w:vanish/>"
RAISED = '<w:vertAlign w:val="superscript"/>'
CHUNK = '<w:altChunk r:id="chunk"/>'


def font(name):
    return f'<w:rFonts w:ascii="{name}" w:hAnsi="{name}"/>'


def symbols(name, *codes):
    return run("".join(f'<w:sym w:font="{name}" w:char="{code}"/>' for code in codes))


def field(code, result="", settings=""):
    def edge(kind, inside=""):
        return run(f'<w:fldChar w:fldCharType="{kind}">{inside}</w:fldChar>')

    code = code if code.startswith("<") else run(f"<w:instrText>{code}</w:instrText>")
    start = edge("begin", settings and f"<w:ffData>{settings}</w:ffData>")
    return start + code + (result and edge("separate") + run(result)) + edge("end")


def check_box(settings):
    return field("FORMCHECKBOX", settings=f"<w:checkBox>{settings}</w:checkBox>")


def drop_down(settings, result=""):
    entries = '<w:listEntry w:val="Low"/><w:listEntry w:val="High"/>'
    return field("FORMDROPDOWN", result, f"<w:ddList>{settings}{entries}</w:ddList>")


def shifted(text, height, size=22):
    return run(text, f'<w:position w:val="{height}"/><w:sz w:val="{size}"/>')


STYLES = f'<w:style w:type="character" w:styleId="Greek"><w:rPr>{font("Symbol")}</w:rPr></w:style>'
CELLS = [
    (run("5 ") + run("m", font("Symbol")) + run("g"), "5 µg"),
    (run("\uf0b1 2 \xb0", font("Symbol")), "± 2 °"),
    (run("D", '<w:rStyle w:val="Greek"/><w:rFonts w:hint="eastAsia"/>'), "Δ"),
    (run("D", '<w:rStyle w:val="Greek"/><w:rFonts w:asciiTheme="minorHAnsi"/>'), "D"),
    (run("mg", '<w:rFonts w:cs="Symbol" w:eastAsia="Symbol"/>'), "mg"),
    (run("ü", font("Wingdings")) + run("J", font("Wingdings")), "✓☺"),
    (symbols("Wingdings 2", "F050", "F04F", "F052", "F0A3"), "✓✗☑☐"),
    (symbols("Wingdings 3", "F070", "F071", "F081", "F082"), "▲▼▲▼"),
    (symbols("Symbol", "F0A3", "00B3") + symbols("Calibri", "2264"), "≤≥≤"),
    (field('SYMBOL 177 \\f "Symbol"'), "±"),
    (run("6") + field("EQ \\f(1,2)"), "6 1/2"),
    (field("EQ \\* jc2 \\o\\ad(\\s\\up 9(おたる),小樽)"), "小樽"),
    (field(run("<w:instrText>IF </w:instrText>") + field("REF a", "12"), "34"), "34"),
    (check_box('<w:default w:val="1"/>'), "☑"),
    (check_box('<w:default w:val="1"/><w:checked w:val="0"/>'), "☐"),
    (drop_down(""), "Low"),
    (drop_down('<w:default w:val="1"/>'), "High"),
    (drop_down('<w:result w:val="1"/>', "High"), "High"),
    (f"<w:sdt><w:sdtPr><w14:checkbox/></w:sdtPr><w:sdtContent>{run('☒')}</w:sdtContent></w:sdt>", "☑"),
    (run("930") + shifted("1", 7, size=13), "930"),
    (run("1,200", RAISED), "1,200"),
    (run("101") + run("2", '<w:vertAlign w:val="subscript"/>'), "101 2"),
    (run("5 ") + "<w:fldSimple w:instr='SYMBOL 109 \\f \"Symbol\"'/>" + run("g"), "5 µg"),
    (f"<w:oMath><w:eqArr><w:e>{run('3')}</w:e><w:e>{run('8')}</w:e></w:eqArr></w:oMath>", "3; 8"),
    (f"<w:oMath><w:rad><w:deg>{run('3')}</w:deg><w:e>{run('8')}</w:e></w:rad></w:oMath>", "√([3]8)"),
    (run("930") + shifted("1", "4pt"), "930"),
    (shifted("930", -6) + shifted("1", 0, size=13), "930"),
    (run("9") + shifted("30", 1), "930"),
    (shifted("9", 8) + shifted("30", 8), "930"),
    (run("5 m") + shifted("2", 6, size=14), "5 m²"),
    (run("$") + run("<w:tab/>") + run("1,200"), "$ 1,200"),
    (run("12") + run("99", HIDDEN), "12"),
    (run('<w:drawing><wp:inline><wp:docPr descr="Passed"/></wp:inline></w:drawing>'), "Passed"),
    (
        run(
            f"<w:pict><v:shape><v:textbox><w:txbxContent>{paragraph('12')}</w:txbxContent></v:textbox></v:shape></w:pict>"
        ),
        "12",
    ),
    (run("<w:pict><v:line/></w:pict>"), ""),
]


@pytest.mark.parametrize(("content", "shown"), CELLS, ids=[shown for _, shown in CELLS])
def test_a_cell_reads_as_it_shows(content, shown):
    grid = grid_of(word_file(table(ROWS[0], ["Ash", content]), styles=STYLES))
    assert (grid.rows[1].texts[1], grid.warnings) == (shown, [])


def test_an_unknown_symbol_is_no_letter_and_warns():
    grid = grid_of(word_file(table(ROWS[0], ["Ash", run("1", font("Wingdings"))])))
    assert grid.rows[1].texts[1] == "\ufffd"
    assert [warning.cause for warning in grid.warnings] == ["unknown symbols"]


def test_a_symbol_that_has_lost_its_font_warns():
    grid = grid_of(word_file(table(["Ash", "5 \uf06dg"])))
    assert (texts(grid), [each.cause for each in grid.warnings]) == (
        [["Ash", "5 \ufffdg"]],
        ["unknown symbols"],
    )


def test_a_leading_tab_indents_and_one_between_figures_parts_them():
    tab = run("<w:tab/>", "<w:b/>")
    grid = grid_of(word_file(table(ROWS[0], [tab + run("Ash"), run("22") + tab + run("150")])))
    assert grid.rows[1].indent > grid.rows[0].indent
    assert grid.rows[1].extras[1].parts == ("22", "150")


def level(depth, format, text, start=1, more=""):
    return (
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="{start}"/><w:numFmt w:val="{format}"/>'
        f'<w:lvlText w:val="{text}"/>{more}</w:lvl>'
    )


def item(list_id, depth=0, text="", more=""):
    return paragraph(text, f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{list_id}"/></w:numPr>{more}')


KINDS_OF_LIST = [
    level(0, "decimal", "%1.") + level(1, "lowerLetter", "%1(%2)") + level(2, "lowerRoman", "%3", start=4),
    level(0, "upperRoman", "%1", start=1994) + level(1, "decimalZero", "R-%2"),
    level(0, "bullet", "\uf0fc", more=f"<w:rPr>{font('Wingdings')}</w:rPr>"),
]
NUMBERING = "".join(
    [
        *(
            f'<w:abstractNum w:abstractNumId="{at}">{kind}</w:abstractNum>'
            for at, kind in enumerate(KINDS_OF_LIST, 1)
        ),
        *(f'<w:num w:numId="{at}"><w:abstractNumId w:val="{at}"/></w:num>' for at in (1, 2, 3)),
        '<w:num w:numId="4"><w:abstractNumId w:val="1"/>',
        '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="10"/></w:lvlOverride></w:num>',
    ]
)
NUMBERED_STYLE = (
    '<w:style w:type="paragraph" w:styleId="Step"><w:name w:val="Step"/>'
    '<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>'
)
NUMBERED = [
    (item(1), "2."),
    (item(1, 1, "Paint"), "2(a) Paint"),
    (item(1, 2), "iv"),
    (item(1, 1), "2(b)"),
    (paragraph("", '<w:pStyle w:val="Step"/>'), "3."),
    (item(1, 1), "3(a)"),
    (item(0, text="Not numbered"), "Not numbered"),
    (item(2), "MCMXCIV"),
    (item(2, 1), "R-01"),
    (item(3), "✓"),
    (item(3, text="A bullet"), "A bullet"),
    (item(4), "10."),
    (item(4), "11."),
]


def numbered_file():
    body = item(1, text="Before the table") + table(*([cell, "x"] for cell, _ in NUMBERED))
    return word_file(body, numbering=NUMBERING, styles=NUMBERED_STYLE)


def test_automatic_numbers_count_through_the_document():
    assert [row.texts[0] for row in grid_of(numbered_file()).rows] == [shown for _, shown in NUMBERED]


def test_a_merged_cell_has_one_number():
    start, more = (f'<w:tcPr><w:vMerge w:val="{way}"/></w:tcPr>{item(1)}' for way in ("restart", "continue"))
    grid = grid_of(word_file(table([start, "a"], [more, "b"], [item(1), "c"]), numbering=NUMBERING))
    assert texts(grid) == [["1.", "a"], ["1.", "b"], ["2.", "c"]]


def reference(kind, id, custom=""):
    follows = ' w:customMarkFollows="1"' if custom else ""
    return run(f'<w:{kind}Reference w:id="{id}"{follows}/>' + (custom and f"<w:t>{custom}</w:t>"), RAISED)


def note(kind, id, content):
    return f'<w:{kind} w:id="{id}">{paragraph(content)}</w:{kind}>'


def file_with_notes():
    rows = [
        ROWS[0],
        ["Ash", run("1200") + reference("footnote", 5, custom="*")],
        ["Elm", run("800") + reference("footnote", 6) + reference("footnote", 7)],
        ["Oak", run("450") + reference("endnote", 6)],
    ]
    footnotes = (
        note("footnote", 5, run("* Counted by hand in March."))
        + note("footnote", 6, "Closed for a week.")
        + note("footnote", 7, "Estimated.")
    )
    return word_file(table(*rows), footnotes=footnotes, endnotes=note("endnote", 6, "Revised in May."))


def test_footnotes_and_endnotes_are_marks_and_notes():
    (found,) = tablecrf.extract(io.BytesIO(file_with_notes()))
    assert found.rows == RECORDS
    assert [mark.text for mark in found.marks] == ["*", "1", "2", "i"]
    assert found.notes == [
        "* Counted by hand in March.",
        "¹ Closed for a week.",
        "² Estimated.",
        "i Revised in May.",
    ]


@pytest.mark.parametrize(
    ("before", "after"), [("10", ""), ("10", " days"), ("5 m", ""), ("12", ""), ("", "")]
)
def test_a_footnote_is_never_a_power_or_a_digit(before, after):
    content = run(f'<w:t>{before}</w:t><w:footnoteReference w:id="1"/>') + run(after)
    grid = grid_of(word_file(table(["Ash", content]), footnotes=note("footnote", 1, "see below")))
    assert (grid.rows[0].texts[1], grid.rows[0].extras[1].marks) == (before + after, ("1",))


def test_a_dash_that_became_a_bullet_stays_before_a_figure():
    numbering = (
        '<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:numFmt w:val="bullet"/>'
        '<w:lvlText w:val="-"/></w:lvl></w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    )
    cells = [paragraph(text, '<w:numPr><w:numId w:val="1"/></w:numPr>') for text in ("Ash", "200")]
    assert texts(grid_of(word_file(table(cells), numbering=numbering))) == [["Ash", "- 200"]]


def merged(way, content="", width=1):
    return f'<w:tcPr><w:gridSpan w:val="{width}"/><w:vMerge w:val="{way}"/></w:tcPr>{paragraph(content)}'


@pytest.mark.parametrize("hidden", range(3))
def test_a_hidden_row_in_a_merged_cell_moves_no_other_cell(hidden):
    labels = [merged("restart", run("Ash", "" if hidden else HIDDEN)), merged("continue"), merged("continue")]
    rows = [[label, run(str(at), HIDDEN if at == hidden else "")] for at, label in enumerate(labels)]
    grid = grid_of(word_file(table(ROWS[0], *rows, ["Elm", "8"])))
    kept = [["Ash" if hidden else "", str(at)] for at in range(3) if at != hidden]
    assert [row.texts for row in grid.rows if not row.hidden] == [ROWS[0], *kept, ["Elm", "8"]]


def test_a_merged_cell_may_widen_and_a_whole_row_may_be_merged():
    grid = grid_of(word_file(table([merged("restart", "a"), "b", "1"], [merged("continue", width=2), "2"])))
    assert texts(grid) == [["a", "b", "1"], ["a", "a", "2"]]
    tall = [[merged("restart", text) for text in ROWS[1]], [merged("continue")] * 2]
    (found,) = tablecrf.extract(io.BytesIO(word_file(table(ROWS[0], *tall, *ROWS[2:]))))
    assert found.rows == RECORDS


@pytest.mark.parametrize(
    ("body", "parts", "causes"),
    [
        ("", {"header": table(*ROWS)}, ["tables in margins"]),
        ("", {"footnotes": f"<w:footnote>{table(*ROWS)}</w:footnote>"}, ["tables in margins"]),
        ("", {"footer": table(["Ash Library", "Page 1"], ["Loans", "May"])}, []),
        (
            paragraph(run('<w:object><v:OLEObject ProgID="Excel.Sheet.12"/></w:object>')),
            {},
            ["embedded files"],
        ),
    ],
)
def test_a_table_that_is_not_read_warns_unless_it_is_a_letterhead(body, parts, causes):
    _, warnings = read(Document("a.docx", word_file(body + table(*ROWS), **parts)), Options())
    assert [warning.cause for warning in warnings] == causes


def test_hidden_rows_and_cells_warn_and_can_be_kept():
    content = word_file(table(*ROWS, [run("Yew", HIDDEN), run("7", HIDDEN)], ["Fir", run("9", HIDDEN)]))
    (found,) = tablecrf.extract(io.BytesIO(content))
    assert found.rows == [*RECORDS, ("Fir", None)]
    assert sum("--include-hidden" in warning for warning in found.warnings) == 2
    (found,) = tablecrf.extract(io.BytesIO(content), include_hidden=True)
    assert found.rows == [*RECORDS, ("Yew", 7), ("Fir", 9)]


PAGE = "<table>" + "".join(f"<tr><td>{name}<td>{loans}" for name, loans in ROWS)


@pytest.mark.parametrize(
    "chunk",
    [
        f"<html><style>i {{display: none}}</style>{PAGE}<i>9</i>",
        PAGE.encode("utf-16"),
        f'MIME-Version: 1.0\nContent-Type: multipart/related; boundary="B"\n\n'
        f"--B\nContent-Type: text/html\n\n{PAGE}\n--B--",
        word_file(table(*ROWS)),
    ],
    ids=["html", "utf-16", "mhtml", "docx"],
)
def test_an_embedded_file_is_read_in_its_place(chunk):
    other = [["a", "1"], ["b", "2"]]
    grids = grids_of(word_file(table(*other) + CHUNK + table(*other), chunk))
    assert list(map(texts, grids)) == [other, ROWS, other]


def test_a_cell_may_be_embedded():
    grid = grid_of(word_file(table(["Ash", CHUNK + paragraph()], ["Elm", "8"]), "<p><b>12</td></table>"))
    assert texts(grid) == [["Ash", "12"], ["Elm", "8"]]


@pytest.mark.parametrize(
    "chunk",
    [None, r"{\rtf1 12\cell}", word_file(CHUNK, word_file(table(*ROWS)))],
    ids=["absent", "rtf", "deep"],
)
def test_an_embedded_file_that_is_not_read_warns(chunk):
    grids, warnings = read(Document("a.docx", word_file(CHUNK, chunk)), Options())
    assert (grids, [warning.cause for warning in warnings]) == ([], ["embedded files"])


def test_damage_gives_grids_or_a_source_error():
    chance = random.Random(0)
    cells = word_file(table(*([content] for content, _ in CELLS)), styles=STYLES)
    refusals = 0
    for _ in range(200):
        parts = parts_of(chance.choice([cells, numbered_file(), file_with_notes()]))
        name = chance.choice([name for name in parts if name.startswith("word/") and name.endswith(".xml")])
        found = chance.choice(list(re.finditer(rb'(?<==")[^"]*', parts[name])))
        wrong = chance.choice([b"", b"-1", b"x", b"9" * 30, b"%9"])
        parts[name] = parts[name][: found.start()] + wrong + parts[name][found.end() :]
        try:
            assert all(len(row.texts) == grid.width for grid in grids_of(zipped(parts)) for row in grid.rows)
        except SourceError:
            refusals += 1
    assert refusals
