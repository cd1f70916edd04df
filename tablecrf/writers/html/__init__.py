"""Tables come in, and HTML goes out: a labelled source beside its typed result.

One renderer draws the report of `--format html`, a table in a notebook, and the labelling page. All that
comes from a source is escaped text. None of its markup, links or style is copied.

    report     the page of `--format html`
    card       one table: its verdict and findings, its `source` and its `result`
    concerns   the row and the cell that each finding is about
    words      labels and kinds in plain words
    markup     escaping, and the parts that all views share
"""

from tablecrf.writers.html.card import notebook_view
from tablecrf.writers.html.report import ReportEncoder

__all__ = ["ReportEncoder", "notebook_view"]
