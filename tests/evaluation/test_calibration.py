from dataclasses import replace
from math import exp
from random import Random

import pytest

import tablecrf
from tablecrf.corpus.examples import Example
from tablecrf.evaluation.calibration import Trial, fit_weights
from tablecrf.evaluation.placing import misplaced_rows
from tablecrf.labels import Region
from tablecrf.model import shipped_model
from tests.schema.helpers import csv_grid

GRID = csv_grid("Sales|\nShop|Units\nAsh|1\nElm|2\nAll|3")


def test_the_weights_that_caused_the_mistakes_are_found_again():
    random, true = Random(0), {"rows": 0.8, "sign": 0.3, "harmless": 0.0}
    trials = []
    for _ in range(6000):
        measures = {"rows": random.expovariate(3), "sign": random.random() < 0.3, "harmless": random.random()}
        risk = sum(true[name] * size for name, size in measures.items())
        trials.append(Trial(measures, random.random() > exp(-risk)))
    assert fit_weights(trials) == pytest.approx(true, abs=0.06)
    assert fit_weights(trials[:100]) == {}


def test_the_shipped_model_has_learnt_its_weights_and_a_saved_model_keeps_them(tmp_path):
    assert shipped_model().weights["rows"] > 0
    replace(shipped_model(), weights={"rows": 3.0}).save(tmp_path / "model")
    assert tablecrf.Model.load(tmp_path / "model").weights == {"rows": 3.0}


@pytest.mark.parametrize(
    ("kind", "labels", "misplaced", "changes_records"),
    [
        ("vertical", "NHDDA", [], False),
        ("vertical", "HHDDA", [0], False),
        ("vertical", "THDDD", [4], True),
        ("formatting", "THDDA", [0, 1, 2, 3, 4], True),
    ],
)
def test_a_row_is_misplaced_by_its_label_or_with_its_table(kind, labels, misplaced, changes_records):
    found = misplaced_rows(Example(GRID, "vertical", "THDDA", "site"), [Region(GRID, kind, labels, [1] * 5)])
    assert [row.number for row in found] == misplaced
    assert any(row.changes_records for row in found) == changes_records
