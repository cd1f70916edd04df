"""Words from a table's markup that help to tell its kind. Stored models read them, so they are frozen."""

import re

from tablecrf.readers.html.outline import PageTable

_WORD = re.compile(r"[A-Z]?[a-z]{3,20}|[A-Z]{3,20}")
_MAX_WORDS = 12
_LONGEST_ROLE = 20
_ATTRIBUTES = (
    "border",
    "summary",
    "cellpadding",
    "cellspacing",
    "width",
    "height",
    "align",
    "bgcolor",
    "background",
)
_CHILDREN = ("caption", "thead", "tfoot", "colgroup")


def table_hints(table: PageTable) -> frozenset[str]:
    """Such as `class:wikitable`, `attr:border=0` and `in:form`."""
    attributes = table.node.attributes
    hints = {f"in:{name}" for name in table.around.inside}
    hints.update(f"class:{word}" for word in _words(attributes))
    if (parent := table.node.parent) is not None:
        hints.update(f"around:{word}" for word in _words(parent.attributes))
    hints.update(f"has:{child.tag}" for child in table.node.iter() if child.tag in _CHILDREN)
    for name in _ATTRIBUTES:
        if name in attributes:
            value = attributes[name]
            hints.add(f"attr:{name}={value}" if value in ("0", "100%") else f"attr:{name}")
    if role := attributes.get("role"):
        hints.add(f"role:{role.strip().lower()[:_LONGEST_ROLE]}")
    return frozenset(hints)


def _words(attributes: dict[str, str | None]) -> list[str]:
    names = f"{attributes.get('class') or ''} {attributes.get('id') or ''}"
    return [word.lower() for word in _WORD.findall(names)[:_MAX_WORDS]]
