"""Cues from the wording of a row, above all of its first cell."""

import re
from collections.abc import Iterator
from functools import lru_cache
from statistics import mode

from tablecrf.features.profile import Profile, Tokens, share_bin, size_bin
from tablecrf.values.content import content_of
from tablecrf.values.keywords import keyword_classes, words_of
from tablecrf.values.vocabulary import words_for

_OPENINGS = re.compile(
    r"(?P<footnote>(?:[*†‡§\\¹²³]|[(\[]\w{1,2}[)\]]|\w\)|\d\d?/? ?(?=[^\W\d_])))|(?P<bracket>[(\[（])"
    r"|(?P<numbered>(?:\d[\d.]*|[IVX]+|[A-Z])(?:\.| -) )|(?P<rule>[-_=.─]{3})|(?P<digit>\d)|(?P<sign>\W)"
)
_FIELD_WORDS = frozenset(words_for("field"))
_ARROW = re.compile(r"[←→«»‹›◄►]|<<|>>|1 2 3 ")
_ENDINGS = {":": "colon", "：": "colon", ".": "stop", "。": "stop", ")": "bracket", "?": "question"}


def word_cues(profile: Profile) -> Iterator[Tokens]:
    keywords, stubs = profile.keywords, profile.stubs
    usual_stub = mode(map(content_of, stubs or [""]))
    keyword_share = share_bin(len(keywords) - keywords.count("none"), len(keywords))
    colon_share = share_bin(sum(stub.endswith((":", "：")) for stub in stubs), len(stubs))
    headings: dict[str, int] = {}
    for at, makeup in enumerate(profile.makeups):
        if makeup.filled <= 1:
            headings.setdefault(stubs[at].lower().rstrip(": "), at)
    summed = {stub.lower().partition(" ")[2] for stub, keyword in zip(stubs, keywords) if keyword != "none"}
    for at in profile.described:
        makeup, zone, emphasis = profile.makeups[at], profile.zones[at], profile.emphasis[at]
        stub, keyword, keyword_before = stubs[at], keywords[at], keywords[at - 1] if at else "none"
        alone = makeup.filled <= 1
        tokens = _stub(stub[:200], alone) + _setting(
            content_of(stub), usual_stub, keyword, keyword_before, keyword_share, emphasis, makeup.form, zone
        )
        if stub.endswith((":", "：")):
            tokens += (f"colons={colon_share}|{alone}",)
        if zone != "body" or not makeup.has_figures:
            tokens += _cells(profile.rows[at].own_texts(), zone)
        if not alone and keyword != "none" and headings.get(stub.lower().partition(" ")[2], at) < at:
            tokens += ("names_a_heading",)
        if alone and stub and stub.lower().rstrip(": ") in summed:
            tokens += ("named_by_a_total",) * 2
        yield tokens


@lru_cache(maxsize=1 << 12)
def _stub(text: str, alone: bool) -> Tokens:
    words = words_of(text.lower())
    classes = keyword_classes(words)
    tokens = [
        f"opens={_opening(text)}|{alone}",
        f"closes={_ENDINGS.get(text[-1:], 'other')}|{alone}",
        f"length={len(text).bit_length()}|{alone}",
    ]
    if _ARROW.search(text):
        tokens.append("arrow")
    if words:
        tokens += (f"first_word={words[0][:16]}", f"last_word={words[-1][:16]}")
        # Each word is rare, and the penalty on weights would leave it no say unless it counted double.
        tokens += [f"label={' '.join(words)[:30]}", *(f"word={word[:7]}|{alone}" for word in words[:8])] * 2
        if ": " in text[:40] or "：" in text[:20]:
            tokens.append(f"colon_inside|{alone}")
        if any(classes):
            tokens.append(f"first_class={classes[0]}|{alone}")
            tokens += (f"class={name}|{alone}" for name in dict.fromkeys(classes) if name)
    return tuple(tokens)


def _opening(text: str) -> str:
    if match := _OPENINGS.match(text):
        return str(match.lastgroup)
    if text[:1].islower():
        return "lower"
    return "upper" if text.isupper() else "word"


@lru_cache(maxsize=1 << 12)
def _setting(
    stub: int, usual_stub: int, keyword: str, before: str, share: str, emphasis: str, form: str, zone: str
) -> Tokens:
    tokens = [f"stub={stub}|usual={usual_stub}", f"stub={stub}|{form}", f"emphasis={emphasis}|{form}"]
    if keyword != "none":
        word = keyword.partition("_")[0]
        tokens += (
            f"keyword={keyword}",
            f"keyword={keyword}|{zone}",
            f"keyword={word}|{form}",
            f"keyword={word}|{emphasis}",
            f"keyword={word}|share={share}",
        )
    if before != "none":
        tokens.append(f"keyword_before={before.partition('_')[0]}|{keyword != 'none'}")
    return tuple(tokens)


def _cells(texts: list[str], zone: str) -> Tokens:
    """Whether the cells read like the names of columns: short, distinct, common field names."""
    cells = list(filter(None, texts))[:12]
    if len(cells) < 2:
        return ()
    units = sum([text[0] in "([" or text in ("%", "$") for text in cells])
    longest = size_bin(max(map(len, cells)) // 8)
    return _naming(len(cells), sum(map(_is_field_name, cells)), units, len(set(cells)), longest, zone)


@lru_cache(maxsize=1 << 12)
def _is_field_name(text: str) -> bool:
    return len(text) < 30 and not _FIELD_WORDS.isdisjoint(words_of(text.lower()))


@lru_cache(maxsize=1 << 12)
def _naming(cells: int, fields: int, units: int, distinct: int, longest: int, zone: str) -> Tokens:
    return (
        f"field_names={share_bin(fields, cells)}",
        f"field_names={min(fields, 2)}|{zone}",
        f"bracketed={share_bin(units, cells)}",
        f"distinct={share_bin(distinct, cells)}",
        f"longest={longest}|{zone}",
    )
