"""Tells what is plainly not a document, before it is read. The readers tell the format of the rest."""

import re
from pathlib import PurePosixPath

from tablecrf import compressed

NOT_A_DOCUMENT = "not a document"
NO_TABLE = "without a table"
HEAD_BYTES = 4096
"""How much of the start of a file is looked at to tell what it is."""

_OTHER_SUFFIXES = re.compile(
    r"\.(css|s[ac]ss|less|[cm]?js|ts|map|json|jsonl|ndjson|ya?ml|toml|ini|lock|md|rst|log|py|pyc|ipynb|sh"
    r"|png|jpe?g|gif|webp|avif|svg|ico|bmp|tiff?|psd|woff2?|ttf|otf|eot"
    r"|mp[34]|m4[av]|mov|avi|mkv|webm|ogg|wav|flac|swf|pdf|docx?|pptx?|od[tp]|rtf|epub|rss|atom"
    r"|zip|tar|tgz|bz2|xz|7z|rar|exe|dll|so|dmg|iso|apk|jar|wasm"
    r"|sql|sqlite3?|db|duckdb|parquet|tcrf|cdx|state|state-wal)"
)
_TABLE_TYPES = re.compile(r"html|csv|tab-separated|tsv|excel|spreadsheet|comma-separated")
_VAGUE_TYPES = re.compile(r"|text/plain|.*(octet-stream|download|zip|binary|unknown).*")
_TABLE_SUFFIXES = {".html", ".htm", ".xhtml", ".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods"}
_MARKUP = re.compile(
    rb"(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?<(!doctype html|!--|html|head|body|meta|title|div|h1|[ap]\b)", re.I
)
_TABLE_MARKUP = re.compile(rb"<table|role\s*=[\s\"'a-z]{0,40}(table|grid)", re.I)


def _suffix(path: str) -> str:
    return PurePosixPath(path.lower().removesuffix(".gz")).suffix


def has_other_suffix(path: str) -> bool:
    """True for the name of a style sheet, a picture, a program and the like."""
    return _OTHER_SUFFIXES.fullmatch(_suffix(path)) is not None


def may_hold_tables(content_type: str | None, path: str) -> bool:
    """Judge a response that the user did not ask for by name. Servers often give data files a vague type."""
    media_type = (content_type or "").partition(";")[0].strip().lower()
    if _TABLE_TYPES.search(media_type):
        return True
    if _suffix(path) in _TABLE_SUFFIXES:
        return _VAGUE_TYPES.fullmatch(media_type) is not None
    return not media_type and not has_other_suffix(path)


def has_warc_suffix(path: str) -> bool:
    return _suffix(path) == ".warc"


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
