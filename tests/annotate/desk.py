"""The labelling page's routes, called without a server or a browser."""

import json
import re
import warnings
from pathlib import Path

import tablecrf
from tablecrf.annotate.actions import answer
from tablecrf.annotate.session import Session
from tablecrf.annotate.store import Corpus
from tablecrf.corpus.corrections import load_corrections
from tablecrf.corpus.teaching import Lessons
from tablecrf.model import shipped_model
from tablecrf.model.crf import Tagged
from tablecrf.options import Options
from tablecrf.pipeline import extract_document
from tablecrf.sources.files import read_file

LABELS = Path("corpus/labels.jsonl")
PLAIN = "Town,People\nAsh,120\nElm,340\nOak,215\n"
UNSIGNED = (
    "<table><tr><th>Town<th>People<th>Change"
    + "".join(
        f"<tr><td>Town {at}<td>{at * 7}<td{' style=color:red>7.5' if at == 150 else f'>{at % 9}.25'}%"
        for at in range(1, 300)
    )
    + "</table>"
)
"""Only its colour shows that a figure in the middle is negative."""


class Desk:
    """One document, open at one of its tables."""

    def __init__(self, path, content=None, table=0, model=None):
        if content is not None:
            Path(path).write_text(content)
        self.session = Session(Corpus("corpus"), Options(), model or shipped_model())
        self.warnings = self.session.add(read_file(path, Options()))
        self.number = [entry.table for entry in self.session.entries].index(table)

    def do(self, action, **request):
        return answer(self.session, action, {"number": self.number, "row": 0} | request)

    def label(self, letters, first=0):
        for row, letter in enumerate(letters, first):
            self.do("label", first=row, last=row, label=letter)
        return self

    def kind(self, kind, region=0):
        self.do("kind", region=region, kind=kind)
        return self

    @property
    def shown(self):
        html = "".join(region["html"] for region in self.do("show")["regions"])
        return "".join(re.findall(r'class="badge">(.)', html))

    @property
    def previewed(self):
        self.do("show")
        return [table.rows for table in self.session.preview(self.number).tables]


class UnsureModel:
    """Finds a header and then records, and doubts the rows at these positions."""

    lessons = Lessons()

    def __init__(self, *doubted):
        self._doubted, self.weights = doubted, {}

    def taught_rows(self, grid, figures, kind):
        return []

    def classify(self, grid):
        return "vertical", 1.0

    def tag(self, grid, figures, kind, fixed):
        """It overrules the proofs too."""
        rows = [Tagged("N", 0.4) if at in self._doubted else Tagged("D", 0.99) for at in range(len(fixed))]
        return dict(enumerate(rows)) | {0: Tagged("H", rows[0].confidence)}


def lines():
    return [json.loads(line) for line in LABELS.read_text().splitlines()]


def records(source, **options):
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return [table.rows for table in tablecrf.extract(source, labels=LABELS, **options)]


def extraction(source, model=None):
    document = read_file(source, Options())
    return extract_document(document, Options(), model or shipped_model(), load_corrections(LABELS))
