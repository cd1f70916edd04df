import json
import pickle

import pytest

import tablecrf
from tablecrf.messages import GENERAL_CAUSE, Caution, Harm, placed
from tablecrf.run import extractions
from tablecrf.table import Extraction
from tests.cli.running import call_cli
from tests.support import ROOT

HIDDEN_ROW = "<tr hidden><td>East<td>3"
PAGE = "<table><tr><th>Clinic<th>Visits<tr><td>North<td>10<tr><td>South<td>20{}</table>"


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "in"
    folder.mkdir()
    for name in "abc":
        (folder / f"{name}.html").write_text(PAGE.format(HIDDEN_ROW))
    (folder / "d.html").write_text(PAGE.format("").removesuffix("</table>"))
    return folder


def test_one_line_for_each_cause_the_worst_first(folder, tmp_path):
    result = call_cli("extract", folder, "--format", "jsonl", "--log", tmp_path / "log")
    cut_short, hidden = [line for line in result.stderr.splitlines() if line.startswith("warning")]
    assert cut_short.startswith(f"warning: {folder}/d.html: the page ends inside a table")
    assert "a.html: a: hidden row 4" in hidden and hidden.endswith("(3 warnings like this)")
    assert "4 warnings, 0 errors" in result.stderr
    assert (tmp_path / "log").read_text().count(" warning: ") == 4
    assert [len(json.loads(line)["warnings"]) for line in result.stdout.splitlines()] == [1, 1, 1, 0]


def test_a_run_that_fails_still_shows_its_warnings(folder):
    result = call_cli("extract", folder, "--format", "csv")
    assert result.returncode == 2 and "hidden row 4" in result.stderr


def test_a_cause_survives_a_prefix_and_pickling():
    caution = pickle.loads(pickle.dumps(placed("a.csv", Caution(Harm.LOST, "cause", "text"))))
    assert (caution, caution.harm, caution.cause) == ("a.csv: text", Harm.LOST, "cause")


def test_python_users_get_plain_strings():
    (table,) = tablecrf.extract(PAGE.format(HIDDEN_ROW).encode())
    assert [type(warning) for warning in table.warnings] == [str]


def test_every_warning_on_the_cases_has_a_cause():
    warnings = []
    for outcome in extractions([ROOT / "tests/cases"], merge=True):
        if isinstance(outcome, Extraction):
            warnings += outcome.warnings + [text for table in outcome.tables for text in table.warnings]
    assert warnings
    assert [text for text in warnings if not isinstance(text, Caution) or text.cause == GENERAL_CAUSE] == []
