"""A released feature keeps its name and its meaning, because stored models hold weights for it.

`fixtures/features-v1.jsonl` has a digest of each family's tokens, and of the kind measures, for each
document that version 1 bundled. Its first line names those measures. Later documents, families and
measures are not looked at, so a new meaning under a new name passes.

If a reader or a parser is corrected, the tokens of the documents that it misread may change. Check that only
those did, then record them with `python -m tests.features.test_released`.
"""

import json
from collections import defaultdict
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from tablecrf.corpus.load import bundled_corpus, read_corpora
from tablecrf.features.families import row_tokens
from tablecrf.features.kinds import table_measures
from tests.corpora import part_of
from tests.support import ROOT

DIGESTS = ROOT / "tests" / "fixtures" / "features-v1.jsonl"
FAMILIES = (
    "published",
    "raw-counts",
    "position",
    "shape",
    "blocks",
    "markup",
    "words",
    "columns",
    "arithmetic",
)
MEASURES = "kind measures"
WORD_MEASURES = ("word:corner:", "word:side:", "word:top:")
"""There is a measure for each word in these places, so they are not listed by name."""


def read_digests():
    """The names of the released measures, and the digests of each document."""
    first, *lines = map(json.loads, DIGESTS.read_bytes().splitlines())
    return set(first["measures"]), {line.pop("document"): line for line in lines}


def write_digests(measure_names, digests):
    lines = [{"measures": sorted(measure_names)}]
    lines += [{"document": document, **digests[document]} for document in sorted(digests)]
    DIGESTS.write_text("".join(json.dumps(line) + "\n" for line in lines), "utf-8", newline="\n")


def digest(value):
    return sha256(json.dumps(value).encode()).hexdigest()[:8]


def features_of(example, measure_names):
    # A CRF does not see the order of a row's tokens, and a measure that is absent counts as zero.
    found = {
        family: [sorted(tokens) for tokens in row_tokens(example.grid, [family], example.kind)]
        for family in FAMILIES
    }
    measures = table_measures(example.grid)
    released = sorted(name for name in measures if name in measure_names or name.startswith(WORD_MEASURES))
    found[MEASURES] = [(name, round(measures[name] * 1_000_000)) for name in released if measures[name]]
    return found


def compute_digests(measure_names, documents):
    with TemporaryDirectory() as folder:
        corpus = part_of(
            bundled_corpus(), Path(folder), lambda line: Path(line["document"]).name in documents
        )
        examples = read_corpora([corpus])
    tables = defaultdict(list)
    for example in examples:
        tables[Path(example.grid.source).name].append(features_of(example, measure_names))
    return {
        document: {family: digest([table[family] for table in found]) for family in (*FAMILIES, MEASURES)}
        for document, found in tables.items()
    }


@pytest.fixture(scope="module")
def released_and_current():
    measure_names, released = read_digests()
    return released, compute_digests(measure_names, released)


@pytest.mark.parametrize("family", [*FAMILIES, MEASURES])
def test_released_features_keep_their_meaning(family, released_and_current):
    released, current = released_and_current
    assert released.keys() == current.keys(), "a released document has left data/annotated"
    changed = [document for document in released if current[document][family] != released[document][family]]
    assert not changed, (
        f"{family} changed in {len(changed)} of {len(released)} documents: {' '.join(changed)}"
    )


if __name__ == "__main__":
    names, stored = read_digests()
    write_digests(names, compute_digests(names, stored))
