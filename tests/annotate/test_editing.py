"""In real Chromium: each control of the labelling page does what it says, or says why not."""

import shlex
import shutil
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.annotate.browsing import click, extracted, is_seen, press, row, saved, shown, visit
from tests.annotate.desk import PLAIN
from tests.cli.running import call_cli
from tests.writers.libreoffice import shown_by_libreoffice

NAMES = "(all) => all.map((th) => th.textContent.slice(0, -th.querySelector('small').textContent.length))"
LONGER = PLAIN + "Yew,98\nFir,77\nBay,410\n"


@pytest.fixture
def opened(page, serve, tmp_path):
    """Opens the page on some of the files in `documents`, or on one with the given text."""
    shutil.copytree(Path(__file__).parent / "documents", tmp_path, dirs_exist_ok=True)

    def open_page(*names, text=None):
        if text:
            (tmp_path / names[0]).write_text(text)
        visit(page, serve("corpus", *names))

    return open_page


def open_table(page, words):
    page.fill("#search", words)
    expect(page.locator("#tables button:visible")).to_have_count(1)
    click(page, "#tables li:visible button")


def set_column(page, shown_name, name=None, kind=None):
    click(page, f"#preview [data-part=records] th >> nth={names(page).index(shown_name)} >> button")
    if name is not None:
        page.fill("#column-name", name)
    if kind:
        page.select_option("#column-type", kind)
    click(page, "#column .primary")


def names(page):
    return page.locator("#preview [data-part=records] th").evaluate_all(NAMES)


def test_the_second_line_of_a_label_is_joined_and_unjoined(page, opened, tmp_path):
    opened("wrap2.csv")
    press(page, *"THGDDGDDGDA")
    click(page, row(9))
    click(page, "#join-up")
    whole = ["Department of Housing Urban Development", 40, 45, "Other services"]
    assert extracted(tmp_path, "wrap2.csv")["rows"][-1] == whole
    expect(page.locator("#preview")).to_contain_text(whole[0])
    click(page, "#regions .tie.join")
    click(page, "#split")
    expect(page.locator("#preview")).not_to_contain_text(whole[0])


def test_a_joined_row_moves_whole_and_what_would_do_nothing_is_refused(page, opened, tmp_path):
    opened("wrap2.csv")
    press(page, *"THGDDGDDGDA", "Home", *["ArrowDown"] * 8)
    click(page, "#join-down")
    click(page, "#move")
    click(page, row(2))
    expect(page.locator(f"{row(9)} .tie")).to_have_text("under 3")
    click(page, row(7))
    click(page, "#move")
    click(page, row(8))
    expect(page.locator(f"{row(7)} .tie")).to_have_text("under 10")
    before = saved(tmp_path)
    click(page, row(3))
    click(page, "#move")
    click(page, row(2))
    expect(page.locator("#error")).to_contain_text("the result would stay as it is")
    assert saved(tmp_path) == before


def test_a_later_piece_shows_the_whole_table_and_its_own_joins(page, opened, tmp_path):
    opened("cont.html")
    open_table(page, "table 1")
    press(page, *"HDDDDD")
    expect(page.locator(f"{row(1)} .tie")).to_contain_text("of table 0")
    click(page, row(5))
    click(page, "#join-up")
    expect(page.locator(f"{row(5)} .tie")).to_have_text("part of 5")
    expect(page.locator("#preview")).to_contain_text("Alta")
    expect(page.locator("#preview tr:has-text('Hammerfest')")).to_contain_text("Risor")
    click(page, "#split")
    expect(page.locator("#preview .followed")).to_contain_text("Risor")
    set_column(page, "town", "port")
    assert names(page)[0] == extracted(tmp_path, "cont.html")["columns"][0]["name"] == "port"
    expect(page.locator("#source")).to_contain_text("table 1")
    click(page, "#pieces button")
    expect(page.locator("#regions")).to_contain_text("Alta")


def test_a_columns_settings_outlast_tidy_and_another_header_and_say_nothing_else(page, opened, tmp_path):
    opened("kites.html")
    set_column(page, "column_1", "kite")
    set_column(page, "maker", "firm")
    (line,) = saved(tmp_path)
    assert ("kind" in line, line["rows"]) == (False, None)
    click(page, "#tidy")
    assert names(page)[:2] == ["kite", "firm"]

    set_column(page, "sold_percent", kind="text")
    expect(page.locator("#preview th:has-text('sold_percent') small")).to_contain_text("text")
    expect(page.locator("#preview tbody tr").first).to_contain_text("120441.3")
    set_column(page, "sold_percent", kind="integer")
    expect(page.locator("#column-error")).to_contain_text("cannot be integer: '41.3")
    click(page, "#column-cancel")

    click(page, "#tidy")
    click(page, row(0))
    click(page, "#labels .label-T")
    assert names(page)[:3] == ["kite", "firm", "column_3"]
    assert "no such column" not in page.inner_text("#warnings")


@pytest.mark.parametrize(
    ("source", "words", "at"),
    [("all.zip", "two.html table 1", 0), ("stack.csv", "stack", 1), ("two.html", "staff", 0)],
)
def test_the_shown_command_writes_what_was_downloaded(page, opened, tmp_path, source, words, at):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for name in ("kites.html", "two.html"):
            archive.write(tmp_path / name, name)
    opened(source)
    open_table(page, words)
    click(page, "#tidy")
    set_column(page, names(page)[-1], "last one")
    for format in ("CSV", "SQL"):
        with page.expect_download() as download:
            click(page, f"#preview [data-table='{at}'] button:has-text('{format}')")
        result = call_cli(*shlex.split(page.inner_text("#command"))[1:], cwd=tmp_path)
        assert result.returncode == 0, result.stderr
        (written,) = tmp_path.glob("tables/*" if format == "CSV" else "*.sql")
        assert written.name == download.value.suggested_filename
        assert written.read_bytes() == Path(download.value.path()).read_bytes()


def test_copied_codes_reach_libreoffice_as_they_are(page, opened, tmp_path):
    text = (
        "Shop,Code,Serial,Phone,Rent,Opened\n"
        "Åre,0141,12345678901234567,+44 20 7946 0001,1.25,2024-03-05\n"
        "=1+1,0187,12345678901234568,+44 20 7946 0002,7.5,2024-04-15\n"
        "<b>,1-2,12345678901234569,+44 20 7946 0003,12.75,2023-11-30\n"
    )
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    opened("shops.csv", text=text)
    click(page, "#preview button:text('Copy')")
    read = "async () => (await (await navigator.clipboard.read())[0].getType('text/html')).text()"
    (tmp_path / "pasted.html").write_text(page.evaluate(read), "utf-8-sig")
    _, *rows = shown_by_libreoffice(tmp_path / "pasted.html", "--infilter=HTML (StarCalc)")
    assert rows == [line.split(",") for line in text.splitlines()[1:]]


def test_a_click_after_typing_a_range_acts_on_the_selected_row(page, opened, tmp_path):
    opened("t.csv", text=LONGER)
    click(page, row(4))
    page.fill("#ranges", "A2:B6")
    click(page, "#labels .label-N")
    expect(page.locator("#regions tr.cursor.label-N")).to_contain_text("Yew")
    page.fill("#ranges", "A1:B3")
    click(page, "#labels .label-A")
    expect(page.locator("#error")).to_contain_text("outside the new cells")
    assert shown(page) == "HDD"
    page.fill("#ranges", "A1:B4")
    click(page, "#accept")
    assert saved(tmp_path)[0]["checked_rows"][-1] == {"range": "A1:B4", "kind": "vertical", "labels": "HDDD"}


def test_each_click_on_undo_takes_back_one_step_of_this_tab(page, opened, browser, tmp_path):
    opened("t.csv", text=LONGER)
    press(page, "ArrowDown", *"NNNNN")
    with browser.new_page() as other:
        visit(other, page.url)
        expect(other.locator("#undo")).to_be_disabled()
        press(other, "End", "A")
        click(page, "#undo", click_count=4)
        assert shown(page) == saved(tmp_path)[0]["rows"] == "HNDDDDA"
        click(other, "#undo")
        assert shown(other) == "HNDDDDD"


def test_only_the_table_that_was_skipped_is_listed_as_skipped(page, opened):
    opened("two.html", "kites.html")
    title = page.inner_text("#title")
    page.select_option("#regions select", "navigational")
    press(page)
    page.reload()
    press(page)
    expect(page.locator(".divider.skipped ~ li")).to_have_count(1)
    expect(page.locator(".divider.skipped ~ li")).to_contain_text(title)


# Held in the page, since Playwright's routes can lose a request that is sent while they are being removed.
HOLD_REQUESTS = """() => {
  const send = fetch;
  const released = new Promise((release) => (window.releaseRequests = release));
  window.fetch = (...request) => released.then(() => send(...request));
}"""


def test_labels_show_before_they_are_saved_and_the_scrollbar_covers_the_sheet(page, opened, tmp_path):
    opened("long.csv", text="Town,People\n" + "".join(f"Town {n},{n * 7 % 90}\n" for n in range(1, 2001)))
    page.locator("#regions").evaluate("(view) => view.scrollTo(0, view.scrollHeight / 2)")
    expect(page.locator(row(1000))).to_be_attached()
    press(page)
    near_the_middle = next(at for at in range(950, 1050) if is_seen(page, f"{row(at)} .place"))
    click(page, row(near_the_middle + 3))

    page.evaluate(HOLD_REQUESTS)
    page.keyboard.type("na")
    expect(page.locator("#regions .unsaved .badge")).to_have_text(["N", "A"])
    expect(page.locator("#status")).to_have_text("Saving…")
    assert saved(tmp_path) == []
    page.evaluate("releaseRequests()")
    press(page)
    expect(page.locator("#status")).to_contain_text("Saved")
    assert saved(tmp_path)[0]["rows"].index("NA") == near_the_middle + 3
