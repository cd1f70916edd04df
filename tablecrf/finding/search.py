"""Ranks tables by the words of their title, headers and cells, with SQLite's full-text index."""

import re
import sqlite3
from collections import Counter
from itertools import chain
from math import inf
from unicodedata import normalize

from tablecrf.errors import UsageError
from tablecrf.table import Table
from tablecrf.values.conversion import plain_text

_WEIGHTS = {"title": 4, "headers": 3, "cells": 2, "notes": 1}
"""What a word counts for, by the best place in which a table has it. Chosen by eye."""
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\u9fff\uac00-\ud7af]")
"""Thai, Lao, Burmese, Khmer, Chinese, Japanese and Korean. The index finds words by their spaces, so each
character is made one."""
_ACCENT = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u065f\u0670\ufe0f]")
"""With the points of Hebrew and Arabic, which are mostly left out too. Indic vowel signs are letters."""
_PLAIN_LETTERS = str.maketrans(
    dict(zip("łøđðħıŧəکی", "loddhiteكي")) | {"ʻ": "", "æ": "ae", "œ": "oe", "þ": "th"}
)
"""Unicode does not take these apart. Persian has letters of its own for two that look like Arabic's."""
_GROUPED_DIGITS = re.compile(r"(?<=\d),(?=\d{3}\b)")


class SearchIndex:
    """Add the tables one by one, then ask once. It keeps their words, and not their records."""

    def __init__(self, query: str) -> None:
        self._terms = list(dict.fromkeys(word for word in query.split() if any(map(str.isalnum, word))))
        if not self._terms:
            raise UsageError(f"--search {query!r} has no word to look for")
        self._title_lengths: list[int] = []
        self._database = sqlite3.connect("")  # A temporary file, so that a large crawl needs no memory.
        self._database.execute(
            f"CREATE VIRTUAL TABLE words USING fts5({', '.join(_WEIGHTS)}, content='', "
            "tokenize=\"porter unicode61 remove_diacritics 0 categories 'L* N* M* Co'\")"
        )

    def add(self, table: Table) -> None:
        values = dict.fromkeys(chain.from_iterable(chain(table.rows, table.aggregates)))
        sheet = table.table if isinstance(table.table, str) else ""
        texts = (
            f"{table.title or table.name} {sheet}",
            " ".join(dict.fromkeys(column.header or "" for column in table.columns)),
            " ".join(plain_text(value) for value in values if value is not None),
            " ".join(table.notes),
        )
        self._database.execute(
            f"INSERT INTO words (rowid, {', '.join(_WEIGHTS)}) VALUES (?, ?, ?, ?, ?)",
            (len(self._title_lengths), *map(_indexed, texts)),
        )
        self._title_lengths.append(len(texts[0].split()))

    def ranked(self) -> list[int]:
        """The positions, as they were added, of the tables that have any of the words. The best is first.

        A table with more of the words wins. Among equals, the one wins that has them in better places, and
        together as a phrase, and then the one whose title has least else in it. BM25 breaks other ties.
        """
        words_found: Counter[int] = Counter()
        points: Counter[int] = Counter()
        for term in self._terms:
            weights = self._best_weights(term)
            words_found.update(weights.keys())
            points.update(weights)
        if len(self._terms) > 1:
            points.update(self._best_weights(" ".join(self._terms)))
        any_word = " OR ".join(map(_phrase, self._terms))
        title_lengths = {at: self._title_lengths[at] for at in self._matching(f"title : ({any_word})")}
        by_bm25 = self._matching(any_word)
        return sorted(by_bm25, key=lambda at: (-words_found[at], -points[at], title_lengths.get(at, inf)))

    def close(self) -> None:
        self._database.close()

    def _best_weights(self, text: str) -> dict[int, int]:
        weights: dict[int, int] = {}
        for place, weight in _WEIGHTS.items():
            for at in self._matching(f"{place} : {_phrase(text)}"):
                weights.setdefault(at, weight)
        return weights

    def _matching(self, query: str) -> list[int]:
        found = self._database.execute("SELECT rowid FROM words(?) ORDER BY rank, rowid", [query])
        return [at for (at,) in found]


def _indexed(text: str) -> str:
    """The same form for tables and queries. `1,250` finds the number 1250."""
    text = _GROUPED_DIGITS.sub("", text.encode(errors="replace").decode())
    if text.isascii():
        return text
    text = _ACCENT.sub("", normalize("NFKD", text).casefold()).translate(_PLAIN_LETTERS)
    return _UNSPACED.sub(r" \g<0> ", normalize("NFC", text))


def _phrase(text: str) -> str:
    """In quotes, no word is an operator of FTS5."""
    return '"' + _indexed(text).replace('"', '""') + '"'
