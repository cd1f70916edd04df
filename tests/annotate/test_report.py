"""The report in real Chromium."""

import json

import pytest
from playwright.sync_api import expect

from tests.annotate.browsing import is_seen, lowest_contrast, scrolls_sideways
from tests.support import ROOT, run_cli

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
        {"document": long_name, "table": 0, "rows": "H" + "D" * 299 + "N" + "D" * 300},
        {"document": "menu.html", "table": 0, "kind": "navigational"},
    ]
    (folder / "labels.jsonl").write_text("\n".join(map(json.dumps, lines)))
    sources = [ROOT / "examples/clinics.html", long_name, "menu.html", "missing.csv"]
    run_cli("extract", *sources, "--labels", "labels.jsonl", "-o", "report.html", cwd=folder)
    return (folder / "report.html").as_uri()


def test_it_opens_with_what_needs_a_look_and_links_to_the_row(page, report):
    page.goto(report)
    assert is_seen(page, "#to-check .failed:has-text('missing.csv')")
    reason = "#to-check li:has-text('a_file_with') a:has-text('row 301 was read as a note')"
    assert is_seen(page, reason)
    page.click(reason)
    expect(page.locator("tr:target")).to_contain_text("Town 300")
    assert is_seen(page, "tr:target td")
    assert (
        page.locator("#table-2 .warnings").bounding_box()["y"]
        < page.locator("#table-2 .panes").bounding_box()["y"]
    )
    expect(page.locator("#skipped .skip")).to_contain_text("navigational (links to other pages)HomeAbout us")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_can_be_read_on_a_phone(page, report, scheme):
    page.set_viewport_size({"width": 390, "height": 800})
    page.emulate_media(color_scheme=scheme)
    page.goto(report)
    assert not scrolls_sideways(page)
    assert page.evaluate(BROKEN_NUMBERS) == []
    ratio, where = lowest_contrast(page)
    assert ratio >= 4.5, where
