import random
from datetime import date, datetime
from decimal import Decimal

import pytest

from tablecrf.errors import UsageError
from tablecrf.table import COLUMN_TYPES
from tests.schema.types.lossless import check_cell, check_column
from tests.schema.types.typing_support import raw, shown, typed, typed_table


@pytest.mark.parametrize(
    "texts",
    [
        "Yes|NO",
        "true|FALSE",
        "Y|N",
        "ja|nein",
        "Sí|No",
        "SIM|NÃO",
        "ano|ne",
        "是|否",
        "✓|✗",
        "✔️|x",
        "yes*|no",
    ],
)
def test_booleans(texts):
    assert typed(texts).values == [True, False]


@pytest.mark.parametrize("texts", ["N|S|N", "N|N", "T|F", "M|F", "yes|nein", "Da|Da"])
def test_letters_and_mixed_languages_are_not_booleans(texts):
    assert shown(typed(texts)) == texts


def test_booleans_with_other_values():
    assert typed("Yes|n/a||No").values == [True, None, None, False]
    assert "'Maybe'" in typed("Yes|No|Maybe").warnings[0]
    assert typed(raw("NO|SI", "Country")).type == "text"


def test_text_loses_only_its_footnote_marks():
    column = typed("Fenwick†|A*||n/a|Paris[1][2]")
    assert column.values == ["Fenwick", "A*", None, "n/a", "Paris"]
    assert column.marks == [(0, "†"), (4, "[1]"), (4, "[2]")]
    assert typed("1|,* *").type == "text"
    assert typed("Adler**|Krone****").values == ["Adler**", "Krone****"]


@pytest.mark.parametrize(
    ("texts", "totals", "kind", "values", "marks"),
    [
        ("2020|2021", "Total", "integer", "2020|2021|Total", [(2, "Total")]),
        ("2021-03-04", "All days", "date", "2021-03-04|All days", [(1, "All days")]),
        ("2|3", "2.5|5.0*", "integer", "2|3|2.5|5", [(3, "*")]),
        ("400|600", "1.000", "integer", "400|600|1000", []),
        ("400|600", "All|1.000", "integer", "400|600|All|1000", [(2, "All")]),
        ("2|2|3", "2.333", "integer", "2|2|3|2.333", []),
        ("1,5|2", "1.003", "decimal", "1.5|2|1003", []),
        ("40|60", "100%", "integer", "40|60|100", [(2, "%")]),
        ("$4|$6", "12%", "integer", "4|6|12%", [(2, "12%")]),
        ("Yes|No", "1", "boolean", "True|False|1", [(2, "1")]),
        ("4|6", "n/a", "integer", "4|6|", [(2, "n/a")]),
        ("|", "12", "integer", "||12", []),
    ],
)
def test_the_records_decide_and_aggregates_lose_nothing(texts, totals, kind, values, marks):
    column = typed(raw(texts, totals=totals))
    assert (column.type, shown(column), column.marks) == (kind, values, marks)


def test_stored_values_are_not_read_again():
    column = typed(raw("1.234|2", stored=[Decimal("1.234"), 2], unit="€"), language="de")
    assert (column.type, column.values, column.unit) == ("decimal", [Decimal("1.234"), Decimal(2)], "€")
    moments = [date(2021, 3, 4), datetime(2021, 3, 5, 10)]
    assert shown(typed(raw(map(str, moments), stored=moments))) == "2021-03-04 00:00:00|2021-03-05 10:00:00"


def test_texts_among_stored_values():
    column = typed(raw("12|#N/A|1,5|7 p", stored=[12, None, None, None]))
    assert (column.type, shown(column), column.marks) == ("decimal", "12||1.5|7", [(1, "#N/A"), (3, "p")])
    assert typed(raw("20817|01432", stored=[20817, None])).values == ["20817", "01432"]
    assert typed(raw("20817|33101", "Postcode", stored=[20817, 33101])).type == "text"
    assert "'closed'" in typed(raw("1|2|closed", stored=[1, 2, None])).warnings[0]
    assert "different units" in typed(raw("7%|0.125", stored=[7, None], unit="%")).warnings[0]
    assert "different types" in typed(raw("1|2021-03-04", stored=[1, date(2021, 3, 4)])).warnings[0]


def test_stored_percentages_among_other_numbers_keep_their_sign():
    column = typed(raw("620|12%", stored=[620, 12], unit="%"))
    assert (column.values, column.unit, column.marks) == ([620, 12], None, [(1, "%")])
    assert "'12%'" in column.warnings[0]


@pytest.mark.parametrize(
    ("texts", "kind", "values"),
    [
        ("007|12.0", "integer", "7|12"),
        ("1.204|2.500", "integer", "1204|2500"),
        ("1.1|1.10|12E3", "decimal", "1.1|1.10|12000"),
        ("$5|€6", "decimal", "5|6"),
        ("1|0|n/a", "boolean", "True|False|"),
        ("20210304", "date", "2021-03-04"),
        ("2021-03-04 00:00:00", "date", "2021-03-04"),
        ("2021-03-04", "timestamp", "2021-03-04 00:00:00"),
        ("45019", "date", "2023-04-03"),
        ("45021.4270833333", "timestamp", "2023-04-05 10:15:00"),
        ("3:42", "time", "03:42:00"),
        ("1,234|n/a", "text", "1,234|n/a"),
        ("-|", "integer", "|"),
    ],
)
def test_forced_types(texts, kind, values):
    column = typed(raw(texts, "Unit Price"), types={"unit price": kind})
    assert (column.type, shown(column)) == (kind, values)


@pytest.mark.parametrize(
    ("texts", "kind"),
    [
        ("1|2.5", "integer"),
        ("a|b", "decimal"),
        ("2021-03-04 10:00", "date"),
        ("2", "boolean"),
        ("99:99", "time"),
    ],
)
def test_a_value_that_does_not_fit_a_forced_type_keeps_the_column_text(texts, kind):
    column = typed(texts, types={"C": kind})
    assert (column.type, shown(column), len(column.warnings)) == ("text", texts, 1)


def test_without_inference_only_forced_columns_are_typed():
    columns = typed_table(raw("1", name="a"), raw("2", name="b"), infer_types=False, types={"b": "integer"})
    assert [column.values for column in columns] == [["1"], [2]]


def test_a_wrong_locale_is_a_usage_error():
    with pytest.raises(UsageError, match="locale"):
        typed("1", locale="xx")


PIECES = r"0 1 7 12 25 000 345 2021 , . . - - / : : ( ) % $ € * [p] ¹ e E + Z T pm Mar 年 ３ n/a yes no \ '"


def test_any_column_keeps_its_promises():
    generator = random.Random(1)
    kinds = set()
    for _ in range(6000):
        pieces = generator.choices([*PIECES.split(), " ", "2021-03-04", "10:30"], k=generator.randint(1, 5))
        texts = ["".join(piece for piece in pieces if generator.random() < 0.9).strip() for _ in range(4)]
        source = raw(texts[:3], totals=texts[3])
        forced = {"c": generator.choice(COLUMN_TYPES)} if generator.random() < 0.3 else {}
        column = typed(source, language=generator.choice(["", "de", "ja"]), types=forced)
        check_cell(texts[0])
        check_column(source, column)
        kinds.add(column.type)
    assert kinds == set(COLUMN_TYPES)
