"""Bytes to text: the user's choice, a byte order mark, a declaration, strict UTF-8, and only then a guess."""

import codecs
import re

from tablecrf.errors import UsageError

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_NON_ASCII_STRETCH = re.compile(rb"[\x80-\xff](?:[\x00-\x7f]{0,40}[\x80-\xff]){0,200}")
_WESTERN_ODDITY = re.compile(
    r"[\ufffd¤¦¨¯¸¶þÞðÐýÝ]|[^\x00-\xbf–—‘’“”…•€]{3}|[a-zà-ÿ][À-ÖØ-Þ]|[^\W\d_][\x80-\x9f¡-¬±×÷ƒˆ˜‰][^\W\d_]"
    r"|[ìøè][a-zá-ÿ]*[íùý]|ø[eií]\w*[áí]"
)
_SAMPLE_BYTES = 20_000


def decode(
    content: bytes, *, content_type: str | None = None, encoding: str | None = None, html: bool = False
) -> tuple[str, list[str]]:
    """The text, and warnings if the encoding was a guess or some bytes do not fit it."""
    if encoding:
        return _decode_as(content, _known_encoding(encoding))
    if certain := _unicode_encoding(content):
        return _decode_as(content, certain)
    # Text in another encoding is almost never valid UTF-8, whereas stale declarations are common.
    if b"\x1b$" not in content:
        try:
            return content.decode("utf-8"), []
        except UnicodeDecodeError:
            pass
    declared = _declared_encoding(content, content_type, html)
    if declared and declared != "utf-8":
        return _decode_as(content, declared)
    if not content.isascii() and _is_mostly_utf8(content):
        return _decode_as(content, "utf-8")
    guess = _guess_encoding(content)
    text, warnings = _decode_as(content, guess)
    cause = "the text is not the UTF-8 that it claims to be" if declared else "no encoding is declared"
    return text, [f"{cause}; read as {guess} (--encoding sets another)", *warnings]


def _known_encoding(name: str) -> str:
    try:
        b"test".decode(name, "replace")
    except (LookupError, ValueError):
        raise UsageError(f"unknown encoding {name!r}: try one such as utf-8, cp1252 or shift_jis") from None
    return name


def _decode_as(content: bytes, encoding: str) -> tuple[str, list[str]]:
    try:
        return content.decode(encoding).removeprefix("\ufeff"), []
    except UnicodeError:
        text = content.decode(encoding, "replace").removeprefix("\ufeff")
    return text, [f"some bytes are not valid {encoding} and are shown as \ufffd (--encoding sets another)"]


def _unicode_encoding(content: bytes) -> str | None:
    """What a byte order mark says, or the zero bytes of UTF-16 that lacks one."""
    for mark, encoding in _BYTE_ORDER_MARKS:
        if content.startswith(mark):
            return encoding
    start = content[:2000]
    even, odd = start[::2].count(0), start[1::2].count(0)
    if max(even, odd) > len(start) / 5 and min(even, odd) < max(even, odd) / 10:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _declared_encoding(content: bytes, content_type: str | None, html: bool) -> str | None:
    from w3lib.encoding import html_body_declared_encoding, http_content_type_encoding

    declared = http_content_type_encoding(content_type)
    if html and declared in (None, "utf-8"):
        declared = html_body_declared_encoding(content) or declared
    return declared


def _is_mostly_utf8(content: bytes) -> bool:
    """True of UTF-8 that is cut short or has a few stray bytes."""
    text = content.decode("utf-8", "replace")
    bad = text.count("\ufffd")
    good = len(text) - len(text.encode("ascii", "ignore")) - bad
    return good >= 2 * bad


def _guess_encoding(content: bytes) -> str:
    sample = _sample(content)
    # A detector reads a few Western accents as any of a dozen encodings, and costs more than the page.
    western = sample.decode("cp1252", "replace")
    if b"\x1b$" not in sample and not _WESTERN_ODDITY.search(western):
        return "cp1252"
    import chardet
    from w3lib.encoding import resolve_encoding

    # Only the encodings of the web: the detector also knows EBCDIC and others that no such file has.
    names = (resolve_encoding(guess["encoding"] or "") for guess in chardet.detect_all(sample, True))
    candidates = [name for name in names if name and not name.startswith("utf")]
    return next(
        (name for name in candidates if _fits(content, name)), candidates[0] if candidates else "cp1252"
    )


def _fits(content: bytes, encoding: str) -> bool:
    """A file may be cut short in the middle of a character."""
    return "\ufffd" not in content.decode(encoding, "replace")[:-1]


def _sample(content: bytes) -> bytes:
    """The stretches around bytes beyond ASCII, which may all lie far into the file."""
    sample = bytearray()
    end = 0
    for stretch in _NON_ASCII_STRETCH.finditer(content):
        sample += content[max(end, stretch.start() - 20) : stretch.end() + 20]
        end = stretch.end() + 20
        if len(sample) > _SAMPLE_BYTES:
            break
    return bytes(sample) or content[:_SAMPLE_BYTES]
