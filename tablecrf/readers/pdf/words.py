"""Makes words of a page's characters, each once, and without watermarks."""

import re
from bisect import bisect_left
from collections import defaultdict
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from pypdfium2 import PdfMatrix

from tablecrf.readers.pdf.characters import GAP, QUARTER_TURN, SPACE, Character, Run
from tablecrf.readers.pdf.direction import in_reading_order, is_right_to_left
from tablecrf.readers.pdf.lines import WIDEST_SPACE, runs_of
from tablecrf.readers.pdf.objects import placed
from tablecrf.readers.pdf.page import WHITE, Box, Word, box_around
from tablecrf.values.vocabulary import is_unspaced

# Lengths in ems, chosen by eye on government reports.
_ASCENT, _DESCENT = 0.75, 0.2
_WIDEST_GAP_IN_WORD = 0.25
_WIDEST_GAP_BETWEEN_RUNS = 0.1
_JITTER = 0.1
_SUPERSCRIPT_RISE = (0.15, 0.65)
_LARGEST_SUPERSCRIPT = 0.87
_FARTHEST_SUPERSCRIPT = 1.2
_NARROWEST_SPACE = 0.2
_SMALLEST_WATERMARK = 2  # In ems of the page's usual text.

_MARK = re.compile(r"\(\w\)")

# Also chosen by eye.
_FEW_GAPS = 5
_MOST_PLACED_APART = 0.7  # As a share of the gaps that are about as wide as a space.
_LONGEST_SUPERSCRIPT = 12  # In characters.


class _Letters(NamedTuple):
    """Those of one word."""

    run: Run
    """The one that the word begins in."""
    characters: list[Character]
    follows_space: bool


def words_of(runs: list[Run], upright: PdfMatrix) -> list[Word]:
    """In the order in which they are painted."""
    clips: dict[Word, Box] = {}
    opening_runs = set()
    for run, letters, follows_space in _split_into_words(runs, upright):
        word = _word(run, letters, upright)
        word.order, word.follows_space = len(clips), follows_space
        clips[word] = run.painted.clip
        if letters[0] is run.characters[0]:
            opening_runs.add(word)
    words = _without_watermarks(_cut_to_clips(_without_copies(clips), clips))
    _attach_superscripts(words)
    _mark_placed_apart(words, opening_runs)
    return words


def with_check_boxes(words: list[Word], boxes: list[Character], upright: PdfMatrix) -> list[Word]:
    """Each is set like the word that is most nearly level with it, and replaces a box that is printed."""
    for sign, *edges in boxes if words else ():
        box = placed(upright, *edges)
        like = min(words, key=lambda word: (round(abs(word.middle - box.middle)), -word.shared_width(box)))
        drop = 0 if like.shared_height(box) > 0 else box.middle - like.middle
        words = [word for word in words if len(word.text) > 1 or not box.holds(word)]
        top, bottom, baseline = like.top + drop, like.bottom + drop, like.baseline + drop
        words.append(Word(box.left, top, box.right, bottom, sign, baseline, like.font, like.order))
    return words


def _split_into_words(runs: list[Run], upright: PdfMatrix) -> list[_Letters]:
    words: list[_Letters] = []
    is_open = follows_space = False
    # Slanted text is a watermark or a chart's label.
    for run in (run for run in runs if run.angle % QUARTER_TURN == 0):
        size = run.font.size
        is_across = bool(upright.a) == (run.angle % (2 * QUARTER_TURN) == 0)
        is_open = is_open and _is_in_line(words[-1].run, run)
        characters = run.characters
        if is_open and characters and _is_copy(characters[0], words[-1].characters[-1], size):
            characters = characters[1:]  # It is struck twice, to make it bold.
        if characters[-1:] == [GAP]:
            characters = characters[:-1]  # PDFium has the runs in another order, so the gap itself decides.
        widest = _WIDEST_GAP_BETWEEN_RUNS * size
        for each in characters:
            if each is SPACE or each is GAP:
                is_open, follows_space = False, follows_space or each is SPACE
            elif is_open and _gap(words[-1].characters[-1], each, is_across) <= widest:
                words[-1].characters.append(each)
            else:
                words.append(_Letters(run, [each], follows_space))
                is_open, follows_space = True, False
            widest = _WIDEST_GAP_IN_WORD * size
    return words


def _is_in_line(before: Run, run: Run) -> bool:
    """Whether a word may go on from one run into the other."""
    if before.font != run.font or before.angle != run.angle:
        return False
    is_same_cell = before.painted.clip.edges == run.painted.clip.edges
    return is_same_cell and (bool(run.angle) or abs(before.baseline - run.baseline) < _JITTER * run.font.size)


def _gap(one: Character, other: Character, is_across: bool) -> float:
    if is_across:
        return other[1] - one[3] if one[1] <= other[1] else one[1] - other[3]
    return other[2] - one[4] if one[2] <= other[2] else one[2] - other[4]


def _is_copy(one: Character, other: Character, size: float) -> bool:
    return one[0] == other[0] and max(abs(one[1] - other[1]), abs(one[2] - other[2])) < _JITTER * size


def _word(run: Run, letters: list[Character], upright: PdfMatrix) -> Word:
    texts, lefts, bottoms, rights, tops = zip(*letters)
    box, text = placed(upright, min(lefts), min(bottoms), max(rights), max(tops)), "".join(texts)
    is_mirrored = upright.a * upright.d > upright.b * upright.c
    if not text.isascii():
        if is_right_to_left(text) and not run.angle:
            seen = sorted(letters, key=lambda each: placed(upright, *each[1:]).centre, reverse=is_mirrored)
            text = in_reading_order([each[0] for each in seen])
        # Where wide characters are 16 bits, PDFium gives a rare character as two surrogates.
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if run.angle:
        return Word(*box.edges, text, box.bottom, run.font, is_turned=True)
    top, bottom = run.baseline - _ASCENT * run.font.size, run.baseline + _DESCENT * run.font.size
    word = Word(box.left, top, box.right, bottom, text, run.baseline, run.font, is_mirrored=is_mirrored)
    if len(letters) > 1:
        inked = sum(rights) - sum(lefts) if upright.a else sum(tops) - sum(bottoms)
        word.tracking = (box.width - inked) / (len(letters) - 1) / run.font.size
    return word


def _without_copies(clips: dict[Word, Box]) -> list[Word]:
    """A word is printed again for a shadow or for bold type, or once for each cell that it runs through."""
    kept: dict[tuple[str, int], list[Word]] = defaultdict(list)
    words = []
    for word, clip in clips.items():
        near, band = _JITTER * word.font.size, round(word.baseline / word.font.size)
        for first in (each for at in (band, band - 1, band + 1) for each in kept.get((word.text, at), ())):
            if abs(first.left - word.left) < near and abs(first.baseline - word.baseline) < near:
                clips[first] = box_around([clips[first], clip])
                first.font = word.font._replace(bold=word.font.bold or first.left != word.left)
                break
        else:
            kept[word.text, band].append(word)
            words.append(word)
    return words


def _cut_to_clips(words: list[Word], clips: dict[Word, Box]) -> list[Word]:
    """A text that is too long for its cell keeps its hidden end, but takes up only the room that shows."""
    texts: list[list[Word]] = []
    for word in words:
        clip = clips[word]
        if not clip.top < word.middle < clip.bottom:
            continue
        last = texts[-1][-1] if texts else None
        if last and _is_next(last, word) and clips[last].edges == clip.edges:
            texts[-1].append(word)
        else:
            texts.append([word])
    kept = []
    for text in texts:
        clip = clips[text[0]]
        shown = [at for at, word in enumerate(text) if word.shared_width(clip) > _JITTER * word.font.size]
        if not shown:
            continue
        first, last = text[shown[0]], text[shown[-1]]
        first.text = _joined(text[: shown[0] + 1])
        last.text = _joined(text[shown[-1] :])
        first.left, last.right = max(first.left, clip.left), min(last.right, clip.right)
        kept += text[shown[0] : shown[-1] + 1]
    return kept


def _is_next(before: Word, word: Word) -> bool:
    size = word.font.size
    is_level = abs(word.baseline - before.baseline) < _JITTER * size
    return is_level and -size < word.left - before.right < WIDEST_SPACE * size


def _joined(words: list[Word]) -> str:
    return words[0].text if len(words) == 1 else "".join(text for text, _ in runs_of(words))


def _without_watermarks(words: list[Word]) -> list[Word]:
    """Large type that lies across other words, or is grey and far larger than any heading."""
    usual = median([word.font.size for word in words] or [0])
    large = [word for word in words if word.font.size >= _SMALLEST_WATERMARK * usual]
    small = [word for word in words if word.font.size < _SMALLEST_WATERMARK * usual] if large else []
    fonts = {
        mark.font
        for mark in large
        if (_is_pale(mark.font.colour) and mark.font.size >= 2 * _SMALLEST_WATERMARK * usual)
        or any(mark.grown(-_DESCENT * mark.font.size).holds(word) for word in small)
    }
    return [word for word in words if word.font not in fonts]


def _is_pale(colour: str) -> bool:
    return colour not in ("", WHITE) and min(bytes.fromhex(colour)) >= 0x80


def _mark_placed_apart(words: list[Word], opening_runs: set[Word]) -> None:
    """Tightly set cells may be no further apart than words are, but no space is written between them."""
    pairs = [(before, word) for before, word in pairwise(words) if _is_about_a_space(before, word)]
    # Some programs write no spaces, or place every word by itself, and then this shows nothing.
    spaced = [
        word.follows_space for before, word in pairs if before.text[-1].isalpha() and word.text.isalpha()
    ]
    if spaced.count(False) <= max(_FEW_GAPS, _MOST_PLACED_APART * len(spaced)):
        for _, word in pairs:
            word.is_placed_apart = word in opening_runs and not word.follows_space


def _is_about_a_space(before: Word, word: Word) -> bool:
    if word.font != before.font or word.is_raised or before.is_raised:
        return False
    if is_unspaced(before.text[-1]) or is_unspaced(word.text):
        return False  # Chinese and Japanese leave such a gap around a number.
    # A spreadsheet sets a figure flush right, and the next cell's text flush left.
    narrowest = (
        _NARROWEST_SPACE / 2 if before.text[-1].isdigit() and word.text[0].isalpha() else _NARROWEST_SPACE
    )
    return _is_next(before, word) and word.left - before.right > narrowest * word.font.size


def _attach_superscripts(words: list[Word]) -> None:
    """Put each small, raised word on the line of the larger word beside it."""
    ordered = sorted((word for word in words if not word.is_turned), key=lambda word: word.baseline)
    baselines = [word.baseline for word in ordered]
    least, most = _SUPERSCRIPT_RISE
    sizes = [word.font.size for word in ordered]
    for word in ordered:
        if len(word.text) > _LONGEST_SUPERSCRIPT:
            continue
        # The rise is in ems of the host, which is taken to be at most twice as large.
        start = bisect_left(baselines, word.baseline + least * word.font.size)
        below = slice(start, bisect_left(baselines, word.baseline + 2 * most * word.font.size, start))
        is_mark = _MARK.fullmatch(word.text)
        if not is_mark and word.font.size >= _LARGEST_SUPERSCRIPT * max(sizes[below], default=0):
            continue
        for host in ordered[below]:
            size = host.font.size
            is_near = (
                word.shared_width(host) > -_FARTHEST_SUPERSCRIPT * size
                and host.baseline - word.baseline < most * size
            )
            touches = abs(word.left - host.right) < _JITTER * size and is_mark
            if is_near and (touches or word.font.size < _LARGEST_SUPERSCRIPT * size):
                word.is_raised, word.order = True, host.order
                word.baseline, word.top, word.bottom = host.baseline, host.top, host.bottom
                break
