"""Decides for a whole column of text whether it holds numbers or dates, and takes its cells apart.

`1,204 (41.3%)`, `12 kg` and `Unknown` each become a bare number, or nothing, and what else they said goes to
the column's unit or to a column beside it. The change is kept only if the column then gets a type.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from tablecrf.messages import Caution, Harm
from tablecrf.options import Options
from tablecrf.schema.draft import Draft, Field
from tablecrf.schema.names import field_names
from tablecrf.schema.types.cells import distinct_texts, quote
from tablecrf.schema.types.evidence import is_about
from tablecrf.tidy.fields import beside, each_field, language_of, rewritten, typed_alone
from tablecrf.tidy.grammar import Cell, Quantity, read_cell
from tablecrf.tidy.letters import Letters, names_things, with_sign_of
from tablecrf.values import Shape, classify
from tablecrf.values.characters import fold, fold_all, patterns_of
from tablecrf.values.dates import POSSIBLE_YEAR, read_layout
from tablecrf.values.marks import split_value_marks
from tablecrf.values.missing import is_missing
from tablecrf.values.numbers import read_numeral
from tablecrf.values.scales import scale_statements
from tablecrf.values.signs import DOWN_ARROWS, says_change
from tablecrf.values.vocabulary import any_of, words_for

# These were chosen by eye on the corpus.
_SAMPLE = 40
_SAMPLED_CELLS = 5000
"""The sample of a longer column is drawn from about so many of its cells."""
_MOST_ODD_WORDS = 5
"""Different ones. More are the values of a column of text."""
_ODD_WORD_SHARE = 1 / 3
_ODD_FIGURE_SHARE = 1 / 12
"""Of cells such as `6-7` or `12 or 13`, which hold values that a note would hide from a sum."""

_SHORT_WORDS = ("lb", "lbs", "hr", "hrs", "yr", "yrs", "pt", "pts", "kg", "km", "day")
_HAS_FIGURE = re.compile(r"[\d¼½¾⅐-⅞]").search
_FLAG = re.compile(r"[(\[]?[A-Za-z]{1,2}[)\]]?")
_BOUND = re.compile(
    r"(?:[a-zA-Z] ?)?(?:[<>≤≥＜＞]=?|(?i:less than|under|over)) ?\W?[\d.,]+ ?(?:%|[^\W\d_]+)?"
    r"|[\d.,]+\+"
)
_STAND_IN = re.compile(any_of(words_for("stand_in")) + r"\W*", re.IGNORECASE)
_CODE = re.compile(r"[A-Za-z]*[\d.]+[A-Za-z]{1,2}\d*|[A-Za-z]+-?\d+|\d+(?:\.\d+){2,}|\d+/[A-Za-z]+")
_BRACKETED = re.compile(r"\((\d+)\)")
_BRACKETED_HEADER = re.compile(r"\([^()]+\)")
_YEAR = re.compile(POSSIBLE_YEAR)


@dataclass
class Reading:
    """A column's distinct texts, as values and as odd words. A missing mark is in neither."""

    cells: dict[str, Cell]
    odd: set[str]
    guess: str = ""
    """What an arrow that points down was taken for, if that is a guess."""


def read_values(draft: Draft, options: Options) -> Draft:
    """Read the columns of text that hold numbers or dates. Without `--tidy`, only flags come off."""
    language = language_of(draft, options)
    label = _label_column(draft)
    warnings: list[str] = []
    names = dict(zip(map(id, draft.fields), field_names(draft.fields)))

    def is_text(field: Field, name: str) -> bool:
        """Under its own name, since the user may have set the type of `price_2`."""
        return typed_alone(replace(field, given_name=name), draft, options).type == "text"

    def take_apart(field: Field) -> Sequence[Field]:
        records = field.texts[: draft.records]
        if field.is_verbatim or not _may_hold_values(records):
            return [field]
        name = names[id(field)]
        if not is_text(field, name):
            return [field]
        reading = read_column(
            field, draft.records, language, is_label=field is label, wants_flags=options.flags
        )
        if not reading or not (options.tidy or _has_only_flags(reading)):
            return [field]
        fields = _taken_apart(field, reading, draft, options)
        if is_text(fields[0], name):
            return [field]
        if reading.guess:
            text = f"column {name}: an arrow down is read as {reading.guess}, which is a guess"
            falls = (at for at, each in enumerate(field.texts) if set(each) & set(DOWN_ARROWS))
            warnings.append(Caution(Harm.WRONG, "guessed sign", text, draft.rows_of(field, falls), [name]))
        return fields

    read = each_field(draft, take_apart)
    return replace(read, warnings=[*draft.warnings, *warnings]) if warnings else read


def _may_hold_values(texts: Sequence[str]) -> bool:
    """A quick look, which spares the columns of words, and those that plainly get a type as they are."""
    filled = list(filter(None, texts))
    is_long = len(filled) >= _SAMPLED_CELLS
    distinct = distinct_texts(filled[:: len(filled) // _SAMPLED_CELLS + 1])
    sample = distinct[:: len(distinct) // _SAMPLE + 1]
    if not any(map(_HAS_FIGURE, sample)):
        return False
    if _are_plain(distinct) and (not is_long or _are_plain(filled)):
        return False
    return any(map(read_cell, sample))


def _are_plain(texts: list[str]) -> bool:
    return all(map(_is_plain, set(patterns_of(fold_all(texts)))))


def _is_plain(pattern: str) -> bool:
    numeral = read_numeral(pattern)
    return numeral.bare if numeral else bool(read_layout(pattern)) or is_missing(pattern)


def _label_column(draft: Draft) -> Field | None:
    """The first column, if it alone says what each record is: then `5 km` is the name of a race."""
    own = [field for field in draft.fields if not field.made_name]
    if len(own) < 2 or draft.region.holds_pairs or is_about(own[0].wanted_name, "measure", "amount", "rank"):
        return None
    for field in own[1:]:
        sample = [text for text in field.texts[:_SAMPLE] if text and not is_missing(text)]
        words = sum(not _HAS_FIGURE(text[:2]) and classify(text) is Shape.TEXT for text in sample)
        if words > len(sample) / 2:
            return None
    return own[0]


def example_of_gain(texts: Sequence[str], header: str, *, is_label: bool) -> str:
    """One of a column's texts that only `--tidy` reads, if it would read the column. Else an empty string."""
    reading = read_column(Field((header,), texts, cell=str), len(texts), "", is_label=is_label)
    if not reading:
        return ""
    rewritten_texts = [text for text, cell in reading.cells.items() if not _is_plain_cell(text, cell)]
    return next((text for text in texts if text in rewritten_texts or text in reading.odd), "")


# Deciding


def read_column(
    field: Field, records: int, language: str, *, is_label: bool = False, wants_flags: bool = False
) -> Reading | None:
    """How to read every cell, or None if the column should stay as it is. The records decide."""
    header = field.header or field.given_name
    counts = Counter(field.texts[:records])
    stored = {text for text, value in zip(field.texts, field.values or ()) if _is_number(value)}
    texts = [text for text in distinct_texts(field.texts) if not is_missing(text)]
    if _are_bracketed_for_show(texts, header):
        return Reading({text: Cell(Quantity(text[1:-1])) for text in texts}, odd=set())
    parsed = {text: cell for text in texts if (cell := _read(text, language, is_stored=text in stored))}
    dates = sum(counts[text] for text, cell in parsed.items() if cell.date)
    if dates > sum(counts[text] for text in parsed) / 2:
        cells, guess = {text: cell for text, cell in parsed.items() if cell.date}, ""
        if all(cell.role == "words" for cell in cells.values()):
            return None  # Titles that begin with a date.
    else:
        of_records = [cell.quantity for text, cell in parsed.items() if cell.quantity and counts[text]]
        letters = Letters(of_records, header, language, wants_flags=wants_flags)
        cells, guess = _settled(parsed, letters, header, language), letters.doubt_about_arrows()
    if is_label and any(map(_has_unit_or_aside, cells.values())):
        return None
    if _mixes_scales(cells, header):
        return None
    reading = Reading(cells, set(texts) - cells.keys(), guess)
    # Typing reads marks itself. Where it has refused them, they are meaning: `3*`, `31(a)`.
    if not reading.odd and all(_has_only_marks(text, cell) for text, cell in cells.items()):
        return None
    return reading if _odd_are_few(reading, counts, header, is_label) else None


def _mixes_scales(cells: Mapping[str, Cell], header: str) -> bool:
    """True for `340` beside `1.2bn` under `Revenue ($m)`, where only the second would be multiplied."""
    quantities = [cell.quantity for cell in cells.values() if cell.quantity]
    has_powers = {bool(quantity.power) for quantity in quantities if quantity.digits.strip("0.,")}
    return len(has_powers) > 1 and bool(scale_statements(header))


def _has_only_marks(text: str, cell: Cell) -> bool:
    return "\\" not in text and _is_plain_cell(split_value_marks(fold(text))[0], cell)


def _is_number(value: object) -> bool:
    return isinstance(value, int | Decimal) and not isinstance(value, bool)


def _read(text: str, language: str, *, is_stored: bool) -> Cell | None:
    if is_stored:
        return Cell(Quantity(text.removesuffix("%"), unit="%" if text.endswith("%") else ""))
    return read_cell(text, language)


def _are_bracketed_for_show(texts: Sequence[str], header: str) -> bool:
    """True for `(85)` under `(Goals)`, and `(2005)` under `Year`, where the brackets are no minus."""
    if not texts or not all(map(_BRACKETED.fullmatch, texts)):
        return False
    return bool(_BRACKETED_HEADER.fullmatch(header)) or is_about(header, "year")


def _settled(parsed: Mapping[str, Cell], letters: Letters, header: str, language: str) -> dict[str, Cell]:
    """The cells that are numbers, once the column has explained their letters."""
    quantities = {text: cell.quantity for text, cell in parsed.items() if cell.quantity}
    seconds = [cell.second for cell in parsed.values() if cell.second]
    letters_of_seconds = Letters(seconds, "", language)
    cells = {}
    for text, quantity in quantities.items():
        cell = parsed[text]
        cell.quantity = letters.settle(quantity)
        if cell.second:
            cell.second = (letters if cell.role == "margin" else letters_of_seconds).settle(cell.second)
        if cell.quantity and cell.second and not cell.role and says_change(header):
            cell.second = with_sign_of(cell.quantity, cell.second)
        if cell.quantity:
            cells[text] = cell
    return cells


def _has_unit_or_aside(cell: Cell) -> bool:
    return bool(cell.quantity and (cell.quantity.unit or cell.aside or cell.quantity.power))


def _odd_are_few(reading: Reading, counts: Counter[str], header: str, is_label: bool) -> bool:
    values = sum(counts[text] for text in reading.cells)
    odd = [text for text in reading.odd if counts[text]]
    if not values or not odd:
        return bool(values)
    if names_things(header) or is_about(header, "phone", "postcode"):
        return False
    filled = values + sum(counts[text] for text in odd)
    # A flag, a bound or `unknown` only ever stands for a number, so any share of the cells may be those.
    words = [text for text in odd if not _stands_for_a_number(text)]
    figures = [text for text in words if _HAS_FIGURE(text[:2]) or _CODE.fullmatch(text)]
    if is_label and any(map(_BOUND.fullmatch, odd)):
        return False  # Among the ages that label rows, `85+` is one too.
    if not words:
        is_grades = all(map(_FLAG.fullmatch, odd)) and all(len(text) == 1 for text in reading.cells)
        return values > filled / 2 or (len(reading.cells) > 1 and not is_grades)
    if is_label or len(reading.cells) <= len(words) - len(figures) or any(map(_CODE.fullmatch, figures)):
        return False
    are_dates = any(cell.date for cell in reading.cells.values())
    share = _ODD_WORD_SHARE if are_dates else _ODD_FIGURE_SHARE  # Nobody adds up dates.
    if sum(counts[text] for text in figures) > share * filled:
        return False
    if len(words) - len(figures) > _MOST_ODD_WORDS:
        return False
    # One or two words that recur beside many different numbers are a status: `small N`, `Did not play`.
    is_status = len(reading.cells) >= 3 * len(words) and len(words) <= 2
    return is_status or sum(counts[text] for text in words) <= _ODD_WORD_SHARE * filled


def _stands_for_a_number(text: str) -> bool:
    return bool(_FLAG.fullmatch(text) or _BOUND.fullmatch(text) or _STAND_IN.fullmatch(text))


def _has_only_flags(reading: Reading) -> bool:
    if not all(map(_FLAG.fullmatch, reading.odd)):
        return False
    return all(map(_is_figure_with_flag, reading.cells.values()))


def _is_figure_with_flag(cell: Cell) -> bool:
    quantity = cell.quantity
    return bool(quantity and quantity.unit in ("", "%") and not (cell.aside or quantity.power))


# Taking apart


def _taken_apart(field: Field, reading: Reading, draft: Draft, options: Options) -> list[Field]:
    """The column of bare values, then those of its units, its second values and its notes, if any."""
    cells = {at: reading.cells[text] for at, text in enumerate(field.texts) if text in reading.cells}
    # `Total` in a row of totals is a label, which typing moves to where it belongs.
    odd = {at: text for at, text in enumerate(field.texts[: draft.records]) if text in reading.odd}
    flags = {at: text for at, text in odd.items() if options.flags and _FLAG.fullmatch(text)}
    notes = {at: text for at, text in odd.items() if at not in flags}

    seconds = _second_values(field, cells, draft, options)
    for at, cell in cells.items():
        if cell.aside:
            is_taken = bool(seconds and cell.second)
            parts = [cell.remark] if is_taken else [cell.aside, cell.remark]
            if any(parts):
                notes[at] = " ".join(filter(None, parts))

    stored = {at: value for at, value in enumerate(field.values or ()) if value is not None and at in cells}
    marks = {at: cell.marks for at, cell in cells.items() if cell.marks} | {at: (flags[at],) for at in flags}
    texts = {at: cell.date for at, cell in cells.items() if cell.date} | dict.fromkeys(odd, "")
    example = next((text for text, cell in reading.cells.items() if not _is_plain_cell(text, cell)), "")
    noun = "dates" if any(cell.date for cell in cells.values()) else "numbers"
    step = f"read as {noun}, such as {quote(example)}" if example else f"read as {noun}"
    bare = rewritten(field, step, texts, marks, stored)
    quantities = {at: cell.quantity for at, cell in cells.items() if cell.quantity}
    fields = [*_as_numbers(bare, quantities, draft.records), *seconds]
    if notes:
        content = f"what is not {noun}, such as {quote(next(iter(notes.values())))}"
        fields.append(beside(field, "note", _spread(notes, draft.height), content))
    return fields


def _is_plain_cell(text: str, cell: Cell) -> bool:
    return text == (cell.quantity.digits if cell.quantity else cell.date)


def _as_numbers(field: Field, quantities: Mapping[int, Quantity], records: int) -> list[Field]:
    """The column with the digits of these quantities, and a column of their units if those differ."""
    if not quantities:
        return [field]
    values = {at: value for at, value in enumerate(field.values or ()) if value is not None}
    values |= {at: _whole_if_exact(each.value) for at, each in quantities.items() if each.value is not None}
    numbers = rewritten(
        field,
        None,
        {at: quantity.digits for at, quantity in quantities.items()},
        {at: quantity.marks for at, quantity in quantities.items() if quantity.marks},
        values,
    )
    numbers.powers = {at: quantity.power for at, quantity in quantities.items() if quantity.power}
    units = {at: quantity.full_unit or _format_unit(field, at) for at, quantity in quantities.items()}
    numbers.extras = {at: replace(extra, unit="") for at, extra in numbers.extras.items()}
    shared = _shared_unit(units, quantities, records)
    if shared is not None:
        numbers.unit = shared
        return [numbers]
    content = "the units, which differ"
    return [numbers, beside(field, "unit", _spread(units, len(field.texts)), content)]


def _whole_if_exact(value: Decimal) -> int | Decimal:
    return int(value) if value == int(value) else value.normalize()


def _format_unit(field: Field, at: int) -> str:
    return field.extras[at].unit if at in field.extras else ""


def _shared_unit(units: Mapping[int, str], quantities: Mapping[int, Quantity], records: int) -> str | None:
    """The one unit of all the cells, which may be empty, or None if they differ. Zero needs no unit."""
    counts = Counter(
        unit for at, unit in units.items() if unit or (at < records and quantities[at].digits.strip("0.,"))
    )
    if len({_singular(unit) for unit in counts}) > 1:
        return None
    return max(counts, key=lambda unit: (counts[unit], len(unit)), default="")


def _singular(unit: str) -> str:
    """The same for `year` and `Years`. The case of a short symbol matters: mW is not MW."""
    unit = unit.removesuffix(".")
    if unit[1:2] == "B":
        return unit  # MBps are bytes, and Mbps bits.
    if len(unit) > 3 or unit.lower() in _SHORT_WORDS:
        return unit.lower() if "/" in unit else unit.lower().removesuffix("s")
    return unit


def _second_values(field: Field, cells: Mapping[int, Cell], draft: Draft, options: Options) -> list[Field]:
    """Columns for the margins, ages or numbers in brackets. None if the asides are remarks."""
    asides = sum(bool(cell.aside) for cell in cells.values())
    seconds = {at: cell.second for at, cell in cells.items() if cell.second}
    roles = {cells[at].role for at in seconds}
    if len(roles) != 1 or len(seconds) <= asides / 2:
        return []
    word = roles.pop() or _word_for(list(seconds.values()), len(cells))
    if word == "second" and is_about(field.header or "", "birth"):
        word = "age"
    if not word:
        return []
    content = f"the second value, such as {quote(cells[next(iter(seconds))].aside)}"
    empty = beside(field, word, [""] * draft.height, content, is_verbatim=False)
    fields = _as_numbers(empty, seconds, draft.records)
    return fields if typed_alone(fields[0], draft, options).type != "text" else []


def _word_for(seconds: Sequence[Quantity], cells: int) -> str:
    """What to call the numbers in brackets. Empty if they are so few and plain that they may be footnotes."""
    units = {_singular(second.full_unit) for second in seconds}
    if units == {"%"}:
        return "percent"
    if len(units) == 1 and seconds[0].unit[:1].isalpha():
        return seconds[0].unit.removesuffix(".")
    if all(_YEAR.fullmatch(second.digits) for second in seconds):
        return "year"
    return "second" if units != {""} or len(seconds) > cells / 4 else ""


def _spread(texts: Mapping[int, str], height: int) -> list[str]:
    return [texts.get(at, "") for at in range(height)]
