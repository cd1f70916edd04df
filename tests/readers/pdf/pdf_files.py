"""Makes PDF files with ReportLab, in the styles in which reports set their tables."""

import io
from xml.sax.saxutils import escape

from reportlab.lib.colors import HexColor
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from tablecrf.document import Document
from tablecrf.options import Options
from tablecrf.readers import read

BLACK, GREY = HexColor("#000000"), HexColor("#dddddd")
ALL = (0, 0), (-1, -1)
TOP = (0, 0), (-1, 0)
STYLES = {
    "grid": [("GRID", *ALL, 0.5, BLACK)],
    "column rules": [
        ("BOX", *ALL, 0.5, BLACK),
        ("LINEAFTER", *ALL, 0.5, BLACK),
        ("LINEBELOW", *TOP, 0.5, BLACK),
    ],
    "row rules": [("LINEBELOW", *ALL, 0.5, BLACK)],
    "three rules": [
        ("LINEABOVE", *TOP, 1, BLACK),
        ("LINEBELOW", *TOP, 0.5, BLACK),
        ("LINEBELOW", (0, -1), (-1, -1), 1, BLACK),
    ],
    "stripes": [("ROWBACKGROUNDS", *ALL, [GREY, None])],
    "bare": [],
}
PROSE = (
    "The branch libraries lent more books this year than in any year since the county began to count them, "
    "and the staff put that down to longer opening hours, a better catalogue and a wet summer that kept "
    "readers indoors. The board has asked for the figures to be set out for each branch, so that it can "
    "decide where the money for new shelves should go and which of the older buildings to repair first."
)


def paragraph(markup, **style):
    return Paragraph(markup, ParagraphStyle("text", **{"fontSize": 9, "leading": 11, **style}))


def wrapping(text):
    return paragraph(escape(text))


def table(rows, style, *commands, **settings):
    plain = [("FONT", *ALL, "Helvetica", 9), ("FONT", *TOP, "Helvetica-Bold", 9), ("VALIGN", *ALL, "TOP")]
    return Table(
        rows, style=[*plain, *STYLES[style], *commands], **{"spaceBefore": 8, "spaceAfter": 8, **settings}
    )


def pdf_of(*flowables, size=A4, **settings):
    """The pages have a running head and a number, which are no part of any table."""

    def margins(canvas, document):
        canvas.setFont("Helvetica", 8)
        canvas.drawString(72, size[1] - 30, "Harbour County")
        canvas.drawRightString(size[0] - 72, size[1] - 30, "Annual report")
        canvas.drawCentredString(size[0] / 2, 25, str(document.page))

    stream = io.BytesIO()
    template = SimpleDocTemplate(stream, pagesize=size, **settings)
    template.build(list(flowables), onFirstPage=margins, onLaterPages=margins)
    return stream.getvalue()


def drawn(draw):
    stream = io.BytesIO()
    canvas = Canvas(stream, pagesize=A4)
    canvas.setFont("Helvetica", 9)
    draw(canvas)
    canvas.save()
    return stream.getvalue()


def grids_of(content, **options):
    grids, _ = read(Document("report.pdf", content), Options(**options))
    return [grid for grid in grids if not grid.obvious_layout]


def warnings_of(content):
    return read(Document("report.pdf", content), Options())[1]


def cells_of(content, **options):
    return [[row.own_texts() for row in grid.rows] for grid in grids_of(content, **options)]
