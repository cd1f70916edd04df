"""SQL names: readable, stable, unique, and valid in every dialect."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from os.path import commonprefix
from pathlib import PurePosixPath

from tablecrf.grid import Grid
from tablecrf.schema.draft import Draft, Field
from tablecrf.table import LONGEST_NAME, TOTALS_SUFFIX, Table
from tablecrf.values import split_marks
from tablecrf.values.vocabulary import any_of, words_for

_LONGEST_TABLE = LONGEST_NAME - len(TOTALS_SUFFIX)
_LONGEST_ENDING = LONGEST_NAME * 2 // 3
"""Of long names that begin alike, the part that differs gets this much room. Chosen by eye."""
_TELLING_START = 24
"""What is left of a name on the tab of its sheet of totals."""
_NEGATION = re.compile(r"(?:non?|not|without|excluding|except)_")
_WORD = re.compile(rf"(?:{_NEGATION.pattern})?[^_]+")
"""`non_performing` is one word, and is never dropped, or a name would say the opposite."""
_LONGEST_READ = 1000
"""No more of a text is read for a name, so that a huge header costs no time."""

_SYSTEM_COLUMNS = frozenset(
    [
        *("oid", "tableoid", "xmin", "xmax", "cmin", "cmax", "ctid"),  # PostgreSQL
        "rowid",  # SQLite and DuckDB
        *("db_row_id", "db_trx_id", "db_roll_ptr", "fts_doc_id"),  # MySQL and MariaDB
        "tablecrf_record",
    ]
)
_SYSTEM_PREFIXES = ("sqlite_", "pg_", "duckdb_", "pragma_", "tablecrf_")
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(?:com|lpt)\d")
"""A table's name may become a file's, and Windows allows no file of these names."""
_DEFAULT_SHEET_NAME = re.compile(rf"{any_of(words_for('sheet'))}_?\d*")
_SECTION_NUMBER = re.compile(r"^\d{1,2}(?:\.\d{1,2})*(?:\.\d{1,2}|[.)]) ")
"""`2. ` or `3.1 ` before a title."""

_SIGNS_AS_WORDS = {"%": "percent", "‰": "per mille", "#": "number", "&": "and"}
_COMPARISONS_AS_WORDS = {"<": "lt", ">": "gt", "≤": "le", "≥": "ge"}
_LETTERS_AS_ASCII = {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "ı": "i"}
"""Latin letters that Unicode does not take apart into a plain letter and an accent."""
_SPELT = str.maketrans(
    {sign: f" {word} " for sign, word in (_SIGNS_AS_WORDS | _COMPARISONS_AS_WORDS).items()}
    | _LETTERS_AS_ASCII
    | {"'": "", "’": ""}
)
_PLUS = re.compile(r"(?<=\w)\+(?!\w)|^\+")
_NOT_ASCII_WORD = re.compile(r"[^a-z0-9]+")


@lru_cache(maxsize=4096)
def _slug(text: str) -> str:
    text = _PLUS.sub(" plus ", unicodedata.normalize("NFKC", text).casefold()).translate(_SPELT)
    if text.isascii():
        return _NOT_ASCII_WORD.sub("_", text).strip("_")
    kept = [" "]
    for character in unicodedata.normalize("NFD", text).translate(_SPELT):
        category = unicodedata.category(character)[0]
        # Accents come off Latin letters only: in other scripts they are part of the letter.
        if category != "M" or not kept[-1].isascii():
            # MySQL allows nothing past the basic plane.
            kept.append(character if category in "LMN" and character <= "\uffff" else " ")
    return "_".join(unicodedata.normalize("NFC", "".join(kept)).split())


def slug(text: str) -> str:
    """Lower snake case with accents folded. Empty if the text has no letter or digit."""
    return _slug(text[:_LONGEST_READ])


def _cut(name: str, size: int) -> str:
    """At most `size` bytes, ending at a word where that keeps most of it."""
    if len(name.encode()) <= size:
        return name
    start = name.encode()[:size].decode(errors="ignore")
    words = name[: len(start) + 1].rpartition("_")[0]
    return (words if 2 * len(words) > len(start) else start).rstrip("_")


def _not_a_number(name: str) -> str:
    """Unquoted, `SELECT 2023` would quietly give the number and not the column."""
    return f"_{name}" if name[0].isdigit() else name


class UniqueNames:
    """Numbers the names that clash. A name also takes itself with each of `suffixes`."""

    def __init__(self, size: int, suffixes: tuple[str, ...] = ("",)) -> None:
        self._size, self._suffixes = size, suffixes
        self._taken: set[str] = set()
        self._last_number: dict[str, int] = {}

    def claim(self, wanted: str, ending: str = "") -> str:
        """`ending` stays whole, however long the name."""
        size = self._size - len(ending)
        wanted = _cut(wanted, size)
        name = wanted + ending
        while any(name + suffix in self._taken for suffix in self._suffixes):
            number = self._last_number[wanted + ending] = self._last_number.get(wanted + ending, 1) + 1
            name = f"{_cut(wanted, size - len(str(number)) - 1)}_{number}{ending}"
        self._taken.update(name + suffix for suffix in self._suffixes)
        return name


def column_names(wanted: Sequence[str]) -> list[str]:
    """A unique name for each header. One with no letter or digit is named by its position."""
    names = [_not_a_number(slug(text) or f"column_{at}") for at, text in enumerate(wanted, 1)]
    names = [f"{name}_" if name in _SYSTEM_COLUMNS else name for name in names]
    shortened = _shortened(names)
    taken = UniqueNames(LONGEST_NAME)
    return [taken.claim(shortened.get(name, name)) for name in names]


def field_names(fields: Sequence[Field]) -> list[str]:
    return column_names([field.wanted_name for field in fields])


def name_of(field: Field, draft: Draft) -> str:
    """The name that a field has among those of its draft."""
    return next(name for name, other in zip(field_names(draft.fields), draft.fields) if other is field)


def _shortened(names: list[str]) -> dict[str, str]:
    """Long names that begin alike keep their start and the words in which they differ."""
    alike: dict[str, list[str]] = {}
    for name in dict.fromkeys(names):
        alike.setdefault(_cut(name, LONGEST_NAME), []).append(name)
    shortened: dict[str, str] = {}
    for family in alike.values():
        if len(family) > 1:
            shortened |= _shortened_family(family)
    return shortened


def _shortened_family(names: list[str]) -> dict[str, str]:
    shared = commonprefix(names)  # noqa: RUF071 (these are not paths)
    shared = shared.rpartition("_")[0] or shared
    endings = {name: name[len(shared) :].strip("_") for name in names}
    uses = Counter(_cut(ending, _LONGEST_ENDING) for ending in endings.values())
    shortened = {}
    for name, ending in endings.items():
        kept = _cut(ending, _LONGEST_ENDING)
        if uses[kept] > 1:  # The endings begin alike too, so keep their last words.
            kept = _cut(ending[::-1], _LONGEST_ENDING)[::-1]
        start = _cut(shared, LONGEST_NAME - len(kept.encode()) - len("_"))
        shortened[name] = f"{start}_{kept}".rstrip("_")
    return shortened


def told_apart(names: Sequence[str], size: int) -> list[str]:
    """For little room, as on a sheet's tab: long names that begin alike lose their commonest words."""
    families: dict[str, list[str]] = {}
    for name in names:
        families.setdefault(_cut(name, _TELLING_START), []).append(name)
    shortened, whole = {}, set(names)
    for family in families.values():
        uses = Counter(word for name in family for word in set(_WORD.findall(name)))
        for name in (name for name in family if len(name.encode()) > size):
            words = _WORD.findall(name)
            shared = [word for word in words if uses[word] > 1 and not _NEGATION.match(word)]
            shared.sort(key=lambda word: (-uses[word], len(word) > len("of")))
            while shared and len(words) > 1 and len("_".join(words).encode()) > size:
                words.remove(shared.pop(0))
            # A number alone says nothing, and another table's name says something wrong.
            short = "_".join(words)
            if any(map(str.isalpha, short)) and short not in whole:
                shortened[name] = short
    return [shortened.get(name, name) for name in names]


def name_for_table(title: str, grid: Grid) -> str:
    """A name from the title, else the sheet's name, else the file's. `Namer` has yet to make it unique."""
    bare_title = _SECTION_NUMBER.sub("", split_marks(title)[0])
    return table_name(bare_title, _sheet_name(grid), _file_stem(grid.source))


def _sheet_name(grid: Grid) -> str:
    """Empty unless a person has named the sheet."""
    if grid.format != "sheet" or _DEFAULT_SHEET_NAME.fullmatch(slug(str(grid.id))):
        return ""
    return str(grid.id)


def _file_stem(location: str) -> str:
    """Empty for a stand-in such as `<bytes>`."""
    path = location.replace("\\", "/").partition("?")[0].removesuffix(".gz")
    stem = PurePosixPath(path).stem
    return "" if stem.startswith("<") else stem


def table_name(*candidates: str) -> str:
    """A valid name from the first of the texts that has a letter or a digit."""
    return _valid_table_name(next(filter(None, map(slug, candidates)), "table"))


def _valid_table_name(name: str) -> str:
    is_reserved = f"{name}_".startswith(_SYSTEM_PREFIXES) or _WINDOWS_DEVICE.fullmatch(name)
    return _cut(f"_{name}" if is_reserved else _not_a_number(name), _LONGEST_TABLE)


class Namer:
    """Makes the names of tables, and of their totals, unique across a run."""

    def __init__(self, prefix: str = "") -> None:
        self._prefix = slug(prefix)
        self._taken = UniqueNames(_LONGEST_TABLE, ("", TOTALS_SUFFIX))

    def assign(self, table: Table) -> None:
        for name in (*table._names_before, table.name):
            table.name = self._taken.claim(table_name(f"{self._prefix} {name}"))
