"""Helpers and invariants shared by the HTML reader's tests and fuzz targets."""

from tablecrf.document import Document
from tablecrf.options import Options
from tablecrf.readers.html import read_html


def grids(html, *, skip_layout=False, **options):
    document = Document("https://example.org/a/page.html", html.encode("utf-8", "replace"))
    return read_html(document, Options(**options), html, skip_layout=skip_layout)[0]


def texts(html, **options):
    return [row.texts for row in grids(html, **options)[0].rows]


def cell_row(inner, css="", attributes=""):
    """The row of a table whose first cell holds `inner`."""
    html = f"<!doctype html><style>{css}</style><table><tr><td {attributes}>{inner}</td><td>z</td></table>"
    return grids(html)[0].rows[0]


def check_grid(grid):
    """What later stages rely on."""
    assert sorted(row.index for row in grid.rows) == list(range(len(grid.rows)))
    for row in grid.rows:
        assert len(row.texts) == len(row.styles) == grid.width
        assert all(text == " ".join(text.split()) and "\0" not in text for text in row.texts)
        assert all(0 <= slot < grid.width for slot in [*(row.spans or ()), *(row.extras or ())])
        assert all(s.down < s.height and s.across < s.width for s in (row.spans or {}).values())
        assert row.indent >= 0


def check_spans(groups):
    """Compare the reader with the HTML standard's algorithm, on groups of rows of (rowspan, colspan)."""
    html, slots, starts, top = "<table>", {}, set(), 0
    for rows in groups:
        html += "<tbody>"
        for down, cells in enumerate(rows, top):
            html += "<tr>"
            across = 0
            for height, width in cells:
                while (down, across) in slots:
                    across += 1
                name = f"r{down}c{across}"
                html += f"<td rowspan={height} colspan={width}>{name}"
                starts.add(across)
                left = top + len(rows) - down
                for y in range(min(height or left, left)):
                    for x in range(width or 1):
                        slots.setdefault((down + y, across + x), name)
                across += width or 1
        top += len(rows)
    (grid,) = grids(html)
    check_grid(grid)
    expected = [[slots.get((y, x), "") for x in sorted(starts)] for y in range(top)]
    assert [row.texts for row in grid.rows] == expected
    own = [text for row in grid.rows for text in row.own_texts() if text]
    assert sorted(own) == sorted(set(slots.values()))
