import csv
import io
import random

import pytest

from tablecrf.errors import UsageError
from tests.readers.sheets.workbooks import grid_of, texts


@pytest.mark.parametrize(
    ("text", "last_row"),
    [
        ("Rents, by town, in euros\n\nTown;Rent\nAu;1,5\nOst;2,25\n", ["Ost", "2,25"]),
        ("Au;1,5;2,5\nOst;3,5;4,5\n", ["Ost", "3,5", "4,5"]),
        ("Lee, Ann;12,5\nRoy, Al;3,5\n", ["Roy, Al", "3,5"]),
        ("name,tags\nAnn,a;b;c\nAl,d;e;f\n", ["Al", "d;e;f"]),
        ('a,"x;y;z"\nb,"u;v;w"\n', ["b", "u;v;w"]),
        ("a\tb\n1,000\t2,000\n3,000\t4,000\n", ["3,000", "4,000"]),
        ("a|b\nx, y|2\n", ["x, y", "2"]),
        ("Title\nName, Age\nAnn, 31\n", ["Ann", "31"]),
        ('name, town\nAnn, "Ely, Cambs"\n', ["Ann", "Ely, Cambs"]),
        ("1,2\n3,4\n", ["3", "4"]),
        ("Title\nUnit\nDate\nSource\nx,y\n1,2\n", ["1", "2"]),
        ("Town\nAu\nOst\n", ["Ost"]),
    ],
)
def test_the_delimiter_is_found(text, last_row):
    grid = grid_of(text)
    assert (grid.rows[-1].texts, grid.warnings) == (last_row, [])


@pytest.mark.parametrize("text", ["Rent\n1,5\n2,25\n", "Name\nLee, Ann\nRoy, Al\n", "Sum\n999\n1,234,567\n"])
def test_commas_inside_one_column_are_kept_with_a_warning(text):
    grid = grid_of(text)
    assert texts(grid) == [[line] for line in text.splitlines()]
    assert "--delimiter" in grid.warnings[0]


def test_options_override_the_guesses():
    assert texts(grid_of("a:б,c".encode("koi8-r"), delimiter=":", encoding="koi8-r")) == [["a", "б,c"]]
    assert texts(grid_of("a\tb,c,d\n1,2,3", delimiter="tab"))[0] == ["a", "b,c,d"]
    with pytest.raises(UsageError, match="delimiter"):
        grid_of("a", delimiter=";;")


def test_a_sep_line_decides_and_is_a_blank_row():
    assert texts(grid_of("sep=;\r\na,b,c;d\r\n")) == [["", ""], ["a,b,c", "d"]]


def test_rows_are_padded_and_the_empty_edges_after_them_trimmed():
    grid = grid_of("\nTitle\n\na,b,,\n,,,\n\n")
    assert texts(grid) == [["", ""], ["Title", ""], ["", ""], ["a", "b"]]
    assert (grid.id, grid.format, grid.rows[3].styles) == (0, "csv", None)


def test_cells_are_cleaned():
    row = grid_of('a,b,c,d,e\n,  North\xa0 end ,="007","two\r\nlines",x\0y\n\x1a').rows[-1]
    assert row.texts == ["", "North end", "007", "two lines", "xy"]
    assert (row.indent, row.extras[3].parts) == (2, ("two", "lines"))


def test_a_huge_field_is_read():
    assert texts(grid_of(f'a,b\n"{"x," * 200_000}",1\nc,2'))[1:] == [["x," * 200_000, "1"], ["c", "2"]]


@pytest.mark.parametrize("later", ["c", '"c"'])
def test_an_unclosed_quote_swallows_nothing(later):
    grid = grid_of(f'name,n\n"a,1\nb,2\n{later},3\n')
    assert texts(grid)[1:] == [['"a', "1"], ["b", "2"], ["c", "3"]]
    assert grid.warnings[0].startswith("row 2: a quote")


@pytest.mark.parametrize("text", ['name,n\n"a,1\nb,2\n\n5",3\nd,4', '"name,n\na,1\n5",3', 'name\n"a\nb\n5"'])
def test_two_stray_quotes_that_pair_up_are_reported(text):
    assert "look like rows" in grid_of(text).warnings[0]


def test_line_breaks_in_headers_raise_no_warning():
    assert grid_of('a,"b\nc","d\ne",f\n1,2,3,4').warnings == []


@pytest.mark.parametrize("cell", [r'"say \"hi\", then go"', '"say "hi", then go"'])
def test_quotes_that_are_not_doubled(cell):
    assert texts(grid_of(f"a,b\n{cell},1\nc,2"))[1] == ['say "hi", then go', "1"]


@pytest.mark.parametrize("seed", range(150))
def test_any_dialect_gives_the_same_cells(seed):
    chance = random.Random(seed)
    pool = ["1,5", "1,234.5", "Lee, Ann", "a; b", 'a "b"', "x|y", "", "Zoë", "two\nlines", "12", "007"]
    width = chance.randint(2, 5)
    rows = [[f"h{n}" for n in range(width)], *(["k", *chance.choices(pool, k=width - 1)] for _ in range(6))]
    stream = io.StringIO()
    quoting = chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(stream, delimiter=chance.choice(",;\t|"), quoting=quoting).writerows(
        [["Sales, net"], [], *rows]
    )
    text = stream.getvalue().replace("\r\n", chance.choice(["\n", "\r", "\r\n"]))
    grid = grid_of(text.encode(chance.choice(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])))
    assert texts(grid)[2:] == [[cell.replace("\n", " ") for cell in row] for row in rows]


@pytest.mark.parametrize("seed", range(150))
def test_no_letter_is_lost_however_the_quotes_fall(seed):
    text = "a" + "".join(random.Random(seed).choices('ab,;"" \n\r\\', k=60))
    found = "".join(cell for row in texts(grid_of(text)) for cell in row)
    assert list(filter(str.isalpha, found)) == list(filter(str.isalpha, text))


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("id,file\n1,'a.wav'\n2,'b, c'", ["2", "b, c"]),
        ("'id';'name'\n'1';'O''Neil'\n'2';'5\" disk'", ["2", '5" disk']),
        ("id, name\n1, 'a'\n2, 'it\\'s'", ["2", "it's"]),
        ("id,era\n1,'80s\n2,'90s'\n3,'00s", ["3", "'00s"]),
        ("code,depth\n'007,5'\n'012,6'", ["'012", "6'"]),
        ("'name'\n'Lee, Ann'\n'Kay, Bo'", ["Kay, Bo"]),
        ("id,apple\n1,Fuji\n2,Cox\n3,Jazz\n4,'Gala'", ["4", "'Gala'"]),
        ("id,said\n1,\"'Yes'\"\n2,\"'No'\"", ["2", "'No'"]),
    ],
)
def test_single_quotes_are_quotes_only_where_the_file_uses_them_so(text, last):
    assert texts(grid_of(text))[-1] == last


@pytest.mark.parametrize("blank", [" ", "\t", "\xa0"])
def test_blanks_around_quotes(blank):
    grid = grid_of(f'a;b;c\nx;{blank}"1;2";3\ny;"4;5"{blank};6\n')
    assert (texts(grid)[1:], grid.warnings) == ([["x", "1;2", "3"], ["y", "4;5", "6"]], [])


def test_tabs_that_line_up_columns_make_no_empty_cells():
    text = "Name\t\t\tTown\tSales\nAlder\t\t\tAyr\t\t10\nBirchwoodsons\tBath\t22\nCedar\t\t\t\t\t47\n"
    assert texts(grid_of(text))[1:] == [
        ["Alder", "Ayr", "10"],
        ["Birchwoodsons", "Bath", "22"],
        ["Cedar", "", "47"],
    ]


@pytest.mark.parametrize("ending", ["", "\t90"])
def test_a_rare_credit_stays_out_of_the_column_of_debits(ending):
    text = f"May\tK1\t12\t{ending}\n" * 8 + f"May\tK2\t\t500{ending}\n"
    assert texts(grid_of(text))[-1][:4] == ["May", "K2", "", "500"]


def test_empty_cells_between_tabs_stay():
    text = "\tDebit\tCredit\nRent\t5\nLong label\t\t7\nTax\t\t9\nAnother one\t3\n"
    assert [row[1] for row in texts(grid_of(text))] == ["Debit", "5", "", "", "3"]
