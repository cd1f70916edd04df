"""Cues for the rows of figures in the tree: what each stands over or closes, and how its figures fit that."""

from bisect import bisect_right
from collections import Counter
from math import log2

from tablecrf.features.profile import Profile, Tokens, share_bin, size_bin
from tablecrf.figures.agreement import ADDS_UP, Relation
from tablecrf.tree.children import outermost
from tablecrf.tree.lines import Line, Lines
from tablecrf.values.words import says_of_which, says_rate

_COMPARED_ROWS = 60
_SUM_GRADES = (5, 14)
"""The bits from which a sum has the grades 1 and 2. Chosen by eye."""
_EMPHASIS = 5
_HOLDS_PARTS = ADDS_UP | {Relation.WHOLE, Relation.OVERLAP}
_WHOLE_NAMES = ("total_only", "total_first", "all_only", "all_first", "unnamed")
_SHORTEST_LIST = 6


def _decisive(token: str, holds: bool) -> Tokens:
    return emphasised(token) if holds else ()


def emphasised(token: str) -> Tokens:
    """A cue that should outweigh a hundred weak ones. Repeated, it gains weight at less cost to the fit."""
    return (token,) * _EMPHASIS


class ParentCues:
    def __init__(self, lines: Lines, profile: Profile) -> None:
        self._lines, self._profile = lines, profile
        self._rows = [line for line in lines if line.has_figures]
        self._relations = {line: lines.relation(line, line.parts) for line in self._rows if line.parts}
        self._parents = [line for line in self._rows if line.children]
        self._top = [line for line in lines if line.parent is None]
        self._counted = {
            part for line in self._rows if line.closes for part in line.parts if self._adds_up(line)
        }

    def _is_added_up_below(self, line: Line) -> bool:
        return any(
            found.closes and line.place in found.parts for found in self._profile.figures.sums.values()
        )

    def _adds_up(self, line: Line) -> bool:
        return self._relations.get(line) in ADDS_UP

    def _graded(self, line: Line) -> str:
        """The row's relation to its parts. A sum is graded by how far it is beyond chance in such a table."""
        relation = self._relations.get(line, Relation.UNKNOWN)
        if relation is not Relation.SUM:
            return relation
        bits = self._lines.agreement(line, line.parts).bits - log2(len(self._rows))
        return f"{relation}{bisect_right(_SUM_GRADES, bits)}"

    def cues(self) -> dict[int, Tokens]:
        # What the other parents show counts for each, so that like rows get like labels.
        by_evidence = Counter((line.evidence, self._adds_up(line)) for line in self._parents)
        by_parent = Counter((line.parent, self._adds_up(line)) for line in self._parents)
        siblings = Counter(line.parent for line in self._rows)
        memo_items = self._memo_items()
        cues: dict[int, Tokens] = {}
        for before, line in zip([None, *self._rows], self._rows):
            word = self._profile.keywords[line.at].partition("_")[0]
            is_sum = bool(line.children) and self._adds_up(line)
            sum_siblings = share_bin(by_parent[line.parent, True] - is_sum, siblings[line.parent] - 1)
            if line.children:
                sums, others = by_evidence[line.evidence, True], by_evidence[line.evidence, False]
                peers = share_bin(sums - is_sum, sums + others - 1) if sums + others > 1 else "alone"
                tokens = self._parent(line, word, peers, sum_siblings)
            elif line.closes:
                tokens = self._closing(line, word, before)
            else:
                above = self._relations.get(line.parent, "none") if line.parent else "none"
                tokens = (
                    f"leaf|parent={above}|{word}",
                    f"leaf|sum_siblings={sum_siblings}|tried={line.is_total}",
                )
            opens = line.number == 0 or not self._lines[line.number - 1].has_figures
            if (opens or line.is_total) and not line.children and not line.closes:
                tokens += self._against_following(line, word, is_first=before is None)
            if line in memo_items:
                tokens += emphasised("evident=of_which_after_total")
            cues[line.at] = (*tokens, f"in_a_total={line in self._counted}|{word}")
        return cues

    def _memo_items(self) -> list[Line]:
        """The `of which` rows below the total of a whole list. They count some of its records again."""
        last = next((line for line in reversed(self._rows) if line.closes and self._adds_up(line)), None)
        if last is None or len(last.parts) < max(_SHORTEST_LIST, len(self._rows) / 2):
            return []
        rest = self._lines[last.number + 1 :]
        return list(rest) if rest and says_of_which(rest[0].label) else []

    def _parent(self, line: Line, word: str, peers: str, sum_siblings: str) -> Tokens:
        relation = self._graded(line)
        is_sole = self._top == [line]
        return (
            f"parent={relation}",
            f"parent={relation}|by={line.evidence}",
            f"parent={relation}|parts={size_bin(min(len(line.parts), 4))}",
            f"parent={relation}|{word}",
            f"parent={relation}|peers={peers}",
            f"parent={relation}|sole={is_sole}",
            f"parent|sole={is_sole}|{word}",
            f"parent|peers={peers}|by={line.evidence}",
            f"parent={relation}|by={line.evidence}|peers={peers}",
            *_decisive(f"evident=parent|by={line.evidence}", relation == "sum2"),
            *_decisive(f"evident=named_parent|{word}", word != "none" and self._adds_up(line)),
            f"parent|sum_siblings={sum_siblings}",
        )

    def _closing(self, line: Line, word: str, before: Line | None) -> Tokens:
        relation = self._graded(line)
        follows = (
            self._profile.keywords[before.at].partition("_")[0] if before and before.closes else "record"
        )
        makeups = self._profile.makeups
        is_emptier = bool(line.parts) and makeups[line.at].filled < makeups[line.parts[-1].at].filled
        is_last_in_group = line.parent is not None and line.parent.children[-1] is line
        tokens = (
            f"closes={relation}|{word}",
            f"closes={relation}|parts={size_bin(min(len(line.parts), 4))}|named={word != 'none'}",
            f"closes={relation}|ends_group={is_last_in_group}",
            f"closes|after={follows}|{word}",
            f"closes={relation}|emptier={is_emptier}",
            *_decisive("evident=named_sum", word == "total" and relation.startswith(Relation.SUM)),
        )
        if before and before.closes and word != "none":
            if not self._adds_up(line) and self._is_added_up_below(line):
                # `Total other` adds up nothing here, and is itself an item of the next total.
                return tokens
            # `Total: Search` after `Total: Account` is another way to count the same records.
            is_twin = before.label.split()[:1] == line.label.split()[:1]
            return (
                *tokens,
                f"closes|twin={is_twin}|{word}",
                *_decisive("evident=twin", is_twin and word == "total"),
            )
        return tokens

    def _against_following(self, line: Line, word: str, *, is_first: bool) -> Tokens:
        """A row that opens a table or a section may stand for all of it, as a nation above its regions."""
        stop = line.parent.children[-1].number + 1 if line.parent else len(self._lines)
        rest = list(outermost(self._lines, line.number + 1, min(stop, line.number + 4 * _COMPARED_ROWS)))
        if len(rest) == 1 and rest[0].parts:
            rest = rest[0].parts
        relation = self._lines.relation(line, rest) if len(rest) > 1 else "alone"
        emphasis = self._profile.emphasis[line.at]
        # Shares of a count are smaller than it, but are not its parts.
        following = self._lines[line.number + 1 : line.number + 3]
        rates_follow = any(says_rate(other.label) or "100" in other.row.texts for other in following)
        keyword = self._profile.keywords[line.at] if line.label else "unnamed"
        holds_rest = relation in _HOLDS_PARTS and not rates_follow
        return (
            *_decisive(f"evident=over_rest|{keyword}", holds_rest and keyword in _WHOLE_NAMES),
            f"over_rest={relation}|first={is_first}|{word}",
            f"over_rest={relation}|first={is_first}|{emphasis}",
            f"over_rest={relation}|rates_follow={rates_follow}|{word}",
            f"over_rest={relation}|rates_follow={rates_follow}|{self._profile.keywords[line.at]}",
            f"over_rest={relation}|rows={size_bin(min(len(rest), 16))}",
        )
