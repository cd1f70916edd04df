"""One table as a card: its verdict and findings first, then its source beside its result."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from tablecrf.grid import Row
from tablecrf.labels import Region
from tablecrf.table import Table
from tablecrf.writers.html.concerns import Concern, concerns_of, doubted_rows
from tablecrf.writers.html.markup import both_ends, listing, prose, stylesheet, text
from tablecrf.writers.html.result import result_view
from tablecrf.writers.html.source import legend, source_view, target
from tablecrf.writers.html.words import explained

_ROWS_IN_A_NOTEBOOK = 18
_NO_ROW = Row(-2, [])
"""No finding names this index."""


def notebook_view(table: Table) -> str:
    # Without these classes, Jupyter would typeset what stands between two dollar signs.
    opening = f'<style>{stylesheet()}</style><div class="tablecrf tex2jax_ignore mathjax_ignore">'
    card = table_card(table, concerns_of(table), _ROWS_IN_A_NOTEBOOK)
    return f"{opening}{card}{legend() if table._region else ''}</div>"


def kept_for_a_notebook(region: Region, table: Table) -> Region:
    """The table's region, with the cells of only those rows that `notebook_view` shows."""
    rows = [_NO_ROW] * len(region.labels)
    for at in _telling_rows(region, doubted_rows(table), concerns_of(table), _ROWS_IN_A_NOTEBOOK):
        rows[at] = region.grid.rows[at]
    return replace(region, grid=replace(region.grid, rows=rows))


def table_card(table: Table, concerns: Sequence[Concern], most_rows: int, anchor: str = "") -> str:
    """With an `anchor`, the card has that id, and each concern is a link to its row."""
    facts = f"{text(table.source)} · table {text(str(table.table))} · {explained(table.kind)}"
    warnings = [
        linked(concern, anchor) if anchor and concern.at is not None else prose(concern.text)
        for concern in concerns
    ]
    panes = [result_view(table, most_rows)]
    if region := table._region:
        doubts = doubted_rows(table)
        rows = _telling_rows(region, doubts, concerns, most_rows)
        heading = "Source (transposed)" if region.grid.is_transposed else "Source"
        panes.insert(
            0, f"<h3>{heading}</h3>{source_view(region, rows, doubts, concerns=concerns, anchor=anchor)}"
        )
    own_id = f' id="{anchor}"' if anchor else ""
    body = "".join(f'<div class="pane">{pane}</div>' for pane in panes)
    heading = f'<h2>{prose(table.title or table.name)}</h2><p class="facts">{badge(table)} {facts}</p>'
    heading += listing("warnings", warnings)
    return f'<section class="card"{own_id}>{heading}<div class="panes">{body}</div></section>'


def badge(table: Table) -> str:
    return f'<b class="verdict {table.verdict}">{table.verdict}</b>'


def linked(concern: Concern, anchor: str) -> str:
    return f'<a href="#{target(concern, anchor)}">{prose(concern.text)}</a>'


def _telling_rows(region: Region, doubts: set[int], concerns: Sequence[Concern], most: int) -> set[int]:
    """Both ends of a long table and, between them, the rows that are doubtful or are not records."""
    not_records = (at for at, label in enumerate(region.labels) if label not in "DB")
    of_concern = (concern.at for concern in concerns if concern.at is not None)
    ends = both_ends(len(region.labels), most)
    return {*ends, *sorted(doubts)[:most], *islice(not_records, most), *of_concern}
