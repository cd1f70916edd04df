from tablecrf.regions.margin import without_margin
from tests.schema.helpers import as_csv, csv_grid, extraction, headers

NOTE = "Note: visits were counted at the door on each weekday and rounded to whole persons."
TOWNS = {"Ash": 412, "Birch": 377, "Cedar": 301, "Elm": 264, "Fir": 190, "Oak": 123}


def sheet(margin, gap=6):
    """`margin` has the texts of the first column, by row."""
    table = [[], ["Town", "Visits"], *([town, str(visits)] for town, visits in TOWNS.items())]
    return [[margin.get(at, ""), *[""] * gap, *row] for at, row in enumerate(table)]


def grid_of(rows):
    return csv_grid("\n".join(map("|".join, rows)))


def test_the_text_round_a_chart_is_the_title_and_notes_of_its_data():
    rows = sheet({0: "Visits to libraries", 4: NOTE, 5: "Source: door counters"})
    (table,) = extraction(as_csv(rows), {}, "data.csv", delimiter=",").tables
    assert (table.title, table.notes) == ("Visits to libraries", [NOTE, "Source: door counters"])
    assert (headers(table), table.rows) == (["Town", "Visits"], list(TOWNS.items()))


def test_short_outer_labels_are_no_margin():
    grid = grid_of(sheet({2: "North", 5: "South"}))
    assert without_margin(grid) is grid


def test_a_sentence_beside_each_record_is_no_margin():
    grid = grid_of(sheet(dict.fromkeys(range(2, 8), NOTE)))
    assert without_margin(grid) is grid


def test_a_spacer_is_no_room_for_a_chart():
    grid = grid_of(sheet({4: NOTE}, gap=1))
    assert without_margin(grid) is grid


def test_questions_beside_their_first_answers_are_no_margin():
    question = "How often did you visit the library of each of these towns in the last year?"
    grid = grid_of(sheet({2: question, 5: "And of these?"}))
    assert without_margin(grid) is grid
