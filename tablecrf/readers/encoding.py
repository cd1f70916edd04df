"""Bytes to text: by `--encoding`, else by one call to chardet."""

import re

from w3lib.encoding import html_body_declared_encoding, http_content_type_encoding

from tablecrf.errors import UsageError
from tablecrf.messages import Caution, Harm

# A declared charset narrows the choice. UTF-8 and byte order marks stay in it, as stale charsets are common.
_UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-32"]
_WORD_BEYOND_ASCII = re.compile(r"[A-Za-z]{0,20}[^\x00-\x7f](?:[A-Za-z]|[^\x00-\x7f]){0,20}")


def decode(
    content: bytes, *, content_type: str | None = None, encoding: str | None = None
) -> tuple[str, list[str]]:
    """The text, and a warning if the encoding was a guess or some bytes do not fit it."""
    if encoding:
        return _decode_as(content, encoding)
    import chardet  # Late, since it is slow to load, and binary formats never need it.

    # Left to itself, chardet passes over a `<meta>` that names an ISO 8859 charset.
    charset = http_content_type_encoding(content_type) or html_body_declared_encoding(content)
    found = chardet.detect(
        content,
        max_bytes=len(content) + 1,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        prefer_superset=True,
        include_encodings=[*_UNICODE, charset] if charset else None,
        no_match_encoding=None,
    )
    name = (found["encoding"] or charset or "utf-8").lower()
    text, warnings = _decode_as(content, name)
    is_guess = not charset and not name.startswith("utf")
    if is_guess and not text.isascii() and (word := _WORD_BEYOND_ASCII.search(text)):
        warnings.append(
            Caution(
                Harm.WRONG,
                "guessed encoding",
                f"the encoding is a guess, {name}, which gives {word[0]!r}; if that is wrong, use --encoding",
            )
        )
    return text, warnings


def _decode_as(content: bytes, encoding: str) -> tuple[str, list[str]]:
    try:
        return content.decode(encoding).removeprefix("\ufeff"), []
    except UnicodeDecodeError:
        text = content.decode(encoding, "replace").removeprefix("\ufeff")
    except (LookupError, ValueError):
        raise UsageError(
            f"unknown encoding {encoding!r}: try one such as utf-8, cp1252 or shift_jis"
        ) from None
    return text, [
        Caution(
            Harm.WRONG,
            "invalid bytes",
            f"some bytes are not valid {encoding} and are shown as \ufffd (--encoding sets another)",
        )
    ]
