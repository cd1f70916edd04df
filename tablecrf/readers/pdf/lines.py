"""Groups words into lines, and each line into phrases: runs of words with only a space between them."""

import re
import unicodedata
from bisect import bisect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby, pairwise

from tablecrf.readers.pdf.direction import is_right_to_left, words_in_reading_order
from tablecrf.readers.pdf.page import Box, Font, Page, Rule, Word, edges_around, joined_rules
from tablecrf.values.shapes import Shape, classify, is_year_or_date

# Lengths in ems, chosen by eye on government reports. A typewriter's space is 0.6 wide, and others about 0.3.
WIDEST_SPACE = 0.75
_NARROWEST_SPACE, _USUAL_SPACE = 0.12, 0.2
_SAME_BASELINE = 0.35

_LETTER = re.compile(r"[^\W\d]")
_LONGEST_FIGURE = 25  # In characters. It saves parsing every line of prose.
_AFTER_FIGURE = ("%", ")", ")%", "%)")
_WHOLE_NUMBER = re.compile(r"\W?\d+(?:[.,]\d+)+%?")
_LEADER = re.compile(r"[.·]{4,}|…[….]+")
_TYPED_RULE = re.compile(r"[-_=─—–+]{5,}")
_FEWEST_SPACED_DOTS = 4
LIST_MARKER = re.compile(r"[^\w\s]|o|\(?(?:\d{1,2}(?:\.\d{1,2})*|[a-zA-Z]|[ivx]+)[.)]|\[\d+\]")


@dataclass(slots=True, eq=False)
class Phrase(Box):
    words: list[Word]
    text: str
    """Without its superscripts."""
    font: Font
    """That of its longest word."""

    @property
    def is_figure(self) -> bool:
        """Whether it is a number or a date, or what stands in for a missing one."""
        return _is_figure(self.text)

    @property
    def is_amount(self) -> bool:
        """Whether it is a figure that is unlikely to head a column, as a year might."""
        return _is_amount(self.text)

    @property
    def order(self) -> int:
        return self.words[0].order

    @property
    def starts_in_lower_case(self) -> bool:
        return self.text.lstrip("(")[:1].islower()


@dataclass(slots=True, eq=False)
class Line(Box):
    phrases: list[Phrase]

    @property
    def size(self) -> float:
        return max(phrase.font.size for phrase in self.phrases)

    @property
    def text(self) -> str:
        return " ".join(phrase.text for phrase in self.phrases)

    @property
    def has_amounts(self) -> bool:
        """After its first phrase, which may be a label."""
        return any(phrase.is_amount for phrase in self.phrases[1:])

    @property
    def is_bold(self) -> bool:
        return all(phrase.font.bold for phrase in self.phrases)

    @property
    def words(self) -> list[Word]:
        return [word for phrase in self.phrases for word in phrase.words]


def phrase_of(words: list[Word]) -> Phrase:
    if len(words) == 1:
        return Phrase(*words[0].edges, words, words[0].text, words[0].font)
    level = [word for word in words if not word.is_raised] or words
    font = max(level, key=lambda word: len(word.text)).font
    return Phrase(*edges_around(words), words, "".join(text for text, _ in runs_of(level)), font)


def line_of(phrases: list[Phrase]) -> Line:
    return Line(*edges_around(phrases), phrases)


def only(lines: Iterable[Line], is_wanted: Callable[[Phrase], bool]) -> list[Line]:
    """The lines with just those phrases."""
    kept = (list(filter(is_wanted, line.phrases)) for line in lines)
    return [line_of(phrases) for phrases in kept if phrases]


def runs_of(words: Sequence[Word]) -> list[tuple[str, bool]]:
    """The words of one line and the spaces between them, each with whether it is a superscript."""
    runs = []
    for before, word in zip([None, *words], words):
        if before and _has_space_between(before, word):
            runs.append((" ", before.is_raised and word.is_raised))
        runs.append((word.text, word.is_raised))
    if words[0].is_mirrored:
        runs.reverse()
    return (
        words_in_reading_order(runs, words[0].is_mirrored)
        if any(is_right_to_left(word.text) for word in words)
        else runs
    )


def _has_space_between(before: Word, word: Word) -> bool:
    """A space character counts only if the page shows it. Where letters overlap, only such a one does."""
    gap = (word.left - before.right) / word.font.size
    tracking = min(before.tracking, word.tracking)
    if is_right_to_left(before.text + word.text):  # PDFium moves the spaces when it reorders the letters.
        return gap > _USUAL_SPACE
    if tracking < -_NARROWEST_SPACE:
        return word.follows_space or gap > _USUAL_SPACE
    return word.is_turned or gap > (_NARROWEST_SPACE / 4 if word.follows_space else _NARROWEST_SPACE)


def lines_of(words: Iterable[Word], verticals: Sequence[Rule] = ()) -> list[Line]:
    """The lines from top to bottom. No phrase crosses one of the `verticals`."""
    return [line_of(_phrases(level, verticals)) for level in _by_baseline(words)]


def _by_baseline(words: Iterable[Word]) -> list[list[Word]]:
    levels: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.baseline):
        first = levels[-1][0] if levels else None
        if first and word.baseline - first.baseline <= _SAME_BASELINE * min(first.font.size, word.font.size):
            levels[-1].append(word)
        else:
            levels.append([word])
    return [sorted(level, key=lambda word: word.left) for level in levels]


def _phrases(words: list[Word], verticals: Sequence[Rule]) -> list[Phrase]:
    if len(words) == 1:
        return [phrase_of(words)]
    middle = words[0].middle
    walls = [rule.at for rule in verticals if rule.start < middle < rule.end]
    signs = _leading_signs(words)
    groups = [[words[0]]]
    for before, word in pairwise(words):
        is_walled = walls and bisect(walls, before.centre) != bisect(walls, word.centre)
        opens_amount = word in signs and _has_amount(before.text)
        if is_walled or opens_amount or (before not in signs and _is_apart(before, word)):
            groups.append([])
        groups[-1].append(word)
    return list(map(phrase_of, groups))


def _leading_signs(words: list[Word]) -> list[Word]:
    """Accounts set a currency sign at the left of its column: far from its figure, near the one before."""
    signs = [at for at, word in enumerate(words) if _is_currency(word.text)]
    leading = [at for at in signs if at + 1 < len(words) and _has_amount(words[at + 1].text)]
    if leading and leading != signs and signs[0] and _has_amount(words[signs[0] - 1].text):
        return []  # In this line they follow their figures.
    return [words[at] for at in leading]


def _is_apart(before: Word, word: Word) -> bool:
    if word.is_turned or before.is_turned:
        return True
    gap = (word.left - before.right) / max(before.font.size, word.font.size)
    if (word.text in _AFTER_FIGURE or word.is_raised) and gap < 2 * WIDEST_SPACE and _has_amount(before.text):
        return False
    if gap > WIDEST_SPACE or (word.is_placed_apart and "-" not in (before.text, word.text)):
        return True
    return bool(_WHOLE_NUMBER.fullmatch(before.text) and _WHOLE_NUMBER.fullmatch(word.text))


def _is_currency(text: str) -> bool:
    sign = text.removeprefix("-")
    return len(sign) == 1 and unicodedata.category(sign) == "Sc"


def _has_amount(text: str) -> bool:
    return not _is_currency(text) and _is_figure(text)


@lru_cache(maxsize=1 << 14)
def _is_figure(text: str) -> bool:
    """Also what has no letters, such as a range, a score or a dash."""
    return not _LETTER.search(text) or (len(text) < _LONGEST_FIGURE and classify(text) != Shape.TEXT)


@lru_cache(maxsize=1 << 14)
def _is_amount(text: str) -> bool:
    return _is_figure(text) and any(map(str.isdigit, text)) and not is_year_or_date(text)


def tidy_typed_graphics(page: Page) -> None:
    """Make rules of typed dashes and bars, drop dot leaders, and join turned words into lines."""
    kept: list[Word] = []
    typed_rules = []
    is_typed = any(_TYPED_RULE.fullmatch(word.text) for word in page.words)
    for is_dot, words in groupby(page.words, key=lambda word: word.text == "."):
        run = list(words)
        if is_dot and _is_spaced_leader(run, kept[-1] if kept else None):
            if kept and 0 < run[0].left - kept[-1].right < run[0].font.size and len(kept[-1].text) > 1:
                kept[-1].text = kept[-1].text.removesuffix(".")  # The first dot often touches the label.
            page.leaders.append(run[0].middle)
            continue
        for word in run:
            if _TYPED_RULE.fullmatch(word.text) and not word.is_turned:
                typed_rules.append(Rule(word.middle, word.left, word.right))
            elif is_typed and word.text in ("|", "│"):
                page.verticals.append(
                    Rule(word.centre, word.top - word.height / 2, word.bottom + word.height / 2)
                )
            elif word.is_turned and kept and _reads_on(kept[-1], word):
                last = kept[-1]
                last.left, last.top, last.right, last.bottom = edges_around([last, word])
                last.text, last.baseline = f"{last.text} {word.text}", last.bottom
            else:
                parts = _without_leader(word)
                page.leaders += [] if parts == [word] else [word.middle]
                kept += parts
    page.words = kept
    page.horizontals = joined_rules(page.horizontals + typed_rules)
    page.verticals = joined_rules(page.verticals)


def _is_spaced_leader(dots: list[Word], before: Word | None) -> bool:
    """A few dots by themselves stand for missing values, unless they directly follow a label."""
    size = dots[0].font.size
    close = 1 + sum(0 <= after.left - dot.right < size for dot, after in pairwise(dots))
    if close >= _FEWEST_SPACED_DOTS:
        return True
    if before is None or _is_figure(before.text):
        return False
    return close == len(dots) and 0 < dots[0].left - before.right < size / 2


def _reads_on(last: Word, word: Word) -> bool:
    is_in_line = last.is_turned and last.shared_width(word) > word.width / 2
    return is_in_line and last.shared_height(word) > -WIDEST_SPACE * word.font.size


def _without_leader(word: Word) -> list[Word]:
    """What stands before and after a row of dots. Its letters are taken to be twice as wide as the dots."""
    leader = _LEADER.search(word.text)
    if not leader:
        return [word]
    before, after = word.text[: leader.start()], word.text[leader.end() :]
    letter = word.width / (len(before) + len(after) + len(leader[0]) / 2)
    letter = min(letter, word.font.size * 0.6)
    parts = [
        (before, word.left, word.left + letter * len(before)),
        (after, word.right - letter * len(after), word.right),
    ]
    return [replace(word, left=left, right=right, text=text) for text, left, right in parts if text]
