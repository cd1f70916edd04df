"""Logarithmic binning: `c` cells of a row of `r` become the pair (a, b)."""

from typing import NamedTuple


class Bin(NamedTuple):
    a: int
    from_full_side: bool
    """The minus mark on `a`. It is not a sign: 0 and 0⁻ are different bins."""
    b: int

    def __str__(self) -> str:
        return f"({self.a}{'⁻' if self.from_full_side else ''}, {self.b})"


def log_bin(c: int, r: int) -> Bin:
    # n.bit_length() is floor(log2(n) + 1), and 0 for 0, without rounding errors.
    b = r.bit_length() - 1
    if c <= r / 2:
        return Bin(c.bit_length(), False, b)
    return Bin((r - c).bit_length(), True, b)
