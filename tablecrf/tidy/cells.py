"""The steps that look at one cell at a time: `--na`, footnotes, struck-out text, lists and pictures."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from tablecrf.schema.draft import Draft, Field
from tablecrf.schema.types.cells import quote
from tablecrf.schema.types.evidence import is_about
from tablecrf.tidy.fields import beside, each_field, rewritten
from tablecrf.tidy.grammar import read_cell
from tablecrf.values.characters import fold
from tablecrf.values.locales import known_names, name_key
from tablecrf.values.signs import DOWN_ARROWS, MINUS_SIGNS, UP_ARROWS, says_fall, says_rise

_BULLETS = "•·▪●‣-–*"
_FILE_NAME = re.compile(
    r"\.(?:png|gif|jpe?g|svg|webp)$|^(?:image|icon|logo|photo|picture|flag)$", re.IGNORECASE
)
_ZERO_DECIMALS = re.compile(r"(?<=\d)[.,]00?$")
_NUMBERED_NOTE = re.compile(r"(\d\d?)[.)]? ?[^\W\d]")
_STUCK = re.compile(r"(.*[a-zà-ÿа-я]{3}\)?)(\d\d?)")
"""Three small letters make a word, unlike those of `CO2` and `km2`."""
_MEDAL = re.compile(r"(gold|🥇)|(silver|🥈)|(bronze|🥉)", re.IGNORECASE)
"""The number of the group that matches is the place."""
_PICTURED_SHARE = 1 / 3
"""Fewer pictures are ornaments of single cells. Chosen by eye."""


def drop_missing(draft: Draft, missing: Collection[str]) -> Draft:
    """`--na`: empty the cells that hold just one of these texts, which becomes the cell's mark."""
    wanted = {fold(" ".join(text.split())) for text in missing} - {""}

    def drop(field: Field) -> Sequence[Field]:
        present = {text for text in set(field.texts) if not wanted.isdisjoint(_spellings(text))}
        if not present:
            return [field]
        found = {at: (text,) for at, text in enumerate(field.texts) if text in present}
        step = f"{', '.join(map(quote, sorted(present)))} read as missing"
        return [rewritten(field, step, dict.fromkeys(found, ""), found)]

    return each_field(draft, drop)


def _spellings(text: str) -> tuple[str, str]:
    """A column of decimals prints the code -999 as `-999.0`."""
    folded = fold(text)
    return folded, _ZERO_DECIMALS.sub("", folded)


def take_stuck_marks(draft: Draft) -> Draft:
    """`Residents1` has lost its superscript, if a note begins with that number. The 1 becomes a mark."""
    keys = {found[1] for note in draft.notes if (found := _NUMBERED_NOTE.match(note))}
    if not keys:
        return draft

    def stuck(texts: Iterable[str]) -> dict[str, tuple[str, str]]:
        """The word and the mark of each such text. `Week1` beside `Week2` is numbered, and has none."""
        split = {text: (found[1], found[2]) for text in set(texts) if (found := _STUCK.fullmatch(text))}
        uses = Counter(word for word, _ in split.values())
        return {text: (word, key) for text, (word, key) in split.items() if key in keys and uses[word] == 1}

    in_headers = stuck(level for field in draft.fields for level in field.levels)

    def take(field: Field) -> Sequence[Field]:
        if marks := [
            (in_headers[level][1], field.header_cell) for level in field.levels if level in in_headers
        ]:
            levels = tuple(in_headers.get(level, (level,))[0] for level in field.levels)
            field = replace(field, levels=levels, header_marks=field.header_marks + marks)
        in_cells = stuck(field.texts)
        found = {at: in_cells[text] for at, text in enumerate(field.texts) if text in in_cells}
        if not found:
            return [field]
        words = {at: word for at, (word, _) in found.items()}
        keys = {at: (key,) for at, (_, key) in found.items()}
        return [rewritten(field, "the numbers of footnotes are in the marks", words, keys)]

    return each_field(draft, take)


def drop_struck_text(draft: Draft) -> Draft:
    """Keep what is in force, such as the new price. What is struck out becomes a mark."""

    def drop(field: Field) -> Sequence[Field]:
        struck = {at: extra for at, extra in field.extras.items() if extra.struck and field.texts[at]}
        if not struck:
            return [field]
        # Where nothing is left but a remark in brackets, the cell has no other value, and keeps its own.
        texts = {at: extra.unstruck for at, extra in struck.items() if extra.unstruck[:1] not in ("", "(")}
        marks = {at: (f"struck out: {extra.struck}",) for at, extra in struck.items()}
        return [rewritten(field, "struck-out text is in the marks", texts, marks)]

    return each_field(draft, drop)


def part_list_items(draft: Draft) -> Draft:
    """Put `; ` between the items of a list. Other line breaks may only wrap a sentence, and stay spaces."""

    def part(field: Field) -> Sequence[Field]:
        texts = {}
        for at, extra in field.extras.items():
            if len(extra.parts) < 2 or field.texts[at] != " ".join(extra.parts):
                continue
            if all(line[0] in _BULLETS and line[1:2] == " " for line in extra.parts):
                texts[at] = _joined([line[2:] for line in extra.parts])
            elif extra.has_list:
                texts[at] = _joined(extra.parts)
        return [rewritten(field, "list items are parted by '; '", texts) if texts else field]

    return each_field(draft, part)


def _joined(items: Sequence[str]) -> str:
    *leading, last = items
    return " ".join([*(item if item.endswith((":", ";", ",")) else f"{item};" for item in leading), last])


def read_pictures(draft: Draft) -> Draft:
    """Use the alt texts: an arrow beside a number, a medal for a rank, or a flag beside a name."""

    def read(field: Field) -> Sequence[Field]:
        alts = {at: extra.alt for at, extra in field.extras.items() if extra.alt and field.texts[at]}
        arrows = {at: arrow for at, alt in alts.items() if (arrow := _as_arrow(alt, field.texts[at]))}
        if arrows:
            field = rewritten(field, "pictures of arrows are read as arrows", arrows)
        if is_about(field.header or "", "rank"):
            field = _medals_as_places(field)
        told = {at: alt for at, alt in alts.items() if at not in arrows and _adds_to(alt, field.texts[at])}
        if not told or len(told) < _PICTURED_SHARE * draft.records:
            return [field]
        # The same picture in every cell says nothing of any, unless it is a flag.
        one, *others = set(told.values())
        if not others and name_key(one) not in known_names("countries"):
            return [field]
        texts = [told.get(at, "") for at in range(draft.height)]
        content = "the alt texts of the pictures"
        return [field, beside(field, "picture", texts, content)]

    return each_field(draft, read)


def _as_arrow(alt: str, text: str) -> str | None:
    """The text with an arrow for its picture, if that shows a rise or a fall and the text is a number."""
    rises, falls = says_rise(alt), says_fall(alt)
    cell = read_cell(text) if rises or falls else None
    if not cell or not cell.quantity or cell.quantity.lead or text[0] in f"{MINUS_SIGNS}+":
        return None
    return f"{UP_ARROWS[0] if rises else DOWN_ARROWS[0]} {text}"


def _medals_as_places(field: Field) -> Field:
    places = {}
    for at, text in enumerate(field.texts):
        is_picture = len(text) == 1 or (at in field.extras and field.extras[at].image)
        medal = _MEDAL.match(text) if is_picture else None
        if medal:
            places[at] = str(medal.lastindex)
    if not places:
        return field
    marks = {at: (field.texts[at],) for at in places}
    return rewritten(field, "medals are read as places", places, marks)


def _adds_to(alt: str, text: str) -> bool:
    """False for a file's name, and for a photo or logo that is described by the name beside it."""
    alt, text = alt.casefold(), text.casefold()
    return not (_FILE_NAME.search(alt) or alt in text or text in alt)
