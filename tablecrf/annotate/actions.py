"""What each route does. A request names its table by `number`, its place in the list of tables.

The page also sends the `layout` of the rows that it shows, and is refused if that is out of date.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from tablecrf.annotate import edits, effects, exports, views
from tablecrf.annotate.rows import RowNumbers, locate
from tablecrf.annotate.session import Edit, Session, layout
from tablecrf.annotate.state import TableState
from tablecrf.corpus.annotations import Annotation
from tablecrf.errors import UsageError

Request = dict[str, Any]


def answer(session: Session, action: str, request: Request) -> dict[str, Any]:
    """Raises TablecrfError with a message for the person, and other errors for a malformed request."""
    if action == "overview":
        return views.overview(session)
    number, row = int(request["number"]), int(request["row"])
    if number not in range(len(session.entries)):
        raise LookupError(f"table {number}")
    if action == "mended":
        return views.mended(session, number)
    tidy, tab = bool(request.get("tidy")), str(request.get("tab"))
    rows = int(request.get("first", row)), int(request.get("last", row))
    before = session.state(number).labelling
    more: dict[str, Any] = {}
    if action == "export":
        call = exports.call_for(session, number, int(request["table"]), tidy=tidy)
        return exports.export(call, request["format"], totals=bool(request.get("totals")))
    if action == "undo":
        number, rows, *_ = session.undo(tab)
        row, more["selection"] = rows[0], rows
    elif action in ("column", "reset-columns"):
        session.edit(_column_edit(session, number, action, request))
    elif action != "show":
        session.edit(_row_edit(session, Edit(number, rows, tab, lambda state: state), action, request))
    after = session.state(number).labelling
    if action in ("ranges", "kind") and layout(after) != layout(before):
        places = (locate(before, each) for each in rows)
        moved = [RowNumbers(after).in_line_with(region.grid, at) for region, at in places]
        row, more["selection"] = moved[0] or 0, None if None in moved else moved
    return views.table_page(session, number, row, tidy) | {"canUndo": session.can_undo(tab)} | more


def _row_edit(session: Session, edit: Edit, action: str, request: Request) -> Edit:
    number, (first, last) = edit.number, edit.rows

    def owners() -> dict[int, int]:
        ties = views.ties(session, number).items()
        return {row: tie.number for row, tie in ties if tie.is_join and tie.number is not None}

    changes: dict[str, Callable[[TableState], TableState]] = {
        "label": lambda state: edits.with_label(state, first, last, request["label"]),
        "kind": lambda state: edits.with_kind(state, int(request["region"]), request["kind"], session.model),
        "ranges": lambda state: edits.with_ranges(state, str(request["ranges"]), session.model),
        "accept": lambda state: edits.accepted(state, owners()),
        "parent": lambda state: edits.with_parent(state, range(first, last + 1), request["parent"], owners()),
        "join": lambda state: edits.with_join(state, first, int(request["step"]), owners()),
    }
    change = changes[action]

    def change_if_current(state: TableState) -> TableState:
        if request.get("layout") not in (None, layout(state.labelling)):
            raise UsageError("this table was changed on another page, so this one is out of date: reload it")
        return change(state)

    def check_place(line: Annotation) -> None:
        before, after = session.preview(number).tables, session.preview(number, trial=line).tables
        effects.require_new_place(before, after, session.options.include_hidden)

    return edit._replace(
        change=change_if_current, check=check_place if action in ("parent", "join") else None
    )


def _column_edit(session: Session, number: int, action: str, request: Request) -> Edit:
    tidy, tab = bool(request.get("tidy")), str(request.get("tab"))
    tables = session.preview(number, tidy=tidy).tables
    rows = (int(request["row"]),) * 2
    if tables and tables[0].table != session.entries[number].table:
        # The columns of a table that goes on after a page break are set in the line of its first piece.
        number, rows = session.number_of(tables[0].table, beside=number), (0, 0)
    if action == "reset-columns":
        return Edit(number, rows, tab, lambda state: replace(state, columns=()), is_of_columns=True)
    at, shown, kind = int(request["table"]), request["column"], request.get("type") or None

    def change(state: TableState) -> TableState:
        now = session.preview(number, tidy=tidy).tables
        return edits.with_column(state, now, at, shown, str(request["name"]), kind)

    def check(line: Annotation) -> None:
        after = session.preview(number, tidy=tidy, trial=line).tables[at]
        old = tables[at]._choices[[column.name for column in tables[at].columns].index(shown)]
        if kind != (old.setting and old.setting.type):
            sources = [choice.source_column for choice in after._choices]
            effects.require_type(after, sources.index(old.source_column), kind)

    return Edit(number, rows, tab, change, check, is_of_columns=True)
