"""A trained model: a Grid comes in, and its kind and the labels of its rows go out.

`model` holds the two parts together: `crf` labels rows, and `kinds` tells the kind of table. `file` stores
them without pickle, and `explanation` shows why a row got its label. Fitting is in `tablecrf.training`, so
that using a model never imports scikit-learn.
"""

from tablecrf.model.model import Model, shipped_model

__all__ = ["Model", "shipped_model"]
