from dataclasses import replace

import pytest

import tablecrf
from tablecrf.features.kinds.direction import direction_measures
from tablecrf.model import shipped_model
from tablecrf.model.kinds import CONSTANT, KindClassifier

PEOPLE = [["Name", "Born", "Height"], ["Ann", "1990-04-02", "171"], ["Bo", "1985-11-30", "168"]]


def test_the_measures_of_direction_change_sign_with_the_table():
    upright, turned = direction_measures(PEOPLE), direction_measures(list(zip(*PEOPLE)))
    assert upright["columns:words_over_figures"] == turned["rows:words_over_figures"] == 1
    assert upright["rows_over_columns:one_sort"] == -turned["rows_over_columns:one_sort"] == -1
    assert upright["name:born"] == pytest.approx(-turned["name:born"])


def test_words_are_found_in_a_script_without_spaces():
    assert direction_measures([["项目", "甲"], ["注册资本", "100"]])["name:资本"] > 0


@pytest.mark.parametrize(("years", "kind"), [(0, "horizontal"), (40, "vertical")])
def test_a_series_under_a_deep_header_is_never_turned(years, kind):
    always_turns = KindClassifier(["vertical", "horizontal"], {}, {CONSTANT: [0.0, 9.0]}, {})
    lines = ["Series,Exports,Imports", "Unit,Tonnes,Litres", "Basis,Original,Trend"]
    lines += [f"{1980 + at},{at * 7}.5,{at * 3}.1" for at in range(years)]
    (table,) = tablecrf.extract("\n".join(lines).encode(), model=replace(shipped_model(), kinds=always_turns))
    assert table.kind == kind
