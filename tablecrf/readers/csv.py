"""Reads delimited text. Every record, empty lines included, is a row."""

import csv
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from io import StringIO
from itertools import chain, islice, zip_longest
from typing import TYPE_CHECKING

from tablecrf.document import Document
from tablecrf.errors import UsageError
from tablecrf.grid import Extra, Grid, Row
from tablecrf.messages import Caution, Harm
from tablecrf.options import Options
from tablecrf.readers.delimiter import choose_delimiter, has_single_quotes, with_one_tab_a_column
from tablecrf.readers.text import clean_text, leading_indent, visible_text

if TYPE_CHECKING:
    from _csv import Reader


_SEP_LINE = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*(?=[\r\n]|\Z)', re.IGNORECASE)
_LINE = re.compile(r"(?=.)[^\r\n]*+(?:\r\n?|\n)?", re.DOTALL)
_TEXT_FORMULA = re.compile(r'="([^"]*)"')
_SWAP_QUOTES = str.maketrans("'\"", "\"'")
_PRINTABLE_ASCII = bytes(range(ord(" "), ord("~") + 1))
_DELIMITER_NAMES = {"tab": "\t", "\\t": "\t"}
# decode() leaves no lone surrogate, so this splits nothing.
_NO_DELIMITER = "\ud800"
_SHARED_TEXTS = 5_000
"""A column with more distinct texts than this repeats too few of them to be worth looking them up."""
# Small enough to stay in the processor's cache.
_BLOCK_CHARACTERS = 1 << 15
_BATCH_ROWS = 500
_CHUNK_CHARACTERS = 1 << 20


def read_csv(document: Document, options: Options, text: str) -> tuple[list[Grid], list[str]]:
    # Some programs pad with NUL, and DOS ends a file with Ctrl-Z.
    text = text.replace("\0", "").removesuffix("\x1a")
    delimiter = _given_delimiter(options)
    if declared := _SEP_LINE.match(text):
        text, delimiter = text[declared.end() :], delimiter or declared[1]
    doubts: list[str] = []
    # A file in single quotes is parsed with the two kinds of quote swapped, and its cells are swapped back.
    swaps_quotes = delimiter != "'" and has_single_quotes(text)
    if swaps_quotes:
        text = text.translate(_SWAP_QUOTES)
        doubts.append(Caution(Harm.FORM, "single quotes", "the single quotes round the cells are left out"))
    if delimiter is None:
        delimiter, guesses = choose_delimiter(text)
        doubts += guesses
        if delimiter == "\t":
            text = with_one_tab_a_column(text)
    check_length = partial(options.check_limit, "max_cell_length", location=document.location)
    records = _Records(text, delimiter or _NO_DELIMITER, check_length)
    if len(text) > options.max_cells:
        options.check_limit("max_cells", records.least_cells(), document.location)
    cells = map(_with_quotes_swapped, records) if swaps_quotes else iter(records)
    rows = _rows(cells, document.location, options)
    width = _make_rectangle(rows)
    grid = Grid(document.location, 0, "csv", rows, range(width), warnings=doubts + records.warnings())
    return [grid], []


def _given_delimiter(options: Options) -> str | None:
    if options.delimiter is None:
        return None
    delimiter = _DELIMITER_NAMES.get(options.delimiter, options.delimiter)
    if len(delimiter) != 1 or delimiter in '"\r\n':
        raise UsageError(
            f"the delimiter must be 'tab' or one character other than a quote, not {delimiter!r}"
        )
    return delimiter


class _Records:
    """The `csv` module's records where the quoting is sound, and a tolerant reading of the others.

    Left to itself, the module lets one unclosed quote swallow every row up to the next quote.
    """

    def __init__(self, text: str, delimiter: str, check_length: Callable[[int], None]) -> None:
        self._text = text
        self._check_length = check_length
        self._delimiter = delimiter
        self._start = 0  # Of the next record.
        self._count = 0
        self._width = 0  # Of the last record that was not empty.
        self._read_to = 0
        self._stray_quotes: list[int] = []
        self._swallowing: list[int] = []
        stop = re.escape(delimiter) + r"\r\n"
        blanks = "[" + " \t\xa0".replace(delimiter, "") + "]*+"
        self._quote_after_blank = re.compile(rf'{re.escape(delimiter)}(?!"){blanks}"')
        # A field, as careless programs write it: quoted with blanks around, with \" for a quote, with
        # quotes inside that are not doubled, or as it stands.
        self._field = re.compile(
            rf'(?:{blanks}"(?P<quoted>(?:[^"]++|"")*+)"{blanks}'
            rf'|{blanks}"(?P<escaped>(?:[^"\\\r\n]++|\\.)*+)"'
            rf'|"(?P<nested>(?:[^"\r\n]*+"(?![{stop}])[^"\r\n]*+"){{1,8}}?[^"\r\n]*+)"'
            rf"|(?P<plain>[^{stop}]*))(?P<end>\r\n|[{stop}]|\Z)"
        )

    def least_cells(self) -> int:
        """A quick lower bound, so that a file past the limit is refused before it is parsed."""
        count = 0
        inside = 0  # 1 if the chunk starts inside quotes.
        for start in range(0, len(self._text), _CHUNK_CHARACTERS):
            pieces = self._text[start : start + _CHUNK_CHARACTERS].split('"')
            unquoted = "".join(pieces[inside::2])
            count += unquoted.count(self._delimiter) + unquoted.count("\n")
            inside = (inside + len(pieces) - 1) % 2
        return count

    def __iter__(self) -> Iterator[list[str]]:
        while self._start < len(self._text):
            stop = self._text.find("\n", self._start + _BLOCK_CHARACTERS) + 1 or len(self._text)
            yield from self._plain_records(stop) or self._careful_records(stop)

    def _plain_records(self, stop: int) -> list[list[str]]:
        """The records up to `stop` at one go, if each is one line with sound quotes. Else none."""
        if stop - self._start > _CHUNK_CHARACTERS:
            return []
        block = self._text[self._start : stop]
        if '"' in block and self._quote_after_blank.search(block):
            return []
        reader = csv.reader(StringIO(block, newline=""), delimiter=self._delimiter, strict=True)
        try:
            records = list(reader)
        except csv.Error:
            return []
        if len(records) != reader.line_num:
            return []
        self._start = stop
        self._count += len(records)
        self._width = next(filter(None, map(len, reversed(records))), self._width)
        return records

    def _careful_records(self, stop: int) -> Iterator[list[str]]:
        """The records that begin before `stop`, one by one."""
        reader = self._strict_reader(self._start)
        while (start := self._start) < stop:
            self._count += 1
            lines_before = reader.line_num
            try:
                record = next(reader)
                end, is_one_line = self._read_to, reader.line_num == lines_before + 1
            except csv.Error:
                record, end = self._tolerant_record(start, self._count)
                reader, is_one_line = self._strict_reader(end), False
            if not is_one_line and self._holds_rows(record, _LINE.findall(self._text, start, end)):
                self._swallowing.append(self._count)
            self._start = end
            self._width = len(record) or self._width
            yield record

    def _strict_reader(self, start: int) -> "Reader":
        return csv.reader(self._lines(start), delimiter=self._delimiter, strict=True)

    def _lines(self, start: int) -> Iterator[str]:
        for match in _LINE.finditer(self._text, start):
            if match.end() - start > _CHUNK_CHARACTERS:
                raise csv.Error("the line may hold a cell that is too long to copy")
            line = match[0]
            start = self._read_to = match.end()
            if self._quote_after_blank.search(line):
                raise csv.Error("the module would split inside these quotes")
            yield line

    def _tolerant_record(self, start: int, number: int) -> tuple[list[str], int]:
        record = []
        for field in self._field.finditer(self._text, start):
            self._check_length(field.start("end") - field.start())
            if field["quoted"] is not None:
                record.append(field["quoted"].replace('""', '"'))
            elif field["escaped"]:
                record.append(field["escaped"].replace('\\"', '"'))
            else:
                record.append(field["nested"] or field["plain"])
                if field[0].startswith('"') and number not in self._stray_quotes[-1:]:
                    self._stray_quotes.append(number)
            start = field.end()
            if field["end"] != self._delimiter:
                break
        return record, start

    def _holds_rows(self, record: list[str], lines: list[str]) -> bool:
        """Whether a cell holds a row's worth of delimiters, over lines that are mostly as wide as a row."""
        if self._delimiter == _NO_DELIMITER:
            return len(lines) > 1
        counts = [line.count(self._delimiter) for line in lines]
        usual = self._width - 1 if self._width > 1 else counts[0]  # Delimiters in a row.
        is_regular = usual > 0 and counts.count(usual) >= max(2, len(lines) / 2)
        broken = (cell for cell in record if "\n" in cell or "\r" in cell)
        return is_regular and any(cell.count(self._delimiter) >= usual for cell in broken)

    def warnings(self) -> list[str]:
        found = {
            "a quote that is unclosed or out of place is read as text": self._stray_quotes,
            "a quoted cell runs over lines that look like rows; check for a stray quote": self._swallowing,
        }
        return [
            Caution(Harm.LOST, "stray quotes", f"{_name_rows(numbers)}: {what}", numbers)
            for what, numbers in found.items()
            if numbers
        ]


def _name_rows(numbers: list[int]) -> str:
    return f"row {numbers[0]}" + (f" and {len(numbers) - 1:,} more" if len(numbers) > 1 else "")


def _with_quotes_swapped(record: list[str]) -> list[str]:
    return [cell.translate(_SWAP_QUOTES) for cell in record]


def _rows(records: Iterator[list[str]], location: str, options: Options) -> list[Row]:
    rows: list[Row] = []
    known: defaultdict[int, dict[str, str]] = defaultdict(dict)
    width = 1
    while batch := list(islice(records, _BATCH_ROWS)):
        width = max(width, *map(len, batch))
        options.check_limit("max_cells", width * (len(rows) + len(batch)), location)
        indexes = range(len(rows), len(rows) + len(batch))
        if _is_clean(chain.from_iterable(batch)):
            rows += map(Row, indexes, _with_shared_texts(batch, known))
            continue
        cleaned = [
            Row(index, record) if _is_clean(record) else _cleaned_row(index, record, options.keep_whitespace)
            for index, record in zip(indexes, batch)
        ]
        for row, texts in zip(cleaned, _with_shared_texts([row.texts for row in cleaned], known)):
            row.texts = texts
        rows += cleaned
    return rows


def _with_shared_texts(batch: list[list[str]], known: dict[int, dict[str, str]]) -> Iterable[list[str]]:
    """The records, padded to one width. A column's equal cells share one string, to save memory."""
    columns: list[Iterable[str]] = []
    for slot, texts in enumerate(zip_longest(*batch, fillvalue="")):
        has_many = len(known[slot]) > _SHARED_TEXTS
        columns.append(texts if has_many else map(known[slot].setdefault, texts, texts))
    return map(list, zip(*columns)) if columns else batch


def _is_clean(cells: Iterable[str]) -> bool:
    """Whether no cell needs cleaning. One test of the joined cells is much faster than one for each."""
    joined = " ".join(["|", *filter(None, cells), "|"])  # A space at a cell's edge makes two.
    if "  " in joined or '="' in joined:
        return False
    if joined.isascii():  # This is several times as fast as `isprintable`.
        return not joined.encode().translate(None, _PRINTABLE_ASCII)
    return clean_text(joined) == joined


def _cleaned_row(index: int, record: list[str], keep_whitespace: bool) -> Row:
    row = Row(index, [raw and clean_text(raw) for raw in record])
    row.indent = next((leading_indent(raw) for raw, text in zip(record, row.texts) if text), 0.0)
    for column, raw in enumerate(record):
        if raw.startswith('="') and (match := _TEXT_FORMULA.fullmatch(raw)):
            row.texts[column] = clean_text(match[1])
        elif keep_whitespace or "\n" in raw or "\r" in raw:
            lines = tuple(filter(None, map(clean_text, raw.splitlines())))
            parts = lines if len(lines) > 1 else ()
            kept = visible_text(raw) if keep_whitespace and lines and raw != row.texts[column] else ""
            if parts or kept:
                row.extras = row.extras or {}
                row.extras[column] = Extra(parts=parts, raw=kept)
    return row


def _make_rectangle(rows: list[Row]) -> int:
    """Drop the empty rows and columns at the end, pad the rest, and give the width."""
    while rows and not any(rows[-1].texts):
        rows.pop()
    width = 0
    for row in rows:
        if len(row.texts) > width and any(row.texts[width:]):
            width = max(column for column, text in enumerate(row.texts) if text) + 1
    for row in rows:
        if len(row.texts) != width:
            row.texts = row.texts[:width] + [""] * (width - len(row.texts))
    return width
