"""Choosing pages, and PDF files that cannot be read."""

import json
import multiprocessing
import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.lib.utils import ImageReader
from reportlab.platypus import PageBreak

import tablecrf
from tablecrf.cli.config import read_config
from tablecrf.cli.panels import EXTRACT
from tablecrf.errors import SourceError, UsageError
from tablecrf.options import Options
from tests.readers.pdf.pdf_files import PROSE, cells_of, drawn, grids_of, paragraph, pdf_of, table
from tests.support import run_cli

ROWS = [["Branch", "Loans"], ["Ash", "12"], ["Elm", "31"], ["Oak", "7"]]
PLAIN = pdf_of(table(ROWS, "grid"))
FOUR_PAGES = pdf_of(
    *(part for n in "1234" for part in (paragraph(f"Table {n}"), table(ROWS, "grid"), PageBreak()))
)


def scan(canvas):
    canvas.drawImage(ImageReader(Image.new("L", (8, 8))), 0, 0, 595, 842)


def draw_table(canvas):
    flowable = table(ROWS * 2, "bare")
    flowable.wrapOn(canvas, 400, 400)
    flowable.drawOn(canvas, 100, 400)


UNREADABLE = {
    "scanned": drawn(scan),
    "encrypted": pdf_of(table(ROWS, "grid"), encrypt="sésame"),
    "damaged": PLAIN[:300],
}


@pytest.mark.parametrize(
    ("pages", "wanted"), [("2", "2"), ("1, 3-", "134"), ("2-3,9", "23"), (4, "4"), ([1, 2], "12")]
)
def test_pages_chooses_pages(pages, wanted):
    assert [grid.id for grid in grids_of(FOUR_PAGES, pages=pages)] == [f"page{n}-1" for n in wanted]


@pytest.mark.parametrize("pages", ["0", "3-1", "x", "", "1,,2"])
def test_wrong_pages_are_refused(pages):
    with pytest.raises(UsageError, match="--pages"):
        grids_of(PLAIN, pages=pages)


def test_limits():
    with pytest.raises(SourceError, match="none of the PDF's 4 pages"):
        grids_of(FOUR_PAGES, pages="5-")
    with pytest.raises(SourceError, match="--max-pdf-pages"):
        grids_of(FOUR_PAGES, max_pdf_pages=3)
    with pytest.raises(SourceError, match="--max-cells"):
        grids_of(FOUR_PAGES, max_cells=20)


@pytest.mark.parametrize("cause", UNREADABLE)
def test_an_unreadable_pdf_says_why(cause):
    with pytest.raises(SourceError, match=cause):
        grids_of(UNREADABLE[cause])


@pytest.mark.parametrize("password", [None, "that of another file"])
def test_a_pdf_that_opens_without_a_password_is_read(password):
    content = pdf_of(table(ROWS, "grid"), encrypt=StandardEncryption("", "owner", canModify=0))
    assert cells_of(content, password=password) == [ROWS]


def test_a_scanned_page_among_others_gets_a_warning():
    def draw(canvas):
        draw_table(canvas)
        canvas.showPage()
        scan(canvas)

    with pytest.warns(UserWarning, match=r"1 page \(2\) may be scanned"):
        assert len(tablecrf.extract(drawn(draw))) == 1


def test_recognised_text_gets_a_warning():
    def draw(canvas):
        scan(canvas)
        invisible = canvas.beginText()
        invisible.setTextRenderMode(3)
        canvas.drawText(invisible)
        draw_table(canvas)

    (grid,) = grids_of(drawn(draw))
    assert "OCR" in grid.warnings[0]


def test_stray_pdfs_do_not_fail_a_folder(tmp_path):
    for name, content in {**UNREADABLE, "prose": pdf_of(paragraph(PROSE)), "table": PLAIN}.items():
        (tmp_path / f"{name}.pdf").write_bytes(content)
    result = run_cli("label", tmp_path, "--cells")
    assert result.returncode == 0
    assert [json.loads(line)["cells"] for line in result.stdout.splitlines()] == [ROWS]
    assert all(f"{cause}.pdf: the PDF is" in result.stderr for cause in UNREADABLE)


@pytest.mark.parametrize("way", ["flag", "config", "environment"])
@pytest.mark.parametrize("password", ["sésame", "sésame2"])
def test_a_password_opens_a_pdf_and_is_shown_nowhere(tmp_path, way, password):
    (tmp_path / "report.pdf").write_bytes(UNREADABLE["encrypted"])
    (tmp_path / "given.toml").write_text(f'password = "{password}"', "utf-8")
    flags = {"flag": ["--password", password], "config": ["--config", "given.toml"]}.get(way, [])
    variables = os.environ | ({} if flags else {"TABLECRF_PASSWORD": password})
    arguments = ["extract", "report.pdf", "--format", "html", "--log", "run.log", *flags]
    result = run_cli(*arguments, cwd=tmp_path, env=variables)
    assert "Elm" in result.stdout if password == "sésame" else "password does not open" in result.stderr
    assert "sésame" not in result.stdout + result.stderr + (tmp_path / "run.log").read_text("utf-8")


def test_a_password_in_python(tmp_path):
    assert len(tablecrf.extract(UNREADABLE["encrypted"], password="sésame")) == 1
    assert "sésame" not in repr(Options(password="sésame"))
    (tmp_path / "given.toml").write_text("password = 4711")
    with pytest.raises(UsageError, match=r"password must be a string$"):
        read_config(str(tmp_path / "given.toml"), EXTRACT)


def test_each_row_knows_its_page():
    rows = [ROWS[0], *([f"Branch {n}", str(n)] for n in range(50))]
    (grid,) = grids_of(pdf_of(table(rows, "grid", repeatRows=1, rowHeights=18)))
    assert [row.page for row in grid.select(columns=[1]).rows] == [1] * 38 + [2] * 13


@pytest.mark.parametrize(("limit", "amount"), [("max_pdf_seconds", 1), ("max_pdf_memory", 200_000_000)])
def test_the_work_on_a_page_is_bounded(limit, amount):
    """Each group draws the one before ten times, which makes a thousand million words."""
    if limit == "max_pdf_memory" and sys.platform != "linux":
        pytest.skip("only Linux enforces a limit on memory")

    def draw(canvas):
        for level in range(10):
            canvas.beginForm(f"group{level}")
            for _ in range(10 if level else 0):
                canvas.doForm(f"group{level - 1}")
            canvas.drawString(100, 100, "word")
            canvas.endForm()
        canvas.doForm("group9")

    with pytest.raises(SourceError, match=f"page 1 .* --{limit.replace('_', '-')}"):
        grids_of(drawn(draw), **{limit: amount})
    assert cells_of(PLAIN) == [ROWS]


@pytest.mark.parametrize("seed", range(20))
def test_scattered_words_and_rules_give_sound_grids(seed):
    """Whatever is taken for a table, the rows are as wide as the grid and no word is in two cells."""
    choose = random.Random(seed)

    def draw(canvas):
        for number in range(choose.randrange(5, 120)):
            x, y = choose.randrange(60, 500, 55) + choose.choice([0, 9]), choose.randrange(500, 700, 13)
            canvas.drawString(x, y, choose.choice([f"w{number}w", f"{1000 + number}.5"]))
            if choose.random() < seed / 40:
                canvas.line(x - 3, y - 3, *choose.choice([(x + 220, y - 3), (x - 3, y + 130)]))
        canvas.showPage()

    for grid in grids_of(drawn(draw)):
        assert {len(row.texts) for row in grid.rows} == {grid.width}
        words = [word for row in grid.rows for text in row.own_texts() for word in text.split()]
        assert len(words) == len(set(words))


def test_several_threads():
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(cells_of, [PLAIN] * 12)) == [[ROWS]] * 12


def run_script(tmp_path, text, **variables):
    (tmp_path / "report.pdf").write_bytes(PLAIN)
    (tmp_path / "script.py").write_text(f"import sys, tablecrf\n{text}")
    command = [sys.executable, "script.py"]
    return subprocess.run(command, cwd=tmp_path, env=os.environ | variables, capture_output=True, text=True)


def test_a_script_runs_once_even_where_python_prints_as_it_starts(tmp_path):
    (tmp_path / "sitecustomize.py").write_text("print('hello')")
    script = "print(len(tablecrf.extract('report.pdf')))"
    assert run_script(tmp_path, script, PYTHONPATH=str(tmp_path)).stdout.split() == ["hello", "1"]


def test_a_reader_that_does_not_start_is_not_blamed_on_the_file(tmp_path):
    script = "import os; os.environ['PYTHONHASHSEED'] = 'wrong'; tablecrf.extract('report.pdf')"
    assert "the PDF reader does not start" in run_script(tmp_path, script).stderr


def test_a_worker_that_may_have_no_workers_of_its_own():
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(cells_of, [PLAIN]) == [ROWS]


def test_a_correction_brings_back_what_was_skipped(tmp_path):
    path, labels = tmp_path / "short.pdf", tmp_path / "labels.jsonl"
    path.write_bytes(pdf_of(table(ROWS[:2], "bare")))
    assert tablecrf.extract(path) == []
    labels.write_text(json.dumps({"document": "short.pdf", "table": "page1-other1", "rows": "HD"}))
    assert [found.rows for found in tablecrf.extract(path, labels=labels)] == [[("Ash", 12)]]
