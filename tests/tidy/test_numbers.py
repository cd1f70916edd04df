import random
from datetime import date
from decimal import Decimal

import pytest

from tests.schema.helpers import from_csv, from_html, names


def tidied(header, cells, **options):
    """A table with a column of names, then one with these cells."""
    lines = [f"D Item {chr(97 + at)}|{cell}" for at, cell in enumerate(cells.split("|"))]
    (table,) = from_csv("\n".join([f"H Thing|{header}", *lines]), **{"tidy": True, **options})
    return table


def shown(table, at=1):
    return "|".join("" if row[at] is None else str(row[at]) for row in table.rows)


@pytest.mark.parametrize(
    ("header", "cells", "values", "unit"),
    [
        ("Height", "30 m|4.5 m", "30|4.5", "m"),
        ("Tower", "30m|45m", "30|45", "m"),
        ("Population", "4.2m|30m", "4200000|30000000", None),
        ("Cap", "$4.2M|$0.5bn|$900", "4200000|500000000|900", "$"),
        ("Umsatz", "2,5 Mio. €|1,25 Mrd. €", "2500000|1250000000", "€"),
        ("Budget", "4,2 M€|800 k€", "4200000|800000", "€"),
        ("Output", "3 billion|1.1 million", "3000000000|1100000", None),
        ("Loss", "$(1.2) million|$3 million", "-1200000|3000000", "$"),
        ("Fine", "1.2345K|2K", "1234.5|2000", None),
        ("価格", "4万4800円|3万円|1億2000万円|980円", "44800|30000|120000000|980", "円"),
        ("Выручка", "1,5 млн руб.|300 тыс. руб.", "1500000|300000", "руб."),
        ("Trip", "12 miles|1 mile|0", "12|1|0", "miles"),
        ("Plan", "$15/month|$9/month", "15|9", "$/month"),
        ("Zins", "4,5 Prozent|5,25 Prozent", "4.5|5.25", "%"),
        ("Area", "12 m²|1,400 m²", "12|1400", "m²"),
        ("Margin", "429 runs|12 runs|1 run", "429|12|1", "runs"),
        ("Rating", "7.4/10|8/10", "7.4|8", "/10"),
        ("Rank", "#3|#11", "3|11", None),
        ("Finish", "1st|2nd|T3|=3|5th", "1|2|3|3|5", None),
        ("Rang", "1er|2e|3e", "1|2|3", None),
        ("Cups", "1 ¼|½|2|2 1/2|3/4|⅓", "1.25|0.5|2|2.5|0.75|0.333333", None),
        ("Change", "▲ 3|▼ 2|▼ -1|4 ↓", "3|-2|-1|-4", None),
        ("Revenue", "▲ $3 billion|▼ $2 billion", "3000000000|2000000000", "$"),
        ("増減", "▲1.2億円|3億円", "-120000000|300000000", "円"),
        ("Amount", "20.50 Dr|7.00 Cr|3.00 DR", "-20.50|7.00|-3.00", None),
        ("Amount", "Dr 20.50|Cr 7.00", "-20.50|7.00", None),
        ("(Goals)", "(85)|(0)|-", "85|0|", None),
        ("Built", "1920?|c. 1850", "1920|1850", None),
        ("Sales", "120 Cr|45 Cr", "120|45", "Cr"),
        ("Year", "2004\\1\\|2005|2006 \\2\\", "2004|2005|2006", None),
        ("Receita", "R$ 2,5 mi|R$ 1,2 bi", "2500000|1200000000", "R$"),
        ("Lorry", "3.5T|7.5T", "3.5|7.5", "T"),
        ("Replies", "950|1.2 K|870", "950|1200|870", None),
        ("Price", "50p|£1.20|£3.00", "0.50|1.20|3.00", "£"),
        ("Streams", "1.2B|850M|12K", "1200000000|850000000|12000", None),
        ("Seats", "$9/user|$12/user", "9|12", "$/user"),
        ("Length", "~40 km|approx. 12 km", "40|12", "km"),
    ],
)
def test_numbers(header, cells, values, unit):
    table = tidied(header, cells)
    assert (shown(table), table.columns[1].unit) == (values, unit)
    assert table.columns[1].type != "text" and len(table.columns) == 2


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("Seat", "12K|14K|30K"),
        ("Where", "12K|14A|3B"),
        ("Flat", "12|14|15|16|17|18|19|20|12a"),
        ("Resolution", "4K|8K"),
        ("Video", "1080p|720p"),
        ("Decade", "1980s|1990s"),
        ("Signal", "3G|4G|5G"),
        ("Games", "1896 Athens|1900 Paris|1904 London"),
        ("Day", "22 June|16 June|17 June"),
        ("Played", "1/2|3/4|1/8"),
        ("Score", "3/4|1/2"),
        ("Weight", "6-7 kg|8-9 kg"),
        ("Height", "5 ft 6 in|6 ft 1 in"),
        ("Colour", "#123456|#654321"),
        ("Dose", "10³|10⁶|Unknown"),
        ("Event", "5 km|10 km"),
        ("Weight", "7.9 oz (M), 6.6 oz (W)"),
        ("Unit", "1,000|1,000|Years|1,000"),
        ("Zip", "01234|02345|Unknown"),
        ("Size", "512B|12K|3M|900B"),
        ("Size", "1.5K|3.2M"),
        ("Total", "512B|12K|3M"),
        ("Kind", "401k|403b|457b"),
        ("Kind", "401k|529|457"),
        ("Run", "5K|10K|5M"),
        ("Clause", "10.1|10.1B|10.2"),
        ("Price", "99p|1.20|2.50|75p"),
        ("Price", "99 c|1.20|2.50"),
        ("Listens on", "22|80|443|25|110|143|993|995|53|21|23|123|8080/tcp"),
        ("Listens on", "80/tcp|443/tcp"),
        ("Level", "C2|C1"),
        ("Paper", "5 May 2020 minutes|9 June 2020 agenda"),
        ("Terminal", "T1|T2"),
        ("Income", "45,200 B|51,000 B|38,900"),
        ("Employees", "125|141 m|152"),
        ("Revenue ($m)", "1.2bn|340|900"),
        ("Amount", "120.00 D|45.00 C|80.00 D"),
        ("Betrag", "120,00 S|45,00 H"),
        ("Latitude", "12.5 N|45.1 S"),
        ("Weight", "12st|14st|11st"),
        ("销量", "3万5|2万8"),
        ("Street", "5th|42nd"),
        ("Visitas", "5 mil|2 mil"),
        ("Grade given", "A|B|1|C|2"),
        ("Answer", "12|red|soon|14|never again"),
    ],
)
def test_what_is_in_doubt_stays_text(header, cells):
    table = tidied(header, cells)
    assert (shown(table), len(table.columns), table.columns[1].type) == (cells, 2, "text")


@pytest.mark.parametrize(
    ("header", "values", "warnings"),
    [("Change", "3|-2", 0), ("Price", "3|2", 0), ("1D", "3|-2", 1), ("2020", "3|2", 1)],
)
def test_an_arrow_that_may_be_a_sign_or_a_trend_warns(header, values, warnings):
    table = tidied(header, "▲ 3|▼ 2")
    assert (shown(table), len(table.warnings)) == (values, warnings)


def test_the_percentage_of_a_fall_is_negative():
    table = tidied("Change", "▲ 1.20 (0.5%)|▼ 2.10 (1.1%)|-0.30 (0.2%)")
    assert (shown(table), shown(table, 2)) == ("1.20|-2.10|-0.30", "0.5|-1.1|-0.2")


def test_a_doubtful_arrow_names_its_rows_and_column():
    (warning,) = tidied("1D", "▲ 3|▼ 2|▼ 1").warnings
    assert (warning.rows, warning.columns) == ((3, 4), ("_1d",))


@pytest.mark.parametrize(
    "cells", ["120.50 D|300.00|45.10", "120,50 S|300,00|45,10", "12.5 W|3.1|4.5", "120.50 d|300.00 c|80.00"]
)
def test_a_letter_that_may_be_a_minus_is_no_flag(cells):
    assert shown(tidied("Position", cells)) == cells


def test_moles_are_not_millions():
    assert shown(tidied("Solution", "0.1M|0.5M|2M")) == "0.1|0.5|2"


def test_kelvins_are_not_thousands():
    table = tidied("Light", "2,700K|6,500K")
    assert (shown(table), table.columns[1].unit) == ("2700|6500", "K")


def test_the_language_says_what_a_billion_is():
    assert shown(tidied("Schulden", "2 Billionen|1 Billion", locale="de")) == f"{2 * 10**12}|{10**12}"
    assert shown(tidied("Visitas", "5 mil|2,5 mil", locale="es")) == "5000|2500"


def test_another_column_settles_the_decimal_mark_of_a_magnitude():
    (table,) = from_csv("H Ort|Umsatz|Quote\nD Ulm|1,250 Mio.|4,5\nD Jena|2,125 Mio.|3,25", tidy=True)
    assert shown(table) == "1250000|2125000"


def test_units_that_differ_get_a_column():
    table = tidied("Value", "500 g|1.2 kg|3|4%")
    assert (names(table), table.columns[2].header) == (["thing", "value", "value_unit"], "Value unit")
    assert (shown(table), shown(table, 2)) == ("500|1.2|3|4", "g|kg||%")


@pytest.mark.parametrize(
    ("cells", "first", "word", "second"),
    [
        ("1,204 (41.3%)|877 (9.0%)", "1204|877", "percent", "41.3|9.0"),
        ("7.9 ± 0.4 kg|8.1 +/- 0.2 kg", "7.9|8.1", "margin", "0.4|0.2"),
        ("50 kg (110 lbs)|60 kg (132 lbs)", "50|60", "lbs", "110|132"),
        ("24.0 (75.2)|−5.9 (21.4)", "24.0|-5.9", "second", "75.2|21.4"),
        ("8 May 1979 (age 35)|2 June 1984 (aged 29)", "1979-05-08|1984-06-02", "age", "35|29"),
        ("10,221 (2011 census)|4,100", "10221|4100", "note", "2011 census|"),
        ("09/16/2020 as of 09/15/2020|09/17/2020", "2020-09-16|2020-09-17", "note", "as of 09/15/2020|"),
        (
            "2020-01-05 2:00 PM, if dry|2020-01-06",
            "2020-01-05 14:00:00|2020-01-06 00:00:00",
            "note",
            "if dry|",
        ),
        ("₹12 L|₹1.2 Cr", "12|1.2", "unit", "₹ L|₹ Cr"),
        ("125 g|1|2", "125|1|2", "unit", "g||"),
        ("100 Mbps|20 MBps", "100|20", "unit", "Mbps|MBps"),
        ("1871|Unknown|1904", "1871||1904", "note", "|Unknown|"),
        ("1.2 (0.9–1.5)|1.4", "1.2|1.4", "note", "0.9–1.5|"),
        ("2020-05-01 (3 days)|2020-06-01 (4 days)", "2020-05-01|2020-06-01", "days", "3|4"),
        ("12%|<1%|3%", "12||3", "note", "|<1%|"),
        ("12.5|F|F|F|7.1", "12.5||||7.1", "note", "|F|F|F|"),
        ("2020-01-05|pending|2020-03-01", "2020-01-05||2020-03-01", "note", "|pending|"),
    ],
)
def test_a_second_column(cells, first, word, second):
    table = tidied("X", cells)
    assert (names(table), shown(table), shown(table, 2)) == (["thing", "x", f"x_{word}"], first, second)


def test_the_only_column_of_labels_keeps_its_units():
    (table,) = from_csv("H Term|Rate\nD 15 years|4.1\nD 30 years|4.9", tidy=True)
    assert shown(table, 0) == "15 years|30 years"
    (table,) = from_csv("H Age|People\nD 83|41\nD 84|39\nD 85+|212", tidy=True)
    assert shown(table, 0) == "83|84|85+"


def test_the_record_of_an_infobox():
    text = "D Height|1.88 m (6 ft 2 in)\nD Born|3 May 1990 (age 34) Leeds\nD Fee|£4.5m\nD Club|1. FC Ulm"
    (table,) = from_html(text, "attribute_value", tidy=True)
    assert table.rows == [
        (Decimal("1.88"), "6 ft 2 in", date(1990, 5, 3), 34, "Leeds", 4_500_000, "1. FC Ulm")
    ]


def test_totals_are_read_like_their_records():
    (table,) = from_csv(
        "H Ward|Area|Votes\nD a|2 ha|10 (40%)\nD b|3 ha|15 (60%)\nA Total|5 ha|25 (100%)", tidy=True
    )
    assert table.aggregates == [("Total", 5, 25, 100)]


def test_a_forced_type_is_not_overruled():
    assert shown(tidied("Weight", "1 kg|2 kg", types={"weight": "text"})) == "1 kg|2 kg"
    assert shown(tidied("Weight", "1 kg|2 kg", infer_types=False)) == "1 kg|2 kg"


def test_a_multiplied_column_has_no_scale_on_top():
    assert tidied("Sales ($ millions)", "$4.2M|$3M").columns[1].scale is None


def test_na_and_flags_work_without_tidy():
    table = tidied("Depth", "12|-999|Unknown", tidy=False, na=["-999", "Unknown"])
    assert (shown(table), [mark.text for mark in table.marks]) == ("12||", ["-999", "Unknown"])
    table = tidied("Rate", "12.5 p|F|7.1|[c]|-|3.0E", tidy=False, flags=True)
    assert (shown(table), shown(table, 2)) == ("12.5||7.1|||3.0", "p|F||c||E")
    assert shown(tidied("Weight", "1 kg|2 kg", tidy=False, flags=True)) == "1 kg|2 kg"


def test_a_missing_code_may_be_printed_with_decimals():
    assert shown(tidied("Depth", "1.5|-999.0|-999.5", tidy=False, na=["-999"])) == "1.5||-999.5"


def test_every_figure_may_have_a_flag():
    table = tidied("2023", "12.5 p|7.1 p", tidy=False, flags=True)
    assert (shown(table), shown(table, 2)) == ("12.5|7.1", "p|p")


def test_magnitudes_are_exact():
    chance = random.Random(1)
    numbers = [Decimal(chance.randrange(1, 10**6)).scaleb(-2) for _ in range(25)]
    endings = [chance.choice([("K", 3), ("M", 6), ("B", 9), (" million", 6)]) for _ in numbers]
    table = tidied("Revenue", "|".join(f"${number:,}{end}" for number, (end, _) in zip(numbers, endings)))
    assert [row[1] for row in table.rows] == [n * 10**power for n, (_, power) in zip(numbers, endings)]


def test_no_digit_is_lost_whatever_the_cells():
    chance = random.Random(2)
    around = ["{}", "{}", "{}", "{} kg", "${}", "{}%", "#{}", "~{}", "<{}", "{} (4%)", "{} ± 2", "{}a"]
    around += ["{} (est)", "▼ {}", "{}-9", "({})", "{} p", "x{}"]
    for _ in range(150):
        numbers = chance.sample(range(101, 999), 5)
        forms = chance.sample(around, 2)
        table = tidied("X", "|".join(chance.choice(forms).format(number) for number in numbers))
        assert all(str(number) in str(row) for number, row in zip(numbers, table.rows, strict=True))
