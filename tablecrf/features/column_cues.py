"""Cues from how a row's cells agree with the rest of their columns, and from rows that repeat."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import compress
from operator import eq

from tablecrf.features.profile import Profile, Tokens, share_bin
from tablecrf.grid import Row
from tablecrf.values import content
from tablecrf.values.content import broad_types

_SAMPLE_ROWS = 200
_HEADER_ROWS = 8
_NOTHING = bytes([content.EMPTY, content.SIGN, content.MISSING])


def column_cues(profile: Profile) -> Iterator[Tokens]:
    contents = [*map(profile.contents.__getitem__, profile.positions), b""]
    body = [at for at, zone in enumerate(profile.zones) if zone in ("first", "body", "last", "list")]
    sample = body[:: len(body) // _SAMPLE_ROWS + 1]
    usual = usual_contents([profile.own_contents[at] for at in sample])
    repeated = [_repeated(column) for column in zip(*(profile.rows[at].texts for at in sample))]
    head = _head_rows(profile)
    for at in profile.described:
        row, makeup, zone = profile.rows[at], profile.makeups[at], profile.zones[at]
        if makeup.filled <= 1:
            yield ()
            continue
        tokens = _agreement(profile.own_contents[at], usual, makeup.first, zone)
        if zone != "body" or not makeup.has_figures or at < _HEADER_ROWS:
            known = sum(map(frozenset.__contains__, repeated, row.texts))
            tokens += (f"recurring_values={min(known, 2)}|{zone}",)
            tokens += _against_next(contents[at], contents[at + 1], zone)
            tokens += _shared_texts(profile.rows, at, zone)
            tokens += _echo(row.texts, [texts for earlier, texts in head if earlier < at], makeup.form)
        yield tokens


def usual_contents(rows: Sequence[bytes]) -> bytes:
    """The commonest content of each column, not counting cells that hold nothing."""
    width, cells = len(rows[0]) if rows else 0, b"".join(reversed(rows))
    columns = [cells[at::width].translate(None, _NOTHING) for at in range(width)]
    return bytes([max(dict.fromkeys(each), key=each.count) if each else content.EMPTY for each in columns])


def _repeated(column: Sequence[str]) -> frozenset[str]:
    ordered = sorted(filter(None, column))
    return frozenset(compress(ordered, map(eq, ordered, ordered[1:])))


def _head_rows(profile: Profile) -> list[tuple[int, list[str]]]:
    rows = [at for at, zone in enumerate(profile.zones[:50]) if zone in ("opening", "head")]
    return [(at, profile.rows[at].texts) for at in rows[:_HEADER_ROWS]]


@lru_cache(maxsize=1 << 12)
def _agreement(own: bytes, usual: bytes, first: int, zone: str) -> Tokens:
    pairs = [
        (mine, theirs, chr(my_type), chr(their_type))
        for mine, theirs, my_type, their_type in zip(own, usual, broad_types(own), broad_types(usual))
        if mine not in _NOTHING and theirs != content.EMPTY
    ]
    typed = [(mine, theirs) for _, _, mine, theirs in pairs if theirs != "t"]
    words = share_bin(sum(mine == "t" for mine, _ in typed), len(typed)) if typed else "untyped"
    agree = share_bin(sum(mine == theirs for mine, theirs in typed), len(typed)) if typed else "untyped"
    exact = share_bin(sum(mine == theirs for mine, theirs, _, _ in pairs), len(pairs))
    wordy = [
        mine for mine, theirs in zip(own[first + 1 :], broad_types(usual)[first + 1 :]) if theirs in b"tcd"
    ]
    return (
        f"words_in_typed_columns={words}",
        f"words_in_typed_columns={words}|{zone}",
        f"types_agree={agree}|{zone}",
        f"contents_agree={exact}",
        f"contents_agree={exact}|{zone}",
        f"text_columns_empty={share_bin(wordy.count(content.EMPTY), len(wordy))}|{zone}",
    )


@lru_cache(maxsize=1 << 12)
def _against_next(sorts: bytes, after: bytes, zone: str) -> Tokens:
    pairs = [pair for pair in zip(broad_types(sorts), broad_types(after)) if ord(".") not in pair]
    above_values = sum(mine == ord("t") != theirs for mine, theirs in pairs)
    alike = share_bin(sum(mine == theirs != content.EMPTY for mine, theirs in zip(sorts, after)), len(pairs))
    return f"words_above_values={share_bin(above_values, len(pairs))}|{zone}", f"like_next={alike}|{zone}"


def _shared_texts(rows: list[Row], at: int, zone: str) -> Tokens:
    """Records share values with their neighbours, and a row of units says one thing all along."""
    own = [text or None for text in rows[at].own_texts()]
    below = sum(map(eq, own, rows[at + 1].own_texts())) if at + 1 < len(rows) else 0
    cells = list(filter(None, own))
    uniform = len(cells) > 2 and len(set(cells[1:])) == 1
    return f"shares_with_next={min(below, 2)}|{zone}", f"uniform={uniform}|{zone}"


def _echo(texts: list[str], earlier_head: list[list[str]], form: str) -> Tokens:
    """How much of the row repeats a row from the head of the table."""
    filled = len(texts) - texts.count("")
    wanted = [text or None for text in texts]
    same = max((sum(map(eq, wanted, other)) for other in earlier_head), default=0)
    return (f"repeats_head={share_bin(same, filled)}", f"repeats_head|{form}") if same else ()
