import pytest

from tablecrf.corpus.fingerprints import TableIndex
from tablecrf.grid import Grid, Row


def index(format, **first_records):
    """Tables with one header, by their ids."""
    grids = [
        Grid("file", name, format, [Row(0, ["Team", "Won"]), Row(1, [team, "3"])], range(2))
        for name, team in first_records.items()
    ]
    return TableIndex(grids)


@pytest.mark.parametrize(("format", "found"), [("html", None), ("pdf", None), ("sheet", ("a", "header"))])
def test_only_a_sheet_is_told_from_its_like_by_its_id(format, found):
    fingerprint = index(format, a="Owls", b="Elks").fingerprint("a", None)
    assert index(format, a="Elks").recognise(fingerprint, "a") == found


def test_a_sheet_that_was_renamed_is_found_only_if_it_is_unchanged():
    fingerprint = index("sheet", march="Owls").fingerprint("march", None)
    assert index("sheet", april="Owls").recognise(fingerprint, "march") == ("april", "cells")
    assert index("sheet", april="Elks").recognise(fingerprint, "march") is None
