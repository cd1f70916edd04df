"""Tables inside comments, which some sites reveal with a script."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from tablecrf.readers.css.defaults import COMMENT_TAG

_COMMENT = re.compile(r"<!--((?:[^-]++|-(?!->))*+)")
_TABLE = re.compile(r"<table[\s>]", re.IGNORECASE)
_TABLE_END = re.compile(r"</table", re.IGNORECASE)


def comments_with_tables(tree: LexborHTMLParser, text: str) -> list[LexborNode]:
    if tree.root is None or not any(map(_holds_table, _COMMENT.findall(text))):
        return []
    nodes = (tree.root.parent or tree.root).traverse()
    return [node for node in nodes if node.is_comment_node and _holds_table(node.comment_content or "")]


def _holds_table(comment: str) -> bool:
    """Half a table, or one for Internet Explorer alone, does not count."""
    start = _TABLE.search(comment)
    return bool(start and _TABLE_END.search(comment, start.end())) and not comment.startswith("[if")


def reveal(tree: LexborHTMLParser, comment: LexborNode) -> None:
    """Parse a comment's markup into the page, where the page's style and headings apply to it."""
    holder: LexborNode | None = tree.create_node(COMMENT_TAG)
    assert holder is not None
    if comment.parent is not None and comment.parent.is_element_node:
        comment.insert_before(holder)
        holder = comment.prev
    elif tree.root is not None:
        tree.root.insert_child(holder)
        holder = tree.root.last_child
    if holder is not None:
        holder.inner_html = comment.comment_content or ""
