"""Files with a JSON object on each line, which is how a corpus keeps what is known about its tables."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from tablecrf.errors import SourceError

_Line = TypeVar("_Line")


def read_json_lines(path: str | Path, parse: Callable[[Any], _Line]) -> list[_Line]:
    """Every line, decoded and parsed. A ValueError from `parse` becomes a SourceError that names the line."""
    try:
        text = Path(path).read_text(encoding="utf-8-sig")
    except OSError as error:
        raise SourceError(str(path), error.strerror or str(error)) from error
    except UnicodeDecodeError as error:
        raise SourceError(str(path), "the file must be UTF-8 text") from error
    parsed = []
    # Not splitlines: JSON strings may hold U+2028.
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            parsed.append(parse(json.loads(line)))
        except (json.JSONDecodeError, RecursionError) as error:
            raise SourceError(str(path), f"line {number}: not valid JSON") from error
        except ValueError as error:
            raise SourceError(str(path), f"line {number}: {error}") from error
    return parsed
