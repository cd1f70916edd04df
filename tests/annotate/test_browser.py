"""The labelling page and the report, in real Chromium."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.annotate.browsing import click, press, saved, shown, visit
from tests.annotate.desk import PLAIN, UNSIGNED
from tests.cli.running import call_cli
from tests.support import ROOT

CLINICS = ROOT / "examples/clinics.html"
MARKUP = """<title>&lt;script&gt;window.ran=1&lt;/script&gt;</title><script>window.ran=1</script>
<link rel=stylesheet href="x.css"><table><tr><th>"&gt;&lt;img src=x onerror=ran=1&gt;<th>Count
<tr><td>&lt;script&gt;window.ran=1&lt;/script&gt;<td>1<tr><td><img src=x onerror="window.ran=1" alt=b><td>2
<tr><td><a href="javascript:ran=1">c</a><td>3</table>"""


def test_keys_ranges_preview_undo_and_reopening(page, serve, tmp_path):
    visit(page, serve("corpus", CLINICS))
    press(page, "Home", *"thhgddagdaan")
    assert shown(page) == saved(tmp_path)[0]["rows"] == "THHGDDAGDAAN"
    expect(page.locator("#preview")).to_contain_text("3 records")

    press(page, "Home", *["ArrowDown"] * 4, "Shift+ArrowDown", "N")
    assert saved(tmp_path)[0]["rows"] == "THHGNNAGDAAN"
    expect(page.locator("#preview")).to_contain_text("1 record")
    press(page, "Control+z")
    assert shown(page) == saved(tmp_path)[0]["rows"] == "THHGDDAGDAAN"

    page.click("tr[data-row='9']")
    page.click("tr[data-row='10']", modifiers=["Shift"])
    page.click("#labels .label-D")
    press(page)
    labels = tmp_path / "corpus/labels.jsonl"
    extracted = call_cli("extract", CLINICS, "--labels", labels, "--format", "jsonl")
    assert len(json.loads(extracted.stdout)["rows"]) == 5

    visit(page, serve("corpus"))
    assert shown(page) == "THHGDDAGDDDN"
    expect(page.locator("#progress")).to_contain_text("1 of 1 saved")


def test_accepting_and_kinds(page, serve, tmp_path):
    (tmp_path / "odd.csv").write_text("Name,Ash,Elm,Oak\nPeople,120,,\n5,x,1875,Total\n")
    visit(page, serve("corpus", CLINICS, "odd.csv"))

    guess = shown(page)
    press(page, "Enter")
    (line,) = saved(tmp_path)
    assert (line["rows"] or line["regions"][0]["labels"]) == guess
    expect(page.locator("#table-1")).to_have_attribute("aria-current", "true")
    press(page, "u")
    assert saved(tmp_path) == []
    expect(page.locator("#table-0")).to_have_attribute("aria-current", "true")

    page.click("nav button:has-text('odd.csv')")
    press(page)
    page.select_option("#regions select", "horizontal")
    press(page, "Home", *"hddd")
    assert saved(tmp_path)[0]["regions"][0]["labels"] == "HDDD"
    page.fill("#ranges", "A1:Z9")
    press(page, "Enter")
    expect(page.locator("#error")).to_contain_text("reaches outside")


def test_it_opens_on_the_tables_to_check_and_a_reason_leads_to_its_cell(page, serve, tmp_path):
    (tmp_path / "rates.html").write_text(UNSIGNED)
    (tmp_path / "towns.csv").write_text(PLAIN + "Yew,98\n")
    visit(page, serve("corpus", "towns.csv", "rates.html"))
    expect(page.locator("nav .verdict")).to_have_text(["check", "sure"])
    expect(page.locator("#progress")).to_contain_text("1 to check")
    click(page, "#warnings button")
    expect(page.locator("#regions .cursor .marked")).to_have_text("7.5%")
    expect(page.locator("#regions .cursor .marked")).to_have_css("box-shadow", re.compile("224, 134, 0"))
    click(page, "#labels .label-B")
    expect(page.locator("#warnings")).not_to_contain_text("minus")


def test_range_across_the_pages_of_a_long_table(page, serve, tmp_path):
    (tmp_path / "long.csv").write_text(
        "Town,People\n" + "".join(f"Town {n},{n * 7 % 90}\n" for n in range(700))
    )
    visit(page, serve("corpus", "long.csv"))
    press(page, "Home", "h", "Shift+End", "d", "End", "n")
    assert saved(tmp_path)[0]["rows"] == "H" + "D" * 699 + "N"
    assert page.locator("#regions tr[data-row]").count() < 700


@pytest.mark.parametrize("view", ["report", "annotate"])
def test_nothing_from_the_source_runs_or_loads(page, serve, tmp_path, view):
    (tmp_path / "page.html").write_text(MARKUP)
    requests = []
    page.on("request", lambda request: requests.append(request.url.rpartition("/")[2]))
    if view == "report":
        call_cli("extract", "page.html", "-o", "report.html", cwd=tmp_path)
        page.goto((tmp_path / "report.html").as_uri())
    else:
        visit(page, serve("corpus", "page.html"))
    expect(page.locator("table.source")).to_contain_text("<script>window.ran=1</script>")
    assert page.evaluate("window.ran") is None
    assert page.locator("body img, body script, table a").count() == 0
    assert not {"x", "x.css"} & set(requests)
