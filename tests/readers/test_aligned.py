"""Text whose columns are lined up with spaces or bars."""

import random

import pandas
import pytest

import tablecrf
from tablecrf.document import Document
from tablecrf.options import Options
from tablecrf.readers.encoding import decode
from tablecrf.readers.formats import text_format
from tests.readers.sheets.workbooks import grid_of, texts
from tests.support import require_corpus

CELLS = [["Branch", "Loans"], ["Ash Road", "1,200"], ["Elm", "800"]]
DRAWN = {
    "spaces": "Branch    Loans\nAsh Road  1,200\nElm         800",
    "indented, CRLF": "   Branch    Loans\r\n   Ash Road  1,200\r\n   Elm         800\r\n",
    "header off to the left": "Branch    Loans\nAsh Road          1,200\nElm                 800",
    "leaders": "Branch          Loans\nAsh Road .....  1,200\nElm...........    800",
    "sqlcmd": "Branch   Loans\n-------- -----\nAsh Road 1,200\nElm        800",
    "rst": """\
========  =====
Branch    Loans
========  =====
Ash Road  1,200
Elm         800
========  =====""",
    "psql": "  Branch  | Loans\n----------+-------\n Ash Road | 1,200\n Elm      |   800",
    "mysql": """\
+----------+-------+
| Branch   | Loans |
+----------+-------+
| Ash Road | 1,200 |
| Elm      |   800 |
+----------+-------+""",
    "box": """\
┌──────────┬───────┐
│ Branch   │ Loans │
├──────────┼───────┤
│ Ash Road │ 1,200 │
│ Elm      │   800 │
└──────────┴───────┘""",
    "wrapped": """\
+------+-----+
|Branch|Loans|
+======+=====+
|Ash   |1,200|
|Road  |     |
+------+-----+
|Elm   |  800|
+------+-----+""",
}


def format_of(content, name="data.txt", **options):
    content = content.encode() if isinstance(content, str) else content
    return text_format(Document(name, content), decode(content)[0], Options(**options)).name


@pytest.mark.parametrize("style", DRAWN)
def test_ways_of_drawing_a_table(style):
    assert texts(grid_of(DRAWN[style])) == CELLS


def test_columns_one_space_apart():
    text = (
        "Filesystem      Size  Used Avail Use% Mounted on\n"
        "/dev/vda1        98G   41G   53G  44% /\n"
        "tmpfs           3.9G     0  3.9G   0% /dev/shm\n"
        "/dev/vdb        916G  870G  1.2G 100% /srv/old files\n"
    )
    header, *_, last = texts(grid_of(text))
    assert header == ["Filesystem", "Size", "Used", "Avail", "Use%", "Mounted on"]
    assert last == ["/dev/vdb", "916G", "870G", "1.2G", "100%", "/srv/old files"]


def test_a_space_inside_every_value_does_not_part_columns():
    text = "Day of sale  In stock\n15 Jan 2024    12 345\n16 Feb 2024    13 020\n17 Mar 2024    11 870\n"
    assert texts(grid_of(text))[1] == ["15 Jan 2024", "12 345"]


def test_wide_characters_take_two_positions():
    text = "支店名      貸出  返却\n中央図書館  1200\n北           800   790\n"
    assert texts(grid_of(text)) == [
        ["支店名", "貸出", "返却"],
        ["中央図書館", "1200", ""],
        ["北", "800", "790"],
    ]


def test_a_printed_report():
    text = """\
                 Loans by branch

                     Adults            Children
Branch            2023     2024     2023     2024
------------------------------------------------
Coast
  Pier Road      1,200    1,350      410      395
  Saltmarsh        845               120      133

Hills
  Oak Hill       2,410    2,388      615      640
  Elm Park         770      802       95      101
------------------------------------------------
Total            5,225    4,540    1,240    1,269

Source: the county, March 2025.

Fines

Reason   Count     Amount
Late        12    $ 30.50
Lost         3    $145.00
Torn         5    $  9.25
"""
    loans, fines = tablecrf.extract(text.encode())
    assert loans.title == "Loans by branch"
    assert [column.header for column in loans.columns[1:5]] == [
        "Adults 2023",
        "Adults 2024",
        "Children 2023",
        "Children 2024",
    ]
    assert loans.rows[1] == ("Saltmarsh", 845, None, 120, 133, "Coast")
    assert (len(loans.rows), len(loans.aggregates)) == (4, 1)
    assert [(reason, count, str(amount)) for reason, count, amount in fines.rows] == [
        ("Late", 12, "30.50"),
        ("Lost", 3, "145.00"),
        ("Torn", 5, "9.25"),
    ]


@pytest.mark.parametrize("seed", range(40))
def test_any_aligned_table_comes_back(seed):
    choose = random.Random(seed)
    words = ["Ash", "Elm Park", "Smith, Ann", "North Quay Road"]
    makers = [
        lambda: choose.choice(words),
        lambda: f"{choose.randrange(10**7):,}",
        lambda: choose.choice(["", "4.5", "-12"]),
    ]
    columns = [makers[0], makers[1], *choose.choices(makers, k=choose.randrange(4))]
    rows = [["Name", "Count", "Share of all", "Net", "Kind"][: len(columns)]]
    rows += [[make() for make in columns] for _ in range(choose.randrange(2, 15))]
    pads = [
        (choose.choice([str.ljust, str.rjust, str.center]), max(map(len, column))) for column in zip(*rows)
    ]
    gap = " " * choose.randrange(2, 5)
    text = "\n".join(gap.join(pad(cell, width) for cell, (pad, width) in zip(row, pads)) for row in rows)
    assert texts(grid_of(text)) == rows


@pytest.mark.parametrize(
    "text",
    [
        "Branch    ,Loans\nAsh Road  ,1200\nElm       ,800\n",
        "Branch,    Loans\nAsh Road,  1200\nElm,       800\n",
        "Branch    ;Loans\nAsh Road  ;1,5\nElm       ;8\n",
        "Branch    |Loans\nAsh Road  |1200\nElm       |800\n",
        "Code  name\tLoans\n01    Ash\t1200\n02    Elm\t800\n",
        "when,n\n" + "2024-01-05  10:00,5\n" * 9,
        '"01  Ash"\n"02  Elm"\n"03  Oak"\n',
        "Name\nAnn  Lee\nBo Chan\nCarl  Diaz\n",
        "We opened late.  Loans rose.\nWe closed soon.  Fines fell.\nWe kept it all.  None left.\n",
        "a|b\n-----\n",
    ],
)
def test_what_only_resembles_aligned_text(text):
    assert format_of(text) == "CSV"


def test_a_delimiter_means_csv():
    assert format_of(DRAWN["spaces"], delimiter=",") == "CSV"


def test_no_csv_file_of_the_corpus_is_taken_for_another_format():
    paths = sorted(require_corpus().glob("*/docs/*.[ct]sv"))
    assert paths
    assert [path.name for path in paths if format_of(path.read_bytes()[:20_000], name="-") != "CSV"] == []


def test_commas_inside_names_do_not_make_it_csv():
    text = "Name      Loans\nLee,Ann      12\nChan,Bo       7\nDiaz,Cy      31\n"
    assert texts(grid_of(text))[1] == ["Lee,Ann", "12"]


def test_labels_flush_right_are_not_indented():
    grid = grid_of("    city  loans\nNew York 120500\n    Oslo     45\n  La Paz      7\n")
    assert {row.indent for row in grid.rows} == {0}


def test_a_client_s_count_of_rows_is_a_note():
    (table,) = tablecrf.extract(f"{DRAWN['psql']}\n(2 rows)\n\n".encode())
    assert (table.rows, table.notes) == ([("Ash Road", 1200), ("Elm", 800)], ["(2 rows)"])


def test_the_head_of_each_printed_page_is_read_once():
    head = "LOANS         PAGE {}\n\nBranch    Loans\n--------  -----\n"
    text = f"{head.format(1)}Ash Road  1,200\n\f{head.format(2)}Elm         800\n"
    assert texts(grid_of(text))[2:] == CELLS


@pytest.mark.parametrize(
    "text",
    [
        "Name\nAnn  Lee\nBob  Ray\nCy   Dee\nDi   Fox\n",
        "when\nDec  1 10:00:01\nDec  2 10:00:02\nDec  3 10:00:04\n",
        "Stock list\nitem, qty\nBolt  M4, 12\nBolt  M5, 13\nBolt  M6, 14\n",
        "Log  of  2024\nJan  1,5\nJan  2,7\nJan  3,9\n",
        "Report\nid,tags\n1,a|b\n2,c|d\n3,e|f\n-----\n",
        'id,path\n1,a│b\n2,c│d\n3,e│f\n4,"g,h│i"\n',
        'id,body\n1,"see\n\n| a | b |\n|---|---|\n| 1 | 2 |\n"\n2,plain\n',
    ],
)
def test_chance_does_not_overrule_the_name_csv(text):
    assert format_of(text, name="data.csv") == "CSV"


@pytest.mark.parametrize("text", [DRAWN[style] for style in ("psql", "box", "sqlcmd", "leaders")])
def test_a_plain_layout_overrules_the_name_csv(text):
    assert format_of(text, name="data.csv") == "aligned text"


def test_a_client_s_export_is_not_markdown():
    grid = grid_of("id|name\n--|----\n1|*Ann*\n2|__Bob__\n", name="data.csv")
    assert texts(grid)[1:] == [["1", "*Ann*"], ["2", "__Bob__"]]


OTHER_FRAME = "+------+---+\n| City | N |\n+------+---+\n| Hull | 2 |\n| York | 3 |\n+------+---+"


@pytest.mark.parametrize(
    "text",
    [
        f"{DRAWN['mysql']}\n{OTHER_FRAME}",
        f"{DRAWN['mysql']}\n\nCities\n{OTHER_FRAME}",
        f"{DRAWN['mysql']}\n2 rows in set (0.00 sec)\n\n{OTHER_FRAME}\n2 rows in set (0.01 sec)\n\nmysql> ",
        f"{DRAWN['psql']}\n(2 rows)\n\n City | N\n------+---\n Hull | 2\n York | 3\n(2 rows)\n",
    ],
)
def test_each_result_of_a_session_is_a_table(text):
    tables = tablecrf.extract(text.encode())
    assert [table.rows for table in tables] == [
        [("Ash Road", 1200), ("Elm", 800)],
        [("Hull", 2), ("York", 3)],
    ]


PRINTED = {
    "one column": (" count\n-------\n    12\n    14\n(2 rows)\n", [["12"], ["14"]]),
    "psql's line breaks": (
        " id | note  | kind\n----+-------+------\n  1 | first+| C++\n    | next  |\n"
        "  2 | plain | a   +\n    |       | b",
        [["1", "first next", "C++"], ["2", "plain", "a b"]],
    ),
    "rules between groups": (
        "+---+---+\n| N | R |\n+---+---+\n| a | x |\n| b |   |\n| c | y |\n+---+---+\n| d | z |\n+---+---+",
        [["a", "x"], ["b", ""], ["c", "y"], ["d", "z"]],
    ),
    "figures one space apart": (
        " a   b   c\n 1 100 200\n 2 150 250\n 3 170 270",
        [["1", "100", "200"], ["2", "150", "250"], ["3", "170", "270"]],
    ),
    "text flush right": (
        "   name     city  n\nAnn Lee New York  3\n    Bob    Leeds 12\n     Cy     York  7",
        [["Ann Lee", "New York", "3"], ["Bob", "Leeds", "12"], ["Cy", "York", "7"]],
    ),
    "an index before dates": (
        "        when  value\n0 2024-01-01    1.5\n1 2024-01-02   -2.5",
        [["0", "2024-01-01", "1.5"], ["1", "2024-01-02", "-2.5"]],
    ),
    "bars in some values": (
        "PID  CMD\n1    init\n2    a | b\n3    c | d\n4    ps",
        [["1", "init"], ["2", "a | b"], ["3", "c | d"], ["4", "ps"]],
    ),
    "a value wider than its column": (
        "USER    VSZ  RSS TTY    CMD\nroot   1677 1152 ?      init -v\nwww-d 2912340 8400 pts/0 app\n"
        "ann     100   33 pts/0  ps",
        [
            ["root", "1677", "1152", "?", "init -v"],
            ["www-d", "2912340", "8400", "pts/0", "app"],
            ["ann", "100", "33", "pts/0", "ps"],
        ],
    ),
}


@pytest.mark.parametrize("case", PRINTED)
def test_what_programs_print(case):
    text, records = PRINTED[case]
    assert texts(grid_of(text))[1:] == records


@pytest.mark.parametrize("seed", range(20))
def test_what_pandas_prints_comes_back(seed):
    choose = random.Random(seed)
    makers = {
        "name": lambda: choose.choice(["Ann Lee", "Bob", "Cy de Vere"]),
        "city": lambda: choose.choice(["New York", "Leeds", "La Paz"]),
        "unit price": lambda: f"{choose.uniform(-99, 999):.2f}",
        "day": lambda: f"2024-01-{choose.randrange(10, 29)}",
        "population": lambda: f"{choose.randrange(10**6):,}",
    }
    header = choose.sample(list(makers), choose.randrange(2, 6))
    rows = [[makers[name]() for name in header] for _ in range(choose.randrange(3, 8))]
    text = pandas.DataFrame(rows, columns=header).to_string(index=False)
    assert texts(grid_of(text)) == [header, *rows]


def test_the_codes_of_a_terminal_take_no_room():
    text = (
        "\x1b[1mBranch    Loans\x1b(B\x1b[m\n"
        "\x1b]8;;file:///a\x07Ash Road\x1b]8;;\x07  \x1b[32m1,200\x1b[0m\n"
        "Elm         \x1b[38;5;196m800\x1b[0m\n"
    )
    assert texts(grid_of(text)) == CELLS


@pytest.mark.parametrize(
    ("header", "row"),
    [("Min Max", ["Ash", "10", "200"]), ("Net pay", ["Ash", "10 200"]), ("Due EUR", ["Ash", "10 200"])],
)
def test_the_header_tells_two_figures_from_groups_of_thousands(header, row):
    assert texts(grid_of(f"Name  {header}\nAsh    10 200\nElm   120 340\nOak     7 115\n"))[1] == row


def test_a_box_that_spans_rows():
    text = """\
┌───────┬──────┐
│ Area  │ Town │
├───────┼──────┤
│       │ Ayr  │
│ North ├──────┤
│       │ Oban │
└───────┴──────┘"""
    assert texts(grid_of(text)) == [["Area", "Town"], ["North", "Ayr"], ["North", "Oban"]]


def test_mysql_prints_line_breaks_in_any_column():
    rule = "+------+---+\n"
    text = f"{rule}| name | n |\n{rule}| a\n\nb | 1 |\n| c\nd  | 2 |\n| e    | 3 |\n{rule}"
    assert texts(grid_of(text))[1:] == [["a b", "1"], ["c d", "2"], ["e", "3"]]
