import json

import tablecrf

NOTE = "Source: the yearly survey of all the shops in the county, as revised in May."
SHEET = f"""Figure 1. Staff,,,,,,Shop,Staff
,,,,,,Ash,14
"{NOTE}",,,,,,Elm,27
,,,,,,Oak,95
,,,,,,Yew,31
"""


def test_saved_ranges_keep_the_title_and_notes_of_a_margin(tmp_path):
    (tmp_path / "a.csv").write_text(SHEET)
    regions = [{"range": "G1:H5", "kind": "vertical", "labels": "HDDDD"}]
    (tmp_path / "labels.jsonl").write_text(json.dumps({"document": "a.csv", "table": 0, "regions": regions}))
    (guessed,) = tablecrf.extract(tmp_path / "a.csv")
    (saved,) = tablecrf.extract(tmp_path / "a.csv", labels=tmp_path / "labels.jsonl")
    assert NOTE in saved.notes
    assert (saved.name, saved.title, saved.rows) == (guessed.name, guessed.title, guessed.rows)
