"""Turn tables made for people into correct, typed SQL.

    import tablecrf
    frame = tablecrf.extract("page.html")[0].to_pandas()

See `help(tablecrf.extract)`. The names in `__all__` are the whole public API. Every module is internal.
To read the code, start at `pipeline`, which puts the stages together, or at docs/architecture.md.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tablecrf.api import evaluate, extract, train
    from tablecrf.document import Document
    from tablecrf.errors import TablecrfError
    from tablecrf.evaluation.estimators import RowFeatures, RowLabeller, load_corpus
    from tablecrf.evaluation.report import Report
    from tablecrf.model import Model
    from tablecrf.result import Table

__all__ = [
    "Document",
    "Model",
    "Report",
    "RowFeatures",
    "RowLabeller",
    "Table",
    "TablecrfError",
    "evaluate",
    "extract",
    "load_corpus",
    "train",
]

# Imported on first use: scikit-learn alone takes longer to load than a page takes to extract.
_HOMES = {
    "api": ("evaluate", "extract", "train"),
    "document": ("Document",),
    "errors": ("TablecrfError",),
    "evaluation.estimators": ("RowFeatures", "RowLabeller", "load_corpus"),
    "evaluation.report": ("Report",),
    "model": ("Model",),
    "result": ("Table",),
}

if not TYPE_CHECKING:

    def __getattr__(name):
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"tablecrf.{module}"), name)
        raise AttributeError(f"module 'tablecrf' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
