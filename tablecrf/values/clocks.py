"""Times of day: `14:05`, `2:05:09.5 pm`, `14h05`, `14時05分`, with or without a time zone."""

import re
from datetime import time, timedelta
from typing import NamedTuple

_ZONE_NAMES = (
    r"Z|UTC?|GMT|[ECMP][SD]?T|AK[SD]T|[CEW]ES?T|MES?Z|A[CEW][SD]T|NZ[SD]T|[ABHIJK]ST|BRT|MSK|SGT|HKT"
)
_CLOCK = re.compile(
    r"(?<![1:])(?<!1[.+])(?:(?P<lead>午前|午後|上午|下午|오전|오후) ?)?(?P<hour>11?)"
    r"(?:(?::| ?h ?|\.(?=11 ?(?:[ap]\.?m|uhr))|[時时시] ?)(?P<minute>11)"
    r"(?:(?::|[分분] ?)(?P<second>11)(?:[.,](?P<fraction>1{1,9}))?[秒초]?|[分분])?)?"
    r" ?(?:(?P<half>[ap])\.? ?m\.?|(?P<word>uhr|uur|h|hr?s\.?))?"
    rf"(?: ?(?P<zone>(?-i:{_ZONE_NAMES})|(?:UTC|GMT)?[-+]11(?::?11)?|(?:UTC|GMT)[-+]1))?\Z",
    re.IGNORECASE,
)
_AFTERNOON = ("p", "午後", "下午", "오후")
_MICROSECOND_DIGITS = 6
_OFFSET = re.compile(r"(?:UTC|GMT)?([-+])(\d\d?):?(\d\d)?")


class Clock(NamedTuple):
    """Where the parts of a time are. It holds for every text of the same pattern."""

    start: int
    hour: slice
    minute: slice
    second: slice
    fraction: slice
    zone: slice
    noon: int | None
    """On a 12-hour clock, the hours to add: 0 or 12."""
    certain: bool
    """It has `pm`, `Uhr` or a zone, so it is no duration or score."""

    def read(self, text: str) -> time:
        """Raises ValueError for a time that does not exist, or is finer than a microsecond."""
        hour, fraction = int(text[self.hour]), text[self.fraction].rstrip("0")
        if self.noon is not None and hour <= 12:
            hour = hour % 12 + self.noon
        elif self.noon == 0:
            raise ValueError(text)  # `14:00 pm` says it twice, but `14:00 am` is no time.
        if len(fraction) > _MICROSECOND_DIGITS:
            raise ValueError(text)
        microsecond = int(fraction.ljust(_MICROSECOND_DIGITS, "0")) if fraction else 0
        return time(hour, int(text[self.minute] or 0), int(text[self.second] or 0), microsecond)


def find_clock(pattern: str) -> Clock | None:
    """The time that a pattern ends with."""
    found = _CLOCK.search(pattern)
    if not found:
        return None
    half, zone = found["half"] or found["lead"], found["zone"] or ""
    word = (found["word"] or "").lower()
    if not (found["minute"] or half or word == "uhr"):
        return None
    # On its own, 09:00-17:00 is a range and not a time with an offset.
    is_timestamp = (found.start() and found["second"]) or "T1" in pattern
    if zone.startswith("-") and not is_timestamp:
        return None
    hour, minute, second, fraction, place = (
        slice(*found.span(part)) for part in ("hour", "minute", "second", "fraction", "zone")
    )
    noon = None
    if half:
        noon = 12 if half.lower() in _AFTERNOON else 0
    certain = bool(half or zone or word in ("uhr", "uur"))
    return Clock(found.start(), hour, minute, second, fraction, place, noon, certain)


def zone_offset(zone: str) -> timedelta | None:
    """How far a zone is ahead of UTC. None for a name such as IST, which several zones share."""
    if zone in ("Z", "UT", "UTC", "GMT"):
        return timedelta()
    found = _OFFSET.fullmatch(zone)
    if not found:
        return None
    offset = timedelta(hours=int(found[2]), minutes=int(found[3] or 0))
    return -offset if found[1] == "-" else offset
