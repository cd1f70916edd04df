from datetime import date

import pytest
from babel.dates import format_date

from tests.schema.types.typing_support import raw, shown, typed, typed_table


@pytest.mark.parametrize(
    "text",
    [
        "2021-03-04",
        "2021/3/4",
        "2021. 03. 04.",
        "04.03.2021",
        "4. 3. 2021",
        "4 March 2021",
        "4TH MARCH 2021",
        "Thursday, the 4th of March, 2021",
        "Mar. 4, 2021",
        "04-Mar-2021",
        "04MAR2021",
        "04. Mrz 2021",
        "2021-Mar-04",
        "4. MÄRZ 2021",
        "quinta-feira, 4 de marco de 2021",
        "4 марта 2021 г.",
        "2021年3月4日(木)",
        "令和３年３月４日",
        "民國110年3月4日",
        "2021년 3월 4일",
        "٤ مارس ٢٠٢١",
        "4 March 2021[2]",
    ],
)
def test_spellings_of_a_date(text):
    column = typed(text)
    assert (column.values, column.warnings) == ([date(2021, 3, 4)], [])


LOCALES = "en_US en_GB de fr es pt it nl pl cs hr ru tr sv da nb fi hu ro el id ca hi ja zh ko"


@pytest.mark.parametrize("width", ["medium", "long", "full"])
@pytest.mark.parametrize("locale", LOCALES.split())
def test_what_babel_prints_reads_back(locale, width):
    days = [date(1990 + month, month, 2 * month + 1) for month in range(1, 13)]
    texts = [format_date(day, width, locale=locale) for day in days]
    assert typed(texts).values == days, texts


@pytest.mark.parametrize(
    ("columns", "settings", "first", "warns"),
    [
        (["03/04/2021|25/09/2021"], {"language": "en-US"}, "2021-04-03", False),
        (["03/04/2021|09/25/2021"], {"locale": "en-GB"}, "2021-03-04", False),
        (["03/04/2021", "25/09/2021"], {"language": "en-US"}, "2021-04-03", False),
        (["03/04/2021", "25/09/2021"], {"locale": "en-US"}, "2021-03-04", False),
        (["03/04/2021"], {"language": "en-GB"}, "2021-04-03", False),
        (["03/04/2021"], {"language": "pt"}, "2021-04-03", False),
        (["03/04/2021"], {"language": "en-US"}, "2021-03-04", False),
        (["03/04/2021"], {"language": "en"}, "2021-03-04", True),
        (["03/04/2021", "£5"], {}, "2021-04-03", True),
        (["03/03/2021"], {}, "2021-03-03", False),
        (["11/01/2021|02/02/2021|09/02/2021|01/03/2021"], {}, "2021-01-11", True),
        ([raw("03/04/2021", "Date (DD/MM/YYYY)")], {"language": "en-US"}, "2021-04-03", False),
        ([raw("03/04/2021", "Fecha")], {}, "2021-04-03", True),
        (["25/03/21"], {}, "2021-03-25", True),
        (["21/03/25"], {"language": "ja"}, "2021-03-25", True),
        (["5-Jan-68"], {}, "1968-01-05", True),
        ([raw("25/03/45", "Date of birth")], {}, "1945-03-25", True),
        ([raw("20210304", "Date")], {}, "2021-03-04", False),
        (["3 listopada 2021"], {"language": "hr"}, "2021-10-03", False),
        (["3 listopada 2021|4 grudnia 2021"], {}, "2021-11-03", False),
    ],
)
def test_dates_that_read_two_ways(columns, settings, first, warns):
    column = typed_table(*columns, **settings)[0]
    assert (str(column.values[0]), bool(column.warnings)) == (first, warns)


@pytest.mark.parametrize(
    ("texts", "kind", "values", "unit"),
    [
        ("9:30|14:05:09.25", "time", "09:30:00|14:05:09.250000", None),
        ("12:15 AM|12:00 p.m.|7pm|7.30 pm", "time", "00:15:00|12:00:00|19:00:00|19:30:00", None),
        ("14h05|9.30 Uhr|午後2時05分", "time", "14:05:00|09:30:00|14:05:00", None),
        ("10:40 PM PST|7:47 PM PST", "time", "22:40:00|19:47:00", "PST"),
        (
            "March 3, 2020 at 4:05 PM|4 March 2020",
            "timestamp",
            "2020-03-03 16:05:00|2020-03-04 00:00:00",
            None,
        ),
        ("27/11/2015 - 06:39", "timestamp", "2015-11-27 06:39:00", None),
        ("2021-03-04T10:00:00Z", "timestamp", "2021-03-04 10:00:00", "UTC"),
        ("2021-03-04 10:00:00-05:00", "timestamp", "2021-03-04 10:00:00", "-05:00"),
        ("Thu, 04 Mar 2021 10:00:00 GMT", "timestamp", "2021-03-04 10:00:00", "GMT"),
    ],
)
def test_times_and_timestamps(texts, kind, values, unit):
    column = typed(texts)
    assert (column.type, shown(column), column.unit, column.warnings) == (kind, values, unit, [])


def test_dates_as_exports_write_them():
    assert typed("2021-03-04 00:00:00|").values == [date(2021, 3, 4), None]
    assert "day numbers" in typed(raw("45019|45057", "Order date")).warnings[0]
    assert typed(raw("45019|45057", "Sales to date")).warnings == []


def test_several_offsets_become_utc_and_are_kept():
    column = typed("2021-03-04T10:00+01:00|2021-07-04T10:00+02:00")
    assert (shown(column), column.unit) == ("2021-03-04 09:00:00|2021-07-04 08:00:00", "UTC")
    assert column.marks == [(0, "+01:00"), (1, "+02:00")]
    assert "moved to UTC" in column.warnings[0]


@pytest.mark.parametrize(
    ("texts", "header"),
    [
        ("2020-01|2020-02", "Month"),
        ("Jan 2020|Feb 2020", None),
        ("Jan-20|Feb-20", None),
        ("March 3|April 12", "Date"),
        ("1.2.10|1.3.12", None),
        ("10-12-14|11-01-09", "Sort code"),
        ("3:42|4:08", None),
        ("2:03:59|2:04:11", "Time"),
        ("12:30|14:19", "Duration"),
        ("14:19|37:58", None),
        ("21:15|19:21", "Ergebnis"),
        ("09:00-17:00|10:00-12:00", None),
        ("1402/05/12|1402/06/01", None),
    ],
)
def test_look_alikes_stay_text(texts, header):
    column = typed(raw(texts, header))
    assert (column.type, shown(column), column.warnings) == ("text", texts, [])


@pytest.mark.parametrize(
    ("texts", "quoted"),
    [
        ("2021-02-30|2021-02-03|2021-02-04", "'2021-02-30'"),
        ("25/09/2021|26/09/2021|09/27/2021", "'09/27/2021'"),
        ("4 March 2021|March 2021|5 March 2021", "'March 2021'"),
        ("4 March 2021|7–9 July 2021|5 March 2021", "'7–9 July 2021'"),
        ("2021-03-04 10:00 EST|2021-07-04 10:00 EDT", "time zones"),
        ("2021-03-04 10:00Z|2021-07-04 10:00", "time zones"),
        ("10:00:00.1234567|10:00:01|10:00:02", "1234567"),
        ("3 listopada 2021", "language"),
    ],
)
def test_a_doubt_keeps_every_text_and_says_why(texts, quoted):
    column = typed(texts)
    assert (column.type, shown(column)) == ("text", texts)
    assert quoted in column.warnings[0]


def test_a_currency_suggests_the_order_from_either_side_of_the_dates():
    dates, prices = "03/04/2021|05/02/2021", "£1,200|£3,400"
    assert shown(typed_table(dates, prices)[0]) == "2021-04-03|2021-02-05"
    assert shown(typed_table(prices, dates)[1]) == "2021-04-03|2021-02-05"
