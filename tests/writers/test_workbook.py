from datetime import UTC, date, datetime, time
from decimal import Decimal

import openpyxl
import pytest

from tablecrf.errors import OutputError
from tablecrf.writers import workbook
from tests.cli.running import call_cli
from tests.writers.libreoffice import shown_by_libreoffice
from tests.writers.samples import clinics, table, write

TEXTS = ["007", "=1+1", "{=A1}", "+44 20", "@x", "1e5", "http://a.example/", "<r>a</r>", "_x0041_", " a "]


def typed():
    day = date(2024, 2, 29)
    rows = [(text, 123456789012345, Decimal("1.50"), True, day, time(9, 5), None) for text in TEXTS]
    rows[0] = (*rows[0][:-1], datetime(2040, 2, 29, 3, 4, 5))
    types = {"code": "text", "i": "integer", "d": "decimal", "b": "boolean", "day": "date"}
    return table("typed", rows, **types, clock="time", moment="timestamp")


def written(tmp_path, *tables):
    warnings = write(*tables, output=str(tmp_path / "out.xlsx"))
    return openpyxl.load_workbook(tmp_path / "out.xlsx"), warnings


def test_tables_come_first_then_their_totals_and_the_list(tmp_path):
    book, warnings = written(tmp_path, clinics(), typed())
    assert (book.sheetnames, warnings) == (["clinics", "typed", "clinics_totals", "tablecrf_contents"], [])
    assert {sheet.freeze_panes for sheet in book} == {"A2"}
    assert list(book["typed"].values)[1:3] == [
        ("007", 123456789012345, 1.5, True, datetime(2024, 2, 29), time(9, 5), typed().rows[0][-1]),
        ("=1+1", 123456789012345, 1.5, True, datetime(2024, 2, 29), time(9, 5), None),
    ]
    assert list(book["clinics_totals"].values) == [("clinic", "cost"), ("Total", 3.75)]
    header, first, _ = book["tablecrf_contents"].values
    listed = dict(zip(header, first))
    wanted = {"totals": "clinics_totals", "title": "Clinics", "units": "cost in €", "notes": "* Estimated"}
    assert {key: listed[key] for key in wanted} == wanted


def test_libreoffice_shows_the_values_and_runs_no_text(tmp_path):
    written(tmp_path, typed())
    _, *rows = shown_by_libreoffice(tmp_path / "out.xlsx")
    assert [row[0] for row in rows] == TEXTS
    assert rows[0][1:] == ["123456789012345", "1.50", "TRUE", "2024-02-29", "09:05:00", "2040-02-29 03:04:05"]


@pytest.mark.parametrize(
    ("kind", "fits", "does_not", "text"),
    [
        ("integer", 7, 1234567890123456, "1234567890123456"),
        ("decimal", Decimal("0.5"), Decimal("0.1234567890123456"), "0.1234567890123456"),
        ("date", date(1900, 3, 1), date(1900, 2, 28), "1900-02-28"),
        ("timestamp", datetime(2024, 1, 1), datetime(2024, 1, 1, tzinfo=UTC), "2024-01-01T00:00:00+00:00"),
    ],
)
def test_a_column_that_a_sheet_would_change_is_text(tmp_path, kind, fits, does_not, text):
    book, warnings = written(tmp_path, table(rows=[(fits, fits), (does_not, fits)], a=kind, b=kind))
    assert [cell.data_type == "s" for cell in book["t"][2]] == [True, False]
    assert book["t"]["A3"].value == text
    assert len(warnings) == 1


def test_what_no_sheet_holds_is_refused_and_nothing_is_written(tmp_path, monkeypatch):
    with pytest.raises(OutputError, match="column a has a text of over 32,767"):
        written(tmp_path, table(rows=[("😀" * 20_000,)], a="text"))
    monkeypatch.setattr(workbook, "_MOST_ROWS", 3)
    with pytest.raises(OutputError, match="3 records, and a sheet holds 2"):
        written(tmp_path, table(rows=[(1,)] * 3, a="integer"))
    assert list(tmp_path.iterdir()) == []


def test_long_names_stay_apart_and_long_notes_stay_whole(tmp_path):
    long = "consolidated_statements_of_cash_flows"
    tables = [table(name, [(1,)], [(1,)], a="integer") for name in (long, f"{long}_2", "history")]
    tables[0].notes = ["n" * 40_000]
    book, _ = written(tmp_path, *tables)
    assert book.sheetnames[:3] == ["statements_cash_flows", "statements_cash_flows_2", "history_2"]
    assert all(name.endswith("_totals") for name in book.sheetnames[3:6])
    header, *lines = book["tablecrf_contents"].values
    assert "".join(line[header.index("notes")] or "" for line in lines) == "n" * 40_000


@pytest.mark.parametrize("output", ["all.xlsx", "all.md"])
def test_a_merged_output_is_kept_if_one_of_its_sources_has_become_unreadable(tmp_path, output):
    (tmp_path / "in").mkdir()
    for name in ("a.csv", "b&[c].csv"):
        (tmp_path / "in" / name).write_text("Town,People\nAsh,40\nElm,95\n")
    assert call_cli("extract", "in", "--merge", "-o", output, cwd=tmp_path).returncode == 0
    (tmp_path / "in" / "b&[c].csv").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(50))
    assert "would lack the rows" in call_cli("extract", "in", "--merge", "-o", output, cwd=tmp_path).stderr


def test_sheets_keep_the_words_that_tell_them_apart(tmp_path):
    ends = ["balance_sheets", "statements_of_income", "statements_of_comprehensive_income"]
    tables = [table(f"condensed_consolidated_{end}", [(1,)], [(1,)], a="integer") for end in ends]
    book, _ = written(tmp_path, *tables)
    assert book.sheetnames[:3] == [
        "consolidated_balance_sheets",
        "statements_of_income",
        "statements_comprehensive_income",
    ]
    assert book.sheetnames[3:6] == [
        "balance_sheets_totals",
        "statements_of_income_totals",
        "comprehensive_income_totals",
    ]


@pytest.mark.parametrize(
    ("names", "sheets"),
    [
        (
            "non_performing_loans_by_region_2023 non_performing_loans_by_region_2024",
            "non_performing_region_2023 non_performing_region_2024",
        ),
        ("都道府県別の人口と世帯数 都道府県別の人口と世帯数_2", "都道府県別の人口と世 都道府県別の人口と_2"),
        (
            "condensed_consolidated_balance_sheets condensed_consolidated_cash consolidated_balance_sheets",
            "condensed_consolidated_balance condensed_consolidated_cash consolidated_balance_sheets",
        ),
        ("_2023_sales _2024_sales", "_2023_sales _2024_sales"),
    ],
)
def test_a_shortened_name_of_a_sheet_does_not_mislead(tmp_path, names, sheets):
    book, _ = written(tmp_path, *(table(name, [(1,)], a="integer") for name in names.split()))
    assert book.sheetnames[:-1] == sheets.split()
