"""The report in real Chromium."""

import json

import pytest
from playwright.sync_api import expect

from tests.annotate.browsing import is_seen, lowest_contrast, scrolls_sideways
from tests.annotate.desk import PLAIN, UNSIGNED
from tests.cli.running import call_cli
from tests.support import ROOT

MENU = "<table><tr><td><a href=/>Home</a><td><a href=/a>About us</a></table>"
BROKEN_NUMBERS = """() => [...document.querySelectorAll(".frame td, .unbroken")].filter((each) => {
  const range = document.createRange();
  range.selectNodeContents(each);
  const lines = new Set([...range.getClientRects()].map((box) => box.top));
  return /^[-\\d ,.]+$/.test(each.textContent) && lines.size > 1;
}).map((each) => each.textContent)"""


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """Of a long table whose row 301 raises a warning, a menu, a page with every label, and a missing file."""
    folder = tmp_path_factory.mktemp("report")
    long_name = "a_file_with_a_name_that_is_much_too_long_for_the_screen_of_a_phone.csv"
    rows = "".join(f"Town {at},{f'1 {at:03} 000,' * 7}-{at}\n" for at in range(1, 601))
    (folder / long_name).write_text("Town,A,B,C,D,E,F,G,H\n" + rows)
    (folder / "menu.html").write_text(MENU)
    lines = [
        {
            "document": long_name,
            "table": 0,
            "rows": "H" + "D" * 299 + "N" + "D" * 300,
            "labelled_by": "model",
        },
        {"document": "menu.html", "table": 0, "kind": "navigational"},
    ]
    (folder / "labels.jsonl").write_text("\n".join(map(json.dumps, lines)))
    sources = [ROOT / "examples/clinics.html", long_name, "menu.html", "missing.csv"]
    call_cli("extract", *sources, "--labels", "labels.jsonl", "-o", "report.html", cwd=folder)
    return (folder / "report.html").as_uri()


def test_it_opens_with_what_needs_a_look_and_links_to_the_row(page, report):
    page.goto(report)
    assert is_seen(page, "#to-check .failed:has-text('missing.csv')")
    reason = "#to-check li:has-text('a_file_with') a[href$='-row-300']"
    assert is_seen(page, reason)
    page.click(reason)
    expect(page.locator("tr:target")).to_contain_text("Town 300")
    assert is_seen(page, "tr:target td")
    assert (
        page.locator("#table-2 .warnings").bounding_box()["y"]
        < page.locator("#table-2 .panes").bounding_box()["y"]
    )
    expect(page.locator("#skipped .skip")).to_contain_text(
        "navigational (links to other pages), 100% sureHomeAbout us"
    )


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_can_be_read_on_a_phone(page, report, scheme):
    page.set_viewport_size({"width": 390, "height": 800})
    page.emulate_media(color_scheme=scheme)
    page.goto(report)
    assert not scrolls_sideways(page)
    assert page.evaluate(BROKEN_NUMBERS) == []
    ratio, where = lowest_contrast(page)
    assert ratio >= 4.5, where


def opened_report(page, folder, *sources):
    call_cli("extract", *sources, "-o", "report.html", cwd=folder)
    page.goto((folder / "report.html").as_uri())


def test_a_reason_about_a_value_leads_to_its_cell(page, tmp_path):
    (tmp_path / "towns.csv").write_text(PLAIN)
    (tmp_path / "rates.html").write_text(UNSIGNED)
    opened_report(page, tmp_path, "towns.csv", "rates.html")
    expect(page.locator("#to-check h2")).to_have_text("1 of 2 tables sure, 1 to check")
    for part in ("#all-tables", "section.card"):
        expect(page.locator(f"{part} .verdict")).to_have_text(["check", "sure"])
    page.click("#to-check .reasons a:has-text('7.5%')")
    expect(page.locator("td.marked:target")).to_have_text("7.5%")
    assert is_seen(page, "td:target")


def test_the_list_of_tables_is_searched_and_is_one_click_away(page, tmp_path):
    body = "<tr><th>Town<th>{}<tr><td>Ash<td>120<tr><td>Elm<td>340<tr><td>Oak<td>215</table>"
    tables = [
        f"<table><caption>Year {at}</caption>{body.format('Shops' if at == 20 else 'People')}"
        for at in range(30)
    ]
    (tmp_path / "many.html").write_text("".join(tables))
    opened_report(page, tmp_path, "many.html")
    page.fill("#all-tables input", "SHOPS year")
    expect(page.locator("#all-tables li:visible")).to_have_count(1)
    page.click("#all-tables li:visible a")
    assert is_seen(page, "h2:text('Year 20')")
    page.click("#to-top a:text('All tables')")
    assert is_seen(page, "#all-tables input")


def test_a_run_that_gives_nothing_says_so_in_place_of_the_last_report(page, tmp_path):
    (tmp_path / "prose.html").write_text("<p>No table here.")
    opened_report(page, tmp_path, "prose.html")
    expect(page.locator("#to-check h2")).to_have_text("No data table was found")
    opened_report(page, tmp_path, "missing.html", "--merge")
    expect(page.locator("#to-check h2")).to_have_text("No source could be read")
    assert is_seen(page, "#to-check .failed:has-text('missing.html')")
