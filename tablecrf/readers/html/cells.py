"""Walks a cell's elements for what a reader sees there."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from tablecrf.readers.css.cascade import Attributes, Cascade, State
from tablecrf.readers.css.defaults import HEADINGS, NEVER_SHOWN
from tablecrf.readers.html.content import BREAK, GAP, RAISE, CellReading, Content
from tablecrf.readers.symbols import as_shown
from tablecrf.readers.urls import resolve

# Elements whose children are not text of the cell.
_OPAQUE = frozenset(["img", "svg", "canvas", "input", "select", "textarea", "progress", "meter"])
_NOTABLE = _OPAQUE | HEADINGS | {"a", "button", "li", "dd", "hr", "i", "span"}
_EDGES = {"block": BREAK, "apart": GAP}
_SPACER = re.compile(r"(?:spacer|blank|clear|pixel|trans(?:parent)?|shim|1x1)\.(?:gif|png)", re.IGNORECASE)
# Such as `arrow_down.png`.
_FALL_PICTURE = re.compile(r"(?:down|decrease|minus|negative)(?!load)[^/]*$", re.IGNORECASE)
_FILE_NAME_END = 60


class InnerTable(NamedTuple):
    """What a table adds to the cell that holds it."""

    id: int | str
    text: str
    control: bool


class CellReader:
    def __init__(self, cascade: Cascade, base: str, nested: Mapping[int, InnerTable]) -> None:
        """`nested` has the tables read so far by `mem_id`, so inner tables must be read first."""
        self._cascade = cascade
        self._base = base
        self._nested = nested

    def read(self, cell: LexborNode, cell_state: State) -> CellReading:
        # The hottest loop of the reader, and without recursion, as pages nest deeper than Python may.
        content = Content()
        pieces, weights, child_state = content.pieces, content.weights, self._cascade.child
        open_elements: list[tuple[LexborNode | None, State, str | None]] = []
        node, state = cell.first_child, cell_state
        while node is not None or open_elements:
            if node is None:
                node, state, edge = open_elements.pop()
                if edge:
                    pieces.append(edge)
                continue
            text = node.text_content
            if text is not None:
                if state.is_plain:
                    pieces.append(text)
                    if length := len(text.strip()):
                        weights[state] = weights.get(state, 0) + length
                elif state.shows_text:
                    _add_special_text(content, text, state)
            elif (tag := node.tag) and tag not in NEVER_SHOWN:
                attributes = node.attributes
                inner = child_state(state, node, tag, attributes)
                if self._enters(content, node, tag, attributes, inner):
                    if edge := _EDGES.get(inner.flow):
                        pieces.append(edge)
                    open_elements.append((node.next, state, edge))
                    node, state = node.first_child, inner
                    continue
            node = node.next
        return content.finish(cell_state)

    def _enters(
        self, content: Content, node: LexborNode, tag: str, attributes: Attributes, state: State
    ) -> bool:
        """Note what the element is, and tell whether its children are to be read."""
        if state.flow == "none":
            return False
        if state.flow == "unseen":
            content.unseen = content.unseen or node.text()
            return False
        if state.flow == "faded":
            content.stand_ins.append(node.text(separator=" "))
            return False
        if (tag == "table" or "role" in attributes) and node.mem_id in self._nested:
            _add_table(content, self._nested[node.mem_id])
            return False
        content.may_mean_minus |= state.computed.may_mean_minus
        if tag not in _NOTABLE:
            return True
        if tag == "a":
            link = (attributes.get("href") or "").strip()
            content.links_within_page |= link.startswith("#")
            if link and link[0] != "#" and not link.lower().startswith("javascript:"):
                content.links.append(resolve(self._base, link))
        elif tag in ("i", "span"):
            if attributes and node.first_child is None:
                _add_icon(content, tag, attributes)
        elif tag in _OPAQUE:
            if not state.computed.invisible:
                _add_opaque(content, node, tag, attributes)
            return False
        else:
            content.control |= tag == "button"
            content.has_list |= tag in ("li", "dd")
            content.has_rule |= tag == "hr"
            content.heading |= tag in HEADINGS
        return True


def _add_special_text(content: Content, text: str, state: State) -> None:
    """A superscript, struck-out text, symbols, or text whose spaces and line breaks are kept."""
    text = as_shown(text, state.computed.font)
    if state.computed.raised:
        content.pieces += (RAISE, text, RAISE)
        return
    if state.computed.struck:
        content.struck += (len(content.pieces),)
    if state.computed.preformatted:
        text = text.replace(" ", "\xa0").replace("\n", BREAK)
    content.pieces.append(text)
    if length := len(text.strip()):
        content.weights[state] = content.weights.get(state, 0) + length


def _add_table(content: Content, table: InnerTable) -> None:
    content.pieces += (BREAK, table.text, BREAK)
    content.nested.append(table.id)
    content.control |= table.control


def _add_icon(content: Content, tag: str, attributes: Attributes) -> None:
    """An empty element that a style sheet draws a picture in."""
    label = attributes.get("aria-label") or attributes.get("title")
    if label or attributes.get("role") == "img":
        content.image = True
        content.stand_ins.append(label or "")
    elif tag == "i" or "icon" in (attributes.get("class") or ""):
        content.has_icon = True


def _add_opaque(content: Content, node: LexborNode, tag: str, attributes: Attributes) -> None:
    """A control or a picture. Its value or alt text stands in if the cell has no other text."""
    if tag in ("input", "select", "textarea"):
        if (attributes.get("type") or "").lower() != "hidden":
            content.control = True
            content.stand_ins.append(_control_value(node, tag, attributes))
        return
    if tag in ("progress", "meter"):
        content.stand_ins.append(node.text() or attributes.get("value") or "")
        return
    label = attributes.get("alt") or attributes.get("aria-label") or attributes.get("title") or ""
    if tag == "svg" and not label and (title := node.css_first("title")):
        label = title.text()
    if label.strip() or not _is_spacer(attributes):
        content.image = True
        content.stand_ins.append(label)
        content.may_mean_minus |= bool(_FALL_PICTURE.search((attributes.get("src") or "")[-_FILE_NAME_END:]))
        content.pieces.append(GAP)


def _is_spacer(attributes: Attributes) -> bool:
    if attributes.get("width") in ("0", "1") or attributes.get("height") in ("0", "1"):
        return True
    return bool(_SPACER.fullmatch((attributes.get("src") or "").rpartition("/")[2]))


def _control_value(node: LexborNode, tag: str, attributes: Attributes) -> str:
    """What a control has been filled in with. A button's caption or a default choice is no value."""
    if tag == "textarea":
        return node.text()
    if tag == "select":
        chosen = node.css_first("option[selected]")
        return chosen.text() if chosen else ""
    kind = (attributes.get("type") or "").lower()
    if kind in ("checkbox", "radio"):
        if "checked" in attributes:
            return "yes"
        # An empty box that cannot be ticked states a fact. One that can is waiting for the reader.
        return "no" if "disabled" in attributes else ""
    if kind in ("submit", "reset", "button", "image", "password", "file"):
        return ""
    return attributes.get("value") or ""
