"""Columns of text come in, and each goes out with one type and its values."""
