import json
import zipfile

import pytest

import tablecrf
from tests.support import ROOT, run_cli

FIXTURES = ROOT / "tests" / "fixtures"
SHIPPED = ROOT / "models" / "default.tcrf"
PAGE = ROOT / "examples" / "clinics.html"


def rewritten(path, changed, change):
    with zipfile.ZipFile(SHIPPED) as source, zipfile.ZipFile(path, "w") as target:
        for name in source.namelist():
            target.writestr(name, change(source.read(name)) if name == changed else source.read(name))


def newer(key):
    return lambda manifest: json.dumps(json.loads(manifest) | {key: 99})


DAMAGE = {
    "empty": (lambda path: path.write_bytes(b""), "damaged"),
    "truncated": (lambda path: path.write_bytes(SHIPPED.read_bytes()[:-4000]), "damaged"),
    "line ends": (lambda path: path.write_bytes(SHIPPED.read_bytes().replace(b"\n", b"\r\n")), "damaged"),
    "cut weights": (lambda path: rewritten(path, "rows-1.crfsuite", lambda data: data[:999]), "damaged"),
    "newer format": (lambda path: rewritten(path, "manifest.json", newer("format_version")), "newer"),
    "newer features": (lambda path: rewritten(path, "manifest.json", newer("feature_version")), "newer"),
    "missing": (lambda path: None, "No such file"),
}


@pytest.mark.parametrize("name", DAMAGE)
def test_a_bad_model_is_one_line(tmp_path, name):
    write, cause = DAMAGE[name]
    write(tmp_path / "bad.tcrf")
    result = run_cli("extract", PAGE, "--model", tmp_path / "bad.tcrf")
    (line,) = result.stderr.splitlines()
    assert (result.returncode, result.stdout) == (1, "")
    assert "bad.tcrf" in line
    assert cause in line


def test_saving_a_loaded_model_keeps_every_member(tmp_path):
    tablecrf.Model.load(SHIPPED).save(tmp_path / "copy")
    with zipfile.ZipFile(SHIPPED) as original, zipfile.ZipFile(tmp_path / "copy") as copy:
        assert copy.read("manifest.json") == original.read("manifest.json")


def test_a_version_1_model_labels_as_when_it_was_saved():
    corpus = FIXTURES / "corpus-v1"
    report = tablecrf.evaluate(corpus, model=FIXTURES / "model-v1.tcrf")
    assert (report.to_dict()["tables"], report.errors) == (2, [])


def test_version_1_annotations_apply_whole():
    corpus = FIXTURES / "corpus-v1"
    tables = tablecrf.extract(corpus / "docs", labels=corpus)
    assert [(table.kind, len(table.rows), len(table.aggregates)) for table in tables] == [
        ("vertical", 3, 3),
        ("vertical", 2, 0),
        ("horizontal", 2, 0),
    ]
