"""The models of both releases, each taught once more by `train --base`, still label as they did.

The fixture has the labels that each release gave with its own model, for dev tables of the corpora.
Some were wrong, and proofs now overrule those.
"""

import json
from collections import Counter
from pathlib import Path

import pytest

import tablecrf
from tablecrf.corpus.load import read_corpora
from tablecrf.regions import label_grid
from tests.support import ROOT, require_corpus

FIXTURES = ROOT / "tests" / "fixtures"
RELEASES = ["34c6e69", "2715f54"]


@pytest.fixture(scope="module")
def tables():
    """Each example, with what the releases said of it."""
    lines = map(json.loads, (FIXTURES / "labels-of-released-models.jsonl").read_text("utf-8").splitlines())
    by_table = {(Path(line["document"]), line["table"]): line for line in lines}
    corpus = require_corpus()
    examples = read_corpora(
        [corpus / name for name in sorted({path.parts[0] for path, _ in by_table})], ["dev"]
    )
    keys = ((Path(each.grid.source).relative_to(corpus), each.grid.id) for each in examples)
    return [
        (each, by_table[key]) for each, key in zip(examples, keys) if key in by_table and not each.is_region
    ]


@pytest.mark.parametrize("release", RELEASES)
def test_a_stored_model_keeps_its_labels_and_its_accuracy(tables, release):
    model, counts = tablecrf.Model.load(FIXTURES / f"model-{release}-base.tcrf"), Counter()
    for example, line in tables:
        in_source_order = example.grid.in_source_order
        labels = in_source_order(label_grid(example.grid, model).labels)
        for then, now, true in zip(line[release], labels, in_source_order(example.labels)):
            if then != "B":
                counts.update(rows=1, same=then == now, was_right=then == true, is_right=now == true)
                counts.update(stays_right=then == now == true)
    assert len(tables) > 400
    assert counts["same"] >= 0.985 * counts["rows"]
    assert counts["stays_right"] >= 0.99 * counts["was_right"]
    assert counts["is_right"] >= counts["was_right"]


@pytest.mark.parametrize("release", RELEASES)
def test_a_stored_model_gives_verdicts_from_its_chances(release):
    model = tablecrf.Model.load(FIXTURES / f"model-{release}-base.tcrf")
    (table,) = tablecrf.extract(b"Shop,Units\nAsh,12\nElm,31\nOak,7\nTotal,50\n", model=model)
    assert (model.weights, len(model.stages), len(table.rows), table.verdict) == ({}, 2, 3, "sure")


@pytest.mark.parametrize("release", RELEASES)
def test_what_a_stored_model_was_taught_goes_before_a_proof(release):
    """It has learnt that the lines called `Turnover`, which look just like the records, are totals."""
    (table,) = tablecrf.extract(FIXTURES / "statement.csv", model=FIXTURES / f"model-{release}-base.tcrf")
    assert (len(table.rows), len(table.aggregates)) == (18, 4)
