"""The published method: attributes, neighbour similarity and logarithmic binning."""

from math import floor, log2

import pytest

from tablecrf.features.attributes import ATTRIBUTES, attribute_rows, counts_of
from tablecrf.features.families import row_tokens
from tablecrf.features.profile import Profile
from tablecrf.features.published import log_bin
from tablecrf.figures import Figures
from tests.grids import as_csv, as_html, grid_of


@pytest.mark.parametrize(
    ("c", "r", "token"),
    [
        (0, 5, "(0, 2)"),
        (1, 5, "(1, 2)"),
        (2, 5, "(2, 2)"),
        (3, 5, "(2⁻, 2)"),
        (4, 5, "(1⁻, 2)"),
        (5, 5, "(0⁻, 2)"),
        (4, 8, "(3, 3)"),
        (1, 1, "(0⁻, 0)"),
    ],
)
def test_the_binning_table(c, r, token):
    assert str(log_bin(c, r)) == token


def test_binning_follows_the_formula():
    for r in range(1, 140):
        for c in range(r + 1):
            counted = c if c <= r / 2 else r - c
            assert log_bin(c, r) == (floor(log2(counted) + 1) if counted else 0, c > r / 2, floor(log2(r)))


def test_uniform_rows_have_bins_of_their_own_and_the_sides_mirror_each_other():
    for r in range(1, 70):
        bins = [log_bin(c, r) for c in range(r + 1)]
        assert bins.count(bins[0]) == bins.count(bins[r]) == 1
        assert [each.a for each in bins] == [each.a for each in reversed(bins)]


def attributes(content):
    grid = grid_of(content)
    return [
        [{name for name, has in zip(ATTRIBUTES, counts_of(mask)) if has} for mask in masks]
        for masks in attribute_rows(
            grid,
            Profile(grid, Figures.of(grid), range(len(grid.rows)), holds_pairs=False).contents,
            range(len(grid.rows)),
        )
    ]


def test_value_attributes():
    assert attributes(as_csv("Ash | Total of all the trees | 1,204.5 | | 2021-03-04"))[0] == [
        {"text", "short"},
        {"text", "long", "total"},
        {"number"},
        {"empty"},
        {"date"},
    ]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("<td><b>1</b>", {"bold"}),
        ("<th>1", {"bold", "center"}),
        ("<td><i>1</i>", {"italic"}),
        ("<td><u>1</u>", {"underlined"}),
        ("<td bgcolor=gold>1", {"coloured"}),
        ("<td style='color: red'>1", {"coloured"}),
        ("<td><font face=Courier>1</font>", {"font"}),
        ("<td align=right>1", {"right"}),
        ("<td align=left>1", {"left"}),
        ("<td colspan=2>1", {"merged"}),
        ("<td><table><tr><td>1</table>", {"merged"}),
    ],
)
def test_layout_and_style_attributes(cell, expected):
    assert attributes(f"<table><tr>{cell}<tr><td>2<td>3<td>4</table>".encode())[0][0] == {"number"} | expected


def test_a_span_counts_once_for_each_slot():
    grid = grid_of(b"<table><tr><td colspan=3><b>a</b><td>b<tr><td>1<td>2<td>3<td>4</table>")
    assert {"bold=(1⁻, 2)", "merged=(1⁻, 2)"} <= set(row_tokens(grid, ["published"])[0])


def test_the_first_and_last_rows_have_one_neighbour():
    first, middle, last = row_tokens(grid_of(as_html("a|b|c\nd|1|2\ne|3|4")), ["published"])
    assert {"number:same_above=(1, 1)", "number:same_below=(0⁻, 1)"} <= set(middle)
    assert "number:same_below=(1, 1)" in first
    assert not [token for token in first if "above" in token] + [token for token in last if "below" in token]


def test_csv_has_no_style_rather_than_a_plain_one():
    def bold(content):
        return [token for token in row_tokens(grid_of(content), ["published"])[0] if token[:5] == "bold="]

    assert bold(as_html("a|b\n1|2")) == ["bold=(0, 1)"]
    assert bold(as_csv("a|b\n1|2")) == []
