"""Scores that are summed outside CRFsuite give what CRFsuite gives for the tokens themselves."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tablecrf.features.families import ALL_FEATURES, RowGroups, grouped_tokens, row_tokens
from tablecrf.model import Model, shipped_model
from tablecrf.model.crf import Settings, fit_crf
from tests.grids import as_csv, as_html, grid_of
from tests.support import ROOT

REPORT = "Sales|| \n || \n Item|Qty|Cost \n Desk|| \n Pens|12|3.50 \n Ink|30|2.00 \n Total|42|5.50 \n * net||"
EXPORT = "Name|Qty|Town \n" + "\n".join(f"Item {n}|{n * n % 37}|Oslo" for n in range(40)) + "\n Total|700|"


@pytest.mark.parametrize("saved", [as_html, as_csv])
@pytest.mark.parametrize("text", [REPORT, EXPORT], ids=["report", "export"])
@pytest.mark.parametrize("stored", [False, True], ids=["shipped", "version 1"])
def test_summed_scores_give_the_labels_and_confidences_of_the_tokens(stored, text, saved):
    model = Model.load(ROOT / "tests" / "fixtures" / "model-v1.tcrf") if stored else shipped_model()
    crf, grid = model.stages[0], grid_of(saved(text))
    expected = crf.tag(row_tokens(grid, model.families))
    found = crf.tag_groups(grouped_tokens(grid, model.families, None))
    assert [row.label for row in found] == [row.label for row in expected]
    assert [row.confidence for row in found] == pytest.approx([row.confidence for row in expected], abs=1e-9)


def test_a_model_with_fewer_tokens_than_labels_still_tags():
    crf = fit_crf([([["a"], ["a"], ["a"]], "HDA")], Settings(c1=0))
    assert crf.tag_groups([RowGroups((("a",),))] * 3) == crf.tag([["a"]] * 3)


def test_threads_do_not_disturb_each_other():
    crf = shipped_model().stages[0]
    tables = [list(grouped_tokens(grid_of(as_html(text)), ALL_FEATURES, None)) for text in (REPORT, EXPORT)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(crf.tag_groups, tables * 50)) == list(map(crf.tag_groups, tables)) * 50
