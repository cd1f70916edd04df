import decimal
import random
from datetime import date, datetime, time
from decimal import Decimal

import pytest

from tablecrf.grid import Style
from tablecrf.readers.sheets.cells import EPOCH_1904, CellFormat
from tablecrf.readers.sheets.format_codes import BUILT_IN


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
        (3, "# ??/16", "3", ""),
        (3, "# ?/2", "3", ""),
        (300, "[$руб.-419] 0", "300", "руб."),
        (300, "[$P-432]00", "300", "P"),
        (7, "00\\ €", "7", "€"),
        (123456, '0!.0,"万元"', "123456", ""),
        (123456789, '0"."00,,"亿"', "123456789", ""),
        (123456, '0\\.0000"万"', "123456", ""),
        (123456, '0"万"0000', "123456", ""),
        (12345, "0\\.00", "12345", ""),
        (1234567, "#\\٬##0\\٫00", "1234567", ""),
        (12345678, r"[>=10000000]##\,##\,##\,##0;[>=100000]##\,##\,##0;##,##0", "12345678", ""),
        (2500000, '[>=1000000]0.0,," Mio. €";[>=1000]0," Tsd. €";0" €"', "2500000", ""),
        (3, '"up "0;"down "0', "3", ""),
        (3, '[=1]"Male";[=2]"Female"', "3", ""),
        (-1, '"Yes";;"No"', "-1", ""),
        (12.5, "0.0 s", "12.5", "s"),
        (12.5, "S/ 0.00", "12.5", "S"),
        (3, "t0", "3", "t"),
        (0.5, "0%%", "0.5", ""),
        (3, '"unclosed 000', "3", ""),
        (0, '[>0]#,0.0;[<0]"-"#,0.0;[=0]"-"00;@', "0", ""),
        (0, "0;-0;00", "0", ""),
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
        (45383, "[$-804]aaaa;@", "2024-04-01", date(2024, 4, 1)),
        (45383, "yyyy年m月d日", "2024-04-01", date(2024, 4, 1)),
        (45383, "ว/ด/ปปปป", "2024-04-01", date(2024, 4, 1)),
        (45383, "TT.MM.JJJJ", "2024-04-01", date(2024, 4, 1)),
        (45383, "QQ YYYY", "2024-04-01", date(2024, 4, 1)),
        (45383, "yyyy-mm-dd 00:00", "2024-04-01", date(2024, 4, 1)),
        (45383.5, "yyyy-mm-ddThh:mm:ssZ", "2024-04-01 12:00:00", datetime(2024, 4, 1, 12)),
        (45383, BUILT_IN[55], "2024-04-01", date(2024, 4, 1)),
        (0.5, BUILT_IN[55], "12:00:00", time(12)),
        (0.5, "mm:ss.00", "12:00:00", time(12)),
        (2, '[=1]"Male";[=2]"Female"', "Female", None),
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


@pytest.mark.parametrize(
    "name",
    [
        "G/通用格式",
        "G/標準",
        "G/표준",
        "Standard",
        "Standaard",
        "Estándar",
        "Geral",
        "Основной",
        "Vispārīgi",
        "มาตรฐาน",
    ],
)
def test_general_in_another_language_changes_nothing(name):
    assert shown(25, name)[:2] == shown(25, f"{name};[Red]-{name}")[:2] == ("25", 25)


def random_quantity(chance):
    """A format that shows an amount, by the grammar of ECMA-376, and the power of ten that it scales by."""
    whole = chance.choice(["0", "#", "#,##0", "#,###", "??0", "General", "###\\ ##0"])
    endings = ["", ".0", ".00", ".##", ".0?", "E+00", ".0e-0", " ?/?", " ??/16", "/100", " ?/8"]
    ending = "" if whole == "General" else chance.choice(endings)
    scale, shift = chance.choice([("", 0), ("", 0), ("%", 2), (",", -3), (",,", -6)])
    if shift < 0 and not set(ending) <= set(".0#?"):
        scale, shift = "", 0
    before = chance.choice(
        ["", "$", '"€ "', "[$руб.-419] ", "[$Lek]", "[$-409]", "[Red]", "[DBNum1]", "_(* "]
    )
    after = chance.choice(["", '" days"', "\\ [$kr.-406]", "_)", '"*"', "\\ \\h", '"个"'])
    section = before + whole + ending + scale + after
    others = chance.choice(["", ";-{}", ";\\({}\\)", ';-{};"-"', ";[Red]-{};{};@", ";@"])
    return section + others.replace("{}", section), shift


def test_any_format_for_amounts_gives_the_stored_number_on_its_scale():
    chance = random.Random(2)
    for _ in range(3000):
        code, shift = random_quantity(chance)
        for stored in ("3", "-2.5", "0", "123456"):
            assert shown(stored, code)[1] == Decimal(stored).scaleb(shift), code


def test_a_format_with_a_part_that_is_not_understood_never_gives_text():
    chance = random.Random(3)
    parts = ["0", "00", "#", "?", ".", "-", " ", "/", "\\.", '"No. "', "[Blue]", "(", ")", "16", "General"]
    for _ in range(3000):
        code = chance.choices(parts, k=chance.randrange(6))
        code.insert(
            chance.randint(0, len(code)), chance.choice([" xv ", " 通用 ", '"', "[>x]", " Standard "])
        )
        assert shown(1234, "".join(code))[1] == 1234, code
