"""Finding a page's tables and their cells."""

import random
from itertools import zip_longest

import pytest
from reportlab.graphics.charts.barcharts import VerticalBarChart
from reportlab.graphics.charts.linecharts import HorizontalLineChart
from reportlab.graphics.shapes import Drawing
from reportlab.lib.pagesizes import A4, landscape
from reportlab.platypus import BalancedColumns, PageBreak, Table

import tablecrf
from tablecrf.messages import Harm
from tests.readers.pdf.pdf_files import (
    ALL,
    BLACK,
    GREY,
    PROSE,
    STYLES,
    TOP,
    cells_of,
    drawn,
    grids_of,
    paragraph,
    pdf_of,
    table,
    warnings_of,
    wrapping,
)

LOANS = [
    ["Branch", "Opened", "Loans", "Fines"],
    ["Ash Road", "4 May 1998", "12,480", "$310.50"],
    ["Elm Park", "17 June 2004", "980", ""],
    ["Oak Hill", "1 July 2011", "7,940", "$1,204.00"],
    ["Pier", "25 May 2024", "–", "$8.25"],
]
RIGHT = ("ALIGN", (2, 0), (-1, -1), "RIGHT")
NOT_BOLD = ("FONT", *TOP, "Helvetica", 9)
every_style = pytest.mark.parametrize("style", STYLES)


def long_list(count):
    return [
        ["Branch", "Loans", "Fines"],
        *([f"Branch {n}", str(n * 37 % 900), f"{n % 7}.50"] for n in range(count)),
    ]


@every_style
def test_a_table_among_prose(style):
    assert cells_of(pdf_of(paragraph(PROSE), table(LOANS, style, RIGHT), paragraph(PROSE))) == [LOANS]


@every_style
def test_any_table_of_words_and_figures_comes_back(style):
    choose = random.Random(style)
    words = ["Ash", "Elm Park", "North Quay Road", "Pier", "Saltmarsh East"]
    makers = [
        lambda: f"{choose.randrange(10**6):,}",
        lambda: f"{choose.uniform(-99, 99):.1f}",
        lambda: choose.choice(words),
    ]
    for _ in range(5):
        columns = [makers[2], makers[0], *choose.choices(makers, k=choose.randrange(4))]
        rows = [["Name", "Count", "Share of all", "Change", "Kind"][: len(columns)]]
        rows += [[make() for make in columns] for _ in range(choose.randrange(3, 12))]
        alignment = ("ALIGN", (1, 0), (-1, -1), choose.choice(["LEFT", "CENTER", "RIGHT"]))
        assert cells_of(pdf_of(table(rows, style, alignment))) == [rows]


@every_style
def test_wrapped_cells_are_one_row(style):
    rows = [
        ["Date", "Details of the payment", "Paid out", "Paid in"],
        ["03/01/2024", "Card payment to Harbour Books, Pier Road Ref 88123", "12.50", ""],
        ["04/01/2024", "Salary", "", "2,100.00"],
        ["09/01/2024", "Standing order to Saltmarsh Housing Association for January", "640.00", ""],
        ["11/01/2024", "Cash", "40.00", ""],
    ]
    wrapped = [rows[0], *([row[0], wrapping(row[1]), *row[2:]] for row in rows[1:])]
    assert cells_of(pdf_of(table(wrapped, style, RIGHT, colWidths=[70, 130, 60, 60]))) == [rows]


@pytest.mark.parametrize("style", ["grid", "bare"])
@pytest.mark.parametrize("is_underlined", [True, False])
def test_a_header_that_spans_columns(style, is_underlined):
    rows = [["Branch", "Adults", "", "", "Children", "", ""], ["", *["2022", "2023", "2024"] * 2]]
    rows += [
        [name, *(str(110 * at + n) for n in range(6))] for at, name in enumerate(["Ash", "Elm", "Oak"], 1)
    ]
    commands = [("SPAN", (1, 0), (3, 0)), ("SPAN", (4, 0), (6, 0)), ("SPAN", (0, 0), (0, 1))]
    commands += [("ALIGN", (1, 0), (-1, -1), "CENTER")]
    commands += [("LINEBELOW", (1, 0), (-1, 0), 0.5, BLACK)] * is_underlined
    (found,) = tablecrf.extract(pdf_of(table(rows, style, *commands)))
    years = [f"{who} {year}" for who in ("Adults", "Children") for year in (2022, 2023, 2024)]
    assert [column.header for column in found.columns] == ["Branch", *years]
    assert len(found.rows) == 3


def test_cells_no_further_apart_than_words():
    rows = [
        ["Region", "Shops", "Net result"],
        ["North", "14", "310"],
        ["Dry dock", "22", "(475)"],
        ["East", "9", "188"],
    ]
    padding = [(side, (0, 0), (-1, -1), 1.3) for side in ("LEFTPADDING", "RIGHTPADDING")]
    assert cells_of(pdf_of(paragraph(PROSE), table(rows, "bare", *padding))) == [rows]


def test_headings_flush_left_over_figures_flush_right():
    alignment = ("ALIGN", (1, 1), (-1, -1), "RIGHT")
    assert cells_of(pdf_of(table(long_list(4), "bare", alignment, colWidths=80))) == [long_list(4)]


def test_a_boxed_header_over_bare_records():
    box = ("GRID", (0, 0), (-1, 0), 0.5, BLACK)
    assert cells_of(pdf_of(table(LOANS, "bare", box, RIGHT))) == [LOANS]


def test_a_total_far_below_its_records():
    rows = [*long_list(4), ["Total", "222", "8.00"]]
    assert cells_of(pdf_of(table(rows, "bare", ("TOPPADDING", (0, -1), (-1, -1), 40)))) == [rows]


def test_a_heading_over_the_figures_spans_its_row():
    rows = [
        ["Branch", "2022", "2023", "2024"],
        ["", "Number of loans", "", ""],
        ["Ash", "120", "135", "141"],
        ["Elm", "80", "95", "77"],
    ]
    rows += [
        ["", "Percent of all loans", "", ""],
        ["Ash", "60.0", "58.7", "64.7"],
        ["Elm", "40.0", "41.3", "35.3"],
    ]
    commands = [("SPAN", (1, at), (3, at)) for at in (1, 4)] + [("ALIGN", (1, 0), (-1, -1), "CENTER")]
    (grid,) = grids_of(pdf_of(table(rows, "three rules", *commands, colWidths=70)))
    assert [grid.rows[at].texts for at in (1, 4)] == [["Number of loans"] * 4, ["Percent of all loans"] * 4]
    assert [grid.rows[at].styles[0].align for at in (1, 2)] == ["center", ""]


def test_prose_in_three_columns():
    assert (
        cells_of(pdf_of(BalancedColumns([paragraph(PROSE) for _ in range(5)], nCols=3, innerPadding=20)))
        == []
    )


def test_centred_labels_are_not_indented():
    (grid,) = grids_of(pdf_of(table(LOANS, "grid", ("ALIGN", (0, 0), (-1, -1), "CENTER"))))
    assert {row.indent for row in grid.rows} == {0}


def test_values_typed_into_form_fields():
    def draw(canvas):
        for at, (label, value) in enumerate(
            [("Branch", "Loans"), ("Ash", "12"), ("Elm", "31"), ("Oak", "7")]
        ):
            y = 700 - 20 * at
            canvas.drawString(75, y + 6, label)
            canvas.acroForm.textfield(
                value=value, x=152, y=y + 1, width=60, height=18, fontSize=9, borderWidth=0
            )
        canvas.grid([70, 150, 220], range(640, 721, 20))

    assert cells_of(drawn(draw)) == [[["Branch", "Loans"], ["Ash", "12"], ["Elm", "31"], ["Oak", "7"]]]


def test_a_cell_merged_down_repeats():
    rows = [["Area", "Branch", "Loans"], ["Coast", "Pier", "12"], ["", "Quay", "31"], ["Hills", "Oak", "7"]]
    (found,) = tablecrf.extract(pdf_of(table(rows, "grid", ("SPAN", (0, 1), (0, 2)))))
    assert found.rows == [("Coast", "Pier", 12), ("Coast", "Quay", 31), ("Hills", "Oak", 7)]


@pytest.mark.parametrize("style", ["grid", "three rules"])
def test_a_report_becomes_records(style):
    rows = [
        ["Branch", "Loans", "Area"],
        ["Coast", "", ""],
        ["Pier", paragraph("1,200<super>a</super>"), "310"],
    ]
    rows += [
        ["Quay", "845", "95"],
        ["Hills", "", ""],
        ["Oak", "410", "120"],
        ["Elm", "77", "64"],
        ["Total", "2,532", "589"],
    ]
    rows[0][2] = paragraph("<b>Area (m<super>2</super>)</b>")
    commands = [("FONT", (0, at), (-1, at), "Helvetica-Bold", 9) for at in (1, 4, 7)]
    commands += [("LEFTPADDING", (0, at), (0, at), 16) for at in (2, 3, 5, 6)]
    content = pdf_of(
        paragraph("Table 2. Loans by branch"),
        table(rows, style, *commands, colWidths=[250, 90, 90]),
        paragraph("<super>a</super> Estimated.", fontSize=8),
        paragraph("Source: the county.", fontSize=8),
    )
    (found,) = tablecrf.extract(content)
    assert (found.table, found.title) == ("page1-1", "Table 2. Loans by branch")
    assert [column.header for column in found.columns[:3]] == ["Branch", "Loans", "Area (m²)"]
    assert found.rows == [
        ("Pier", 1200, 310, "Coast"),
        ("Quay", 845, 95, "Coast"),
        ("Oak", 410, 120, "Hills"),
        ("Elm", 77, 64, "Hills"),
    ]
    assert found.aggregates == [("Total", 2532, 589, None)]
    assert [mark.text for mark in found.marks] == ["a"]
    assert found.notes == ["a Estimated.", "Source: the county."]
    (grid,) = grids_of(content)
    assert [row.indent > 0 for row in grid.rows[1:4]] == [False, True, True]
    assert [row.styles[0].bold for row in grid.rows[1:3]] == [True, False]


def test_accounts_with_leaders_and_currency_signs():
    def draw(canvas):
        lines = [
            ("", "2024", "2023"),
            ("Fees", "1,200", "1,100"),
            ("Grants", "310", "(45)"),
            ("Rent", "95", "90"),
        ]
        for at, (label, *amounts) in enumerate(lines):
            y = 700 - 12 * at
            canvas.drawString(72, y, label and label + " ." * 30)
            for x, amount in zip((340, 400), amounts):
                canvas.drawRightString(x, y, amount)
                canvas.drawString(x - 45, y, "$" * (at == 1))

    wanted = [
        ["", "2024", "2023"],
        ["Fees", "$ 1,200", "$ 1,100"],
        ["Grants", "310", "(45)"],
        ["Rent", "95", "90"],
    ]
    assert cells_of(drawn(draw)) == [wanted]


@every_style
@pytest.mark.parametrize("repeat_header", [0, 1])
@pytest.mark.parametrize("count", [38, 90])
def test_a_table_over_several_pages_is_one(style, repeat_header, count):
    """38 records leave a single one for the second page."""
    rows = long_list(count)
    content = pdf_of(table(rows, style, repeatRows=repeat_header, rowHeights=18))
    assert cells_of(content, pages=1) != [rows]
    assert cells_of(content) == [rows]


@every_style
def test_tables_on_following_pages_stay_apart(style):
    first, second = long_list(4), [["Reason", "Count", "Sum"], *long_list(5)[1:]]
    sized = {"colWidths": [90, 60, 60]}
    assert cells_of(pdf_of(table(first, style, **sized), PageBreak(), table(second, style, **sized))) == [
        first,
        second,
    ]
    captioned = [
        paragraph("Table 1. Coast"),
        table(first, style),
        PageBreak(),
        paragraph("Table 2. Hills"),
        table(first, style),
    ]
    assert [grid.caption for grid in grids_of(pdf_of(*captioned))] == ["Table 1. Coast", "Table 2. Hills"]


@every_style
def test_two_tables_on_a_page(style):
    content = pdf_of(
        table(LOANS, style), paragraph("<b>Last year</b>", spaceBefore=12), table(long_list(4), style)
    )
    assert cells_of(content) == [LOANS, long_list(4)]
    assert [(found.table, found.title) for found in tablecrf.extract(content)] == [
        ("page1-1", None),
        ("page1-2", "Last year"),
    ]


@every_style
@pytest.mark.parametrize("before", [1, 4])
def test_a_table_in_one_of_two_columns(style, before):
    prose = [paragraph(PROSE, spaceAfter=6) for _ in range(5)]
    flowables = [*prose[:before], table(long_list(5), style), *prose[before:]]
    assert cells_of(pdf_of(BalancedColumns(flowables, nCols=2, innerPadding=20))) == [long_list(5)]


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_a_table_printed_sideways(angle):
    def draw(canvas):
        canvas.translate(300, 400)
        canvas.rotate(angle)
        flowable = table(LOANS, "grid")
        flowable.wrapOn(canvas, 400, 400)
        flowable.drawOn(canvas, -100, -50)

    assert cells_of(drawn(draw)) == [LOANS]


def test_a_watermark_is_left_out():
    def draw(canvas):
        flowable = table(LOANS, "three rules")
        flowable.wrapOn(canvas, 400, 400)
        flowable.drawOn(canvas, 100, 400)
        canvas.rotate(45)
        canvas.setFont("Helvetica", 40)
        canvas.drawString(380, 160, "DRAFT")

    assert cells_of(drawn(draw)) == [LOANS]


@pytest.mark.parametrize("kind", [VerticalBarChart, HorizontalLineChart])
def test_prose_lists_and_charts_are_not_tables(kind):
    chart = kind()
    chart.width, chart.height, chart.data = 300, 150, [(13, 5, 20, 22, 37), (14, 9, 21, 28, 30)]
    chart.categoryAxis.categoryNames = ["2020", "2021", "2022", "2023", "2024"]
    chart.valueAxis.visibleGrid, chart.strokeColor = True, BLACK
    for name in ("barLabelFormat", "lineLabelFormat"):
        if hasattr(chart, name):
            setattr(chart, name, "%d")
    items = [paragraph(f"<bullet>{n}.</bullet>Open on Sundays", leftIndent=24) for n in range(1, 7)]
    content = pdf_of(paragraph(PROSE, alignment=4), Drawing(400, 200, chart), *items, size=landscape(A4))
    assert cells_of(content) == warnings_of(content) == []


@every_style
@pytest.mark.parametrize("place", ["TOP", "MIDDLE", "BOTTOM"])
def test_cells_that_wrap_in_several_columns(style, place):
    rows = [
        ["Branch", "Manager", "Opened", "Loans"],
        ["Ash Road Reading Room", "Ann Quinn", "1998", "120"],
        ["Pier", "Tom Novak And Sara Ito", "2004", "98"],
        ["Oak Hill Children's Library", "Carla Roth Jones", "2011", "794"],
        ["Quay", "Bo Park", "2024", "31"],
    ]
    wrapped = [rows[0], *([wrapping(row[0]), wrapping(row[1]), *row[2:]] for row in rows[1:])]
    commands = [(side, (0, 1), (-1, -1), 0) for side in ("TOPPADDING", "BOTTOMPADDING")]
    commands += [("VALIGN", (0, 0), (-1, -1), place), RIGHT]
    assert cells_of(pdf_of(table(wrapped, style, *commands, colWidths=62))) == [rows]


@pytest.mark.parametrize("place", ["MIDDLE", "BOTTOM"])
def test_a_cell_merged_down_without_rules(place):
    rows = [["Area", "Branch", "Loans"], ["Coast", "Pier", "12"], ["", "Quay", "31"], ["", "Dock", "5"]]
    rows += [["Hills", "Oak", "7"]]
    merged = ("SPAN", (0, 1), (0, 3)), ("VALIGN", (0, 1), (0, 3), place)
    (grid,) = grids_of(pdf_of(table(rows, "three rules", *merged)))
    assert [row.texts[0] for row in grid.rows] == ["Area", "Coast", "Coast", "Coast", "Hills"]


def test_a_table_that_is_painted_column_by_column():
    def draw(canvas):
        for x, column in zip((72, 200, 300), zip(*long_list(6))):
            for at, text in enumerate(column):
                canvas.drawString(x, 700 - 11 * at, text)

    assert cells_of(drawn(draw)) == [long_list(6)]


@every_style
def test_tables_side_by_side(style):
    left, right = long_list(4), [["Reason", "Count"], *([f"Reason {n}", str(n + 3)] for n in range(4))]
    assert cells_of(pdf_of(Table([[table(left, style), table(right, style)]], colWidths=200))) == [
        left,
        right,
    ]


@every_style
def test_a_list_in_blocks_is_one_table(style):
    header, *records = long_list(8)
    rows = [header * 2, *(a + b for a, b in zip(records[:4], records[4:]))]
    assert cells_of(pdf_of(table(rows, style))) == [long_list(8)]


def test_the_two_sides_of_each_match_stay_in_its_row():
    rows = [
        ["Team", "Goals"] * 2,
        ["Ash", "1", "Elm", "2"],
        ["Oak", "0", "Ash", "3"],
        ["Elm", "2", "Oak", "2"],
    ]
    assert cells_of(pdf_of(table(rows, "grid"))) == [rows]


def test_a_heading_of_two_lines_over_two_years():
    rows = [
        ["", "Three months ended\nJune 30,", "", "Six months ended\nJune 30,", ""],
        ["", *["2025", "2024"] * 2],
    ]
    rows += [[name, "110", "120", "230", "240"] for name in ("Fees", "Rent", "Tax")]
    commands = [("SPAN", (1, 0), (2, 0)), ("SPAN", (3, 0), (4, 0)), ("ALIGN", (1, 0), (-1, -1), "CENTER")]
    (grid,) = grids_of(pdf_of(table(rows, "bare", *commands, colWidths=55)))
    assert grid.rows[0].texts[1:] == ["Three months ended June 30,"] * 2 + ["Six months ended June 30,"] * 2
    assert grid.rows[1].texts == rows[1]


def test_a_bare_header_over_a_grid():
    grid = ("GRID", (0, 1), (-1, -1), 0.5, BLACK)
    assert cells_of(pdf_of(table(long_list(9), "bare", grid))) == [long_list(9)]


def test_a_header_and_one_record():
    assert cells_of(pdf_of(paragraph(PROSE), table(long_list(1), "bare"))) == [long_list(1)]


def test_records_in_words_stay_out_of_a_plain_header():
    rows = [
        ["Invoice", "Item", "Shelf", "Carrier"],
        *([f"1000{n}", "Lamp", "Top", "Ferry"] for n in range(6)),
    ]
    assert cells_of(pdf_of(table(rows, "bare", ("FONT", (0, 0), (-1, 0), "Helvetica", 9)))) == [rows]


def test_a_table_of_contents_is_skipped():
    def draw(canvas):
        for at, chapter in enumerate(["Foreword", "The branches", "Loans", "Fines", "Plans"]):
            canvas.drawString(72, 700 - 14 * at, chapter + " ." * 40)
            canvas.drawRightString(400, 700 - 14 * at, str(2 + 3 * at))

    assert cells_of(drawn(draw)) == []


def test_figures_that_are_skipped_get_a_warning():
    rows = [["Ash", "120", "31.5"], ["Elm", "98", "7.25"]]
    content = pdf_of(table(rows, "bare", ("FONT", (0, 0), (-1, 0), "Helvetica", 9)))
    (warning,) = warnings_of(content)
    assert (warning.harm, warning.cause) == (Harm.LOST, "skipped table")
    assert "page1-other1" in warning


def test_one_shaded_column_is_no_grid():
    rows = [
        ["Branch", "2022", "2023", "2024"],
        *([f"Branch {n}", "(12)", f"({n + 3})", "(7)"] for n in range(9)),
    ]
    shading = [("BACKGROUND", (0, 0), (-1, 0), GREY), ("BACKGROUND", (3, 0), (3, -1), GREY)]
    assert cells_of(pdf_of(table(rows, "row rules", *shading, colWidths=70))) == [rows]


def test_a_sentence_parts_two_tables_with_like_columns():
    first, second = long_list(3), [["Reason", "Count", "Sum"], *long_list(4)[1:]]
    sentence = paragraph("The reasons that readers gave for late returns were as follows:")
    plain = ("FONT", (0, 0), (-1, 0), "Helvetica", 9)
    tables = [table(rows, "bare", plain, colWidths=150) for rows in (first, second)]
    assert cells_of(pdf_of(tables[0], sentence, tables[1])) == [first, second]


def test_labels_that_stand_higher_than_their_figures():
    places = [("VALIGN", (1, 1), (-1, -1), "BOTTOM"), RIGHT]
    assert cells_of(pdf_of(table(long_list(4), "row rules", *places, rowHeights=26))) == [long_list(4)]


def test_a_column_with_few_labels_stays_in_its_table():
    rows = [["Area", "Branch", "Loans", "Fines"], *(["", *row] for row in long_list(10)[1:])]
    rows[1][0] = "Coast"
    merged = ("SPAN", (0, 1), (0, -1)), ("VALIGN", (0, 1), (0, -1), "MIDDLE")
    assert cells_of(pdf_of(table(rows, "three rules", *merged))) == [rows]


@every_style
@pytest.mark.parametrize("headings", [["2019", "2020", "2021", "2022"], ["0-14", "15-24", "25-34", "35-44"]])
def test_further_columns_on_the_next_page_are_not_further_rows(style, headings):
    parts = [[["Branch", *own], *long_list(4)[1:]] for own in (headings[:2], headings[2:])]
    first, second = (table(rows, style, NOT_BOLD, colWidths=70) for rows in parts)
    assert cells_of(pdf_of(first, PageBreak(), second)) == parts


@pytest.mark.parametrize(
    ("lines", "lengths"),
    [
        (["Area: Coast", "Area: Hills"], [5, 5]),
        (["Year 2023", "Year 2024"], [5, 5]),
        (["Sheet 9", "Sheet 10"], [9]),
    ],
)
def test_a_page_for_each_subject(lines, lengths):
    parts = (
        part for line in lines for part in (paragraph(line), table(LOANS, "grid", colWidths=110), PageBreak())
    )
    assert [len(rows) for rows in cells_of(pdf_of(*parts))] == lengths


def test_a_section_far_below_the_one_before():
    rows = [*long_list(3), ["Closed", "", ""], ["Dock", "4", "1.50"], ["Quay", "9", "2.50"]]
    assert cells_of(pdf_of(table(rows, "bare", ("TOPPADDING", (0, 4), (-1, 4), 55)))) == [rows]


def test_an_invoice():
    """Its headings are flush left and its figures flush right, and the addresses are no part of it."""
    addresses = [["Harbour Books", "Invoice no: 1001"], ["1 Pier Road", "Due: 3 June 2024"]]
    rows = [["Item", "Qty", "Unit price", "Amount"], ["Atlas", "2", "10.00", "20.00"]]
    rows += [["Map", "10", "1.50", "15.00"], ["Globe", "1", "80.00", "80.00"], ["", "", "Total", "115.00"]]
    commands = [
        ("LINEBELOW", *TOP, 1, BLACK),
        ("ALIGN", (1, 1), (-1, -1), "RIGHT"),
        ("ALIGN", (2, 4), (2, 4), "LEFT"),
    ]
    above = table(addresses, "bare", NOT_BOLD, colWidths=200, spaceAfter=16)
    assert cells_of(pdf_of(above, table(rows, "bare", *commands, colWidths=100))) == [rows]


def test_a_statement_with_each_amount_on_its_last_line():
    lines = [["Date", "Details", "Paid"], ["1 May", "Card payment", ""], ["", "Harbour Books", "12.50"]]
    lines += [["2 May", "Direct debit", ""], ["", "Water Board", "31.00"], ["2 May", "Cash", "40.00"]]
    assert cells_of(pdf_of(table(lines, "three rules", rowHeights=11))) == [
        [
            lines[0],
            ["1 May", "Card payment Harbour Books", "12.50"],
            ["2 May", "Direct debit Water Board", "31.00"],
            lines[-1],
        ]
    ]


def with_boxes(rows, commands, boxes):
    """The table, whose rows are 18 points high, over a shaded box in each record."""

    def draw(canvas):
        canvas.setFillColor(GREY)
        for at, (left, width) in enumerate(reversed(boxes)):
            canvas.rect(100 + left, 402 + 18 * at, width, 14, stroke=0, fill=1)
        flowable = table(rows, "bare", *commands, colWidths=90, rowHeights=18)
        flowable.wrapOn(canvas, 400, 400)
        flowable.drawOn(canvas, 100, 400)

    return drawn(draw)


def test_badges_are_no_columns():
    rows = [
        ["Order", "State", "Sum"],
        ["A1", "Sent back", "13.00"],
        ["A2", "Paid", ""],
        ["A3", "Paid", "9.00"],
    ]
    rows += [["A4", "Sent back", ""], ["A5", "Paid", ""], ["A6", "Paid", "4.00"]]
    rules = [("BOX", *ALL, 0.5, BLACK), *STYLES["row rules"]]
    assert cells_of(with_boxes(rows, rules, [(92, 6 * len(row[1])) for row in rows[1:]])) == [rows]


def test_a_table_with_a_bar_in_each_record():
    rows = [
        ["Fund", "Share", "Note"],
        *([f"Fund {n}", f"{n}%", "new" * (n == 22)] for n in (40, 22, 15, 12, 8)),
    ]
    bars = [(130, n) for n in (40, 22, 15, 12, 8)]
    assert cells_of(with_boxes(rows, [("LINEBELOW", *TOP, 1, BLACK)], bars)) == [rows]


def test_a_figure_flush_right_beside_a_figure_flush_left():
    rows = [["Port", "Ships", "Berth"], ["Ayr", "3", "900"], ["Cork", "10", "131"], ["Hull", "17", "162"]]
    tight = [("RIGHTPADDING", (1, 1), (1, -1), 0.7), ("LEFTPADDING", (2, 0), (2, -1), 0.7)]
    right = ("ALIGN", (1, 1), (1, -1), "RIGHT")
    assert cells_of(pdf_of(table(rows, "bare", right, *tight, colWidths=70))) == [rows]


def test_two_figures_in_a_cell_are_not_one_number():
    rows = [["Branch", "Loans"], ["Ash", "120\n345"], ["Elm", "220\n111"], ["Oak", "320\n444"]]
    (found,) = tablecrf.extract(pdf_of(table(rows, "grid")))
    assert [row[1] for row in found.rows] == ["120 345", "220 111", "320 444"]
    assert "two numbers" in found.warnings[0]


def test_one_record_in_words_on_the_last_page():
    rows = [["Name", "Town", "Role"], *([f"Person {n}", "Leeds", "Clerk"] for n in range(38))]
    content = pdf_of(table(rows, "bare", rowHeights=18))
    assert cells_of(content, pages=1) == [rows[:-1]]
    assert cells_of(content) == [rows]


def test_rules_that_are_typed():
    rule, rows = "+-------+-------+-----+", [["Name", "Town", "Age"], ["Ann", "Leeds", "12"], ["Bo", "", "7"]]
    lines = ["| {:5} | {:5} | {:3} |".format(*row) for row in rows]

    def draw(canvas):
        canvas.setFont("Courier", 8)
        for at, line in enumerate([rule, lines[0], rule, *lines[1:], rule]):
            canvas.drawString(72, 700 - 10 * at, line)

    assert cells_of(drawn(draw)) == [rows]


def test_panels_that_are_printed_line_by_line():
    def panel(name, races):
        race = [["Yes", "12"], ["No", "31"], ["Blank", "4"]]
        return [row for n in range(races) for row in ([f"{name} question {'ABCDEF'[n]}", ""], *race)]

    left, right = panel("Town", 6), panel("County", 2)
    rows = [a + b for a, b in zip_longest(left, right, fillvalue=["", ""])]
    found = cells_of(pdf_of(table(rows, "bare", NOT_BOLD, ("LINEAFTER", (1, 0), (1, -1), 0.5, BLACK))))
    assert [own[-7:] for own in found] == [left[-7:], right[-7:]]


@pytest.mark.parametrize("sign", ["-", "-£"])
def test_a_minus_at_the_far_left_of_its_cell(sign):
    rows = [["Branch", "Profit", "Loans"], ["Ash", "120", "-"], ["Elm", "31", "-"], ["Oak", "7", "-"]]

    def draw(canvas):
        for at, row in enumerate([*rows, ["Pier", "45", "-"]]):
            for x, text in zip((100, 220, 280), row):
                canvas.drawRightString(x, 700 - 14 * at, text)
            canvas.drawString(340, 700 - 14 * at, str(at or "Rank"))
        canvas.drawString(150, 672, sign)

    (found,) = tablecrf.extract(drawn(draw))
    assert [(row[1], row[-1]) for row in found.rows] == [(120, 1), (-31, 2), (7, 3), (45, 4)]


def test_tables_side_by_side_that_only_their_rules_part():
    left, right = long_list(4), [["Reason", "Count"], *([f"Reason {n}", str(n + 3)] for n in range(4))]
    rules = [("LINEBELOW", (first, 0), (last, -1), 0.5, BLACK) for first, last in ((0, 2), (4, 5))]
    rows = [[*a, "", *b] for a, b in zip(left, right)]
    assert cells_of(pdf_of(table(rows, "bare", *rules))) == [left, right]


@pytest.mark.parametrize("style", ["row rules", "three rules", "stripes"])
def test_long_cells_between_rules_are_no_paragraphs(style):
    words = PROSE.split()
    rows = [["Finding", "Answer"]]
    rows += [[" ".join(words[at : at + 28]).capitalize() for at in (n, n + 20)] for n in (0, 5, 11, 16)]
    cells = [rows[0], *([wrapping(text) for text in row] for row in rows[1:])]
    assert cells_of(pdf_of(table(cells, style, colWidths=[210, 210]))) == [rows]


@pytest.mark.parametrize(
    ("second", "width"), [(["Total", "Late"], 42), (["Total", "Late"], 60), (["Books", "Films", "Games"], 60)]
)
def test_a_heading_spans_figures_that_are_flush_right(second, width):
    rows = [
        ["Branch", "North", "", "", "South", *[""] * (len(second) - 1)],
        ["", "Total", "Adults", "Young", *second],
    ]
    rows += [[name, *(str(n * 37 + 5) for n in range(3 + len(second)))] for name in ("Ash", "Elm", "Oak")]
    spans = [("SPAN", (1, 0), (3, 0)), ("SPAN", (4, 0), (-1, 0))]
    aligns = [("ALIGN", (1, 1), (-1, -1), "RIGHT"), ("ALIGN", (1, 0), (-1, 0), "CENTER")]
    (grid,) = grids_of(pdf_of(table(rows, "bare", *spans, *aligns, colWidths=width)))
    assert grid.rows[0].texts[1:] == ["North"] * 3 + ["South"] * len(second)
