import json

import pytest

from tablecrf.errors import UsageError
from tablecrf.values import Shape, classify, loose_number, split_marks, uses_decimal_comma
from tablecrf.values.locales import CLDR_FILE, find_locale, require_locale
from tests.values import cldr

SHAPES = {
    Shape.EMPTY: "",
    Shape.TEXT: "Total|Item 3|2-1|1990-1995|A1|May|12 Elm Street|1.2.3.4|$",
    Shape.NUMBER: "7|1,234.5|1.234,5|(1,340|$(0.11)|24,80-|−3|１２，０００|٣٤|57 [r]"
    "|12.5 p|<0.01|12 kg|1e-5|48¹",
    Shape.DATE: "2020-01-02|3/4/21|Jan. 9, 2021|1985年4月1日|9:30 am|2020-01"
    "|Jan 2020|2020 Q1|2021-03-04T10:00Z",
    Shape.MISSING: "-|—|..|n/a|N.A.|[x]|(D)|:|#DIV/0!|k. A.|Not available|TBD|... 1)",
}


@pytest.mark.parametrize(
    ("text", "shape"), [(t, shape) for shape, ts in SHAPES.items() for t in ts.split("|")]
)
def test_classify(text, shape):
    assert classify(text) is shape


@pytest.mark.parametrize(
    ("text", "comma", "expected"),
    [
        ("1,234", False, (1234, 0)),
        ("1,234", True, (1.234, 3)),
        ("1.234,50 €", False, (1234.5, 2)),
        ("(1,340", False, (-1340, 0)),
        ("*12.5%[a]", False, (12.5, 1)),
        ("\\1 1", False, (1, 0)),
        ("1.5e-3", False, (0.0015, 4)),
        ("1e999", False, None),
        ("2020-01-02", False, None),
        ("", False, None),
    ],
)
def test_loose_number(text, comma, expected):
    assert loose_number(text, comma) == expected


def test_decimal_comma_needs_evidence():
    assert uses_decimal_comma(["1.204", "34,7", "Mo., Di."])
    assert uses_decimal_comma(["0,125"])
    assert not uses_decimal_comma(["1,204", "870"])
    assert not uses_decimal_comma(["1,5", "2.5", "3.25"])


@pytest.mark.parametrize(
    ("text", "stem", "marks"),
    [
        ("Total*", "Total", ("*",)),
        ("Kyle Long **", "Kyle Long", ("**",)),
        ("Population[1][a]", "Population", ("[1]", "[a]")),
        ("Rent [note 3]", "Rent", ("[note 3]",)),
        ("Area (km²)†", "Area (km²)", ("†",)),
        ("Acme Inc.*", "Acme Inc.", ("*",)),
        ("Henry V[2]", "Henry V", ("[2]",)),
        ("rural[2]", "rural", ("[2]",)),
        ("Fenwick³", "Fenwick", ("³",)),
        ("2021 [p]", "2021", ("[p]",)),
        ("Insgesamt 1)", "Insgesamt", ("1)",)),
        ("Coal \\12", "Coal", ("\\12",)),
        ("東京※1", "東京", ("※1",)),
        ("COVID-19*", "COVID-19", ("*",)),
    ],
)
def test_marks_come_off_words(text, stem, marks):
    assert split_marks(text) == (stem, marks)


REAL_TEXT = (
    "C*|A*|Grade A*|5*|char*|SELECT *|*.txt|logs/*|*bold*|f***|Hotel ****|***|miR-29a*|a[1]|argv[1]|x[i]"
    "|file.*|myList[2]|Depth[m]"
    "|m²|12 km²|R²|s⁻¹|10³|2ᵉ|Length [m]|Power [W]|[1]|†|Film [1999]|44 [17-67]|Arsenal (2)|(see 1)|1 / 2/|"
)


@pytest.mark.parametrize("text", REAL_TEXT.split("|"))
def test_real_text_is_left_whole(text):
    assert split_marks(text) == (text, ())


@pytest.mark.parametrize(
    ("tag", "point", "order"),
    [
        ("en-US", ".", "mdy"),
        ("en_GB.UTF-8", ".", "dmy"),
        ("de", ",", "dmy"),
        ("de-CH", ".", "dmy"),
        ("es-MX", ".", "dmy"),
        ("pt-BR", ",", "dmy"),
        ("zh-Hant-TW", ".", "ymd"),
    ],
)
def test_locales(tag, point, order):
    assert find_locale(tag)[2:] == (point, order)


def test_unknown_locale():
    assert find_locale("") is None
    with pytest.raises(UsageError, match="unknown locale 'german'"):
        require_locale("german")


def test_the_copy_of_cldr_agrees_with_babel():
    """CLDR revises a few small locales in each release, so only the main ones must be equal."""
    shipped, current = json.loads(CLDR_FILE.read_bytes()), cldr.build()
    for language in ("en", "de", "fr", "es", "pt", "it", "nl", "pl", "ru", "tr"):
        assert shipped["months"][language] == current["months"][language]
        assert shipped["weekdays"][language] == current["weekdays"][language]
        assert language in current["locales"][" ".join(find_locale(language)[2:])].split()
