"""What each language and region writes: decimal marks, the order of dates, month and weekday names.

The facts are Unicode CLDR's. Importing Babel takes too long, so they are copied into `cldr.json`.
"""

import json
import re
import unicodedata
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

from tablecrf.errors import UsageError

CLDR_FILE = Path(__file__).with_name("cldr.json")
NAMES_FILE = Path(__file__).with_name("cldr_names.json")
"""Of countries and currencies. It is apart because only `--tidy` reads it."""
# Spreadsheets write these, and CLDR does not have them.
_OLDER_ABBREVIATIONS = (
    ("de", "mrz", 3),
    ("fr", "juill", 7),
    ("ru", "фев", 2),
    ("ru", "сен", 9),
    ("ru", "ноя", 11),
)
_TAG = re.compile(r"([a-z]{2,3})(?:[-_][a-z]{4})?(?:[-_]([a-z]{2}|\d{3}))?(?:[-_.@].*)?")


class Locale(NamedTuple):
    language: str
    region: str
    point: str
    """The decimal mark."""
    order: str
    """Of a date in digits: `dmy`, `mdy` or `ymd`."""


@cache
def _section(name: str) -> dict[str, str]:
    section: dict[str, str] = json.loads(CLDR_FILE.read_bytes())[name]
    return section


@cache
def _conventions() -> dict[str, list[str]]:
    return {tag: shared.split() for shared, tags in _section("locales").items() for tag in tags.split()}


@lru_cache(maxsize=256)
def find_locale(tag: str) -> Locale | None:
    """The locale of a tag such as `de`, `en-GB` or `pt_BR.UTF-8`, if its language is known."""
    found = _TAG.fullmatch(tag.strip().lower())
    if not found or found[1] not in _conventions():
        return None
    language, region = found[1], found[2] or ""
    return Locale(language, region, *_conventions().get(f"{language}-{region}", _conventions()[language]))


def require_locale(tag: str) -> Locale:
    locale = find_locale(tag)
    if not locale:
        raise UsageError(f"unknown locale {tag!r}: give a language tag such as de, en-GB or pt-BR")
    return locale


def name_key(word: str) -> str:
    """A word without case or accents, which capitals and hurried typists drop."""
    if word.isascii():
        return word.lower()
    letters = unicodedata.normalize("NFD", word.casefold().replace("ı", "i"))
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", letters))


@cache
def month_names() -> dict[str, dict[str, int]]:
    """For the key of each name, its month in each language that has it: `listopad` is 10 or 11."""
    months: dict[str, dict[str, int]] = {}
    for language, year in _section("months").items():
        for month, names in enumerate(year.split(","), 1):
            for name in names.split():
                months.setdefault(name, {})[language] = month
    for language, name, month in _OLDER_ABBREVIATIONS:
        months.setdefault(name, {})[language] = month
    return months


@cache
def known_names(kind: Literal["countries", "currencies"]) -> frozenset[str]:
    """The keys of their names in the main languages. Currencies also have their codes."""
    by_language: dict[str, str] = json.loads(NAMES_FILE.read_bytes())[kind]
    return frozenset("|".join(by_language.values()).split("|"))


@cache
def weekday_names() -> frozenset[str]:
    names = frozenset(" ".join(_section("weekdays").values()).split())
    # `to` is a Finnish Thursday, but far more often ends a range.
    return (names | {"tues", "thur", "thurs", "feira"}) - {"to"}
