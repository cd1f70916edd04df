"""A CSV file or a sheet that holds one plain table gives its cells back."""

import csv
import io
import random
from datetime import date
from decimal import Decimal

import pytest
import xlwt

import tablecrf
from tests.cli.running import call_cli
from tests.readers.sheets.workbooks import new_sheet, saved

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

WORDS = [
    "oak",
    "Elm",
    "Köln",
    "東京",
    "a,b",
    "x;y",
    "p|q",
    'say "hi"',
    "it's",
    "<b>bold</b>",
    "&amp;",
    "c\\d",
]
GAPS = [" ", " ", "  ", "\t", "\n", " \n ", "\xa0"]


def random_text(chance):
    text = chance.choice(WORDS)
    for word in chance.choices(WORDS, k=chance.randrange(3)):
        text += chance.choice(GAPS) + word
    return text + chance.choice(["", "", "", " "])


def random_table(chance):
    makers = [
        lambda: random_text(chance),
        lambda: chance.randrange(-500, 100_000),
        lambda: Decimal(chance.randrange(1, 99_999) * 10 + 5).scaleb(-2),
        lambda: date.fromordinal(chance.randrange(730_000, 740_000)),
        lambda: f"0{chance.randrange(1000, 9999)}",
    ]
    columns = chance.choices(makers, k=chance.randint(2, 5))
    header = ["Item", *["Alpha", "Beta", "Gamma", "Delta", "Kappa"][: len(columns)]]
    records = [[f"item {at}", *(make() for make in columns)] for at in range(chance.randint(4, 12))]
    chance.choice(records[1:])[chance.randint(1, len(columns))] = None
    return header, records


def as_csv(rows, chance=None):
    chance = chance or random.Random(1)
    stream = io.StringIO()
    quoting = chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(stream, delimiter=chance.choice(",;\t"), quoting=quoting).writerows(rows)
    return stream.getvalue().encode(chance.choice(["utf-8", "utf-8-sig", "utf-16"]))


def as_xlsx(rows, chance=None):
    return saved(new_sheet(*rows).parent)


def as_xls(rows, chance=None):
    book = xlwt.Workbook()
    sheet = book.add_sheet("S")
    day = xlwt.easyxf(num_format_str="yyyy-mm-dd")
    for down, row in enumerate(rows):
        for across, value in enumerate(row):
            sheet.write(down, across, value, day if isinstance(value, date) else xlwt.Style.default_style)
    return saved(book)


def with_single_spaces(value):
    return " ".join(value.split()) if isinstance(value, str) else value


@pytest.mark.parametrize("write", [as_csv, as_xlsx, as_xls])
def test_the_records_equal_the_cells(write):
    for seed in range(15):
        chance = random.Random(seed)
        header, records = random_table(chance)
        content = write([header, *records], chance)
        (table,) = tablecrf.extract(content)
        assert [column.header for column in table.columns] == header, seed
        assert table.rows == [tuple(map(with_single_spaces, record)) for record in records], seed
        (table,) = tablecrf.extract(content, keep_whitespace=True)
        assert table.rows == list(map(tuple, records)), seed


def test_keeping_white_space_changes_no_type_and_no_mark():
    rows = [["Item", "Qty"], ["red  oak*", " 1 "], ["grey\nash", "2"], ["elm", "3"]]
    (table,) = tablecrf.extract(as_csv(rows), keep_whitespace=True)
    assert table.rows == [("red  oak", 1), ("grey\nash", 2), ("elm", 3)]
    assert [mark.text for mark in table.marks] == ["*"]


def test_the_configuration_and_the_flag_keep_white_space(tmp_path):
    source, config = tmp_path / "a.csv", tmp_path / "settings.toml"
    source.write_text("Item,Qty\nred  oak,1\nash,2\nelm,3\n")
    config.write_text("keep-whitespace = true\n")
    for flags in (["--keep-whitespace"], ["--config", config]):
        assert '"red  oak"' in call_cli("extract", source, "--format", "jsonl", *flags).stdout
