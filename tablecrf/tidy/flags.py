"""`--flags`: a column for the letters and signs that qualify or withhold an official figure."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tablecrf.options import Options
from tablecrf.schema.draft import Draft, Field
from tablecrf.schema.typed_fields import type_fields
from tablecrf.tidy.fields import beside, with_fields
from tablecrf.values import currencies
from tablecrf.values.marks import NOTE_SIGNS

# Not numbered footnotes, nor a dash or `n/a`, which say nothing that NULL does not.
_FLAG = re.compile(
    r"(?:: ?)?[(\[]?(?P<flag>[^\W\d_]{1,3}(?:,? ?[a-z]\b)*|┴"
    rf"|low|est\.?|prov\.?|rev\.?|[{NOTE_SIGNS}]{{1,3}})[)\]]?"
    r"|(?P<dots>\.{2,3}|…|:)"
)
_NOT_FLAGS = currencies.SPELLINGS | {"na", "NA", "nan", "NaN"}


def with_flags(draft: Draft, options: Options) -> Draft:
    """After each column of numbers that has flags, a column of those. They stay among the marks too."""
    fields: list[Field] = []
    for field, typed in zip(draft.fields, type_fields(draft, options).cells):
        fields.append(field)
        if typed.type not in ("integer", "decimal"):
            continue
        raised = [(at, mark) for at, extra in field.extras.items() for mark in extra.marks]
        texts = _flags_by_cell([*typed.marks, *raised], draft.height)
        if any(texts):
            flags = beside(field, "flag", texts, "the flags")
            fields.append(replace(flags, given_name="flag") if field.made_name == "value" else flags)
    return with_fields(draft, fields)


def _flags_by_cell(marks: Sequence[tuple[int, str]], height: int) -> list[str]:
    texts = [""] * height
    for at, mark in marks:
        found = _FLAG.fullmatch(mark)
        if found and mark not in _NOT_FLAGS:
            texts[at] = f"{texts[at]} {found['flag'] or found['dots']}".lstrip()
    return texts
