"""An element's place among its siblings, found once a parent so that `:nth-child` stays linear."""

from collections import OrderedDict
from collections.abc import Callable

from selectolax.lexbor import LexborNode

from tablecrf.readers.css import work

_FAMILIES_KEPT = 512


class Family:
    """The child elements of one parent."""

    def __init__(self, members: list[LexborNode]) -> None:
        self.members = members
        self.places = {member.mem_id: at for at, member in enumerate(members)}
        self.first_matches: dict[object, int] = {}
        self._by_tag: dict[str | None, Family] = {}

    def of_type(self, tag: str | None) -> "Family":
        if not self._by_tag:
            groups: dict[str | None, list[LexborNode]] = {}
            for member in self.members:
                groups.setdefault(member.tag, []).append(member)
            self._by_tag = {name: Family(members) for name, members in groups.items()}
        return self._by_tag[tag]


class Siblings:
    def __init__(self, spend: Callable[[int], None], *, quirks: bool) -> None:
        self.spend = spend
        self.quirks = quirks
        self._families: OrderedDict[int, Family] = OrderedDict()
        self._last = Family([])

    def place(self, node: LexborNode) -> tuple[Family, int]:
        """The element's family, and its place there from 0."""
        at = self._last.places.get(node.mem_id)
        if at is None:
            self._last = self._family(node)
            at = self._last.places[node.mem_id]
        return self._last, at

    def _family(self, node: LexborNode) -> Family:
        parent = node.parent
        if parent is None:
            return Family([node])
        key = parent.mem_id
        family = self._families.get(key)
        if family is not None:
            self._families.move_to_end(key)
            return family
        family = self._families[key] = Family([child for child in parent.iter() if child.is_element_node])
        self.spend(work.listing_siblings(family.members))
        if len(self._families) > _FAMILIES_KEPT:
            self._families.popitem(last=False)
        return family
