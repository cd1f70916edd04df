import pytest

import tablecrf
from tests.readers.sheets.workbooks import grid_of, grids_of, texts

TABLE = "| Branch | Loans |\n|:--|--:|\n| **Ash** | 1,200[^1] |\n| Elm \\| Oak | `800` |\n"
CELLS = [["Branch", "Loans"], ["Ash", "1,200"], ["Elm | Oak", "800"]]


@pytest.mark.parametrize("name", ["notes.md", "notes.txt", "-"])
@pytest.mark.parametrize(
    "content",
    [
        TABLE,
        TABLE.replace("\n", "\r\n"),
        TABLE.encode("utf-16"),
        "Open late, close early.\n\n" * 2000 + TABLE,
    ],
    ids=["plain", "CRLF", "UTF-16", "after long prose"],
)
def test_a_pipe_table_is_found_by_its_content(name, content):
    assert texts(grid_of(content, name=name)) == CELLS


def test_the_heading_is_the_title_and_front_matter_is_not():
    grids = grids_of(f"---\ntitle: x\n---\n{TABLE}\n## Lending\n\n{TABLE}", name="notes.md")
    assert [grid.heading for grid in grids] == ["", "Lending"]


def test_html_tables_are_read_and_code_is_not():
    content = f"<p>Hello</p>\n\n```\n{TABLE}```\n\n<table><tr><td>a<td>1</table>\n"
    assert texts(grid_of(content, name="notes.md")) == [["a", "1"]]


def test_stars_and_links_join_no_digits():
    content = "| a | b |\n|-|-|\n| 2**8 + 2**4 | 12[1] |\n\n[1]: https://example.org/\n"
    assert texts(grid_of(content, name="notes.md"))[1] == ["2**8 + 2**4", "12"]


@pytest.mark.parametrize("rule", ["", "+---+---+\n"])
def test_a_row_of_dashes_makes_no_markdown_table(rule):
    content = f"{rule}| n | a |\n{rule}| x | 1 |\n| - | - |\n| y | 3 |\n{rule}"
    rows = [[cell for cell in row if cell] for row in texts(grid_of(content, name="result.txt"))]
    assert rows == [["n", "a"], ["x", "1"], ["-", "-"], ["y", "3"]]


def test_prose_gives_no_table():
    assert grids_of("Open late, close early.\nLend more, fine less.\n", name="notes.md") == []


def test_cells_that_markdown_drops_get_a_warning():
    with pytest.warns(UserWarning, match="line 5: the cells beyond"):
        tablecrf.extract(f"{TABLE}| Yew | 4 | 5 |\n".encode())


def test_a_table_inside_a_csv_cell_stays_there():
    assert grid_of(f'id,answer\n1,"See:\n{TABLE}"\n').format == "csv"


@pytest.mark.parametrize(
    "content",
    [
        "| Branch | Loans |\n|---|\n| Ash | 12 |\n| Elm | 13 |\n",
        "| Branch | Loans |\n|—|—|\n| Ash | 12 |\n| Elm | 13 |\n",
        "| Branch | Loans |\n|---+---|\n| Ash | 12 |\n| Elm | 13 |\n",
        "| Branch | Loans |\n|---|---|\n| Ash | 12 |\n\n| Elm | 13 |\n",
        "| Branch | Loans |\n|---|---|\n| Ash | 12 |\n<!-- new -->\n| Elm | 13 |\n",
        "| Branch | Loans |\n|---|---|\n| Ash | 12 |\n|---|---|\n| Elm | 13 |\n",
        "<summary>Loans</summary>\n| Branch | Loans |\n|---|---|\n| Ash | 12 |\n| Elm | 13 |\n",
        "Branch   Loans\n------   -----\nAsh         12\nElm         13\n",
    ],
    ids=["few dashes", "long dashes", "plus", "blank line", "comment", "rule", "after HTML", "aligned"],
)
def test_slips_lose_no_rows(content):
    assert texts(grid_of(content, name="notes.md")) == [["Branch", "Loans"], ["Ash", "12"], ["Elm", "13"]]


def test_tables_with_only_a_blank_line_between_them_stay_apart():
    assert [texts(grid) for grid in grids_of(f"{TABLE}\n{TABLE}", name="notes.md")] == [CELLS, CELLS]


@pytest.mark.parametrize("value", ["List<String>", "<none>", "<script>", "<table>", "2*3*4", "1.", "-"])
def test_what_only_resembles_markup_is_kept(value):
    content = f"Value | Count\n--|--\n{value} | 1\n`[^a]` | 2\n"
    assert texts(grid_of(content, name="notes.md"))[1:] == [[value, "1"], ["[^a]", "2"]]


def test_rows_outside_a_table_get_a_warning():
    with pytest.warns(UserWarning, match="line 8: a row is left out"):
        tablecrf.extract(f"{TABLE}\nAnd later:\n\n| Yew | 4 |\n".encode())


def test_a_blank_line_in_a_table_of_one_column():
    assert texts(grid_of("| a |\n|---|\n| 1 |\n\n| 2 |\n", name="notes.md")) == [["a"], ["1"], ["2"]]


def test_a_struck_number_and_the_new_one_are_not_one_number():
    (table,) = tablecrf.extract(b"| Hut | Fee |\n|-|-|\n| Ridge | ~~120~~ 100 |\n| Lake | 90 |\n")
    assert table.rows == [("Ridge", "120 100"), ("Lake", "90")]
    assert any("struck out" in warning for warning in table.warnings)


@pytest.mark.parametrize("value", ["`a|b`", "[a|b](x.html)"])
def test_a_bar_in_code_or_a_link_parts_no_cells(value):
    content = f"| Value | Count |\n|-|-|\n| {value} | 1 |\n"
    assert texts(grid_of(content, name="notes.md"))[1] == ["a|b", "1"]


def test_rows_without_a_line_of_dashes_are_a_table():
    assert texts(grid_of(TABLE.replace("|:--|--:|\n", ""), name="a.md")) == CELLS


def test_footnotes_are_notes():
    (table,) = tablecrf.extract(f"{TABLE}\n[^1]: Estimated\n[^new-rule]: Revised\n".encode())
    assert table.notes == ["[1] Estimated", "[new-rule] Revised"]


def test_a_grid_table_beside_a_pipe_table():
    frame = "+-----+---+\n| Hut | N |\n+:====+==:+\n| *A* | 1 |\n|     +---+\n|     | 2 |\n+-----+---+\n"
    first, second = grids_of(f"{frame}\n{TABLE}", name="notes.md")
    assert (texts(first), texts(second)) == ([["Hut", "N"], ["A", "1"], ["A", "2"]], CELLS)
    assert [row.styles[0].header for row in first.rows] == [True, False, False]


@pytest.mark.parametrize("last", ["| Yew | 4", "| Yew |"])
@pytest.mark.parametrize("table", [TABLE, "+-----+----+\n| Hut | N  |\n+-----+----+\n| Ash | 12 |\n"])
def test_a_file_that_stops_inside_a_row_warns(table, last):
    with pytest.warns(UserWarning, match="cut short"):
        tablecrf.extract(f"{table}{last}".encode())


@pytest.mark.filterwarnings("error")
def test_a_whole_last_row_needs_no_line_break():
    assert len(tablecrf.extract(f"{TABLE}| Yew | 4 |".encode())[0].rows) == 3
