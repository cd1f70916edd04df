"""Only what a reader sees, once, and in the order in which it is read."""

import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader

from tablecrf.readers.pdf.direction import in_reading_order, with_brackets_paired, words_in_reading_order
from tests.readers.pdf.pdf_files import cells_of, drawn, grids_of, pdf_of, table

ROWS = [["Branch", "Loans"], ["Ash", "12"], ["Elm", "31"], ["Oak", "7"], ["Pier", "5"], ["Quay", "44"]]
AFTER_31 = 211, 660


def draw_rows(canvas, rows=ROWS):
    for at, row in enumerate(rows):
        for x, text in zip((100, 200), row):
            canvas.drawString(x, 700 - 20 * at, text)


def picture(canvas, colour, *place):
    canvas.drawImage(ImageReader(Image.new("RGBA", (4, 4), colour)), *place, mask="auto")


def under_a_box(canvas):
    canvas.drawString(*AFTER_31, "2024")
    canvas.rect(210.5, 655, 40, 15, stroke=0, fill=1)


def under_a_picture(canvas):
    canvas.drawString(*AFTER_31, "2024")
    picture(canvas, (255, 255, 255, 255), 210.5, 655, 40, 15)


def clipped_away(canvas):
    path = canvas.beginPath()
    path.rect(0, 0, 10, 10)
    canvas.clipPath(path, stroke=0)
    canvas.drawString(*AFTER_31, "2024")


def in_the_colour_behind_it(canvas):
    canvas.setFillGray(0.8)
    canvas.rect(210.5, 655, 40, 15, stroke=0, fill=1)
    canvas.drawString(*AFTER_31, "2024")


def transparent(canvas):
    canvas.setFillGray(0.8)
    canvas.rect(210.5, 655, 40, 15, stroke=0, fill=1)
    canvas.setFillGray(0, alpha=0)
    canvas.drawString(*AFTER_31, "2024")


def printed_again(canvas):
    canvas.translate(0.3, 0.3)
    draw_rows(canvas)


def under_a_highlighter(canvas):
    canvas.setFillColorRGB(1, 1, 0, alpha=0.4)
    canvas.rect(90, 655, 140, 35, stroke=0, fill=1)


def under_a_clear_picture(canvas):
    picture(canvas, (0, 0, 255, 30), 0, 0, 595, 842)


@pytest.mark.parametrize(
    "more",
    [
        under_a_box,
        under_a_picture,
        clipped_away,
        in_the_colour_behind_it,
        transparent,
        printed_again,
        under_a_highlighter,
        under_a_clear_picture,
    ],
)
@pytest.mark.parametrize("turn", [0, 90])
def test_what_shows_is_read_and_nothing_else(more, turn):
    def draw(canvas):
        canvas.setPageRotation(turn)
        canvas.setPageSize((842, 842))
        draw_rows(canvas)
        more(canvas)

    (grid,) = grids_of(drawn(draw))
    assert ([row.texts for row in grid.rows], grid.warnings) == (ROWS, [])


def test_white_text_on_a_picture():
    def draw(canvas):
        picture(canvas, (0, 0, 90, 255), 90, 590, 200, 130)
        canvas.setFillGray(1)
        draw_rows(canvas)

    assert cells_of(drawn(draw)) == [ROWS]


@pytest.mark.parametrize("is_in_group", [True, False])
def test_text_under_a_scan_is_read_with_a_warning(is_in_group):
    def draw(canvas):
        if is_in_group:
            canvas.beginForm("text")
            canvas.setFont("Helvetica", 9)
        draw_rows(canvas)
        if is_in_group:
            canvas.endForm()
            canvas.doForm("text")
        picture(canvas, (240, 240, 240, 255), 0, 0, 595, 842)

    (grid,) = grids_of(drawn(draw))
    assert [row.texts for row in grid.rows] == ROWS
    assert [warning.cause for warning in grid.warnings] == ["text from OCR"]


def test_the_lines_of_a_crooked_scan_are_kept():
    def draw(canvas):
        canvas.rotate(0.8)
        draw_rows(canvas)

    assert cells_of(drawn(draw)) == [ROWS]


def test_letters_that_are_placed_singly_make_words():
    """Browsers print so. A space is then an object that holds nothing else."""
    rows = [["Branch name", "Loans"], ["Ash Road", "12"], ["Elm Park", "31"], ["Oak Hill", "7"]]

    def draw(canvas):
        for at, row in enumerate(rows):
            for x, text in zip((100, 200), row):
                for end, letter in enumerate(text):
                    canvas.drawString(x + canvas.stringWidth(text[:end]), 700 - 20 * at, letter)

    assert cells_of(drawn(draw)) == [rows]


def test_a_figure_flush_right_beside_a_text_flush_left():
    rows = [["Item", "Count", "Code"], *([f"Part {n}", str(7**n), f"RPC{n}"] for n in range(1, 8))]
    tight = [("RIGHTPADDING", (1, 1), (1, -1), 0.7), ("LEFTPADDING", (2, 0), (2, -1), 0.7)]
    assert cells_of(pdf_of(table(rows, "bare", ("ALIGN", (1, 1), (1, -1), "RIGHT"), *tight))) == [rows]


@pytest.mark.parametrize(
    ("seen", "read"),
    [("םולש", "שלום"), ("2020-ב", "ב-2020"), ("1,200.5-כ", "כ-1,200.5")],
)
def test_a_word_from_right_to_left(seen, read):
    assert in_reading_order(list(seen)) == read


@pytest.mark.parametrize(
    ("seen", "is_page_right_to_left", "read"),
    [
        (["שבע", "באר"], False, ["באר", "שבע"]),
        (["חדש", "Tel", "Aviv", "מרכז"], True, ["מרכז", "Tel", "Aviv", "חדש"]),
        (["The", "town", "שבע", "באר", "grew"], False, ["The", "town", "באר", "שבע", "grew"]),
    ],
)
def test_a_line_with_words_from_right_to_left(seen, is_page_right_to_left, read):
    runs = words_in_reading_order([(word, False) for word in seen], is_page_right_to_left)
    assert [word for word, _ in runs] == read


def test_brackets_in_right_to_left_text_open_first():
    assert with_brackets_paired("חיפה )צפון(") == with_brackets_paired("חיפה (צפון)") == "חיפה (צפון)"


def test_a_group_in_a_layer_that_is_switched_off():
    """The group itself names its layer, so no mark in the page's content does."""
    rows = [
        f"BT /F 9 Tf 100 {700 - 20 * at} Td ({a}) Tj 100 0 Td ({b}) Tj ET" for at, (a, b) in enumerate(ROWS)
    ]
    fonts = "/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>"

    def stream(keys, content):
        return f"<<{keys}/Length {len(content)}>>stream\n{content}\nendstream"

    objects = [
        "<</Type/Catalog/Pages 2 0 R/OCProperties<</OCGs[6 0 R]/D<</OFF[6 0 R]>>>>>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1/MediaBox[0 0 595 842]>>",
        f"<</Type/Page/Parent 2 0 R/Contents 4 0 R/Resources<<{fonts}/XObject<</X 5 0 R>>>>>>",
        stream("", " ".join([*rows, "/X Do"])),
        stream("/Subtype/Form/BBox[0 0 595 842]/OC 6 0 R", "BT /F 9 Tf 211 660 Td (2024) Tj ET"),
        "<</Type/OCG/Name(Draft)>>",
    ]
    body = "".join(f"{number} 0 obj{text} endobj\n" for number, text in enumerate(objects, 1))
    content = f"%PDF-1.5\n{body}trailer<</Root 1 0 R>>".encode()
    assert cells_of(content) == [ROWS]
    assert cells_of(content.replace(b"/OFF", b"/ON "))[0][2] == ["Elm", "312024"]
