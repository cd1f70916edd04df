from random import Random

import pytest

import tablecrf
from tablecrf.model.crf import Settings, fit_crf
from tests.cli.running import call_cli
from tests.corpora import small_corpus, write_labels
from tests.grids import as_csv
from tests.support import ROOT, run_cli


def test_training_is_reproducible_and_its_model_extracts(tmp_path):
    corpus = small_corpus(tmp_path / "small")
    for name in ("first", "second"):
        result = run_cli("train", corpus, "--split", "train", "-o", tmp_path / name)
        assert (result.returncode, result.stdout) == (0, "")
        assert "fitting the row labeller" in result.stderr
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()
    (table,) = tablecrf.extract(
        as_csv("Loja|Vendas\nSul|412\nNorte|139\nTotal|551"), model=tmp_path / "first"
    )
    assert (table.rows, table.aggregates) == ([("Sul", 412), ("Norte", 139)], [("Total", 551)])


def test_the_published_features_can_be_chosen_alone(tmp_path):
    tablecrf.train(small_corpus(tmp_path / "small"), features="published").save(tmp_path / "model")
    weights = tablecrf.Model.load(tmp_path / "model").stages[0].state_weights()
    assert weights
    assert all("=(" in token for token, _ in weights)


def test_search_reports_each_candidate_and_keeps_the_best(tmp_path):
    messages = []
    corpus = small_corpus(tmp_path / "small")
    model = tablecrf.train(corpus, features="position,shape", search=True, progress=messages.append)
    scores = dict(message.split(": macro F1 ") for message in messages if "macro F1" in message)
    assert len(set(scores.values())) > 1
    assert scores[f"c1={model.settings.c1:g} c2={model.settings.c2:g}"] == max(scores.values())


def test_unknown_rows_break_the_chain_and_teach_nothing():
    crf = fit_crf([([("a",), ("b",), ("c",), ("d",)], "HD?A")], Settings(c1=0))
    assert set(crf.vocabulary) == {"a", "b", "d"}
    assert crf.transition_weights()["H", "D"] > 0 >= crf.transition_weights().get(("D", "A"), 0)


def house_report(seed):
    """A layout that no corpus has: a row of targets, which is no record, closes each report."""
    random = Random(seed)
    names = [*random.sample(["Ash", "Birch", "Cedar", "Elm", "Fir", "Oak", "Yew"], 4), "Benchmark"]
    lines = [f"{name}|{random.randint(100, 999)}|{random.randint(100, 999)}" for name in names]
    return as_csv("\n".join(["Depot|Loads|Hours", *lines]))


def test_a_few_tables_on_a_base_fix_their_layout_and_spare_the_rest(tmp_path):
    lines = [{"document": f"{seed}.csv", "table": 0, "rows": "HDDDDN"} for seed in range(3)]
    corpus = write_labels(tmp_path / "mine", lines)
    for seed in range(3):
        (corpus / f"{seed}.csv").write_bytes(house_report(seed))
    said = call_cli("train", corpus, "--base", "shipped", "-o", tmp_path / "model").stderr
    assert "your 3 tables: 0 right before, 3 after;" in said
    assert "bundled tables: 0 changed" in said
    report = tablecrf.evaluate(corpus, model=tmp_path / "model")
    assert (report.whole_table, report.to_dict()["shipped"]["whole_table"]) == (1, 0)
    assert "shipped model" in str(report)
    model = tablecrf.Model.load(tmp_path / "model")

    unseen = [house_report(seed) for seed in range(10, 15)]
    assert [len(table.rows) for table in tablecrf.extract(unseen)] == [5] * 5
    assert [len(table.rows) for table in tablecrf.extract(unseen, model=model)] == [4] * 5
    long = as_csv(
        "Depot|Loads|Hours\n" + "".join(f"Yard {at}|{at * 7 % 90}|8\n" for at in range(900)) + "Benchmark|5|6"
    )
    assert len(tablecrf.extract(long, model=model)[0].rows) == 900
    others = sorted((ROOT / "tests" / "cases").glob("*.html"))
    before, after = (tablecrf.extract(others, **options) for options in ({}, {"model": model}))
    assert [table.rows for table in after] == [table.rows for table in before]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ({"document": "a.csv", "table": 0, "rows": "HD"}, "a.csv, table 0 has 3 rows, but 2 labels"),
        ({"document": "a.csv", "table": 4, "rows": "HDD"}, "a.csv has no table 4"),
        ({"document": "a.csv", "table": 0, "rows": "HDX"}, "line 1"),
        ({"document": "a.csv", "table": 0, "rows": "HDD", "version": 2}, "newer tablecrf"),
        ({"document": "gone.csv", "table": 0, "rows": "HDD"}, "gone.csv"),
        ({"document": "a.csv", "table": 0, "rows": "???"}, "no row"),
    ],
)
def test_a_faulty_corpus_is_one_line_and_writes_no_model(tmp_path, line, cause):
    corpus = write_labels(tmp_path / "corpus", [line])
    (corpus / "a.csv").write_text("a,b\n1,2\n3,4\n")
    result = call_cli("train", corpus, "-o", tmp_path / "model")
    assert result.returncode == 1
    assert cause in result.stderr.splitlines()[-1]
    assert "unexpected" not in result.stderr
    assert not (tmp_path / "model").exists()
