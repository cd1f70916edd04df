import random
from decimal import Decimal

import pytest
from babel.numbers import format_decimal

from tests.schema.types.typing_support import raw, shown, typed, typed_table


@pytest.mark.parametrize(
    ("texts", "kind", "values"),
    [
        ("0|1|1||0", "integer", "0|1|1||0"),
        ("1,234.00|5.00", "decimal", "1234.00|5.00"),
        ("1.845.300,50|212,04|7", "decimal", "1845300.50|212.04|7"),
        ("1 234 567|12\u202f000", "integer", "1234567|12000"),
        ("12,45,000|86,400", "integer", "1245000|86400"),
        ("13'120.50|1’105.25", "decimal", "13120.50|1105.25"),
        ("−12.4|–0.8|+6|—5.8", "decimal", "-12.4|-0.8|6|-5.8"),
        ("24,80-|1.150,00-|3,12", "decimal", "-24.80|-1150.00|3.12"),
        ("5,078.5|(1,340)", "decimal", "5078.5|-1340"),
        (".625|1.000", "decimal", "0.625|1.000"),
        ("0,125|1,250", "decimal", "0.125|1.250"),
        ("１２５|٣٤٫٥|१२", "decimal", "125|34.5|12"),
        ("1.2E+05|3e-4|7", "decimal", "120000|0.0003|7"),
        ("1.|2.|10.", "integer", "1|2|10"),
        ("12,-|8,50", "decimal", "12|8.50"),
        ("9223372036854775807|-9223372036854775808", "integer", "9223372036854775807|-9223372036854775808"),
        ("0.12345678901234567890123456789012|-1", "decimal", "0.12345678901234567890123456789012|-1"),
        ("2.5|2.50|3.05", "decimal", "2.5|2.50|3.05"),
        ("+12|+340", "integer", "12|340"),
    ],
)
def test_numbers(texts, kind, values):
    column = typed(texts)
    assert (column.type, shown(column), column.warnings) == (kind, values, [])


@pytest.mark.parametrize(
    ("texts", "unit", "values"),
    [
        ("$0.42|$(0.11)|($3.00)|-$1|$-2", "$", "0.42|-0.11|-3.00|-1|-2"),
        ("88.5%|72 %|0 %|0|(2)%", "%", "88.5|72|0|0|-2"),
        ("1 234,5 €|12 €", "€", "1234.5|12"),
        ("R$ 1.200,00|R$ 3,50", "R$", "1200.00|3.50"),
        ("%12,5|%3", "%", "12.5|3"),
        ("CHF 12.50|CHF 8.–", "CHF", "12.50|8"),
        ("Rs. 1,20,000|Rs. 500", "Rs.", "120000|500"),
    ],
)
def test_units(texts, unit, values):
    column = typed(texts)
    assert (column.unit, shown(column), column.marks, column.warnings) == (unit, values, [], [])


def test_a_sign_printed_once_is_the_unit_and_a_mark():
    accounts = typed(raw("$14,210|(1,340)|622", totals="$13,492"), language="en")
    assert (accounts.unit, accounts.values, accounts.marks) == ("$", [14210, -1340, 622, 13492], [(0, "$")])
    assert typed("21.0%|3.5|(1.2)").unit == "%"


@pytest.mark.parametrize(
    ("texts", "header"),
    [
        ("01432|10577", None),
        ("1.1|1.10|1.9", None),
        ("1.8|1.9|1.10|1.11", None),
        ("2.4|3.1", "Firmware version"),
        ("12E3|45E2", None),
        ("+441632960011|+441632960254", None),
        ("912 345 678|913 000 111", "Teléfono"),
        ("10577|21904", "ZIP"),
        ("112|230", "District code"),
        ("2-1|3-3", None),
        ("10-19|20-29", None),
        ("9400110200881234567801|9400110200881234567919", None),
        ("10³|10⁶|10", None),
        ("3*|5*", None),
        ("31(a)|31(b)|32", None),
        ("10 s|25 s", None),
        ("NA|NA|-", None),
        ("NA|ZA|BW", None),
    ],
)
def test_codes_stay_text_without_a_warning(texts, header):
    column = typed(raw(texts, header))
    assert (column.type, shown(column), column.warnings) == ("text", texts, [])


@pytest.mark.parametrize(
    "header",
    ["Conversion", "Code coverage", "Lines of code", "Market cap", "Postal", "Mobile users", "Post id"],
)
def test_headers_that_only_look_like_codes(header):
    assert typed(raw("1234567|7654321", header)).type == "integer"
    assert typed(raw("2.5|3.1", header)).type == "decimal"


@pytest.mark.parametrize(
    ("texts", "quoted"),
    [
        ("1|2|about 3|4", "'about 3' is not a number"),
        ("12|7 [0]|3", "'7 [0]'"),
        ("12|unknown|7", "'unknown'"),
        ("0.4|<0.01|0.2", "'<0.01'"),
        ("$5|€6", "'$5' and '€6' have different units"),
        ("58,319|0.31%|6.7%", "different units"),
        ("£1.20|50p|£3.00", "'50p'"),
        ("12|14 b|16", "'14 b'"),
        ("8.3|13,9", "different decimal marks"),
        ("0.125|13,9", "different decimal marks"),
        ("12,345|23,456|12,34|45,678|56,789", "'12,34'"),
        ("1|9,223,372,036,854,775,808", "64-bit"),
        ("(1991)|(1994)", "year"),
        ("1990|1995–", "year"),
        ("(1)|(2)", "brackets"),
        ("0.52|(0.11)|1.20|(0.30)|-0.40|(0.25)", "brackets"),
        ("▲1.5|2.0", "rise"),
    ],
)
def test_a_doubt_keeps_every_text_and_says_why(texts, quoted):
    column = typed(texts)
    assert (column.type, shown(column)) == ("text", texts)
    assert quoted in column.warnings[0]


def test_other_columns_and_the_language_make_a_minus_of_a_doubtful_sign():
    assert shown(typed_table("(0.11)|(0.05)", "$4|$(2)")[0]) == "-0.11|-0.05"
    assert typed("▲15|20", language="ja").values == [-15, 20]
    assert "footnote" in typed("121|79|(1)").warnings[0]


def test_missing_marks_and_flags_are_recorded():
    column = typed("198.5|241.25 [p]|[x]|:||12.5 e|*3|48¹|n.a.|851E|: c|—")
    assert shown(column) == "198.5|241.25||||12.5|3|48||851||"
    marks = {1: "[p]", 2: "[x]", 3: ":", 5: "e", 6: "*", 7: "¹", 8: "n.a.", 9: "E", 10: ": c", 11: "—"}
    assert column.marks == list(marks.items())


@pytest.mark.parametrize(
    ("columns", "settings", "values", "warns"),
    [
        (["1.204|2.500"], {}, "1.204|2.500", True),
        (["1,204|2,500"], {}, "1204|2500", True),
        (["12,400|640"], {}, "12400|640", False),
        (["1.029|2320|106"], {}, "1029|2320|106", True),
        (["1.125|250"], {"language": "en"}, "1.125|250", True),
        (["$382,555|$25,454"], {}, "382555|25454", False),
        (["$3.459|$3.519"], {}, "3.459|3.519", True),
        (["12.480|870"], {}, "12480|870", True),
        (["1.204|2.500", "12.480|870"], {}, "1204|2500", True),
        (["1.204|2.500", "34,7|5"], {}, "1204|2500", False),
        (["1.204|2.500", "34,7|5"], {"language": "en"}, "1204|2500", True),
        (["1.204|2.500"], {"language": "de"}, "1204|2500", False),
        (["1.204|2.500"], {"language": "de-CH"}, "1.204|2.500", False),
        (["1,204|2,500"], {"language": "fr"}, "1.204|2.500", False),
        (["1.204|2.500", "3.5|1"], {"language": "en", "locale": "de"}, "1204|2500", False),
        (["1.5|2.500"], {"locale": "de"}, "1.5|2.500", False),
        ([raw("1,204|2,500", "Population")], {}, "1204|2500", False),
        ([raw("700.416|844.005", "Valor")], {}, "700416|844005", True),
        ([raw("700.416|844.005", totals="1.544.421")], {}, "700416|844005|1544421", False),
    ],
)
def test_three_digits_after_a_separator(columns, settings, values, warns):
    column = typed_table(*columns, **settings)[0]
    assert (shown(column), bool(column.warnings)) == (values, warns)


@pytest.mark.parametrize("locale", ["en", "de", "fr", "en_IN", "pt_BR", "sv", "ru", "es"])
def test_what_babel_prints_reads_back(locale):
    generator = random.Random(locale)
    for _ in range(60):
        places = generator.choice([0, 1, 2, 3, 5])
        numbers = [
            Decimal(generator.randrange(-(10**12), 10**12) // 10 ** generator.randrange(10)) for _ in range(5)
        ]
        numbers = [number.scaleb(-places) for number in numbers]
        texts = [format_decimal(number, locale=locale, decimal_quantization=False) for number in numbers]
        assert typed(texts, locale=locale).values == numbers, texts


@pytest.mark.parametrize(
    ("texts", "values", "marks"),
    [
        ("12.5[pr]|3.0|4.1 [est]", "12.5|3.0|4.1", ["[pr]", "[est]"]),
        ("65.8 bu|70.4 bdep|: cu|71.0", "65.8|70.4||71.0", ["bu", "bdep", ": cu"]),
        ("512 bu|48 d|7", "512|48|7", ["bu", "d"]),
        ("73.5 p|78.6 ep|59.0 u", "73.5|78.6|59.0", ["p", "ep", "u"]),
        ("73 p|:|59 p", "73||59", ["p", ":", "p"]),
        ("11.42|NAN|9.95", "11.42||9.95", ["NAN"]),
    ],
)
def test_flags_of_several_letters_are_marks(texts, values, marks):
    column = typed(texts)
    assert (shown(column), [mark for _, mark in column.marks]) == (values, marks)


@pytest.mark.parametrize(
    "texts", ["1.5 bn|300.0", "12.50 cr|3.00 dr|0", "2.5 in|3.0", "12.5 [kg]|3.0", "4 bu|5"]
)
def test_units_are_no_flags(texts):
    assert typed(texts).type == "text"


@pytest.mark.parametrize("codes", ["1,3|2|2,4", "1,12|3,10", "3,1|2|4,2"])
def test_lists_of_codes_stay_text_where_the_table_has_decimal_points(codes):
    first, second, rating, people = typed_table(codes, codes, "4.5|3.0", "1,203|4,500")
    assert (first.type, shown(second), rating.type, shown(people)) == ("text", codes, "decimal", "1203|4500")
    assert "may be a list" in first.warnings[0]
    assert typed(codes).type == "decimal"
    assert typed_table(codes, "4.5|3.0", locale="de")[0].type == "decimal"
    assert typed_table(codes, "4.5|3.0", "17,25|8,00")[0].type == "decimal"


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ("1,203|4,511", "1203, taking the comma as a thousands separator"),
        ("1.203|4.511", "the point as the decimal"),
    ],
)
def test_a_guess_names_the_separator_that_is_there(texts, message):
    assert message in typed(texts).warnings[0]


@pytest.mark.parametrize(
    ("texts", "flags"),
    [
        ("12,5 Po|13,1 Po|14,2 Po", ["Po", "Po", "Po"]),
        ("Pro 12,5|┴ 13,1|14,2", ["Pro", "┴"]),
        ("12,5 Pre|13,1 Po ┴|14,2", ["Pre", "Po ┴"]),
        ("12,5 (b,p)|13,1 (ep)|14,2", ["(b,p)", "(ep)"]),
        ("12,5 e p|13,1 b, p|14,2", ["e p", "b, p"]),
    ],
)
def test_flags_as_portuguese_tables_print_them(texts, flags):
    column = typed(texts)
    assert (shown(column), [mark for _, mark in column.marks]) == ("12.5|13.1|14.2", flags)


@pytest.mark.parametrize(
    "texts",
    ["99.5p|1.20|2.50", "1.2 b|950|2.5 b", "120.50 d|300.00 c|80.00", "Pro 12|11|13", "Pro 12,9|Pro 9,7"],
)
def test_letters_that_may_change_a_value_are_no_flags(texts):
    assert shown(typed(texts)) == texts


@pytest.mark.parametrize(
    ("header", "value"),
    [("Grand Prix Score", "60.125"), ("Nom. size", "60.125"), ("Prix", "60125"), ("Valor", "60125")],
)
def test_a_foreign_word_in_an_english_header_makes_no_thousands(header, value):
    assert shown(typed(raw("60.125", header))) == value
