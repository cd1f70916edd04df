"""The measures that cost little: markup, size and make-up."""

from itertools import chain
from math import log2

from tablecrf.features.kinds.sample import Measures, Sample, trait_shares


def quick_measures(sample: Sample) -> Measures:
    """Markup, size and make-up, which are enough for most grids."""
    grid, rows = sample.grid, sample.rows
    measures: Measures = {f"hint:{hint}": 1.0 for hint in grid.hints}
    measures |= {
        grid.medium.feature: 1.0,
        "caption": bool(grid.caption),
        "nested_in_table": grid.parent is not None,
        "rows": log2(1 + min(len(grid.rows), 200)),
        "slots": min(grid.width, 30),
    }
    if not any(sample.widths):
        return measures
    measures |= _shape(sample) | trait_shares("all", chain.from_iterable(sample.traits))
    measures["has_head"] = rows[0].section == "head"
    measures["rows_with_spans"] = sum([bool(row.spans) for row in rows]) / len(rows)
    block = [line for line, width in zip(sample.traits, sample.widths) if width > 1]
    if len(block) > 1:
        measures |= trait_shares("top", block[0][1:]) | trait_shares("side", [line[0] for line in block[1:]])
        measures |= trait_shares("inside", chain.from_iterable([line[1:] for line in block[1:]]))
        measures["corner:empty"] = not block[0][0]
    return measures


def _shape(sample: Sample) -> Measures:
    widths, height, columns = sample.widths, len(sample.widths), len(sample.traits[0])
    usual = max(set(widths), key=widths.count)
    several = height - widths.count(1) - widths.count(0)
    return {
        f"size:{min(several, 4)}x{min(usual, 4)}": 1.0,
        "filled_rows": height,
        "cells": log2(sum(widths)),
        "columns": columns,
        "usual_width": usual,
        "widest": max(widths),
        "rows_of_usual_width": widths.count(usual) / height,
        "rows_of_one": widths.count(1) / height,
        "rows_of_two": widths.count(2) / height,
        "rows_of_several": several,
        "week_wide": max(widths) in (7, 8),
        "opens_with_one": widths[0] == 1,
        "fullness": sum(widths) / height / columns,
        "aspect": log2(height / columns),
    }
