"""What is hidden, which rule wins and where rows are drawn, compared with what Chromium paints."""

import random
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.readers.html_pages import grids
from tests.support import require

# For each table, the text of each row from the top down. Text counts if it is opaque, and if a pointer on it
# would hit its element, which is not so where it is clipped, shrunk or off the page.
PAINTED_TEXT = """() => [...document.querySelectorAll("table")].map(table => {
  const shows = node => {
    const parent = node.parentElement, range = document.createRange();
    range.selectNodeContents(node);
    table.scrollIntoView();
    const box = range.getBoundingClientRect();
    let boxed = parent;
    while (getComputedStyle(boxed).display == "contents") boxed = boxed.parentElement;
    return box.width > 1 && boxed.checkVisibility({opacityProperty: true})
      && getComputedStyle(parent).color != "rgba(0, 0, 0, 0)"
      && document.caretRangeFromPoint(box.x + box.width / 2, box.y + box.height / 2)?.startContainer == node
      && document.elementsFromPoint(box.x + box.width / 2, box.y + box.height / 2).includes(boxed);
  };
  const text = row => {
    const walker = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
    let found = "";
    while (walker.nextNode()) if (shows(walker.currentNode)) found += walker.currentNode.data;
    return found;
  };
  const top = row => row.getBoundingClientRect().top;
  return [...table.rows].sort((a, b) => top(a) - top(b)).map(text).filter(Boolean);
})"""

K = "<span class=k>9</span>"
BOX = "display:inline-block;"
# A style sheet, in which `.k` is renamed for each table, and what follows the 1 in a cell.
CASES = [
    ("", "<dialog>9</dialog>"),
    ("", "<dialog open style=position:static>9</dialog>"),
    ("", "<span popover>9</span><b popover=manual>8</b><i>7</i>"),
    ("", "<details><summary>8</summary>9<p>7</p></details>"),
    ("", "<details open><summary>8</summary>9</details>"),
    ("", "<div hidden=until-found>9</div><span hidden=until-found>8</span>"),
    ("", "<progress value=1>9</progress><meter value=1>8</meter>"),
    ("", "<template>9</template><datalist>8</datalist><video>7</video>"),
    (".k{display:inline}", "<span class=k hidden>9</span>"),
    (".k{display:inline}.k{display:revert}", "<span class=k popover>9</span>"),
    (".k{display:none}.k{all:unset}", K),
    (".k{display:none}.k{display:-moz-box}", K),
    (".k{display:none}.k{display:inline flow-root}", K),
    (".k{display:table-column}", K),
    (".k{visibility:hidden}.k{visibility:none}", K),
    (".k{visibility:hidden} .k b{visibility:visible}", "<span class=k>9<b>8</b></span>"),
    (".k{opacity:0} .k b{visibility:visible;opacity:1}", "<span class=k>9<b>8</b></span>"),
    (".k{opacity:0%;display:block}", K),
    (".k{opacity:0}.k{opacity:none}", K),
    (".k{font-size:0}.k{font-size:big}", K),
    (".k{font-size:0} .k b{font-size:2em} .k i{font-size:1rem}", "<span class=k>9<b>8</b><i>7</i></span>"),
    (".k{color:transparent}.k{color:nocolour}", K),
    (".k{color:#0000} .k b{color:initial}", "<span class=k>9<b>8</b></span>"),
    (".k{text-indent:-9999px}", K),
    (".k{display:block;text-indent:-9999px}", K),
    (".k{position:fixed;left:-100em}", K),
    (".k{position:absolute;left:-9999px}.k{position:nowhere}", K),
    (".k{position:absolute;clip:rect(1px,1px,1px,1px)}", K),
    (".k{clip-path:inset(50%)}", K),
    (f".k{{{BOX}transform:scale(0)}}", K),
    (".k{transform:scale(0)}", K),
    (".k{display:block;max-height:0;overflow-y:hidden}", K),
    (f".k{{{BOX}width:0;overflow:clip}}", K),
    (".k{width:0;overflow:hidden}", K),
    (".k{display:block;content-visibility:hidden}", K),
    (".k{--d:none} .k b{display:var(--d)} .k i{display:var(--e, none)}", "<u class=k><b>8</b><i>7</i>6</u>"),
    (".k{display:none} .k{display:var(--unset)}", K),
    (".k, p:nonsense{display:none}", K),
    (".k, ::-moz-selection{display:none}", K),
    (".k, ::-webkit-scrollbar, a:hover{display:none}", K),
    (".k, .1a{display:none}", K),
    (".k,{display:none}", K),
    (":is(.k, :nonsense){display:none}", K),
    (".k:lang(fr){display:none}", "<b class=k lang=fr-CA>9</b><b class=k lang=en>8</b>"),
    (".k:has(> b){display:none}", "<u class=k><b>9</b></u><u class=k><i><b>8</b></i></u>"),
    (".k:has(b){display:none}", "<b class=k>9</b><u class=k><i><b>8</b></i></u><b>7</b>"),
    (".k:has(+ i){display:none}", "<u class=k>9</u><i>8</i><u class=k>7</u>"),
    (".k:not(:defined){display:none}", "<my-tag class=k>9</my-tag><b class=k>8</b>"),
    (".k{@media screen{display:none}}", K),
    ("@supports (display:nonsense){.k{display:none}}", K),
    ("@supports not (-moz-appearance:none){.k{display:none}}", K),
    ("@supports (display:grid) and (not (width:calc(1px + 1em))){.k{display:none}}", K),
    ("@supports (display:foo) or (display:flex){.k{display:none}}", K),
    ("@scope (.k){b{display:none}}", "<u class=k><b>9</b></u><b>8</b>"),
    ("@layer k1{} @layer k2{.k{display:none}} @layer k1{.k{display:inline}}", K),
    ("@layer{.k{display:none}} @layer{.k{display:revert-layer}}", K),
    ("</style><style type=text/less>.k{display:none}", K),
]


@pytest.fixture(scope="module")
def page():
    require(shutil.which("chromium"), "chromium is not installed")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield browser.new_page(viewport={"width": 1440, "height": 900})


def disagreements(page, tables, start="<!doctype html>"):
    html = start + "<style>table{margin:3em}</style>" + "".join(tables)
    page.set_content(html)
    painted = page.evaluate(PAINTED_TEXT)
    read = [
        [text for row in grid.rows if not row.hidden and (text := "".join(row.texts).replace(" ", ""))]
        for grid in grids(html)
    ]
    assert len(set(map(str, painted))) > 1
    return [case for case in zip(tables, painted, read, strict=True) if case[1] != case[2]]


def table_with(number, css, markup):
    css = css.replace(".k", f".k{number}")
    markup = markup.replace("class=k", f"class=k{number}")
    return f"<style>{css}</style><table><tr><td>1{markup}</table>"


def test_ways_to_hide_text(page):
    assert disagreements(page, [table_with(at, *case) for at, case in enumerate(CASES)]) == []


@pytest.mark.parametrize(
    "start",
    [
        "",
        "<!doctype html>",
        "Warning: a server's notice <!doctype html>",
        "<!-- a comment --><!doctype html>",
        '<!DOCTYPE HTML PUBLIC "-//W3C//DTD HTML 4.01 Transitional//EN">',
        '<!DOCTYPE HTML PUBLIC "-//W3C//DTD HTML 4.01//EN">',
    ],
)
def test_classes_and_ids_ignore_case_in_quirks_mode_only(page, start):
    tables = [
        "<style>.Aa, #bB, .cc, [title=D], .ee + b{display:none}</style><table><tr><td>1</table>",
        "<table><tr><td>1<b class=aA>2</b><b id=Bb>3</b><b class=CC>4</b><b title=d>5</b></table>",
        "<table><tr><td>1<b title=D>2</b><i class=EE>3</i><b>4</b></table>",
    ]
    assert disagreements(page, tables, start) == []


def test_random_cascades(page):
    chance = random.Random(0)
    selectors = [".k", "b.k", "td .k", ".k.k", ":where(.k)", ".k:first-child", ".k:not(i)", ".k, :bad"]
    values = ["display:none", "display:inline", "display:hidden", "visibility:hidden", "visibility:visible"]
    blocks = ["{}", "{}", "@layer A{{}}", "@layer B{{}}", "@layer A.B{{}}", "@layer{{}}", "@media print{{}}"]

    def declaration():
        return chance.choice(values) + chance.choice(["", "", "!important"])

    tables = []
    for at in range(300):
        css = chance.choice(["", "@layer B, A;"])
        for _ in range(4):
            css += chance.choice(blocks).replace("{}", f"{chance.choice(selectors)}{{{declaration()}}}")
        inline = chance.choice(["", "", declaration()])
        css = css.replace("A", f"a{at}").replace("B", f"b{at}")
        tables.append(table_with(at, css, f"<b class=k style='{inline}'>8</b><i class=k>9</i>"))
    assert disagreements(page, tables) == []


def test_random_orders_of_row_groups(page):
    chance = random.Random(0)
    displays = ["", "", "", "table-row-group", "table-header-group", "table-footer-group"]
    tables = []
    for _ in range(100):
        groups = "<tbody><tr><td>x</tbody>"
        for number, tag in enumerate(chance.choices(["thead", "tbody", "tfoot"], k=4)):
            rows = f"<tr><td>{number}" * chance.randrange(3)
            groups += f"<{tag} style='display:{chance.choice([*displays, 'none'])}'>{rows}</{tag}>"
        tables.append(f"<table>{groups}</table>")
    # A table whose whole body is hidden is read as if it were shown, so each has a second plain row.
    assert disagreements(page, [table.replace("<td>x", "<td>x<tr><td>y") for table in tables]) == []
