"""What the rest of a document settles is no guess, and only a real doubt may make a value wrong."""

from datetime import date
from decimal import Decimal

import pytest

from tablecrf.messages import Harm
from tests.schema.helpers import as_html, extraction
from tests.schema.types.typing_support import raw, shown, typed


def first_of_two(cells, others, header="Seen", language="", **options):
    """The first value of a table, and the causes of its warnings, on a page with another table."""
    tables = [
        as_html(
            [["Place", header], *([f"Town {chr(65 + at)}", cell] for at, cell in enumerate(each.split("|")))]
        )
        for each in (cells, others)
    ]
    lines = {at: ("vertical", "H" + "D" * len(each.split("|"))) for at, each in enumerate((cells, others))}
    table = extraction(f"<html lang='{language}'>{'<p>Next</p>'.join(tables)}", lines, **options).tables[0]
    return table.rows[0][1], [warning.cause for warning in table.warnings]


@pytest.mark.parametrize(
    ("cells", "others", "language", "value"),
    [
        ("674,538|1,200", "1,204,330|7", "", 674538),
        ("674,538|1,200", "1,204,330|7", "de", 674538),
        ("674.538|1.200", "1.204.330|7", "en", 674538),
        ("674,538|1,200", "1,5|22,75|3,1", "", Decimal("674.538")),
        ("03/04/2021|01/02/2021", "25/09/2021|01/01/2021", "en", date(2021, 4, 3)),
        ("03/04/2021|01/02/2021", "09/25/21|01/01/21", "en-GB", date(2021, 3, 4)),
    ],
)
def test_another_table_settles_it(cells, others, language, value):
    assert first_of_two(cells, others, language=language) == (value, [])
    assert first_of_two(cells, others, language=language, table="0") == (value, [])


@pytest.mark.parametrize(
    ("cells", "others", "header"),
    [
        ("674,538|1,200", "7|8", "Seen"),
        ("674,538|1,200", "1,204,330|1.204.330", "Seen"),
        ("9.990|1.200", "1.1|2", "Seen"),
        ("9.990|1.200", "1.1|1.2|1.3", "Preis"),
        ("9.990|1.200", "1.1|1.2|1.3", "Population"),
        ("03/04/2021|01/02/2021", "25.09.2021|01.01.2021", "Seen"),
        ("03/04/2021|01/02/2021", "25/09/2021|09/25/2021", "Seen"),
    ],
)
def test_weak_or_mixed_evidence_leaves_a_guess(cells, others, header):
    (cause,) = first_of_two(cells, others, header)[1]
    assert cause.startswith("guessed")


@pytest.mark.parametrize(
    ("header", "cells", "harm"),
    [
        ("Filed", "9/15/22|4/26/98", Harm.FORM),
        ("Filed", "9/15/45|4/26/98", Harm.WRONG),
        ("Born", "9/15/22|4/26/98", Harm.WRONG),
    ],
)
def test_a_short_year_is_a_doubt_only_near_the_turn(header, cells, harm):
    assert [warning.harm for warning in typed(raw(cells, header)).warnings] == [harm]


@pytest.mark.parametrize(("other", "harm"), [("0.07", Harm.WRONG), ("1200", Harm.FORM)])
def test_a_percentage_among_stored_amounts_is_no_doubt(other, harm):
    column = typed(raw(f"5%|{other}", stored=[5, Decimal(other)]))
    assert [warning.harm for warning in column.warnings] == [harm]


@pytest.mark.parametrize(
    ("header", "values", "harms"),
    [
        ("Change", "7|4|-5", []),
        ("Number of sites", "7|4|(5)", [Harm.FORM]),
        ("Other", "7|4|-5", [Harm.WRONG]),
    ],
)
def test_the_header_says_whether_a_lone_bracket_may_be_a_footnote(header, values, harms):
    column = typed(raw("7|4|(5)", header))
    assert (shown(column), [warning.harm for warning in column.warnings]) == (values, harms)


@pytest.mark.parametrize("cells", ["99p|1.20|2.50|75p", "99 p|1.20", "7th out of 80"])
def test_pence_are_no_flag_and_a_rank_is_no_date(cells):
    assert typed(cells).type == "text"


@pytest.mark.parametrize("flag", [" bep", " de", " Po", "Pe", " (Rv)"])
def test_flags_of_several_letters_in_portuguese(flag):
    column = typed(f"12,5{flag}|3,4|7,1 Rc", language="pt")
    assert (shown(column), column.marks) == ("12.5|3.4|7.1", [(0, flag.strip()), (2, "Rc")])
