"""Labelled tables on disk: the `labels.jsonl` format, as a corpus to learn from and as corrections."""
