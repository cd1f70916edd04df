"""What stands outside a column and says how to read it: its header, the other columns, the language."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from tablecrf.schema.types.document import DocumentEvidence
from tablecrf.table import ColumnType, Conventions
from tablecrf.values.locales import Locale, name_key
from tablecrf.values.vocabulary import Meaning, any_of, words_for

Topic = Meaning | Literal["code"]

# `Phone` and `Phone no.` hold numbers to dial, but `Phone sales` does not.
_ENDS_OR_SAYS_NUMBER = r"(?: ?(?:no|nr|num|number|nummer|numero|code|\d+))?$"
# Words that name a topic only in some company: not `year to date`, `per day` or `data rate`.
_IN_CONTEXT: dict[Topic, str] = {
    "version": r"^release$",
    "date": r"(?<!to )dates?|(?<!per )day|^data(?= d[aeio]\b|$)",
    "duration": r"(?<!h )mm ss",
    # English has these words too: `Grand Prix`, `Medal of Valor`, `Nom. size`.
    "continental": r"^data$|(?<!grand )(?<!grands )prix|(?<!of )valor|^nom(?= d[eu]?\b|$)",
}
_ORDER_IN_HEADER = re.compile(r"\b(?:(?P<dmy>dd?|tt|jj|gg) mm?|(?P<mdy>mm?) dd?|(?P<ymd>yy|aa) mm dd)\b")
DECIMAL_MARK = "decimal mark"
_LONGEST_HEADER = 200
"""No more of a header is read, to bound the time."""


@dataclass
class TableEvidence:
    """What the columns of one table show. Every column adds to it before any is read."""

    chosen: Locale | None
    """By the user."""
    declared: Locale | None
    """By the document."""
    headers: list[str]
    conventions: Conventions = field(default_factory=Conventions)
    document: DocumentEvidence = field(default_factory=DocumentEvidence)
    points: Counter[str] = field(default_factory=Counter)
    """How many columns prove each decimal mark."""
    hints: Counter[str] = field(default_factory=Counter)
    """How many only suggest it."""
    orders: Counter[str] = field(default_factory=Counter)
    """How many prove each order of day, month and year."""
    units: set[str] = field(default_factory=set)
    has_bracketed_minus: bool = False
    possible_lists: int = 0
    """How many of the columns that seem to prove a decimal comma could be lists of codes, such as `1,3`."""

    def settle_lists(self) -> None:
        """They are lists, and prove nothing, if the table has decimal points and no other decimal comma."""
        if self.points["."] and self.points[","] == self.possible_lists:
            del self.points[","]

    def share_decimal_mark(self) -> None:
        for point in self.points:
            self.prove(DECIMAL_MARK, point)
        self.points = self.points or self.borrowed(DECIMAL_MARK)

    def prove(self, question: str, answer: str) -> None:
        self.conventions.proven |= {(self._in_language(question), answer)}

    def assume(self, question: str, answer: str) -> None:
        self.conventions.assumed |= {(self._in_language(question), answer)}

    def borrowed(self, question: str) -> Counter[str]:
        """The answers that the tables which this one joins have proved."""
        asked = self._in_language(question)
        return Counter(answer for each, answer in self.conventions.borrowed if each == asked)

    def _in_language(self, question: str) -> str:
        """A German page proves nothing of an American one."""
        if not self.declared:
            return question
        return f"{question} in {self.declared.language} {self.declared.region or ''}".strip()

    @property
    def locale(self) -> Locale | None:
        return self.chosen or self.declared

    @cached_property
    def usual_point(self) -> str | None:
        """The document's decimal mark. Its values go before its language, which a template may declare."""
        shown, declared = self.document.point, self.declared.point if self.declared else None
        if shown == "." and declared != "." and self.is_continental:
            return declared  # Its points may only number sections.
        return shown or declared

    @cached_property
    def is_continental(self) -> bool:
        """True if a header is in a language that has a decimal comma and puts the day first."""
        return any(is_about(header, "continental") for header in self.headers)


class Setting(NamedTuple):
    """One column's surroundings."""

    header: str
    table: TableEvidence
    forced: ColumnType | None
    """The type that the user asked for."""
    aggregates: Sequence[str] = ()
    """The column's texts in the rows of totals."""

    def about(self, *topics: Topic) -> bool:
        return is_about(self.header, *topics)

    def may_name_codes(self) -> bool:
        return self.about("phone", "postcode", "code", "version")

    def order_in_header(self) -> str | None:
        """The order that a header such as `Date (dd/mm/yyyy)` spells out."""
        found = _ORDER_IN_HEADER.search(_plain_words(self.header))
        return found.lastgroup if found else None


@lru_cache(maxsize=1 << 10)
def is_about(header: str, *topics: Topic) -> bool:
    """True if the header names one of the topics."""
    return _pattern_of_topics(topics).search(_plain_words(header)) is not None


def leader(votes: Counter[str]) -> str | None:
    """The choice with the most votes, or None if there are no votes or there is a tie."""
    top = votes.most_common(2)
    if not top or (len(top) == 2 and top[0][1] == top[1][1]):
        return None
    return top[0][0]


@lru_cache(maxsize=256)
def _plain_words(header: str) -> str:
    """A header's words without case, accents or punctuation: `birthDate (*)` gives `birth date`."""
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header[:_LONGEST_HEADER])
    return " ".join(re.findall(r"[^\W_]+", name_key(parted)))


@lru_cache(maxsize=32)
def _pattern_of_topics(topics: tuple[Topic, ...]) -> re.Pattern[str]:
    patterns = [_pattern_of_topic(topic) for topic in topics]
    patterns += [_IN_CONTEXT[topic] for topic in topics if topic in _IN_CONTEXT]
    return re.compile(rf"\b(?:{'|'.join(patterns)})\b")


def _pattern_of_topic(topic: Topic) -> str:
    if topic == "code":
        # Not `lines of code`.
        return f"^{_any_word('code_first')}|(?<!of )(?<!de ){_any_word('code_last')}$"
    if topic in ("phone", "postcode"):
        # `Postcode area` holds codes too, but a short form such as `zip` has other meanings.
        unmistakable = [word for word in words_for(topic) if word.startswith("*") or word.endswith("code")]
        return f"{_any_word(topic)}{_ENDS_OR_SAYS_NUMBER}|{any_of(unmistakable)}"
    return _any_word(topic)


def _any_word(meaning: Meaning) -> str:
    return any_of([name_key(word) for word in words_for(meaning)])
