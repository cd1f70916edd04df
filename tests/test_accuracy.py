"""Floors on the dev splits, for a model trained on half the groups of the train splits.

The shipped model has floors of its own on the facts. It has seen those tables, so they only guard against
a change that breaks records.

`score_model` stands for `tablecrf.evaluate`, which would score the shipped model too, at twice the cost.
"""

from zlib import crc32

import pytest

import tablecrf
from tablecrf.corpus.load import bundled_corpus, read_corpora
from tablecrf.evaluation.facts import read_facts
from tablecrf.evaluation.validation import score_model
from tests.corpora import part_of
from tests.support import require_corpus

FLOORS = {
    "web": {"placed": 0.84, "records": 0.86},
    "saus": {"placed": 0.52, "records": 0.62},
    "troy": {"placed": 0.74, "records": 0.78},
    "statsheets": {"placed": 0.6, "records": 0.67},
    "enron": {"placed": 0.48, "records": 0.65},
    "books": {"placed": 0.74, "records": 0.75},
}
SHIPPED_FLOORS_ON_RECORDS = {"corpus": 0.8, "bundled": 0.84}


def is_in_reduced_set(line):
    return line["split"] == "train" and crc32(line["group"].encode()) % 2 == 0


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    corpora, folder = [require_corpus() / name for name in FLOORS], tmp_path_factory.mktemp("reduced")
    reduced = [part_of(corpus, folder / corpus.name, is_in_reduced_set) for corpus in corpora]
    return tablecrf.train([*reduced, bundled_corpus()], split="train")


@pytest.fixture(scope="module")
def scores(model):
    corpora = [require_corpus() / name for name in FLOORS]
    report = score_model(model, read_corpora(corpora, ["dev"])).to_dict()
    assert report["trained_on"] == 0
    return report


@pytest.mark.parametrize(("corpus", "measure"), [(name, each) for name in FLOORS for each in FLOORS[name]])
def test_floor(scores, corpus, measure):
    assert scores["corpora"][corpus]["results"][measure] >= FLOORS[corpus][measure]


def test_floors_on_verdicts_and_kinds(scores):
    assert scores["results"]["sure"] >= 0.54
    assert scores["results"]["sure_right"] >= 0.945
    assert scores["corpora"]["web"]["data_table_f1"] >= 0.955
    assert scores["corpora"]["web"]["shape_accuracy"] >= 0.89


def folder_with_facts(name):
    return bundled_corpus() if name == "bundled" else require_corpus()


def test_floor_on_records(model):
    """The corpora's facts are read once, for the shipped model."""
    report = score_model(model, [], read_facts([bundled_corpus()], ["dev"]), ["records"])
    assert report.to_dict()["trained_on"] == 0
    assert report.records >= 0.76


@pytest.mark.parametrize("name", SHIPPED_FLOORS_ON_RECORDS)
def test_floor_on_records_of_the_shipped_model(name):
    report = tablecrf.evaluate(folder_with_facts(name), metrics="records")
    assert report.records >= SHIPPED_FLOORS_ON_RECORDS[name]
