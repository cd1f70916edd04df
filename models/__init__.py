"""The shipped model, installed as `tablecrf.shipped_models`."""
