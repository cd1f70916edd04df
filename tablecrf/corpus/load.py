"""Read a corpus: a folder of documents and a `labels.jsonl`."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from hashlib import sha256
from importlib import import_module
from os import PathLike
from pathlib import Path

from tablecrf.corpus.annotations import Annotation, read_annotations
from tablecrf.corpus.examples import Example
from tablecrf.corpus.regions import annotated_regions
from tablecrf.document import Document
from tablecrf.errors import SourceError
from tablecrf.grid import Grid
from tablecrf.options import Options
from tablecrf.readers import read
from tablecrf.sources.files import read_file

LABELS_FILE = "labels.jsonl"
_READING = Options(comments=True)
_FINGERPRINT_LENGTH = 12
"""In hexadecimal digits. Model files store fingerprints, so it may not change."""


def bundled_corpus() -> Path:
    """`data/annotated`, wherever it is installed."""
    return Path(str(import_module("tablecrf.shipped_tables").__file__)).parent


def read_corpora(
    corpora: Sequence[str | PathLike[str]],
    splits: Collection[str] = (),
    progress: Callable[[str], None] | None = None,
) -> list[Example]:
    """The labelled tables of the given splits, or of all. A table with no split counts as `train`."""
    examples: list[Example] = []
    for corpus in map(Path, corpora or [bundled_corpus()]):
        found = list(_read_corpus(corpus, splits))
        if progress:
            progress(f"{corpus}: {sum(not example.is_region for example in found):,} tables")
        examples += found
    if not examples:
        cause = f"no table is in the split {' or '.join(splits)}" if splits else "no table is labelled"
        raise SourceError(", ".join(map(str, corpora or [bundled_corpus()])), cause)
    return examples


def _read_corpus(corpus: Path, splits: Collection[str]) -> Iterator[Example]:
    labels_file = corpus if corpus.is_file() else corpus / LABELS_FILE
    by_document: dict[str, list[Annotation]] = defaultdict(list)
    for annotation in read_annotations(labels_file):
        if not splits or (annotation.split or "train") in splits:
            by_document[annotation.document].append(annotation)
    for document, annotations in by_document.items():
        file = read_file(locate(document, labels_file), _READING)
        by_id = {grid.id: grid for grid in read(file, _READING)[0]}
        for annotation in annotations:
            if annotation.table not in by_id:
                raise SourceError(str(labels_file), f"{document} has no table {annotation.table!r}")
            yield from _examples(annotation, by_id[annotation.table], labels_file, file)


def locate(document: str, labels_file: Path) -> Path:
    """Relative to the corpus or, as `tablecrf label` prints it, to the working folder."""
    beside = labels_file.parent / document
    return Path(document) if not beside.exists() and Path(document).exists() else beside


def fingerprint(document: Document, table: int | str) -> str:
    """Tells a table from all others, wherever its file is. A model keeps those that it was trained on."""
    digest = sha256(document.content).hexdigest()
    return sha256(f"{digest}:{table}".encode()).hexdigest()[:_FINGERPRINT_LENGTH]


def _examples(annotation: Annotation, grid: Grid, labels_file: Path, document: Document) -> Iterator[Example]:
    rows = annotation.rows
    if rows and len(rows) != len(grid.rows):
        where = f"{annotation.document}, table {annotation.table!r}"
        raise SourceError(str(labels_file), f"{where} has {len(grid.rows)} rows, but {len(rows)} labels")
    example = Example(
        grid,
        annotation.kind,
        "".join(grid.in_display_order(rows)) if rows else None,
        annotation.group or annotation.document,
        labels_file.resolve().parent.name,
        fingerprint(document, annotation.table),
        annotation.unmarked == "A",
        line=annotation,
    )
    yield example
    for region in annotated_regions(grid, annotation) if annotation.regions else ():
        yield replace(example, grid=region.grid, kind=None, labels=region.labels, is_region=True, line=None)
