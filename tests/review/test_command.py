"""`tablecrf review`, with a real program to answer."""

import json
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import openpyxl
import pytest

import tablecrf
from tablecrf.cli.app import invoke
from tablecrf.errors import UsageError

SALES = "Shop,Sold\nNorth,10\nSouth,20\nEast,40\nWest,5\n"
WRONG_TOTAL = "Shop,Sold,Kept\nNorth,10,1\nSouth,20,2\nEast,40,3\nTotal,75,6\n"


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def program(code):
    """It adds each question to the file `asked`."""
    start = "import sys, time; print(sys.stdin.buffer.read(), file=open('asked', 'a'), flush=True); "
    return shlex.join([sys.executable, "-S", "-c", start + code])


def write(name, content):
    if isinstance(content, str):
        Path(name).write_text(content)
        return name
    book = openpyxl.Workbook()
    for row in content:
        book.active.append(row)
    book.save(name)
    return name


def review(source, answer, *flags):
    return invoke(["review", "corpus", source, "--with", program(f"print({answer!r})"), *flags])


def lines_of(path):
    return path.read_text().splitlines() if path.exists() else []


@pytest.fixture
def saved(tmp_path):
    return lambda: [json.loads(line) for line in lines_of(tmp_path / "corpus" / "labels.jsonl")]


@pytest.fixture
def asked(tmp_path):
    return lambda: len(lines_of(tmp_path / "asked"))


def records(source, **keywords):
    return [table.rows for table in tablecrf.extract(source, **keywords)]


def test_an_answer_is_saved_applied_and_not_asked_for_again(saved, asked, capsys):
    write("a.csv", SALES + "Unaudited,\n")
    assert review("a.csv", "H 1; N 6", "--all") == 0
    assert "1 now sure" in capsys.readouterr().err
    assert review("a.csv", "H 1-2", "--all") == 0
    assert [(line["rows"], line["labelled_by"]) for line in saved()] == [("HDDDDN", "model")]
    assert records("a.csv", labels="corpus") == [[("North", 10), ("South", 20), ("East", 40), ("West", 5)]]
    assert asked() == 1


def test_only_check_tables_are_asked_about_and_a_failed_check_stays(asked, capsys):
    assert review(write("a.csv", SALES), "H 1") == 0
    assert asked() == 0
    assert review(write("b.csv", WRONG_TOTAL), "H 1; A 5") == 0
    assert asked() == 1
    assert "0 now sure, 1 still to check" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("print('H 1; A 9')", "no row 9"),
        ("print('H 1'); sys.exit('no credit')", "status 1: no credit"),
        ("time.sleep(60)", "--time-limit"),
    ],
)
def test_a_failure_saves_nothing(saved, capsys, code, cause):
    write("a.csv", SALES)
    assert invoke(["review", "corpus", "a.csv", "--all", "--time-limit", "1", "--with", program(code)]) == 1
    assert cause in capsys.readouterr().err
    assert saved() == []


@pytest.mark.parametrize("command", ["", "no-such-program", "echo 'H 1"])
def test_a_command_that_cannot_run(command):
    with pytest.raises(UsageError, match="--with"):
        invoke(["review", "corpus", write("a.csv", SALES), "--with", command])


def test_there_is_no_shell(saved):
    assert invoke(["review", "corpus", write("a.csv", SALES), "--all", "--with", "echo H 1; A 5"]) == 0
    assert saved()[0]["rows"] == "HDDDA"


def test_a_person_who_labels_in_the_meantime_is_not_overruled(saved, tmp_path):
    (tmp_path / "corpus").mkdir()
    line = {"document": str(tmp_path / write("a.csv", SALES)), "table": 0, "rows": "HDDDD"}
    code = f"open('corpus/labels.jsonl', 'w').write({json.dumps(line)!r}); print('H 1; N 5')"
    invoke(["review", "corpus", "a.csv", "--all", "--with", program(code)])
    assert saved() == [line]


def test_a_changed_document_is_asked_about_again(asked):
    review(write("a.csv", SALES), "H 1; N 5", "--all")
    assert review(write("a.csv", SALES + "Centre,1\n"), "H 1; N 6", "--all") == 0
    assert asked() == 2
    assert len(records("a.csv", labels="corpus")[0]) == 4


def test_an_interruption_keeps_the_answers_so_far(saved, asked):
    write("a.csv", SALES), write("b.csv", WRONG_TOTAL)
    command = program("time.sleep(60 * (len(open('asked').readlines()) - 1)); print('H 1')")
    arguments = ["review", "corpus", "a.csv", "b.csv", "--all", "--with", command]
    with subprocess.Popen([sys.executable, "-m", "tablecrf", *arguments], stderr=subprocess.DEVNULL) as run:
        while asked() < 2 and run.poll() is None:
            time.sleep(0.02)
        run.send_signal(signal.SIGINT)
        assert run.wait(20) == 130
    assert [line["rows"] for line in saved()] == ["HDDDD"]


def test_a_sheet_of_two_tables_is_asked_about_once(asked):
    write("a.csv", SALES + "\nYear,Rain,Sun\n2020,1,2\n2021,3,4\n2022,5,9\n")
    review("a.csv", "H 1,7; N 10", "--all")
    assert asked() == 1
    assert list(map(len, records("a.csv", labels="corpus"))) == [4, 2]


def test_the_total_of_one_table_takes_no_record_from_the_table_beside_it():
    left = [["Shop", "Sold"], ["North", 10], ["South", 20], ["Total", 30], [None, None], [None, None]]
    right = [["Fruit", "Price"], ["Apple", 3], ["Pear", 4], ["Plum", 9], ["Fig", 1], ["Kiwi", 6]]
    write("a.xlsx", [[*one, None, *other] for one, other in zip(left, right)])
    review("a.xlsx", "H 1; A 4; N 6", "--all")
    shops, fruit = records("a.xlsx", labels="corpus")
    assert shops == [("North", 10), ("South", 20)]
    assert [name for name, _ in fruit] == ["Apple", "Pear", "Plum", "Fig"]


@pytest.mark.parametrize(
    ("text", "kind", "answer"),
    [
        (
            "Model,Aero 13,Bolt 15,Core 17\nPrice,$999,$1299,$1599\nWeight,1.1 kg,1.8 kg,2.4 kg\n"
            "Colour,Silver,Black,Grey\nReleased,2021-03-01,2022-05-01,2023-01-15\nTouch screen,Yes,No,No\n",
            "horizontal",
            "H 1; F 2-6",
        ),
        ("Name:,Ada Byrne\nBorn:,1990-02-01\nCity:,Cork\nHeight:,170 cm\n", "attribute_value", "D 1-4"),
    ],
)
def test_a_turned_table_and_pairs_keep_their_shape(saved, text, kind, answer):
    (before,) = tablecrf.extract(write("a.csv", text))
    assert before.kind == kind
    review("a.csv", answer, "--all")
    assert len(saved()) == 1
    assert records("a.csv", labels="corpus") == [before.rows]


def test_a_continued_table_is_asked_about_whole(saved, asked):
    piece = "<table><tr><th>Shop<th>Sold<tr><td>{}<td>10<tr><td>{}<td>25<tr><td>{}<td>7</table>"
    write(
        "a.html",
        piece.format("Ayr", "Bath", "Cork") + "<p>(continued)</p>" + piece.format("Deal", "Ely", "Fife"),
    )
    review("a.html", "H 1,5; N 8", "--all")
    assert asked() == 1
    assert [line["rows"] for line in saved()] == ["HDDD", "HDDN"]
    assert list(map(len, records("a.html", labels="corpus"))) == [5]


def test_an_answer_does_not_hide_that_a_csv_file_may_hold_two_tables(saved, capsys):
    write("a.csv", "Shop,Sold,,Fruit,Price\nNorth,10,,Apple,3\nSouth,20,,Pear,4\nEast,45,,Plum,9\n")
    assert review("a.csv", "H 1") == 0
    assert "1 left for annotate" in capsys.readouterr().err
    assert saved() == []


def test_the_notes_beside_a_table_are_not_dropped():
    note = "The figures are for the first quarter, and leave out the shops that have closed."
    rows = [["Shop", "Sold"], *[[name, 3**at] for at, name in enumerate(["Ayr", "Bath", "Cork", "Deal"])]]
    write("a.xlsx", [[note if at == 3 else None, *[None] * 6, *row] for at, row in enumerate(rows)])
    (table,) = tablecrf.extract("a.xlsx")
    assert table.notes == [note]
    review("a.xlsx", "H 1", "--all")
    assert not Path("corpus/labels.jsonl").exists()
