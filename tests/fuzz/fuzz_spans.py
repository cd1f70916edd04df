"""Merged cells against the standard's algorithm, and tag soup against the grid's invariants.

python -m tests.fuzz.fuzz_spans -max_total_time=120
"""

import sys

import atheris

with atheris.instrument_imports(include=["tablecrf"]):
    from tests.readers.html_pages import check_grid, check_spans, grids

SOUP = (  # noqa: SIM905
    "<table>|</table>|<tr>|<tr hidden>|<td>|<th>|<td hidden>|<td rowspan=0>|<td rowspan=2 colspan=3>|</td>|"
    "<tfoot>|<thead>|<tbody hidden>|<caption>|<div role=table>|<div role=row>|<p role=cell aria-rowspan=2>|"
    "</div>|<sup>|</sup>|<br>|<b>|</b>|<h2>|<img>|<svg>|<select>|<pre>|<template>|<!--|-->|</html>|"
    "10|km|,| |\0"
).split("|")  # fmt: skip


def test_one_input(data):
    source = atheris.FuzzedDataProvider(data)

    def up_to(most):
        return source.ConsumeIntInRange(0, most)

    def row():
        return [(up_to(6), up_to(6)) for _ in range(up_to(5))]

    if source.ConsumeBool():
        check_spans([[row() for _ in range(up_to(6))] for _ in range(up_to(3))])
        return
    options = {"comments": source.ConsumeBool(), "include_hidden": source.ConsumeBool()}
    html = "".join(SOUP[byte % len(SOUP)] for byte in source.ConsumeBytes(200))
    for full, quick in zip(grids(html, **options), grids(html, skip_layout=True, **options), strict=True):
        check_grid(full)
        assert full.obvious_layout == quick.obvious_layout
        assert full.obvious_layout or full.rows == quick.rows


if __name__ == "__main__":
    atheris.Setup(sys.argv, test_one_input)
    atheris.Fuzz()
