"""Labelled examples come in, and a Model goes out."""
