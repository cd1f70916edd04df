"""What each part of the row labeller is worth: python benchmarks/ablation.py CORPUS...

Each variant is trained on the train splits and scored on the dev splits, given each table's true kind
and with no proofs.
It prints a Markdown table of macro F1 and the share of tables wholly right.
"""

import sys

from tablecrf.corpus.examples import Example
from tablecrf.corpus.load import read_corpora
from tablecrf.evaluation.metrics import Outcome, row_scores
from tablecrf.evaluation.predictions import Prediction
from tablecrf.features.families import ALL_FEATURES, BLANK, row_tokens
from tablecrf.model.crf import Settings, fit_crf
from tablecrf.run.workers import collect_less_often
from tablecrf.training.row_variants import row_variants
from tablecrf.training.rows import training_rows


def without(*families: str) -> tuple[str, ...]:
    return tuple(family for family in ALL_FEATURES if family not in families)


# The families, and whether the rows form a chain.
VARIANTS = {
    "published tokens, binned": (("published",), True),
    "the same counts, not binned": (("raw-counts",), True),
    "published tokens, independent rows": (("published",), False),
    "all features": (ALL_FEATURES, True),
    "all features, independent rows": (ALL_FEATURES, False),
    "without the tree": (without("tree"), True),
    "without the tree and arithmetic": (without("tree", "arithmetic"), True),
    "without position, shape and blocks": (without("position", "shape", "blocks"), True),
    "without words": (without("words"), True),
    "without markup and columns": (without("markup", "columns"), True),
    "without the published tokens": (without("published"), True),
}


def outcomes(
    train: list[Example], dev: list[Example], families: tuple[str, ...], is_chain: bool
) -> list[Outcome]:
    labelled = [example for example in train if example.labels]
    tables = [training_rows(example, families) for example in [*labelled, *row_variants(labelled)]]
    if not is_chain:
        tables = [([item], label) for items, labels in tables for item, label in zip(items, labels)]
    crf = fit_crf(tables, Settings())
    found = []
    for example in dev:
        tokens = row_tokens(example.grid, families, example.kind)
        items = [item for item in tokens if item != BLANK]
        tagged = iter(crf.tag(items) if is_chain else [crf.tag([item])[0] for item in items])
        labels = "".join("B" if item == BLANK else next(tagged).label for item in tokens)
        found.append(Outcome(example, Prediction("vertical", labels)))
    return found


def main() -> None:
    collect_less_often()
    train = read_corpora(sys.argv[1:], ["train"])
    dev = [each for each in read_corpora(sys.argv[1:], ["dev"]) if each.labels and not each.is_region]
    corpora = list(dict.fromkeys(example.corpus for example in dev))
    print("| model |", " | ".join(corpora), "|\n|---|" + "---|" * len(corpora))
    for name, variant in VARIANTS.items():
        found = outcomes(train, dev, *variant)
        scores = (row_scores([each for each in found if each.example.corpus == corpus]) for corpus in corpora)
        cells = (f"{each['macro_f1']:.3f}, {each['whole_table']:.2f}" for each in scores)
        print(f"| {name} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
