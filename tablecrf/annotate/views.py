"""What the page is sent. Markup comes only from the renderer that reports and notebooks use."""

from itertools import islice
from typing import Any

from tablecrf.annotate.session import Session
from tablecrf.labels import DATA_KINDS, KINDS, LABEL_NAMES
from tablecrf.writers.html_views import doubtful_rows, result_view, source_view, text

_ROWS_ON_A_PAGE = 300
_ROWS_IN_A_PREVIEW = 60
_MOST_DOUBTS = 1000


def overview(session: Session) -> dict[str, Any]:
    return {
        "labelsFile": str(session.corpus.labels_file),
        "labels": LABEL_NAMES,
        "kinds": {kind: kind in DATA_KINDS for kind in KINDS},
        "tables": [_summary(session, number) for number in range(len(session.entries))],
    }


def table_page(session: Session, number: int, row: int) -> dict[str, Any]:
    """One table, with the page of its rows that holds `row`."""
    entry = session.entries[number]
    labelling = session.labelling(entry)
    count = sum(len(region.labels) for region in labelling.regions)
    first = max(0, min(row, count - 1)) // _ROWS_ON_A_PAGE * _ROWS_ON_A_PAGE
    regions, doubts, start = [], [], 0
    for region in labelling.regions:
        shown = range(max(first - start, 0), min(first + _ROWS_ON_A_PAGE - start, len(region.labels)))
        range_, html = region.grid.source_range(), source_view(region, shown)
        regions.append({"range": range_, "kind": region.kind, "start": start, "html": html})
        doubts += [start + at for at in islice(doubtful_rows(region), _MOST_DOUBTS)]
        start += len(region.labels)
    return {
        "summary": _summary(session, number),
        "regions": regions,
        "wholeRange": labelling.grid.source_range(),
        "rowCount": count,
        "doubts": doubts,
        "preview": _preview(session, number),
        "canUndo": session.can_undo,
    }


def _summary(session: Session, number: int) -> dict[str, Any]:
    entry = session.entries[number]
    return {
        "number": number,
        "title": entry.title,
        "source": entry.snapshot.original.location,
        "table": entry.table,
        "kind": entry.kind,
        "certainty": entry.certainty,
        "saved": session.is_saved(entry),
    }


def _preview(session: Session, number: int) -> str:
    extraction = session.preview(session.entries[number])
    tables = [result_view(table, _ROWS_IN_A_PREVIEW) for table in extraction.tables]
    skips = [f"<h3>Not extracted: {text(skipped.reason)}</h3>" for skipped in extraction.skipped]
    return "".join(tables + skips)
