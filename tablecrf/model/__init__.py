"""The row labeller and the kind classifier: using, training and storing them."""

from tablecrf.model.model import Model, shipped_model

__all__ = ["Model", "shipped_model"]
