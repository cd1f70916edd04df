"""What goes into each real database, by script or by --db, comes back the same."""

import random
from dataclasses import replace
from datetime import datetime, timedelta, timezone
from decimal import Decimal

from tablecrf.table import Column
from tests.writers.samples import AWKWARD_TEXTS, clinics, every_type, table


def entries(target, entry):
    query = f"SELECT value FROM tablecrf_catalog WHERE entry = '{entry}' ORDER BY ordinal"
    return [value for (value,) in target.query(query)]


def test_every_type(target, load):
    load(source := every_type())
    assert target.records("order", [column.type for column in source.columns]) == source.rows
    assert set(target.contents()) == {"order", "tablecrf_catalog"}


def test_any_text(target, load):
    generator = random.Random(4)
    alphabet = [chr(code) for code in range(1, 0x100)] + list("'\\\n;-\"`😀\u2028\uffff") * 20
    texts = AWKWARD_TEXTS + ["".join(generator.choices(alphabet, k=at % 12)) for at in range(1500)]
    texts += [chr(code) for code in generator.sample(range(0xE000, 0x110000), 200)]
    load(table("t", enumerate(texts), at="integer", text="text"))
    assert sorted(target.rows("t")) == list(enumerate(texts))


def test_any_text_in_titles_notes_and_sources(target, load):
    tables = [
        replace(table(f"t{at}", [(at,)], n="integer"), title=text, source=text, notes=[text], warnings=[text])
        for at, text in enumerate(AWKWARD_TEXTS)
    ]
    load(*tables)
    assert sorted(entries(target, "title")) == sorted(entries(target, "note")) == sorted(AWKWARD_TEXTS)
    assert len(target.contents()) == len(tables) + 1


def test_names_are_only_names(target, load):
    names = ['a"b', "a`b", "a'b", "a;b --", "a%s", ":a", "人口", "größe", "from"]
    load(*[table(name, [(1,)], **{name: "integer"}) for name in names])
    assert [target.rows(name) for name in names] == [[(1,)]] * len(names)


def test_nul_is_kept_or_warned_of(target, load):
    load(table("t", [("a\0b",)], text="text"))
    if target.dialect == "postgresql":
        assert target.rows("t") == [("a\ufffdb",)]
        assert "NUL" in entries(target, "warning")[0]
    else:
        assert target.rows("t") == [("a\0b",)]


def test_file_name_that_is_not_utf8(target, load):
    load(replace(clinics(), source="caf\udce9.html"))
    assert target.query("SELECT DISTINCT source FROM tablecrf_catalog") == [("caf\ufffd.html",)]


def test_decimals_are_exact(target, load):
    generator = random.Random(5)

    def number(digits, scale):
        return Decimal(f"{generator.randrange(-(10**digits), 10**digits)}E{-scale}")

    sizes = [(8, 6), (15, 9), (19, 0), (30, 20), (37, 37), (38, 1), (60, 30), (70, 2), (3, 45), (2, -25)]
    rows = [(*[number(*size) for size in sizes], Decimal(repr(generator.random()))) for _ in range(300)]
    rows.append((Decimal("45.907667"), *[Decimal(0)] * len(sizes)))
    types = {f"c{at}": "decimal" for at in range(len(rows[0]))}
    load(table("t", rows, **types))
    assert target.records("t", types.values()) == rows
    assert not isinstance(target.rows("t")[0][0], str)
    as_text = sum(isinstance(value, str) for value in target.rows("t")[0])
    assert len(entries(target, "warning")) == as_text


def test_offsets_from_utc_are_kept(target, load):
    moment = datetime(2024, 5, 1, 12, tzinfo=timezone(timedelta(hours=2)))
    load(table("t", [(moment,)], at="timestamp"))
    assert target.rows("t") == [("2024-05-01T12:00:00+02:00",)]


def test_keys_that_differ_by_case_accent_or_space(target, load):
    keys = {"a": ["a", "A", "á", "😀", "😁"], "b": ["a", "a "], "c": ["x" * 5000, "y"]}
    load(*[table(name, zip(values), key=["k"], k="text") for name, values in keys.items()])
    for name, values in keys.items():
        assert sorted(target.rows(name)) == sorted(zip(values))


def test_totals_and_catalog(target, load):
    load(clinics())
    assert target.query("SELECT SUM(cost) FROM clinics") == [(3.75,)]
    assert target.rows("clinics_totals") == [("Total", 3.75)]
    facts = {entry: entries(target, entry) for entry in ("title", "note", "unit", "warning", "header")}
    assert facts == {
        "title": ["Clinics"],
        "note": ["* Estimated"],
        "unit": ["€"],
        "warning": ["a guess"],
        "header": ["Clinic", "Cost"],
    }
    marks = "SELECT value, part, record, record_key, column_name, cell FROM tablecrf_catalog"
    assert target.query(f"{marks} WHERE entry = 'mark' ORDER BY ordinal") == [
        ("*", "rows", 2, "South", "cost", "B3"),
        ("1", "header", None, None, "cost", "B1"),
    ]


def test_table_with_no_records(target, load):
    load(table("t", [], d="decimal"))
    assert target.rows("t") == []


def test_table_too_wide_for_the_database_is_split(target, load):
    kinds = [("text", "é" * 11), ("text", "x" * 39), ("integer", 7)]
    cells = [kind for kind in kinds for _ in range(750)]
    wide = table("w" * 56, [tuple(value for _, value in cells)], [tuple(value for _, value in cells)])
    wide.columns = [Column(f"{at:_>63}", None, type) for at, (type, _) in enumerate(cells)]
    load(wide)
    parts = [target.rows(name)[0] for name in entries(target, "stored_in")]
    if target.dialect != "duckdb":
        assert "too many" in entries(target, "warning")[0]
        parts = [part[1:] for part in parts]
    assert sum(parts, ()) == wide.rows[0] * 2
