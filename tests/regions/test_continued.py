import pytest

import tablecrf
from tablecrf.corpus.annotations import Annotation
from tablecrf.corpus.corrections import Corrections
from tablecrf.document import Document
from tablecrf.labels import Placing
from tablecrf.model import shipped_model
from tablecrf.options import Options
from tablecrf.pipeline import extract_document
from tablecrf.values.words import says_continued
from tests.schema.helpers import as_html, headers

HEADER = ["<th>Expense", "<th>Paid", "<th>Due"]
UPPER = [["Roof repairs", "4,200", "390"], ["Boiler service", "610", "58"], ["Cleaning", "340", "325"]]
LOWER = [["Garden upkeep", "1,150", "121"], ["Insurance", "2,080", "199"], ["Lift", "470", "455"]]
BREAK = '<hr style="page-break-after: always">'


def tables(between, lower, upper=UPPER):
    return tablecrf.extract(
        ("<h2>Costs</h2>" + as_html([HEADER, *upper]) + between + as_html(lower)).encode()
    )


@pytest.mark.parametrize("lower", [LOWER, [HEADER, *LOWER]], ids=["bare", "header again"])
@pytest.mark.parametrize(
    "between",
    [
        BREAK,
        f"<p>Page 2 of 9</p>{BREAK}<p><a href='#top'>Table of <b>Contents</b></a></p>",
        f"<p>Annual report | 14</p>{BREAK}<h2>Costs</h2>",
        "<p style='break-after: page'>- 14 -</p>",
        "<div style='page-break-before: always'><p>15</p>",
        "<div class='pagebreak'></div>",
        "<p>Continued</p>",
        "<h2>Costs (cont'd)</h2>",
        "<p>Kosten (Fortsetzung)</p>",
    ],
)
def test_a_table_goes_on_after_the_turn_of_a_page(between, lower):
    (table,) = tables(between, lower)
    assert (table.title, headers(table)) == ("Costs", ["Expense", "Paid", "Due"])
    assert [row[1] for row in table.rows] == [4200, 610, 340, 1150, 2080, 470]


@pytest.mark.parametrize(
    "between",
    [
        "",
        "<p>14</p>",
        f"{BREAK}<p>Second building</p>",
        f"{BREAK}<p>2023</p>",
        f"<p>Table 3</p>{BREAK}",
        "<p style='page-break-before: always'>Building 2</p>",
        f"{BREAK}<p>Notes (continued)</p><p>The annex cost this:</p>",
        "<h2>Junior Suite</h2>",
    ],
)
def test_tables_that_only_look_alike_stay_apart(between):
    assert len(tables(between, [HEADER, *LOWER])) == 2


def test_other_columns_are_another_table():
    assert len(tables(BREAK, [["<th>Expense", "<th>Planned", "<th>Due"], *LOWER])) == 2
    assert len(tables(BREAK, [["Ann", "Cook", "Ely"], ["Bo", "Host", "Hull"], ["Cy", "Cook", "Ayr"]])) == 2


def test_a_table_is_over_at_its_total_unless_it_says_continued():
    upper = [*UPPER, ["Total", "5,150", "773"]]
    assert len(tables(BREAK, [HEADER, *LOWER], upper)) == 2
    assert len(tables(BREAK + "<p>Costs, continued</p>", [HEADER, *LOWER], upper)) == 1


def test_a_total_on_the_last_page_covers_both_pages():
    (table,) = tables(BREAK, [*LOWER, ["Total", "8,850", "1,548"]])
    assert (len(table.rows), table.aggregates, table.warnings) == (6, [("Total", 8850, 1548)], [])


@pytest.mark.parametrize(
    "text",
    [
        "Table 2 continued",
        "Loans, cont’d",
        "Tableau 2 (suite)",
        "Table 2 (continued): by region",
        "续表1",
        "Continued from previous page",
    ],
)
def test_words_that_say_continued(text):
    assert says_continued(text)


@pytest.mark.parametrize(
    "text", ["Sales continued to rise:", "Continued operations", "Suite", "Discontinued"]
)
def test_words_that_do_not(text):
    assert not says_continued(text)


def test_a_corrected_parent_in_a_later_piece_keeps_its_row():
    page = (as_html([HEADER, *UPPER]) + BREAK + as_html(LOWER)).encode()
    line = Annotation("page.html", 1, "vertical", "DDD", placing=Placing(parents={1: 0}))
    found = extract_document(Document("page.html", page), Options(), shipped_model(), Corrections([line]))
    (table,) = found.tables
    assert {row[0]: row[-1] for row in table.rows if row[-1]} == {"Insurance": "Garden upkeep"}
