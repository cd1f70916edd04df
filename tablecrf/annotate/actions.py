"""What each route does. A request names its table by `number`, its place in the list of tables.

The numbers change when the server is started again. So the page also sends the `run` that gave it its list,
and the `layout` of the rows that it shows, and is refused if either is out of date.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from tablecrf.annotate import edits, exports, views
from tablecrf.annotate.session import Session, layout
from tablecrf.annotate.state import TableState
from tablecrf.errors import UsageError

Request = dict[str, Any]


def answer(session: Session, run: str, action: str, request: Request) -> dict[str, Any]:
    """Raises TablecrfError with a message for the person, and other errors for a malformed request."""
    if action == "overview":
        return views.overview(session) | {"run": run}
    number, row = int(request["number"]), int(request["row"])
    if request.get("run", run) != run:
        raise UsageError("tablecrf annotate was started again, so this page is out of date: reload it")
    if number not in range(len(session.entries)):
        raise LookupError(f"table {number}")
    tidy = bool(request.get("tidy"))
    if action == "export":
        session.state(number)
        table = session.preview(number, tidy=tidy).tables[int(request["table"])]
        return exports.export(table, request["format"], totals=bool(request.get("totals")))
    if action == "undo":
        step = session.undo()
        return views.table_page(session, step.number, step.rows[0], tidy) | {"undone": step.rows}
    if action != "show":
        _edit(session, number, action, request)
    return views.table_page(session, number, row, tidy)


def _edit(session: Session, number: int, action: str, request: Request) -> None:
    row = int(request["row"])
    first, last = int(request.get("first", row)), int(request.get("last", row))

    def with_column(state: TableState) -> TableState:
        tables = session.preview(number, tidy=bool(request.get("tidy"))).tables
        at, name = int(request["table"]), str(request["name"])
        return edits.with_column(state, tables, at, request["column"], name, request.get("type") or None)

    changes: dict[str, Callable[[TableState], TableState]] = {
        "label": lambda state: edits.with_label(
            state, int(request["first"]), int(request["last"]), request["label"]
        ),
        "kind": lambda state: edits.with_kind(state, int(request["region"]), request["kind"], session.model),
        "ranges": lambda state: edits.with_ranges(state, str(request["ranges"]), session.model),
        "accept": edits.accepted,
        "parent": lambda state: edits.with_parent(state, range(first, last + 1), request["parent"]),
        "join": lambda state: edits.with_join(state, first, int(request["step"])),
        "column": with_column,
        "reset-columns": lambda state: replace(state, columns=()),
    }
    change = changes[action]

    def change_if_current(state: TableState) -> TableState:
        if request.get("layout") not in (None, layout(state.labelling)):
            raise UsageError("this table was changed on another page, so this one is out of date: reload it")
        return change(state)

    session.edit(number, change_if_current, (first, last))
