"""A page's style sheets come in, and how each element looks goes out."""
