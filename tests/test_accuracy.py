"""Floors on the dev splits, for a model trained on half the groups of the train splits.

The shipped model has floors of its own on the facts. It has seen those tables, so they only guard against
a change that breaks records.
"""

from zlib import crc32

import pytest

import tablecrf
from tablecrf.corpus.load import bundled_corpus
from tests.corpora import part_of
from tests.support import require_corpus

FLOORS = {
    "web": {"macro_f1": 0.9, "whole_table": 0.84, "data_table_f1": 0.96, "shape_accuracy": 0.9},
    "saus": {"macro_f1": 0.95, "whole_table": 0.5},
    "saus_csv": {"macro_f1": 0.95, "whole_table": 0.5},
    "troy": {"macro_f1": 0.94, "whole_table": 0.7},
    "statsheets": {"macro_f1": 0.87, "whole_table": 0.78},
}
FLOORS_ON_TOTALS = {"web": 0.86, "saus": 0.8, "saus_csv": 0.78, "troy": 0.85}
FLOORS_ON_RECORDS = {"corpus": 0.53, "bundled": 0.5}
SHIPPED_FLOORS_ON_RECORDS = {"corpus": 0.77, "bundled": 0.57}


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
    report = tablecrf.evaluate(corpora, split="dev", model=model).to_dict()
    assert report["trained_on"] == 0
    return report["corpora"]


@pytest.mark.parametrize(("corpus", "measure"), [(name, each) for name in FLOORS for each in FLOORS[name]])
def test_floor(scores, corpus, measure):
    assert scores[corpus][measure] >= FLOORS[corpus][measure]


@pytest.mark.parametrize("corpus", FLOORS_ON_TOTALS)
def test_floor_on_totals(scores, corpus):
    assert scores[corpus]["labels"]["A"]["f1"] >= FLOORS_ON_TOTALS[corpus]


def folder_with_facts(name):
    return bundled_corpus() if name == "bundled" else require_corpus()


@pytest.mark.parametrize("name", FLOORS_ON_RECORDS)
def test_floor_on_records(model, name):
    report = tablecrf.evaluate(folder_with_facts(name), metrics="records", split="dev", model=model)
    assert report.to_dict()["trained_on"] == 0
    assert report.records >= FLOORS_ON_RECORDS[name]


@pytest.mark.parametrize("name", SHIPPED_FLOORS_ON_RECORDS)
def test_floor_on_records_of_the_shipped_model(name):
    report = tablecrf.evaluate(folder_with_facts(name), metrics="records")
    assert report.records >= SHIPPED_FLOORS_ON_RECORDS[name]
