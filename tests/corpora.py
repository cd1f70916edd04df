"""Corpora that tests write for themselves."""

import json

from tablecrf.corpus.load import bundled_corpus


def write_labels(folder, lines):
    folder.mkdir(exist_ok=True)
    (folder / "labels.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines), "utf-8")
    return folder


def read_labels(corpus):
    return [json.loads(line) for line in (corpus / "labels.jsonl").read_bytes().splitlines()]


def part_of(corpus, folder, keeps):
    """A corpus of the lines that `keeps` accepts. The documents stay where they are."""
    lines = filter(keeps, read_labels(corpus))
    return write_labels(folder, [line | {"document": str(corpus / line["document"])} for line in lines])


def small_corpus(folder):
    return part_of(bundled_corpus(), folder, lambda line: line["document"].startswith("docs/pt-"))
