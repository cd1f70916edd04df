"""Tells what is plainly not a document, before it is read. The readers tell the format of the rest."""

import re
from collections import Counter
from urllib.parse import parse_qsl

from tablecrf import compressed
from tablecrf.formats import FORMATS, format_named_by, format_served_as, suffix_of

NOT_A_DOCUMENT = "not a document"
HIDDEN = "hidden file"
NO_TABLE = "without a table"
HEAD_BYTES = 4096
"""How much of the start of a file is looked at to tell what it is."""

_OTHER_SUFFIXES = re.compile(
    r"\.(css|s[ac]ss|less|[cm]?js|ts|map|json|jsonl|ndjson|ya?ml|toml|ini|lock|rst|log|py|pyc|ipynb|sh"
    r"|png|jpe?g|gif|webp|avif|svg|ico|bmp|tiff?|psd|woff2?|ttf|otf|eot"
    r"|mp[34]|m4[av]|mov|avi|mkv|webm|ogg|wav|flac|swf|doc|pptx?|od[tp]|rtf|epub|rss|atom"
    r"|tar|tgz|bz2|xz|7z|rar|exe|dll|so|dmg|iso|apk|jar|wasm"
    r"|sql|sqlite3?|db|duckdb|parquet|tcrf|cdx|state|wal|\w+-(?:journal|wal|shm))"
)
_VAGUE_TYPES = re.compile(r"|text/plain|.*(octet-stream|download|zip|binary|unknown).*")
_MARKUP = re.compile(
    rb"(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?<(!doctype html|!--|html|head|body|meta|title|div|h1|[ap]\b)", re.I
)
_UTF_16_MARKS = (b"\xff\xfe", b"\xfe\xff")
_QUOTED = re.compile(rb'"[^"]*"')
_DELIMITERS = (b",", b";", b"\t", b"|")
_TABLE_MARKUP = re.compile(rb"<table|role\s*=[\s\"'a-z]{0,40}(table|grid)", re.I)


def is_hidden(name: str) -> bool:
    """True for a dot file, and for the lock file of an open Office document."""
    return name.startswith((".", "~$"))


def has_other_suffix(path: str) -> bool:
    """True for the name of a style sheet, a picture or a program."""
    return not format_named_by(path) and _OTHER_SUFFIXES.fullmatch(suffix_of(path)) is not None


def file_name(url: str) -> str:
    """The URL without its query, or a document's name in the query, as in `/get?f=a.csv`."""
    address, _, query = url.partition("?")
    names = [address, *(value for _, value in parse_qsl(query))]
    return next((name for name in names if format_named_by(name)), address)


def may_hold_tables(content_type: str | None, path: str) -> bool:
    """Judge a response that the user did not ask for by name. Servers often give data files a vague type."""
    media_type = (content_type or "").partition(";")[0].strip().lower()
    if format_served_as(media_type):
        return True
    if format_named_by(path):
        return _VAGUE_TYPES.fullmatch(media_type) is not None
    return not media_type and not has_other_suffix(path)


def says_nothing(content_type: str | None, path: str) -> bool:
    """True if neither type nor name tells the format, as for `/get?id=7` served as octet-stream."""
    media_type = (content_type or "").partition(";")[0].strip().lower()
    is_named = format_named_by(path) is not None or has_other_suffix(path) or suffix_of(path) == ".txt"
    return not is_named and _VAGUE_TYPES.fullmatch(media_type) is not None


def looks_like_tables(content: bytes) -> bool:
    """Judge by its start what `says_nothing` of its format: a workbook or the like, a page, or a CSV file."""
    head = unpacked_head(content)
    for format in FORMATS:
        if format.signature and re.match(format.signature, head):
            return True
    if _MARKUP.match(head) or _TABLE_MARKUP.search(head):
        return True
    if head.startswith(_UTF_16_MARKS):
        head = head.decode("utf-16", errors="ignore").encode()
    if b"\0" in head or head.lstrip().startswith((b"{", b"[", b"<")):
        return False
    lines = [line for line in _QUOTED.sub(b"q", head).splitlines() if line.strip()]
    for delimiter in _DELIMITERS:
        # Most lines have the same number of fields. A comma and a space are prose.
        widths = Counter(line.replace(b", ", b"").count(delimiter) for line in lines)
        if any(width > 0 and 2 * count > max(len(lines), 2) for width, count in widths.items()):
            return True
    return False


def is_incidental(content_type: str | None, location: str) -> bool:
    """True for a format, such as PDF, of which most files have nothing to do with tables."""
    format = format_named_by(location.partition("?")[0]) or format_served_as(content_type)
    if format is None:
        return content_type is not None and says_nothing(content_type, location.partition("?")[0])
    return format.is_incidental


def has_warc_suffix(path: str) -> bool:
    return suffix_of(path) == ".warc"


def unpacked_head(content: bytes) -> bytes:
    """The first bytes of content that may be gzipped."""
    return compressed.head(content, HEAD_BYTES)


def is_warc(head: bytes) -> bool:
    return re.match(rb"WARC/\d\.\d+\r?\n", unpacked_head(head)) is not None


def is_html(content_type: str | None, content: bytes) -> bool:
    return "html" in (content_type or "").lower() or _MARKUP.match(content) is not None


def lacks_tables(content: bytes) -> bool:
    """True for a page that need not be parsed: no table, ARIA table or comment could give a grid."""
    is_wide = b"\0" in content[:HEAD_BYTES]  # UTF-16, or a workbook served as a page.
    return not is_wide and _MARKUP.match(content) is not None and not _TABLE_MARKUP.search(content)
