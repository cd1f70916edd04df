"""Printing in which a source's text stays text: it cannot move the cursor, ring or set a colour."""

import re
import sys
from contextlib import suppress

# Control characters, line separators, overrides of the writing direction, and lone surrogates.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """One line, with escapes such as `\\x1b` spelt out. Give it to rich as a `Text`, never as markup."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def say(text: str) -> None:
    """Print one line to standard error."""
    with suppress(OSError):  # With that closed, there is nowhere left to complain.
        print(printable(text), file=sys.stderr, flush=True)
