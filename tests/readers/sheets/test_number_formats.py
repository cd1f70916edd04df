import decimal
import random
from datetime import date, datetime, time
from decimal import Decimal

import pytest

from tablecrf.grid import Style
from tablecrf.readers.sheets.cells import EPOCH_1904, CellFormat


def shown(stored, code=""):
    text, value, _, extra, _ = CellFormat(Style(number_format=code)).number(str(stored))
    return text, value, extra


@pytest.mark.parametrize(
    ("stored", "code", "text", "unit"),
    [
        ("0.30000000000000004", "", "0.3", ""),
        (100.1 - 100, "", "0.1", ""),
        ("1.0000000000001", "", "1.0000000000001", ""),
        ("0.1234567890123456", "0.0", "0.1234567890123456", ""),
        ("12345678901234567890", "", "12345678901234567890", ""),
        ("1.5E+3", "0.00E+00", "1500", ""),
        ("1E-7", "", "0.0000001", ""),
        ("-0.0", "", "0", ""),
        (0.12345, "0.0%", "12.345%", "%"),
        (0.07, "0%", "7%", "%"),
        (12.5, '0.0"%"', "12.5%", "%"),
        (-1234.5, '"$"#,##0_);[Red]\\("$"#,##0\\)', "-1234.5", "$"),
        (0, '_("$"* #,##0_);_("$"* \\(#,##0\\);_("$"* "-"??_);_(@_)', "0", "$"),
        (5, "#,##0.00\\ [$€-407]", "5", "€"),
        (5, "[$CHF] 0", "5", "CHF"),
        (5, '0" days"', "5", "days"),
        (5, 'General" kg"', "5", "kg"),
        (1234567, "###\\ ###\\ ##0", "1234567", ""),
        (1234567, "#,##0,", "1234.567", ""),
        (-1234567, "#,##0,;-#,##0", "-1234.567", ""),
        (1234567, '[>=1000000]0.0,,"M";[>=1000]0.0,"K";0', "1234567", ""),
        (692467, '0," 000"', "692467", ""),
        (1.25, "# ?/?", "1.25", ""),
        (1.5, "000", "1.5", ""),
        (7, ";;;", "7", ""),
        (-3, "yyyy-mm-dd", "-3", ""),
        (10**9, "yyyy-mm-dd", "1000000000", ""),
    ],
)
def test_quantities_are_never_rounded(stored, code, text, unit):
    found, value, extra = shown(stored, code)
    assert (found, value, extra.unit if extra else "") == (text, Decimal(text.rstrip("%")), unit)
    assert isinstance(value, Decimal if "." in text else int)


@pytest.mark.parametrize(
    ("stored", "code", "text", "value"),
    [
        (501, "00000", "00501", None),
        (1234567, "00000", "1234567", None),
        (5550199, "[<=9999999]###\\-####;\\(###\\)\\ ###\\-####", "555-0199", None),
        (2125550199, "[<=9999999]###\\-####;\\(###\\)\\ ###\\-####", "(212) 555-0199", None),
        (123456789, "000\\.000\\.000\\-00", "001.234.567-89", None),
        (123456789, '0#" "##" "##" "##" "##', "01 23 45 67 89", None),
        (24, '"FY"0', "FY24", None),
        (0, '"Yes";;"No"', "No", None),
        (0, '0.0;-0.0;"n/a"', "n/a", None),
        (45292, "d-mmm", "2024-01-01", date(2024, 1, 1)),
        (45292, 'yyyy"年"m"月"d"日"', "2024-01-01", date(2024, 1, 1)),
        (45292.5, "dd/mm/yy", "2024-01-01 12:00:00", datetime(2024, 1, 1, 12)),
        (45292, "yy-m-d h:mm", "2024-01-01 00:00:00", datetime(2024, 1, 1)),
        (45306, "[$-409]mmm\\-yy;@", "2024-01", date(2024, 1, 15)),
        (45657, "yyyy", "2024", 2024),
        (45383, r"\Q\Q\ yyyy", "2024-04-01", date(2024, 4, 1)),
        (1, "yyyy-mm-dd", "1900-01-01", date(1900, 1, 1)),
        (61, "yyyy-mm-dd", "1900-03-01", date(1900, 3, 1)),
        (0.354166666666667, "h:mm AM/PM", "08:30:00", time(8, 30)),
        (1.5625, "[h]:mm", "37:30:00", None),
        (1, "hh:mm", "24:00:00", None),
        ("nan", "", "#NUM!", None),
    ],
)
def test_codes_words_and_dates(stored, code, text, value):
    assert shown(stored, code)[:2] == (text, value)


@pytest.mark.parametrize(("code", "mark"), [('0.0"*"', "*"), ('"r "0.0', "r"), ('0" (p)"', "(p)")])
def test_a_flag_in_the_format_is_a_mark(code, mark):
    _, value, extra = shown(4, code)
    assert (value, extra.marks, extra.unit) == (4, (mark,), "")


def test_the_1904_system():
    assert CellFormat(Style(number_format="d/m/y"), epoch=EPOCH_1904).number("1")[1] == date(1904, 1, 2)


def test_the_callers_decimal_context_rounds_nothing():
    with decimal.localcontext(prec=2):
        assert shown(0.12345, "0%")[0] == "12.345%"


def test_whatever_a_person_can_type_survives_the_double():
    chance = random.Random(1)
    for _ in range(5000):
        typed = Decimal(chance.randrange(-(10**15), 10**15) // 10 ** chance.randrange(15))
        typed = typed.scaleb(-chance.randrange(20))
        assert shown(f"{float(typed):.17g}")[1] == typed
