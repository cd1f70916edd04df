import json

import pytest
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.pipeline import make_pipeline

import tablecrf
from tablecrf.corpus.load import read_corpora
from tablecrf.evaluation.metrics import label_scores
from tablecrf.evaluation.validation import grouped_folds
from tests.cli.running import call_cli
from tests.corpora import small_corpus, write_labels
from tests.support import ROOT


def one_table(tmp_path, **line):
    """The model reads it as HDDA."""
    corpus = write_labels(tmp_path / "corpus", [{"document": "a.csv", "table": 0} | line])
    (corpus / "a.csv").write_text("Item,Qty\nPens,12\nPaper,30\nTotal,42\n")
    return corpus


def test_scores_of_a_small_example():
    true, predicted = ["THDDDA", "HDDN", "HGDD"], ["HHDDDD", "HDDN", "HDDA"]
    scores = label_scores(map(zip, true, predicted))
    f1 = {label: each["f1"] for label, each in scores["labels"].items()}
    assert f1 == pytest.approx({"H": 6 / 7, "D": 12 / 15, "T": 0, "G": 0, "A": 0, "N": 1})
    assert scores["macro_f1"] == pytest.approx((6 / 7 + 12 / 15 + 1) / 6)
    assert (scores["row_accuracy"], scores["whole_table"]) == (10 / 14, 1 / 3)
    assert scores["confusion"]["T"]["H"] == 1


@pytest.mark.parametrize(
    ("line", "wrong"), [({"rows": "HDDD"}, 1), ({"rows": "HDD?"}, 0), ({"rows": "HDDD", "unmarked": "A"}, 0)]
)
def test_unknown_rows_and_unmarked_totals_are_not_held_against_the_model(tmp_path, line, wrong):
    assert len(tablecrf.evaluate(one_table(tmp_path, **line)).errors) == wrong


def test_the_text_report_has_scores_baselines_and_wrong_rows(tmp_path):
    text = call_cli("evaluate", one_table(tmp_path, rows="HDDD"), "--metrics", "prf", "--errors").stdout
    for part in ("precision", "macro F1", "confusion", "WT2SQL rules", "row 4: D, not A: Total | 42"):
        assert part in text
    assert "flatter" not in text


def test_extraction_scores_compare_sets_of_texts(tmp_path):
    result = call_cli(
        "evaluate", one_table(tmp_path, rows="HDDD"), "--metrics", "extraction", "--format", "json"
    )
    scores = json.loads(result.stdout)["extraction"]
    assert scores["headers"]["f1"] == 1
    assert scores["cells"] == pytest.approx({"precision": 1, "recall": 4 / 6, "f1": 0.8})


def test_with_no_corpus_it_scores_the_bundled_tables_and_says_that_it_knows_them(tmp_path):
    assert "the scores flatter it" in call_cli("evaluate", cwd=tmp_path).stdout


def test_cross_validation_scores_each_table_once_and_never_splits_a_group(tmp_path):
    corpus = small_corpus(tmp_path / "small")
    examples = read_corpora([corpus])
    for train, test in grouped_folds(examples, 3):
        assert {each.group for each in train}.isdisjoint(each.group for each in test)
    scores = tablecrf.evaluate(corpus, cv=3).to_dict()
    assert scores["tables"] == sum(bool(each.labels) and not each.is_region for each in examples)
    assert scores["trained_on"] == 0


def test_a_report_draws_its_confusion_matrix(tmp_path):
    assert "Confusion matrix" in tablecrf.evaluate(one_table(tmp_path, rows="HDDA"))._repr_html_()


def first_letter(rows):
    return [[f"letter={row[0][:1]}"] for row in rows]


def test_the_parts_work_in_a_grid_search_with_a_feature_function(tmp_path):
    tables, labels, groups = tablecrf.load_corpus(small_corpus(tmp_path / "small"))
    pipeline = make_pipeline(
        tablecrf.RowFeatures(extra=first_letter), tablecrf.RowLabeller(c1=0, max_iterations=30)
    )
    search = GridSearchCV(pipeline, {"rowlabeller__c2": [1, 100_000]}, cv=GroupKFold(2))
    search.fit(tables, labels, groups=groups)
    assert search.best_params_ == {"rowlabeller__c2": 1}
    assert search.best_estimator_[-1].weights_["letter=T", "A"] > 0


def test_label_prints_lines_that_serve_as_a_corpus(tmp_path):
    printed = call_cli("label", ROOT / "examples", "--format", "jsonl").stdout
    (tmp_path / "labels.jsonl").write_text(printed, "utf-8")
    assert tablecrf.evaluate(tmp_path).row_accuracy == 1


def test_label_shows_rows_and_explains_one():
    page = ROOT / "examples" / "clinics.html"
    assert "A 100%  All clinics" in call_cli("label", page).stdout
    explained = call_cli("label", page, "--explain", "7").stdout
    for part in ("Subtotal", "(a, b)", "weight for A"):
        assert part in explained
