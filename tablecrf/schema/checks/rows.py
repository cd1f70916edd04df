"""Warnings about rows that were kept out of the records and perhaps should not have been."""

from tablecrf.features.frozen_words import summary_keyword, words_of
from tablecrf.grid import Grid, Row, cells, column_letters
from tablecrf.labels import DOUBTFUL_BELOW, LABEL_NAMES, Region
from tablecrf.messages import Caution, Harm
from tablecrf.regions.stacked import Header, LaterHeader
from tablecrf.values import Shape, classify
from tablecrf.values.lines import holds_amounts, quoted
from tablecrf.values.shapes import is_year_or_date

_MOST_QUOTED = 5


def row_warnings(region: Region, include_hidden: bool) -> list[str]:
    grid = region.grid
    kept = "DA?" if region.holds_pairs else "D?"
    others = [at for at, label in enumerate(region.labels) if label not in kept]
    first = next((at for at, label in enumerate(region.labels) if label in "DA?"), len(grid.rows))
    header = Header([grid.rows[at] for at in others if at < first and region.labels[at] == "H"])
    warnings = []
    for at in others:
        row, label = grid.rows[at], region.labels[at]
        if (row.hidden and not include_hidden) or not cells(row):
            continue
        if label == "H" and at > first and header.role_of(row) is LaterHeader.REPEAT:
            continue
        has_place = label == "A" or (at < first and (label == "H" or "H" in region.labels[at:first]))
        if not has_place and holds_amounts(row):
            warnings.append(
                Caution(
                    Harm.LOST,
                    "figures outside the records",
                    f"{_read_as(grid, row, label)}, but holds figures like a record's: {quoted(row)}",
                )
            )
        elif region.confidence[at] < DOUBTFUL_BELOW:
            warnings.append(
                Caution(
                    Harm.LOST,
                    "doubtful rows",
                    f"{_read_as(grid, row, label)}, {region.confidence[at]:.0%} sure: {quoted(row)}",
                )
            )
        elif label == "A" and _is_named_like_a_record(row):
            warnings.append(
                Caution(
                    Harm.LOST,
                    "unnamed totals",
                    f"{_read_as(grid, row, label)}, though no word says so: {quoted(row)}",
                )
            )
    if len(warnings) > _MOST_QUOTED + 1:
        warnings[_MOST_QUOTED:] = [
            Caution(
                Harm.LOST,
                "doubtful rows",
                f"{len(warnings) - _MOST_QUOTED} more rows are in doubt: see `tablecrf label`",
            )
        ]
    hidden = [] if include_hidden else [row.index for row in grid.rows if row.hidden and not row.blank]
    return warnings + hidden_warning(hidden)


def _is_named_like_a_record(row: Row) -> bool:
    """A total leaves the describing columns empty, or names itself, or stands out."""
    words = [text for text in cells(row).values() if classify(text) is Shape.TEXT and words_of(text)]
    is_bold = any(style.bold for style in row.styles or ())
    is_described = len(words) > 1 or (not words and is_year_or_date(row.texts[0]))
    return is_described and not is_bold and all(summary_keyword(text) == "none" for text in words)


def _read_as(grid: Grid, row: Row, label: str) -> str:
    name = LABEL_NAMES["N" if label == "B" else label]
    return f"{_line_name(grid, row)} was read as {'an' if name[0] == 'a' else 'a'} {name}"


def _line_name(grid: Grid, row: Row) -> str:
    return f"column {column_letters(row.index)}" if grid.is_transposed else f"row {row.index + 1}"


def hidden_warning(indexes: list[int]) -> list[str]:
    if len(indexes) == 1:
        return [
            Caution(
                Harm.LEFT_OUT,
                "hidden rows",
                f"hidden row {indexes[0] + 1} is left out; --include-hidden keeps it",
            )
        ]
    rows = f"{len(indexes):,} hidden rows"
    return (
        [
            Caution(
                Harm.LEFT_OUT,
                "hidden rows",
                f"{rows} are left out, from row {indexes[0] + 1}; --include-hidden keeps them",
            )
        ]
        if indexes
        else []
    )
