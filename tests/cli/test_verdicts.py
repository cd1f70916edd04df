"""Every output gives the same verdict, and `--strict` stops on it."""

import ast
import re
import shlex
import sqlite3
import zipfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from reportlab.platypus import PageBreak

import tablecrf
from tablecrf.messages import Caution, Harm, code_of
from tablecrf.schema.merge import merge_family
from tablecrf.schema.series.origins import by_source
from tests.cli.running import call_cli, json_lines
from tests.readers.pdf import pdf_files
from tests.support import ROOT

MANUAL = (ROOT / "docs" / "verdicts.md").read_text("utf-8")
SURE = "Day,Shop,Sales\n15/01/2024,North,17\n16/01/2024,South,41\n17/01/2024,East,29\n"
GUESSED = "Day,Shop,Sales\n05/02/2024,North,18\n07/03/2024,South,40\n01/06/2024,East,27\n"
TABLE = "<table><tr><th>Town<th>Staff<tr><td>{}<td>17<tr><td>Bexley<td>41<tr><td>Corby<td>29"


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("sure.csv").write_text(SURE)
    Path("guessed.csv").write_text(GUESSED)


def query(sql, file="out.db"):
    with closing(sqlite3.connect(file)) as database:
        return database.execute(sql).fetchall()


def verdicts(*arguments):
    return [line["verdict"] for line in json_lines("extract", *arguments)]


def test_every_output_has_the_same_verdict_and_findings():
    sources = ["sure.csv", "guessed.csv"]
    tables = tablecrf.extract(sources)
    assert [table.verdict for table in tables] == ["sure", "check"]
    (finding,) = tables[1].findings
    assert finding[:2] == ("guessed_date_order", "wrong")
    expected = [(each.verdict, [finding._asdict() for finding in each.findings]) for each in tables]
    for command in (["list"], ["extract"], ["extract", "--jobs", 2]):
        assert [(line["verdict"], line["findings"]) for line in json_lines(*command, *sources)] == expected

    call_cli("extract", *sources, "--db", "out.db")
    entries = "SELECT table_name, value, part FROM tablecrf_catalog WHERE entry IN ('verdict', 'finding')"
    assert query(entries) == [("sure", "sure", None), ("guessed", "check", None), ("guessed", *finding[:2])]
    assert "'guessed_date_order'" in tables[1].to_sql()
    call_cli("extract", *sources, "-o", "out.xlsx")
    contents = tablecrf.extract("out.xlsx", table="tablecrf_contents", columns="verdict")[0]
    assert contents.rows == [("sure",), ("check",)]


@pytest.mark.parametrize("command", ["extract", "list"])
def test_the_summary_says_where_to_look_and_how_to_open_it(command):
    with zipfile.ZipFile("all.zip", "w") as archive:
        archive.write("guessed.csv")
    lines = call_cli(command, "sure.csv", "guessed.csv", "--password", "hush").stderr.splitlines()
    assert lines[-2].startswith("check guessed.csv: guessed: ") and "column day" in lines[-2]
    assert lines[-1] == (
        "1 of 2 tables sure; to check the rest: tablecrf annotate corrections/ guessed.csv --password TEXT"
    )
    assert call_cli(command, "all.zip").stderr.endswith("annotate corrections/ all.zip\n")


def test_list_counts_the_files_with_no_table_in_one_line():
    for name in "abc":
        Path(f"{name}.html").write_text("<p>Closed today")
    assert re.findall("no .*table.*", call_cli("list", ".").stderr) == ["no data table in 3 of 5 files"]


def test_a_warning_about_a_document_counts_for_the_tables_that_it_may_concern():
    Path("cut.html").write_text(f"{TABLE.format('Arden')}</table><p>Elsewhere:</p>{TABLE.format('Ayr')}")
    assert verdicts("cut.html") == ["sure", "check"]
    (merged,) = json_lines("extract", "cut.html", "--merge")
    assert merged["findings"][0]["code"] == "page_cut_short"
    page = f"<meta charset=utf-8>{TABLE.format('Aró')}</table><p>Elsewhere:</p>{TABLE.format('Ayr')}</table>"
    Path("bytes.html").write_bytes(page.encode("latin-1"))
    assert verdicts("bytes.html", "--encoding", "utf-8") == ["check", "sure"]


def test_a_scanned_page_puts_only_the_tables_beside_it_in_doubt():
    from PIL import Image as Picture
    from reportlab.platypus import Image

    Picture.new("L", (400, 600), 200).save("scan.png")
    rows = [["Town", "Staff"], ["Arden", "17"], ["Bexley", "41"], ["Corby", "29"]]
    far, near = (pdf_files.table(rows, "grid") for _ in range(2))
    pages = [
        far,
        pdf_files.paragraph(pdf_files.PROSE),
        PageBreak(),
        pdf_files.paragraph(pdf_files.PROSE),
        near,
    ]
    Path("a.pdf").write_bytes(pdf_files.pdf_of(*pages, PageBreak(), Image("scan.png", 430, 660)))
    assert verdicts("a.pdf") == ["sure", "check"]


def test_findings_follow_their_columns():
    Path("eur.csv").write_text("Shop,Sales\nNorth,€17\nSouth,€41\nEast,€29\n")
    Path("usd.csv").write_text("Shop,Sales\nNorth,$17\nSouth,$41\nEast,$29\n")
    (table,) = tablecrf.extract(["eur.csv", "usd.csv"], name="all", rename={"sales": "takings"})
    assert [(each.code, each.columns) for each in table.findings] == [("merged_units", ["takings"])]
    (finding,) = tablecrf.extract("guessed.csv", rename={"day": "opened"})[0].findings
    assert finding.columns == ["opened"] and "column opened" in finding.text
    assert verdicts("guessed.csv", "--columns", "shop,sales") == ["sure"]
    assert verdicts("guessed.csv", "--columns", "day") == ["check"]


def test_a_guess_about_a_dropped_column_stays_dropped_when_another_is_settled():
    Path("guessed.csv").write_text(re.sub(r",(\d)\d\n", r',"\1,200"\n', GUESSED))
    assert [each.code for each in tablecrf.extract("guessed.csv")[0].findings][1:] == ["guessed_decimal_mark"]
    assert verdicts("sure.csv", "guessed.csv", "--merge", "--columns", "day,shop") == ["sure"]


def test_a_merged_table_is_right_only_if_all_its_parts_are():
    (table,) = tablecrf.extract("sure.csv")
    plain = replace(table, _findings=None)
    parts = [replace(plain, source=source, confidence=0.5) for source in "aab"]
    merged = merge_family(parts)
    assert merged.confidence == 0.125
    assert [share.confidence for share in by_source(merged).values()] == [0.25, 0.5]


def test_a_bare_string_has_the_general_code_and_the_worst_finding_comes_first():
    (table,) = tablecrf.extract("sure.csv")
    table = replace(table, _findings=None, warnings=[Caution(Harm.FORM, "--a b", "x"), "a plugin's words"])
    assert [finding[:2] for finding in table.findings] == [("other", "wrong"), ("a_b", "form")]


@pytest.mark.parametrize("other", ["guessed.csv", "gone.csv"])
@pytest.mark.parametrize(
    "flags", ["", "--format jsonl", "-o old.sql", "-o new/ --format csv", "-o r.html", "--db new.db"]
)
def test_strict_writes_nothing(other, flags):
    Path("old.sql").write_text("earlier")
    before = set(Path().iterdir())
    result = call_cli("extract", "sure.csv", other, "--strict", "-q", *flags.split())
    assert (result.returncode, result.stdout) == (3, "")
    assert other in result.stderr.splitlines()[-1]
    assert (set(Path().iterdir()), Path("old.sql").read_text()) == (before, "earlier")


@pytest.mark.filterwarnings("ignore:cut.html")
def test_strict_changes_nothing_where_all_is_sure():
    Path("c.toml").write_text("strict = true")
    assert (
        call_cli("extract", "sure.csv", "--config", "c.toml").stdout == call_cli("extract", "sure.csv").stdout
    )
    assert call_cli("extract", "guessed.csv", "--config", "c.toml").returncode == 3
    assert tablecrf.extract("sure.csv", strict=True)
    Path("cut.html").write_text("<table><tr><td>")
    for other in ("guessed.csv", "gone.csv", "cut.html"):
        with pytest.raises(tablecrf.TablecrfError, match=other):
            tablecrf.extract(["sure.csv", other], strict=True)


@pytest.mark.parametrize("action", ["append", "update"])
@pytest.mark.parametrize("naming", [["--name", "sales"], []])
def test_strict_judges_a_table_as_it_is_loaded(action, naming):
    def load(folder, text):
        Path(folder).mkdir()
        Path(folder, "sales.csv").write_text(text)
        flags = ["--db", "out.db", "--if-exists", action, "--strict", "--no-keys", *naming]
        return call_cli("extract", f"{folder}/sales.csv", *flags)

    assert (
        load("a", SURE.replace(",17", ",€17").replace(",41", ",€41").replace(",29", ",€29")).returncode == 0
    )
    settled = load("b", GUESSED)
    assert settled.returncode == 0 and "1 of 1 table sure" in settled.stderr
    refused = load("c", SURE.replace(",17", ",$17").replace(",41", ",$41").replace(",29", ",$29"))
    assert refused.returncode == 3 and "earlier rows in €" in refused.stderr
    assert query("SELECT count(*) FROM sales") == [(6,)]


def test_a_crawl_that_strict_stops_is_not_resumed(site):
    site.pages["/"] = TABLE.format("Arden")
    flags = ["--crawl", "--delay", 0, "--strict", "-o", "out.sql"]
    assert call_cli("extract", site.url, *flags).returncode == 3
    site.pages["/"] += "</table>"
    assert call_cli("extract", site.url, *flags).returncode == 0


def test_the_nightly_load_of_the_manual():
    (recipe,) = re.findall(r"^tablecrf (extract incoming/.*?)\ncase", MANUAL, re.DOTALL | re.MULTILINE)
    arguments = shlex.split(recipe.replace("\\\n", ""))
    Path("incoming").mkdir()
    Path("corrections").mkdir()
    Path("corrections/labels.jsonl").touch()
    Path("incoming/1.csv").write_text(SURE)
    assert call_cli(*arguments).returncode == 0
    Path("incoming/2.csv").write_text(SURE.replace("South", '"South'))
    assert call_cli(*arguments).returncode == 3
    assert query("SELECT count(*) FROM sales", "shop.db") == [(3,)]
    Path("incoming/2.csv").write_text(GUESSED)
    assert call_cli(*arguments).returncode == 0
    assert query("SELECT source_row FROM sales WHERE source = 'incoming/2.csv'", "shop.db") == [
        (2,),
        (3,),
        (4,),
    ]


def causes_in(path):
    """Those of a module's warnings. One that is given by a name is each text that the name is set to."""
    nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))

    def calls_of(*names):
        return [
            each for each in nodes if isinstance(each, ast.Call) and getattr(each.func, "id", "") in names
        ]

    def values_of(name):
        for each in nodes:
            if isinstance(each, ast.Assign):
                target, value = each.targets[0], each.value
                pairs = zip(getattr(target, "elts", [target]), getattr(value, "elts", [value]))
                yield from (given for named, given in pairs if getattr(named, "id", "") == name)
            elif isinstance(each, ast.FunctionDef):
                for at in (at for at, parameter in enumerate(each.args.args) if parameter.arg == name):
                    yield from (call.args[at] for call in calls_of(each.name))

    def texts(node):
        if isinstance(node, ast.Constant):
            return [node.value]
        if isinstance(node, ast.IfExp):
            return texts(node.body) + texts(node.orelse)
        if getattr(node, "attr", "") == "cause":  # That of another warning.
            return []
        values = list(values_of(node.id)) if isinstance(node, ast.Name) else []
        assert values, f"{path}:{node.lineno}: a cause must be fixed words of this module"
        return [text for value in values for text in texts(value)]

    return [
        text for call in calls_of("Caution", "Doubt", "Sign") if call.args for text in texts(call.args[1])
    ]


def test_the_manual_lists_every_code():
    # What these stages warn of is about the run, and no finding of a table. But for the catalog's.
    package, of_the_run = ROOT / "tablecrf", ("sources", "run", "cli", "writers")
    paths = [each for each in package.rglob("*.py") if each.relative_to(package).parts[0] not in of_the_run]
    paths.append(package / "writers/sql/relations.py")
    codes = {code_of(cause) for path in paths for cause in causes_in(path)}
    table = MANUAL.partition("## Codes")[2]
    listed = re.findall(r"`(\w+)`", "".join(re.findall(r"^\|(.*?)\|", table, re.MULTILINE)))
    assert sorted(codes - set(listed)) == [], "add these codes to docs/verdicts.md"
    assert sorted(set(listed) - codes) == [], "no warning has these codes"
