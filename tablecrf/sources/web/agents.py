"""Which of a site's instructions to robots are meant for this one."""

import re

OURS = "ours"
"""What `for_agent` calls our groups."""

_TOKEN = r"[A-Za-z0-9_-]+"
# In `Mozilla/5.0 (compatible; Foobot; +https://example.org/bot)`, these are Mozilla and Foobot.
_PRODUCT = re.compile(rf"^({_TOKEN})|compatible;\s*({_TOKEN})|[\s(;]({_TOKEN})/\d")
# Protego also takes the line with a space for the hyphen, or without its colon.
_AGENT_LINE = re.compile(
    rf"^[ \t]*user[- ]?agent[ \t:]+(?P<name>\*(?![^\s#])|{_TOKEN}|[^\s#]).*", re.I | re.M
)
_DIRECTIVE = re.compile(r"(?P<word>[\w-]+)\s*(?P<colon>:)?")
_WITH_A_VALUE = ("max-snippet", "max-image-preview", "max-video-preview", "unavailable_after")


def product_tokens(user_agent: str) -> set[str]:
    """The names by which a site may address a robot with this User-Agent header, in lower case."""
    return {"".join(groups).lower() for groups in _PRODUCT.findall(user_agent.strip())}


def for_agent(robots_txt: str, user_agent: str) -> str:
    """The same rules, with each group named `OURS`, `*` or `other`.

    RFC 9309 (2.2.1) matches whole product tokens. Protego would take a group for `table` as ours.
    """
    text = "\n".join(robots_txt.splitlines())
    named = {line["name"].lower() for line in _AGENT_LINE.finditer(text)}
    # Of several, any other token says more about a robot than Mozilla does.
    ours = named & product_tokens(user_agent)
    ours = ours - {"mozilla"} or ours

    def renamed(line: re.Match[str]) -> str:
        if line["name"] == "*":
            return "User-agent: *"
        return f"User-agent: {OURS if line['name'].lower() in ours else 'other'}"

    return _AGENT_LINE.sub(renamed, text)


def forbids_following(directives: str, user_agent: str) -> bool:
    """Judge one X-Robots-Tag header or robots meta tag, such as `noindex, otherbot: nofollow`."""
    is_for_us = True
    is_a_value = False
    for directive in _DIRECTIVE.finditer(directives.lower()):
        word = directive["word"]
        if is_a_value:
            is_a_value = False
        elif word in _WITH_A_VALUE:
            is_a_value = True
        elif directive["colon"] and word[0].isalpha():  # A digit would start a time of day.
            is_for_us = word == "robots" or word in product_tokens(user_agent)
        elif is_for_us and word in ("nofollow", "none"):
            return True
    return False
