"""The title and the notes that a table takes from the page around it."""

import pytest

import tablecrf

TABLE = """<table><tr><th>Branch<th>2024<th>2023<tr><td>Ash<td>400<td>380<tr><td>Elm<td>900<td>720
<tr><td>Oak<td>250<td>310</table>"""
PROSE = "<p>The branches opened late this year, and some of them were closed for repairs in the spring.</p>"


def tables(body):
    return tablecrf.extract(f"<title>site-2024</title>{body}".replace("TABLE", TABLE).encode())


@pytest.mark.parametrize(
    ("above", "title", "notes"),
    [
        ("<h2>Daily figures</h2><p><b>Loans</b></p>", "Loans", []),
        ("<center>Loans</center>(In millions)", "Loans", ["(In millions)"]),
        ("<style>.t{font-weight:700}</style><div><span class=t>Loans</span></div>", "Loans", []),
        ("Welcome<br><b>Loans:</b><br>", "Loans", []),
        ("<p><b>Acme Inc.<br>Loans<br>Years ended May 31</b>", "Loans", ["Years ended May 31"]),
        ("<p><b>Loans</b><p><b>Acme Corporation</b>", "Loans", []),
        ("<p><b>Loans</b><p><b>3 May 2024</b>", "Loans", ["3 May 2024"]),
        ("<h2>Loans</h2><p><b>Last updated at noon</b>", "Loans", ["Last updated at noon"]),
        ("<h2>Loans</h2><p><b>2024-05-03</b>", "Loans", ["2024-05-03"]),
        ("<h2>Loans</h2><p><b>2024</b>", "2024", []),
        ("<p><b>Statement of<br>Loans</b>", "Statement of Loans", []),
        ("<h2>Results</h2><p>Table 3<p>Loans", "Table 3 Loans", []),
        ("<h2>Results</h2><p>Table 3: Loans<p><b>By branch</b>", "Table 3: Loans", ["By branch"]),
        ("<h2>Loans</h2><p>Table 3 shows them.", "Loans", ["Table 3 shows them."]),
        ("<table><tr><td><b>Loans</b></table>", "Loans", []),
        ("<h2>Loans</h2><p><b>All</b> branches", "Loans", ["All branches"]),
        ("<h2>Loans</h2><p><a href=/x><b>Download</b></a>", "Loans", []),
        ("<h2>Loans</h2><p hidden><b>Loading</b><p><script>var b</script>", "Loans", []),
        ("<h2>Loans</h2><nav><b>Menu</b></nav>", "Loans", []),
        ("<h2>Loans</h2><p><b>Careful</b>" + PROSE * 6, "Loans", []),
        ("<h2>Results</h2><figure><figcaption>Loans</figcaption>", "Loans", []),
        ("<h2>Loans</h2><p><b>Share this story</b></p><aside>", "Loans", []),
        ("<h2>Loans</h2><b>Contact:</b><br>The desk", "Loans", ["Contact:", "The desk"]),
        (f"<h2>Loans</h2><b>Table 3</b>{PROSE}", f"Table 3 {PROSE[3:-4]}", []),
        ("<p style='font-size:30pt'>Acme Inc.<p style='font-size:20pt'>Loans", "Loans", []),
        ("<h2>Loans</h2><p style='font-size:16pt'>Read on.", "Loans", ["Read on."]),
        ("<style>p,table{font-size:16pt}</style><h2>Loans</h2><p>All branches", "Loans", ["All branches"]),
        (PROSE, "site-2024", []),
    ],
)
def test_the_lines_above_are_the_title_and_notes(above, title, notes):
    (table,) = tables(f"{above}TABLE")
    assert (table.title, table.notes) == (title, notes)


def test_a_table_with_a_title_of_its_own_keeps_its_name_and_gains_its_unit():
    captioned = TABLE.replace("<table>", "<table><caption>Fines</caption>")
    (table,) = tables(f"<p><b>Loans</b>{PROSE}<p>(In thousands)</p>{captioned}")
    assert (table.name, table.notes, table.columns[1].scale) == ("fines", ["(In thousands)"], 1000)


def test_footnotes_and_the_source_go_to_the_table_above_and_a_title_to_the_one_below():
    first, second = tables(
        "<p><b>Loans</b></p>TABLE<p>* Estimated<p><sup>a</sup>Restated<table><tr><td>(1)<td>Net</table>"
        f"<p><b>Source: the library</b><p><b>2 Fines</b></p>TABLE{PROSE}<p>* Of something else"
    )
    assert first.notes == ["* Estimated", "a Restated", "(1) Net", "Source: the library"]
    assert (second.title, second.notes) == ("2 Fines", [])


def test_without_headings_anything_that_tells_tables_apart_beats_the_title_of_the_page():
    found = tables(
        f"<p><i>Lending</i>{PROSE * 6}TABLE"
        "<p>It was a good year. The following table shows fines by branch (in thousands):</p>TABLE"
        "<p>Visits to each branch were as follows:</p>TABLE"
        "<p>The following is a count of loans:</p>TABLE"
    )
    titles = ["Lending", "Fines by branch", "Visits to each branch", "Count of loans"]
    assert [table.title for table in found] == titles
    assert [table.columns[1].scale for table in found] == [None, 1000, None, None]


def test_an_exception_in_the_line_above_leaves_a_note_and_no_scale():
    note = "(In millions, except shares, in thousands)"
    (table,) = tables(
        f"<div align=center><b>EARNINGS</b></div><div align=center>{note}</div><div>TABLE</div>"
    )
    assert (table.name, table.notes) == ("earnings", [note])
    assert {column.scale for column in table.columns} == {None}


@pytest.mark.parametrize("ending", ["(continued)", "(cont'd)", "(Fortsetzung)"])
def test_a_running_head_gives_way_to_what_the_sentence_announces(ending):
    (table,) = tables(f"<p><b>Annual Review {ending}</b><p>The following table shows loans by branch:TABLE")
    assert table.title == "Loans by branch"


def test_a_table_shares_the_heading_of_the_one_before_unless_it_has_a_large_one():
    found = tables(f"<p><b>Loans</b>TABLE{PROSE}TABLE<div style='font-size:22pt'>FINES</div>TABLE")
    assert [table.title for table in found] == ["Loans", "Loans", "FINES"]
