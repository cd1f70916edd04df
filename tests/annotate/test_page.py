"""The labelling page in real Chromium: what stays in view, the mouse, and slips that must save nothing."""

import json
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.annotate.browsing import (
    click,
    extracted,
    is_seen,
    lowest_contrast,
    press,
    row,
    saved,
    scrolls_sideways,
    shown,
    visit,
)
from tests.annotate.desk import PLAIN
from tests.support import ROOT

CLINICS = ROOT / "examples/clinics.html"
GROUPED = "Town,People\nNorth,\nAsh,120\nSouth,\nElm,340\nOak,215\nPark,\n"


def write_big_table(folder):
    """520 records of 62 columns. The line at position 400 is labelled a note, which raises a warning."""
    lines = [["Town", *(f"Measure {n}" for n in range(61))]]
    lines += [[f"Town {at}", *(str(at * 7 + n) for n in range(61))] for at in range(1, 521)]
    (folder / "corpus").mkdir()
    (folder / "corpus/big.csv").write_text("".join(",".join(line) + "\n" for line in lines))
    line = {"document": "big.csv", "table": 0, "rows": "H" + "D" * 399 + "N" + "D" * 120, "checked_rows": []}
    (folder / "corpus/labels.jsonl").write_text(json.dumps(line))


def test_one_screen_holds_the_work_on_a_long_and_wide_table(page, serve, tmp_path):
    write_big_table(tmp_path)
    url = serve("corpus")
    for width, height in ((1100, 700), (390, 800)):
        page.set_viewport_size({"width": width, "height": height})
        page.goto("about:blank")
        visit(page, url)
        assert is_seen(page, f"{row(1)} .place")
        expect(page.locator("#doubts")).to_have_text("1 doubtful row")
        click(page, "#next")
        page.locator("#regions").evaluate("(view) => view.scrollBy(99999, 0)")
        kept = ["#title", "#status", "#guide", "#next", "#warnings li", "#regions select", "#labels .label-B"]
        kept += [
            f"{row(400)} .place",
            f"{row(400)} .badge",
            f"{row(400)} td:last-child",
            f"{row(0)} td:last-child",
        ]
        assert [selector for selector in kept if not is_seen(page, selector)] == []
        expect(page.locator(f"{row(0)} td:last-child")).to_have_text("Measure 60")
        assert not scrolls_sideways(page)
        press(page, "ArrowDown")
        if width == 390:
            click(page, "#tabs [data-side=result]")
        expect(page.locator("#preview .followed")).to_contain_text("Town 401")
        assert is_seen(page, "#preview .followed td")


def test_scrolling_reaches_the_last_row_and_undo_shows_the_row_that_it_changed(page, serve, tmp_path):
    (tmp_path / "long.csv").write_text(
        "Town,People\n" + "".join(f"Town {n},{n * 7 % 90}\n" for n in range(500))
    )
    visit(page, serve("corpus", "long.csv"))
    page.hover(row(5))
    for _ in range(40):
        page.mouse.wheel(0, 9000)
        page.wait_for_timeout(100)
        press(page)
        if page.locator(row(500)).count() and is_seen(page, f"{row(500)} .place"):
            break
    click(page, row(500))
    click(page, "#labels .label-N")
    assert saved(tmp_path)[0]["rows"].endswith("DN")
    press(page, "Home")
    click(page, "#undo")
    assert is_seen(page, f"{row(500)}.cursor.label-D .place")


def test_it_explains_itself_in_text_that_can_be_read(page, serve):
    visit(page, serve("corpus", CLINICS))
    expect(page.locator("#guide")).to_contain_text("saved at once")
    expect(page.locator("#labels .label-A")).to_contain_text("a total or average")
    expect(page.locator("#regions option[value=horizontal]")).to_contain_text("each column is a record")
    click(page, row(4))
    expect(page.locator("#selection")).to_contain_text("Row 5 is a record, under 4")
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        ratio, where = lowest_contrast(page)
        assert ratio >= 4.5, where


def test_rows_are_moved_and_joined_by_mouse(page, serve, tmp_path):
    (tmp_path / "t.csv").write_text(GROUPED)
    visit(page, serve("corpus", "t.csv"))
    press(page, *"hgdgddd")
    click(page, row(4))
    click(page, "#move")
    click(page, row(1))
    expect(page.locator(f"{row(4)} .tie")).to_have_text("under 2")
    click(page, row(6))
    click(page, "#join-up")
    expect(page.locator(f"{row(6)} .tie")).to_have_text("part of 6")
    assert extracted(tmp_path, "t.csv")["rows"][1:] == [["Elm", 340, "North"], ["Oak Park", 215, "South"]]
    click(page, "#split")
    expect(page.locator("#preview")).to_contain_text("4 records")


def test_columns_tidy_copy_and_download(page, serve, tmp_path):
    (tmp_path / "t.csv").write_text("Tree,Height,Age\nAsh,26 cm,4\nElm,31 cm,7\nOak,12 cm,3\n")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    visit(page, serve("corpus", "t.csv"))
    click(page, "#preview th:has-text('age') button")
    page.keyboard.type("tree")
    press(page, "Enter")
    expect(page.locator("#column-error")).to_contain_text("called tree already")
    page.fill("#column-name", "Years old")
    page.select_option("#column-type", "text")
    click(page, "#column .primary")
    assert shown(page) == "HDDD"
    column = extracted(tmp_path, "t.csv")["columns"][2]
    assert (column["name"], column["type"]) == ("years_old", "text")

    click(page, "#tidy")
    expect(page.locator("#command")).to_contain_text("--labels corpus/labels.jsonl --tidy")
    click(page, "#preview button:text('Copy')")
    assert page.evaluate("navigator.clipboard.readText()").split("\n")[1] == "Ash\t26\t4"
    for format, part in (("CSV", "Ash,26,4"), ("SQL", "CREATE TABLE")):
        with page.expect_download() as download:
            click(page, f"#preview button:has-text('{format}')")
        assert download.value.suggested_filename == f"t.{format.lower()}"
        assert part in Path(download.value.path()).read_text()


def test_slips_of_the_hand_save_nothing_unintended(page, serve, tmp_path):
    for name in "abc":
        (tmp_path / f"{name}.csv").write_text(PLAIN.replace("Ash", f"Ash{name}"))
    visit(page, serve("corpus", "a.csv", "b.csv", "c.csv"))

    click(page, "#preview td")
    press(page, *"hand", "Enter")
    assert saved(tmp_path) == []

    for ranges in ("A1:B4, A1:B4", "A1:"):
        page.fill("#ranges", ranges)
        click(page, "#accept")
        expect(page.locator("#error")).to_contain_text("before you accept")
        assert saved(tmp_path) == []
    press(page, "Escape")
    expect(page.locator("#error")).to_be_hidden()

    click(page, row(2))
    page.dblclick("#labels .label-N")
    press(page)
    assert shown(page) == "HDND"

    page.focus("#regions select")
    page.keyboard.type("horizontal", delay=60)
    press(page)
    (line,) = saved(tmp_path)
    assert line["kind"] == "horizontal"
    assert [checked["labels"] for checked in line["checked_rows"]] == ["??N?"]

    page.dblclick("#accept", delay=150)
    press(page)
    assert len(saved(tmp_path)) == 1


def test_a_page_left_open_across_a_restart_is_told_to_open_the_new_address(page, serve_command, tmp_path):
    serve = serve_command
    for name in "ab":
        (tmp_path / f"{name}.csv").write_text(PLAIN.replace("Ash", f"Ash{name}"))
    url = serve("corpus", "a.csv")
    visit(page, url)
    serve.stop()
    new_url = serve("corpus", "b.csv", "a.csv", "--port", urlsplit(url).port)
    press(page, "n")
    expect(page.locator("#error")).to_contain_text("open the whole address")
    assert (saved(tmp_path), shown(page)) == ([], "HDDD")
    visit(page, f"{new_url}#{urlsplit(page.url).fragment}")
    expect(page.locator("#source")).to_contain_text("a.csv")


def test_the_page_says_which_other_tables_a_correction_has_mended(page, serve, tmp_path):
    for name, more in ("a", ""), ("b", "Yew,98\n"), ("c", "Fir,77\n"):
        (tmp_path / f"{name}.csv").write_text(PLAIN + more)
    (tmp_path / "d.csv").write_text(PLAIN.replace("People", "Shops"))
    visit(page, serve("corpus", "a.csv", "b.csv", "c.csv", "d.csv"))
    click(page, "#tables button[title='a.csv']")
    click(page, row(1))
    press(page, "a")
    expect(page.locator("#mended")).to_contain_text("mended 2 other tables")
    click(page, "#mended button:has-text('b.csv')")
    assert shown(page) == "HADDD"
    expect(page.locator("#mended")).to_be_hidden()
