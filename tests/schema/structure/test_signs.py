import pytest

import tablecrf
from tablecrf.values.signs import says_change, says_fall, says_rise
from tablecrf.values.vocabulary import LANGUAGES, words_in

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

DOWN = "<img alt=Decrease src=a.png>"


def column(header, fallen, others=("3.4", "0.7", "8.8"), css="", **options):
    """The value that the second record gets, and the table's warnings."""
    cells = [others[0], fallen, *others[1:]]
    rows = "".join(f"<tr><td>{name}<td>{cell}" for name, cell in zip(["Ash", "Elm", "Fir", "Oak"], cells))
    page = f"<!doctype html><style>{css}</style><table><thead><tr><th>Town<th>{header}<tbody>{rows}</table>"
    (table,) = tablecrf.extract(page.encode(), **options)
    return str(table.rows[1][1]), table.warnings


@pytest.mark.parametrize(
    ("header", "cell"),
    [
        ("Change", f"{DOWN} 1.9"),
        ("+/-", f"1.9{DOWN}"),
        ("Growth", "<i class=icon aria-label='arrow_down'></i>1.9"),
        ("Change", "<svg><title>Positive decrease</title></svg>1.9"),
        ("Change", "<i class=fa></i><span class=sr-only>down</span> 1.9"),
        ("Δ", "<img alt=▼>1.9"),
        ("Změna", "<img alt=Pokles>1.9"),
        ("Veränderung", "<img alt=Rückgang>1.9"),
        ("前年比", "<img alt=減少>1.9"),
        ("전일비", "<img alt=하락>1.9"),
        ("성장률", "<img alt=마이너스>1.9"),
        ("증감", "<img alt=내림>1.9"),
    ],
)
def test_a_picture_gives_a_change_its_sign(header, cell):
    assert column(header, cell) == ("-1.9", [])


def test_tidy_gives_the_same_sign():
    assert column("Change", f"{DOWN} 1.9", ["<img alt=Increase>3.4", "0.7", "6.1"], tidy=True)[0] == "-1.9"


@pytest.mark.parametrize("cell", [f"{DOWN} −1.9", f"{DOWN} (1.9)"])
def test_a_printed_minus_is_not_doubled(cell):
    assert column("Change", cell) == ("-1.9", [])


@pytest.mark.parametrize(
    "cell", ["<img alt='Negative increase' src=down.png>1.9", "<a class=dropdown>1.9</a>"]
)
def test_what_is_no_fall(cell):
    assert column("Change", cell) == ("1.9", [])


def test_an_arrow_beside_a_share_is_its_trend():
    value, (warning,) = column("2011", f"{DOWN} 25.5%", ["27.6%", "4.6%", "3.1%"])
    assert value == "25.5"
    assert "kept as printed" in warning


def test_a_red_rank_is_no_cause_for_a_warning():
    assert column("No.", "<font color=red>9</font>", ["3", "12", "7"]) == ("9", [])


@pytest.mark.parametrize(
    ("header", "cell", "css"),
    [
        ("Population", f"{DOWN} 1.9", ""),
        ("Profit", "<font color=red>1.9</font>", ""),
        ("Change", "<b class=a>1.9</b>", ".a{color:#c0392b}"),
        ("Change", "<b class=a>1.9</b>", ".a::before{content:'\\25BC'}"),
        ("Change", "<i class='fa fa-caret-down'></i>1.9", ""),
        ("Change", "<img src=img/arrow_down.gif>1.9", ""),
    ],
)
def test_a_sign_that_is_not_sure_is_left_out_with_a_warning(header, cell, css):
    value, (warning,) = column(header, cell, css=css)
    assert value == "1.9"
    assert "'1.9' in B3 is kept as printed" in warning


@pytest.mark.parametrize(
    ("header", "fall", "named"),
    [("Change", "7.3", ["Change"]), ("24h", "7.3%", ["24h"]), ("Change", "-7.3", [])],
)
def test_in_a_row_that_has_fallen_the_warning_names_the_change_and_not_the_levels(header, fall, named):
    page = f"""<style>.down td:last-child::before {{ content: "▼" }}</style>
        <table><tr><th>Share<th>Open<th>Price<th>{header}
        <tr><td>Ash<td>10.50<td>11.00<td>{fall.replace("-", "")}
        <tr class=down><td>Elm<td>20.50<td>19.00<td>{fall}</table>"""
    (table,) = tablecrf.extract(page.encode())
    assert [warning.split("'")[-2] for warning in table.warnings] == named


def test_colour_is_decoration_where_the_column_prints_its_signs():
    assert column("Profit", "<font color=red>1.9</font>", ["-3.4", "0.7", "6.1"]) == ("1.9", [])


@pytest.mark.parametrize("language", [language for language in LANGUAGES if words_in(language, "total")])
def test_every_language_with_total_words_has_words_for_signs(language):
    for meaning, test in (("fall", says_fall), ("rise", says_rise), ("change", says_change)):
        words = words_in(language, meaning)
        assert words
        assert all(test(word.replace("*", "").capitalize()) for word in words)
