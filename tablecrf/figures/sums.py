"""The one search for sums: which rows are the result of others, and of which.

It works in rounds, the surest sums first. Once a sum is taken, its parts leave the search and its result
stands for them, so that the next round finds the totals of totals. A row is the result of at most one sum and
a part of at most one, so a sum by chance loses to the true one that counts the same rows.

The weights here were set by how many of the corpus's totals, and how few of its records, get a sum.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from math import log2

from tablecrf.figures.agreement import agreement, nearness, sum_agreement
from tablecrf.figures.looks import Look, ends_in_a_result, lead
from tablecrf.figures.numbers import Numbers
from tablecrf.figures.recounts import cross_sums, means
from tablecrf.figures.result import Kind, Sum
from tablecrf.figures.sieve import ANY_SIGNS, Proposal, Query, Sieve

_STRONG, _FAIR, _WEAK = _PHASES = 16, 9, 3
"""The score that a sum needs in each phase of the search. A score is its bits, and more for its marks."""
_MOST_SCORE: dict[Kind, float] = {"sum": 24, "difference": 15, "copy": 8.5, "near": 8}
"""So plain sums are taken first. Among those that are beyond doubt, the inner ones go before the outer."""
_LEAST_SHARE: dict[Kind, float] = {"sum": 0.2, "difference": 0.2, "copy": 0.7, "near": 0.6}
_BITS_OF_A_MARK, _BITS_OF_A_LABEL = 2.5, 4
_BITS_IN_THE_ALPHABET = 8
"""What speaks against the sum of a row that has its place in an alphabetical list."""
_MOST_VOUCHED_BITS = 12
_BITS_OF_A_RUN_FROM_THE_TOP = 5
# These only bound the work.
_MOST_ROUNDS, _MOST_SEQUENCES = 6, 12


def find_sums(
    numbers: Numbers,
    looks: Sequence[Look],
    tried: Iterable[int],
    names: Sequence[str] = (),
    *,
    are_totals: bool = False,
) -> dict[int, Sum]:
    """For each of the `tried` rows that is a result of others, that sum. `names` are the rows' labels.

    Less evidence is needed of what rows add up, once it is known that they `are_totals`.
    """
    rows = sorted(set(tried).intersection(numbers.filled_rows))
    if len(numbers.filled_rows) < 2 or not rows:
        return {}
    search = _Search(numbers, looks, rows, names, are_totals)
    search.run()
    sums = search.sums
    if are_totals:
        return sums
    search.vouch_for_inner_sums()
    others = [*cross_sums(numbers, search.sieve, sums, rows, names), *means(numbers, looks, sums, rows)]
    for found in sorted(others, key=lambda found: -found.agreement.bits):
        to_beat = sums[found.row].agreement.bits + _FAIR if found.row in sums else _WEAK
        if found.agreement.bits >= to_beat and (
            found.closes or not search.is_statement(found.row, found.parts)
        ):
            sums[found.row] = found
    search.vouch_for_neighbours()
    # Rows can be counted again in so many ways that a weak such sum, of a row like any other, is chance.
    return {
        row: found
        for row, found in sums.items()
        if found.kind != "cross" or found.agreement.is_convincing or looks[row].is_marked
    }


class _Search:
    def __init__(
        self,
        numbers: Numbers,
        looks: Sequence[Look],
        tried: list[int],
        names: Sequence[str],
        are_totals: bool,
    ) -> None:
        self.numbers, self.looks, self.are_totals = numbers, looks, are_totals
        self.tried = dict.fromkeys(tried)
        self.sieve = Sieve(numbers)
        self.sums: dict[int, Sum] = {}
        self.whole_of: dict[int, Sum] = {}
        """For each part, the sum that counts it."""
        self.open = numbers.filled_rows
        """The rows that are no part yet."""
        listed = [names[row].casefold() for row in self.open if names and not looks[row].is_marked]
        self.is_alphabetical = len(listed) > 3 and listed == sorted(set(listed)) and listed[0][:1].isalpha()
        self._judged: dict[Hashable, Sum | None] = {}

    def run(self) -> None:
        # In a long table, sums that have few bits come by chance in their hundreds.
        least = 0 if self.are_totals else log2(len(self.open)) - 4
        candidates = self._candidates()
        for threshold in _PHASES:
            for _ in range(_MOST_ROUNDS):
                if not self._take_all(found for score, found in candidates if score >= max(threshold, least)):
                    break
                self.open = [row for row in self.open if row not in self.whole_of]
                candidates = self._candidates()

    def _candidates(self) -> list[tuple[float, Sum]]:
        """Each with its score, the likeliest first."""
        rows = [row for row in self.tried if row not in self.sums and self._has_room(row)]
        sequences = self._sequences()
        proposals = self.sieve.runs(sequences, self._queries(sequences, rows))
        found = [self._judge(each, "sum" if len(each.parts) > 1 else "copy") for each in proposals]
        edges = {row: bisect_left(self.open, row) for row in rows if self._may_be_a_difference(row)}
        found += [self._judge(each, "difference") for each in self.sieve.differences(self.open, edges)]
        scored = [(self._score(each), each) for each in found if each and not self._is_backwards(each)]
        return sorted(scored, key=_precedence)

    def _has_room(self, row: int) -> bool:
        """False for a part that stands between others, and so has no parts of its own."""
        whole = self.whole_of.get(row)
        if whole is None:
            return True
        return any(near != whole.row and self.whole_of.get(near) is not whole for near in (row - 1, row + 1))

    def _sequences(self) -> list[list[int]]:
        """A run is of open rows, or of those that are alike in one way. That lets it skip `of which` rows."""
        looks, texts = set(self.looks), self.numbers.texts[0]
        levels = {look: round(look.level) for look in looks}
        marks = {look: (look.emphasis, look.word == "total") for look in looks}
        traits: list[Sequence[Hashable]] = [
            [levels[self.looks[row]] for row in self.open] if len(set(levels.values())) > 1 else (),
            [marks[self.looks[row]] for row in self.open] if len(set(marks.values())) > 1 else (),
            [row in self.sums for row in self.open] if self.sums else (),
            ["%" in texts[row] for row in self.open] if "%" in "".join(texts) else (),
        ]
        alike: defaultdict[Hashable, list[int]] = defaultdict(list)
        for number, trait in enumerate(traits):
            for row, value in zip(self.open, trait):
                alike[number, value].append(row)
        in_order = sorted(alike.values(), key=lambda rows: rows[0])
        distinct = dict.fromkeys(tuple(rows) for rows in (self.open, *in_order) if len(rows) > 1)
        return list(map(list, distinct))[:_MOST_SEQUENCES] or [self.open]

    def _queries(self, sequences: list[list[int]], rows: list[int]) -> list[Query]:
        leading = [row for row, found in self.sums.items() if found.kind == "sum" and not found.closes]
        queries = []
        for number, sequence in enumerate(sequences):
            queries += [
                Query(row, number, bisect_left(sequence, row), -1) for row in rows if row > sequence[0]
            ]
            for row in rows + leading:
                edge = bisect_right(sequence, row)
                # Parts begin right below their total, though they may end some way above it.
                if edge < len(sequence) and self._open_between(row, sequence[edge]) <= 1:
                    queries.append(Query(row, number, edge, 1))
        return queries

    def _open_between(self, one: int, other: int) -> int:
        return bisect_left(self.open, max(one, other)) - bisect_right(self.open, min(one, other))

    def _may_be_a_difference(self, row: int) -> bool:
        """Signs give so many ways to reach a figure that the row must look like a result, or follow one."""
        edge = bisect_left(self.open, row)
        if edge < 2:
            return False
        if self.are_totals or self.looks[row].is_marked or self._lead(row, self.open[edge - 1]) > 0:
            return True
        above = self.open[max(edge - ANY_SIGNS, 0) : edge - 1]
        return any(other in self.sums and self.sums[other].closes for other in above)

    def _judge(self, proposal: Proposal, kind: Kind) -> Sum | None:
        """Most proposals come again in each round."""
        key = proposal.row, proposal.parts[0], proposal.parts[-1], len(proposal.parts), kind
        if key not in self._judged:
            self._judged[key] = self._as_sum(proposal, kind)
        return self._judged[key]

    def _as_sum(self, proposal: Proposal, kind: Kind) -> Sum | None:
        row, parts, expected = proposal
        evidence = agreement(self.numbers, row, expected, parts)
        if kind == "sum" and not evidence.is_convincing:
            near = nearness(self.numbers, row, expected, parts)
            if near.bits > evidence.bits:
                kind, evidence = "near", near
        found = Sum.of(row, parts, kind, evidence)
        skips_rows = self._open_between(row, found.reach) >= len(parts)
        if evidence.share < _LEAST_SHARE[kind] or (kind == "copy" and skips_rows):
            return None
        # Each choice of a length, of rows to skip and of a sign was one more chance to agree.
        cost = log2(len(parts)) + skips_rows
        if parts[0] == self.numbers.filled_rows[0]:
            cost = min(cost, _BITS_OF_A_RUN_FROM_THE_TOP)
        if kind == "difference":
            cost += min(len(parts), ANY_SIGNS) - 1
        if self.is_alphabetical and not self.looks[row].is_marked and len(parts) < len(self.open) - 1:
            cost += _BITS_IN_THE_ALPHABET
        return found._replace(agreement=evidence.plus(-cost))

    def _score(self, found: Sum) -> float:
        marks = self._lead(found.row, found.reach)
        score = found.agreement.bits + _BITS_OF_A_MARK * marks + _BITS_OF_A_LABEL * self.are_totals
        if self.are_totals and found.agreement.share == 1:
            score = max(score, _WEAK)
        elif found.kind in ("difference", "copy") and score < _FAIR:
            score -= _WEAK
        # Of two rows that are copies of a third, the more marked goes first.
        return min(score, _MOST_SCORE[found.kind]) + (marks / 10 if found.kind == "copy" else 0)

    def _lead(self, row: int, other: int) -> int:
        if self.are_totals and other not in self.tried:
            return 2
        return lead(self.looks[row], self.looks[other], is_above=row < other)

    def _is_backwards(self, found: Sum) -> bool:
        """True if one of the parts is more likely to be the result, as `Gross profit` is beside `Sales`."""
        row, parts = found.row, found.parts
        if found.kind == "copy":
            return self._lead(row, parts[0]) + self._follows_habit(found) <= 0
        if found.kind != "difference":
            return not found.closes and row not in self.sums and self.is_statement(row, parts)
        first, rest = parts[0], [*parts[1:], row]
        if first in self.sums and self.sums[first].closes:
            return False
        is_plain_sum = sum_agreement(self.numbers, first, rest).share >= found.agreement.share
        return is_plain_sum and first in self.tried and not self.is_statement(first, rest)

    def _follows_habit(self, copy: Sum) -> bool:
        """True if the table's sums stand on the same side of their parts as this copy of one row."""
        alike = sum(found.kind == "sum" and found.closes == copy.closes for found in self.sums.values())
        return alike >= max(2, 0.75 * len(self.sums), len(self.numbers.filled_rows) / 12)

    def is_statement(self, first: int, others: Sequence[int]) -> bool:
        """Where a row is the sum of others below it: true if the last of those is the result instead."""
        looks = [self.looks[row] for row in others]
        return others[-1] in self.tried and ends_in_a_result(
            self.looks[first], looks, others[-1] in self.sums
        )

    def _take_all(self, candidates: Iterable[Sum]) -> bool:
        """False if none is taken."""
        new: set[int] = set()
        for found in candidates:
            # A total of new subtotals that is off in some columns may lack a row, which the next round sees.
            must_wait = found.agreement.share < 1 and not new.isdisjoint(found.parts)
            if not must_wait and self._take(found):
                new.add(found.row)
        return bool(new)

    def _take(self, found: Sum) -> bool:
        """False if it no longer fits the sums that are taken."""
        row, known = found.row, self.sums.get(found.row)
        if any(part in self.whole_of for part in found.parts) or not self._nests(found):
            return False
        if known and (known.closes or found.kind != "sum" or found.parts[0] < known.reach):
            return False
        self.sums[row] = known._replace(reach=found.reach) if known else found
        self.whole_of.update(dict.fromkeys(found.parts, found))
        return True

    def _nests(self, found: Sum) -> bool:
        """The parts of a part lie between it and its neighbours in the whole, and are not that whole."""
        whole = self.whole_of.get(found.row)
        low, high = sorted((found.row, found.reach))
        if whole and sum(low <= other <= high for other in (*whole.parts, whole.row)) > 1:
            return False
        while whole and whole.row not in found.parts:
            whole = self.whole_of.get(whole.row)
        return whole is None

    def vouch_for_neighbours(self) -> None:
        """Subtotals that each begin where the last has ended had no choice of their length."""
        closing = {row: found for row, found in self.sums.items() if found.closes and len(found.parts) > 2}
        chained = [(found.reach - 1, row) for row, found in closing.items() if found.reach - 1 in closing]
        for row in {row for pair in chained for row in pair} if len(chained) > 1 else ():
            found = closing[row]
            self.sums[row] = found._replace(agreement=found.agreement.plus(2 * log2(len(found.parts))))
            # A row that is counted beside its own parts has them by chance.
            for part in self.sums.keys() & found.parts if found.kind == "cross" else ():
                if self.sums[part].reach in found.parts:
                    del self.sums[part]

    def vouch_for_inner_sums(self) -> None:
        """A total that counts a row in place of that row's parts shows that they are its parts."""
        for row, found in self.sums.items():
            whole = self.whole_of.get(row)
            if (
                whole
                and whole.kind == "sum"
                and whole.agreement.is_convincing
                and found.agreement.share >= 0.5
            ):
                # Parts beyond the total's reach may just lie outside it.
                is_inside = min(whole.row, whole.reach) < found.reach < max(whole.row, whole.reach)
                bits = min(whole.agreement.bits, _MOST_VOUCHED_BITS) / (1 if is_inside else 2)
                self.sums[row] = found._replace(agreement=found.agreement.plus(bits))


def _precedence(candidate: tuple[float, Sum]) -> tuple[float, bool, int, int]:
    """Of sums with one score, those that agree in every column go first, and then the short ones."""
    score, found = candidate
    return -score, found.agreement.share < 1, abs(found.reach - found.row), found.row
