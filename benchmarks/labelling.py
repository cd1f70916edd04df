"""The labelling page without a browser: python benchmarks/labelling.py CORPUS FILE SAVES

It opens the file, and changes the label of its second row so many times.
"""

import sys
from itertools import cycle, islice

from tablecrf.annotate.actions import answer
from tablecrf.cli.annotate import open_session


def label(corpus: str, file: str, saves: int) -> None:
    session = open_session(corpus, [file], {})
    request = {"number": 0, "row": 1}
    answer(session, "show", request)
    for letter in islice(cycle("ND"), saves):
        answer(session, "label", request | {"label": letter})


if __name__ == "__main__":
    label(sys.argv[1], sys.argv[2], int(sys.argv[3]))
