import pytest

import tablecrf


def section(title, header="Age Count", values=(40, 90, 25)):
    names = header.split()
    rows = [
        f"<tr><td>{age}" + f"<td>{value}" * (len(names) - 1)
        for age, value in zip(("Child", "Adult", "Old"), values)
    ]
    heading = f"<h2>{title}</h2>" if title else ""
    return f"{heading}<table><tr><th>{'<th>'.join(names)}{''.join(rows)}</table>"


@pytest.fixture
def merge(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def merged(*pages, **options):
        for day, page in enumerate(pages, 1):
            (tmp_path / f"day{day}.html").write_text(page)
        return tablecrf.extract(sorted(path.name for path in tmp_path.iterdir()), merge=True, **options)

    return merged


def names(table):
    return [column.name for column in table.columns]


@pytest.mark.parametrize(
    ("titles", "told_apart"),
    [
        (["Loans", "Fines"], ["Loans", "Fines"]),
        (["Loans", "Loans"], ["Loans (part 1)", "Loans (part 2)"]),
        (["", ""], ["part 1", "part 2"]),
    ],
)
def test_parts_of_one_document_are_told_apart(merge, titles, told_apart):
    page = "".join(map(section, titles))
    (table,) = merge(page, page)
    assert names(table) == ["age", "count", "source", "source_title"]
    assert [row[-1] for row in table.rows[::3]] == told_apart * 2
    assert ["source_title" in warning for warning in table.warnings] == [True]


def test_one_part_from_each_document_needs_no_title(merge):
    (table,) = merge(section("Monday"), section("Tuesday"))
    assert (names(table), table.warnings) == (["age", "count", "source"], [])


@pytest.mark.parametrize(
    ("header", "difference"),
    [("Age Number", "adds number and lacks count"), ("Age Count Late", "adds late"), ("Count Age", "order")],
)
def test_a_changed_header_is_named(merge, header, difference):
    changed, usual = merge(section("Loans", header), section("Loans"), section("Loans"))
    assert (names(changed)[-1], changed.rows[0][-1], usual.warnings) == ("source", "day1.html", [])
    (warning,) = changed.warnings
    assert "loans of day2.html" in warning and difference in warning


def test_unlike_tables_and_those_of_one_page_are_no_near_matches(merge):
    tables = merge(section("Loans") + section("Fines", "Age Euros"), section("Staff", "Grade Posts"))
    assert [table.warnings for table in tables] == [[], [], []]


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_column_that_becomes_text_is_as_printed(merge, jobs):
    printed = [("few", "many", "some"), ("Yes", "No", "-"), ("$1,200", "($35)", "$4")]
    (table,) = merge(*(section("Loans", values=values) for values in printed), jobs=jobs)
    assert [row[1] for row in table.rows] == [text for values in printed for text in values]
    assert (table.columns[1].unit, table.marks) == (None, [])


def days(*values):
    return section("Loans", values=values)


JANUARY = days("03/01/2024", "15/01/2024", "28/01/2024")
FEBRUARY = days("02/02/2024", "05/02/2024", "09/02/2024")


@pytest.mark.parametrize(
    "options", [{}, {"name": "t"}, {"rename": {"Count": "day"}}, {"tidy": True, "jobs": 2}]
)
def test_one_table_proves_the_order_of_anothers_dates(merge, options):
    (table,) = merge(FEBRUARY, JANUARY, **options)
    assert ([row[1].month for row in table.rows], table.warnings) == ([2, 2, 2, 1, 1, 1], [])


def test_one_table_proves_anothers_decimal_mark(merge):
    (table,) = merge(days("1,250", "3,125", "2,375"), days("12,5", "7,25", "31,5"))
    assert ([float(row[1]) for row in table.rows[:3]], table.warnings) == ([1.25, 3.125, 2.375], [])


@pytest.mark.parametrize(
    "others",
    [
        [days("03.01.2024", "15.01.2024", "28.01.2024")],
        [f'<html lang="fr">{JANUARY}'],
        [JANUARY, days("01/03/2024", "01/15/2024", "01/28/2024")],
    ],
)
def test_tables_that_write_otherwise_or_disagree_settle_nothing(merge, others):
    (table,) = merge(FEBRUARY, *others)
    assert ["is a guess" in warning for warning in table.warnings] == [True]


def test_a_column_of_dashes_takes_the_type_of_the_other_tables(merge):
    (table,) = merge(days("-", "-", "n/a"), days("1,200.00", "9.50", "3.00"))
    assert [row[1] for row in table.rows] == [None, None, None, 1200, 9.5, 3]


def test_a_file_that_is_reached_twice_is_merged_once(merge, tmp_path):
    (tmp_path / "latest.html").symlink_to("day1.html")
    (table,) = merge(JANUARY)
    assert len(table.rows) == 3
    (table,) = merge(JANUARY, from_source={"day": r"\w+"})
    assert [row[-1] for row in table.rows[::3]] == ["day1", "latest"]
