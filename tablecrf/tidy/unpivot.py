"""`--unpivot`: a wide table becomes a long one, with a record for each inner cell.

The inner columns are those that hold one quantity. The others, the labels, are repeated in each record.
"""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from itertools import groupby, takewhile, zip_longest

from tablecrf.figures.looks import Look
from tablecrf.figures.numbers import Numbers
from tablecrf.figures.sums import find_sums
from tablecrf.messages import Caution, Harm
from tablecrf.options import Options
from tablecrf.schema.draft import Draft, Field, gathered
from tablecrf.schema.names import field_names
from tablecrf.schema.types.evidence import is_about
from tablecrf.tidy.grammar import Quantity, read_cell
from tablecrf.values import Shape, classify
from tablecrf.values.dates import YEAR
from tablecrf.values.keywords import summary_keyword
from tablecrf.values.lines import comparable
from tablecrf.values.locales import month_names, name_key, weekday_names
from tablecrf.values.shapes import is_figure, is_year_or_date, usual_shape
from tablecrf.values.signs import says_change
from tablecrf.values.vocabulary import mention_of, words_for
from tablecrf.values.words import is_only_sum, mentions_total

_HAS_YEAR = re.compile(rf"(?<!\d){YEAR}(?!\d)").search
_THOUSANDS = re.compile(r"1(?:[,. ]?000)+(?:\.0)?").fullmatch
_SAYS_UNIT = re.compile(
    r"\bunit[séàe]?\b|\bunidad|scale|multipl|einheit|eenheid|enhe[td]|[単单單]位", re.IGNORECASE
).search
_WORDS = re.compile(r"[^\W\d_]+").findall
_SAYS_AVERAGE = re.compile(mention_of(words_for("average")), re.IGNORECASE).search
# These were chosen by eye.
_SAMPLE = 50
_FEWEST_ALIKE = 3
"""Two columns of words, or two headers that begin alike, are too often just two attributes."""
_FEWEST_ROWS_THAT_ADD_UP = 3


def unpivoted(draft: Draft, options: Options) -> Draft:
    """The labels and groups, a column for each level of the header, and the value; or a warning."""
    own = [field for field in draft.fields if not field.made_name]
    inner = _all_but(options.id_columns, own) if options.id_columns else _find_inner(draft, own)
    if isinstance(inner, str):
        warning = Caution(Harm.LEFT_OUT, "not unpivoted", f"--unpivot leaves the table as it is: {inner}")
        return replace(draft, warnings=[*draft.warnings, warning])
    outer = [field for field in draft.fields if not _among(field, inner)]
    levels = list(zip_longest(*(field.levels or (field.wanted_name,) for field in inner), fillvalue=""))
    size = draft.height * len(inner) * (len(outer) + len(levels) + 1)
    options.check_limit("max_cells", size, draft.region.grid.source)

    totals = _total_columns(inner, draft.records)
    cells = [(at, column) for at in range(draft.height) for column in range(len(inner))]
    records = [(at, column) for at, column in cells if at < draft.records and column not in totals]
    cells = records + [(at, column) for at, column in cells if at >= draft.records or column in totals]

    values = gathered([(inner[column], at) for at, column in cells], made_name="value")
    values.header_marks = [mark for field in inner for mark in field.header_marks]
    earlier_steps = dict.fromkeys(step for field in inner for step in field.steps)
    values.steps = (*earlier_steps, f"unpivoted from {len(inner)} columns")
    variables = [
        Field((), [level[column] for _, column in cells], values.cell, made_name="variable")
        for level in levels
    ]
    rows = [at for at, _ in cells]
    fields = [*(field.take(rows) for field in outer), *variables, values]
    return replace(draft, fields=fields, records=len(records), order=None)


def _among(field: Field, fields: Sequence[Field]) -> bool:
    return any(field is other for other in fields)


def _all_but(ids: Sequence[str], own: Sequence[Field]) -> list[Field] | str:
    """The columns that `--id` does not name, or why there are none."""
    names = field_names(own)
    spellings = [{name, comparable(field.header or "")} for name, field in zip(names, own)]
    wanted = set(map(comparable, ids))
    for name in ids:
        if not any(comparable(name) in spelt for spelt in spellings):
            return f"it has no column {name!r}, only {', '.join(names)}"
    return [field for field, spelt in zip(own, spellings) if not spelt & wanted] or "--id names every column"


def _find_inner(draft: Draft, own: Sequence[Field]) -> list[Field] | str:
    """The columns that hold one quantity, or why there are none."""
    if draft.region.holds_pairs:
        return "it is one record of names and values"
    if len(own) < 3:
        return "it has only one column of values"
    if not any(field.levels for field in own[1:]):
        return "its columns have no headers"
    rest = [field for field in own[1:] if field.levels]
    inner = (
        _under_a_series(rest, draft.records)
        or _figures(rest, draft)
        or _with_shared_words(rest, draft.records)
    )
    if not inner and draft.region.kind == "matrix":
        inner = rest
    return inner if len(inner) > 1 else "its columns hold different things; --id names those to keep"


def _under_a_series(fields: Sequence[Field], records: int) -> list[Field]:
    """The columns whose headers are periods, or are numbered or begin alike, with the totals beside them."""
    figures = [field for field in fields if _holds_numbers(field) and not _holds_labels(field)]
    # `Level 1` and `Level 2` may be only some of the answers, beside `None`. Periods are seldom so.
    for series, margin in (
        (_under_periods(fields), 1),
        (_largest_family(fields, _numbered_stem, 2), _FEWEST_ALIKE),
        (_largest_family(fields, _first_word, _FEWEST_ALIKE), _FEWEST_ALIKE),
    ):
        shapes = {usual_shape(field.texts) for field in series} - {Shape.EMPTY}
        others = [field for field in figures if not _among(field, series)]
        totals = []
        if Shape.NUMBER in shapes and others:
            sums = [figures[at] for at in _total_columns(figures, records)]
            totals = [field for field in others if _goes_with_a_series(field) or _among(field, sums)]
        is_most = len(series) >= margin * (len(others) - len(totals))
        is_one_quantity = len(shapes) < 2 or len(series) > len(fields) / 2
        if len(series) > 1 and is_most and is_one_quantity:
            return [field for field in fields if _among(field, [*series, *totals])]
    return []


def _under_periods(fields: Sequence[Field]) -> list[Field]:
    """One period alone is no series, and may be a word: `Out` is October in Portuguese."""
    periods = {level for field in fields for level in field.levels if _is_period(level)}
    # `Change 2021-2023` is not among the years, nor `Min` among the months: it is Sunday in Indonesian.
    for is_of_other_kind in (says_change, _is_weekday):
        others = set(filter(is_of_other_kind, periods))
        if 2 * len(others) < len(periods):
            periods -= others
    if len(periods) < 2:
        return []
    return [field for field in fields if not periods.isdisjoint(field.levels)]


def _is_period(header: str) -> bool:
    key = name_key(header.removesuffix("."))
    is_named = len(key) > 2 and (key in month_names() or key in weekday_names())
    return is_named or is_year_or_date(header) or bool(_HAS_YEAR(header))


def _is_weekday(header: str) -> bool:
    key = name_key(header.removesuffix("."))
    return key in weekday_names() and key not in month_names()


def _numbered_stem(field: Field) -> Hashable:
    """The same for `Ep. 1` and `Ep. 12`, for `1 bed` and `2 beds`, and for `7` and `8`."""
    header = field.header or ""
    if not any(map(str.isdigit, header)):
        return None
    return tuple(word.lower().removesuffix("s") for word in _WORDS(header))


def _first_word(field: Field) -> Hashable:
    words = _WORDS(field.header or "")
    return (words[0].lower(), _notation(field)) if len(words) > 1 else None


def _largest_family(fields: Sequence[Field], key: Callable[[Field], Hashable], fewest: int) -> list[Field]:
    """The most columns that have the same key, if it is not None and they are all that have such values."""
    keys = list(map(key, fields))
    for commonest, count in Counter(each for each in keys if each is not None).most_common(1):
        family = [field for field, each in zip(fields, keys) if each == commonest]
        # `0-14` and `15-64` have a stem, but `65 and over` is one of them too.
        after = fields[len(keys) - keys[::-1].index(commonest) :]
        goes_on = any(_notation(field) == _notation(family[-1]) and not _is_total(field) for field in after)
        if count >= fewest and not goes_on:
            return family
    return []


def _is_total(field: Field) -> bool:
    return mentions_total(field.header or "")


def _goes_with_a_series(field: Field) -> bool:
    """True for a total, and for `Not stated`, which is one of the classes beside `2000-2009`."""
    return _is_total(field) or (field.header or "").lower() in words_for("missing", "stand_in")


def _figures(fields: Sequence[Field], draft: Draft) -> list[Field]:
    """The run of columns of numbers after the labels, if they are in one unit or the table is a matrix."""
    candidates = [field for field in fields if not _holds_labels(field)]
    runs = [list(run) for is_number, run in groupby(candidates, _holds_numbers) if is_number]
    longest = max(runs, key=len, default=[])
    labels = list(takewhile(lambda field: _describes_figures(field, draft.records), longest))
    if len(labels) < len(longest):
        longest = longest[len(labels) :]
    if draft.region.kind != "matrix":
        # A last column of percentages stays beside the amounts, but amounts in two units are two things.
        signs = [_notation(field)[1] for field in longest]
        usual = max(signs, key=signs.count, default=frozenset[str]())
        alike = [field for field, own in zip(longest, signs) if own == usual or not any(field.texts)]
        longest = alike if len(alike) >= _FEWEST_ALIKE * (len(longest) - len(alike)) else []
    return longest if len(longest) > 1 else []


def _describes_figures(field: Field, records: int) -> bool:
    """Before the figures, years say when, and `1000` all the way down is their unit."""
    texts = field.texts[:records]
    figures = list(filter(is_figure, texts))
    # Under another name, such as `Budget` or `Base`, it is a value that happens not to vary.
    may_be_unit = not field.header or _SAYS_UNIT(field.header)
    is_unit = bool(may_be_unit) and len(figures) > 1 and all(map(_THOUSANDS, figures))
    return is_unit or all(map(is_year_or_date, texts))


def _holds_labels(field: Field) -> bool:
    """As the tree says, but a column of small numbers is one of labels only if its header agrees."""
    if not field.holds_labels or not _holds_numbers(field):
        return field.holds_labels
    return is_about(field.wanted_name, "code", "identifier", "rank", "year", "date", "postcode")


def _holds_numbers(field: Field) -> bool:
    """Also true for `12 kg` and `1,204 (41%)`, and where a flag such as `F` withholds most figures."""
    if usual_shape(field.texts) in (Shape.NUMBER, Shape.EMPTY):
        return True
    words = [text for text in field.texts[:_SAMPLE] if len(text) > 1 and classify(text) is Shape.TEXT]
    return len(_quantities(field)) > len(words) / 2 and usual_shape(field.texts) is not Shape.DATE


def _quantities(field: Field) -> list[Quantity]:
    cells = map(read_cell, field.texts[:_SAMPLE])
    return [cell.quantity for cell in cells if cell and cell.quantity]


def _notation(field: Field) -> tuple[Shape, frozenset[str]]:
    """What a column holds, and the units of its numbers. A single letter may be a flag."""
    quantities = _quantities(field)
    units = {each.full_unit for each in quantities} | {
        each.letters for each in quantities if len(each.letters) > 1
    }
    return usual_shape(field.texts), frozenset(units - {""})


def _with_shared_words(fields: Sequence[Field], records: int) -> list[Field]:
    """The columns of words that draw on one stock, as grades or ticks do."""
    words = [field for field in fields if usual_shape(field.texts) is Shape.TEXT]
    stocks = [set(field.texts[:records]) - {""} for field in words]
    uses = Counter(text for stock in stocks for text in stock)
    sharing = [
        field for field, stock in zip(words, stocks) if 2 * sum(uses[t] > 1 for t in stock) >= len(stock)
    ]
    return sharing if len(sharing) >= _FEWEST_ALIKE or len(sharing) == len(fields) else []


def _total_columns(inner: Sequence[Field], records: int) -> set[int]:
    """The positions of the inner columns that add up others, by their headers or by their figures."""
    totals = {at for at, field in enumerate(inner) if _is_headed_as_total(field, inner)}
    # Turned on its side, a column with no such header may be a sum like any row's: `H1`, or `Year`.
    rest = [at for at in range(len(inner)) if at not in totals]
    lines = list(zip(*(inner[at].texts[: min(records, _SAMPLE)] for at in rest)))
    looks = [Look(0, "plain", summary_keyword(" ".join(inner[at].levels[-1:]))) for at in rest]
    tried = [place for place, at in enumerate(rest) if not _continues_series(inner[at], inner, totals)]
    numbers = Numbers(lines, range(len(lines)))
    for place, found in find_sums(numbers, looks, tried).items():
        is_sum = found.kind == "sum" or (found.kind == "mean" and looks[place].word == "average")
        holds = found.agreement.share == 1 and len(numbers.columns) >= _FEWEST_ROWS_THAT_ADD_UP
        if (
            is_sum
            and holds
            and not _are_different_amounts([inner[rest[each]] for each in (place, *found.parts)])
        ):
            totals.add(rest[place])
    return totals


def _continues_series(field: Field, inner: Sequence[Field], totals: set[int]) -> bool:
    """True for `2023` after `2021` and `2022`, which is no total even if it equals their sum."""
    parts = [other for at, other in enumerate(inner) if at not in totals]
    forms = [_form_of_header(other) for other in parts]
    return 2 * forms.count(_form_of_header(field)) > len(forms) and _form_of_header(field) is not None


def _form_of_header(field: Field) -> Hashable:
    """The same for the members of a series, and None for a header that is in none."""
    header = field.levels[-1] if field.levels else ""
    if any(map(str.isdigit, header)):
        return re.sub(r"\d+", "1", header)
    return "named period" if _is_period(header) else None


def _is_headed_as_total(field: Field, inner: Sequence[Field]) -> bool:
    """True for `Total` beside two or more parts, and for `Total sales` or `Year total` beside periods."""
    for depth, level in enumerate(field.levels):
        if mentions_total(level) or (_SAYS_AVERAGE(level) and level.count(" ") < 2):
            siblings = {
                other.levels[depth]
                for other in inner
                if len(other.levels) > depth and other.levels[:depth] == field.levels[:depth]
            }
            parts = [
                sibling for sibling in siblings if not mentions_total(sibling) and not _SAYS_AVERAGE(sibling)
            ]
            others = [part for part in parts if not (_is_period(part) or any(map(str.isdigit, part)))]
            are_a_series = len(parts) - len(others) >= _FEWEST_ALIKE * len(others)
            if len(parts) > 1 and (is_only_sum(level) or are_a_series):
                return True
    return False


def _are_different_amounts(fields: Sequence[Field]) -> bool:
    """True for `Revenue, Cost, Profit`, where none is a total, but not for `Sales, Web sales, Shop sales`."""
    headers = [field.levels[-1].lower() if field.levels else "" for field in fields]
    shared = set.intersection(*(set(_WORDS(header)) for header in headers))
    return not shared and all(is_about(header, "amount") for header in headers)
