"""What the words of a line near a table say about it: that it is a title, a note, or neither."""

import re

from tablecrf.grid import Line
from tablecrf.values.lines import begins_with_mark
from tablecrf.values.scales import scale_statements
from tablecrf.values.vocabulary import any_of, words_for

_TABLE_NUMBER = rf"{any_of(words_for('table'))}\.? ?(?:[A-Z]{{0,3}}[-.]?\d[\w.-]*|(?-i:[IVX]+)\b)"
_NUMBERED = re.compile(rf"{_TABLE_NUMBER}(?:$|\s*[:.–—-]| (?-i:[^a-z]))", re.IGNORECASE)
"""`Table 3: Ports`, but not the sentence `Table 3 shows the ports`."""
_FIGURE_WORDS = "figur[ea]|fig|chart|graph|graphique|gr[aá]fico|abbildung|abb|diagram|рисунок|[图図圖]"
_FIGURE_NUMBER = re.compile(rf"(?i:{_FIGURE_WORDS})\.? ?(?:[A-Z]{{0,4}}[-.– ]?\d|[IVX]+\b|[A-Z]\b)")
_MENTIONED_NUMBER = re.compile(_TABLE_NUMBER, re.IGNORECASE)
_ONLY_NUMBER = re.compile(rf"{_TABLE_NUMBER}\W*", re.IGNORECASE)
_SOURCE = re.compile(rf"[(\[（]?{any_of(words_for('source'))}(?:\(s\))? ?[:：)）·]", re.IGNORECASE)
_BRACKETED = re.compile(r"[(\[（].*[)\]）][.:]?")

# The patterns below know English, and the legal forms of some other countries' companies.
_PERIOD = re.compile(
    r"(?:(?:for )?(?:the )?(?:\w+ ){0,3}(?:years?|months|weeks|quarters?|periods?) end(?:ed|ing)|as (?:of|at)"
    r"|(?:last )?(?:updated|modified|revised)|published|release date|unaudited|continued)\b",
    re.IGNORECASE,
)
_COMPANY = re.compile(
    r"(?:[\w&.,'’-]+ ){1,6}"
    r"(?:inc|incorporated|corp|corporation|& co|ltd|limited|llc|l\.p|plc|gmbh|s\.a|n\.v)\.?"
    r"|.{,60} and (?:its )?(?:consolidated )?subsidiar(?:ies|y companies)",
    re.IGNORECASE,
)
_AGENCY = re.compile(
    r"(?:(?:U\.S\.|[A-Z]\w+) ){0,3}(?:Bureau|Office|Department|Ministry|Institute|Cent(?:er|re)) (?:of|for)"
    r"(?: [A-Z]\w+| and){1,4}|(?:(?:U\.S\.|[A-Z]\w+) ){1,4}(?:Bureau|Administration|Agency)"
)
_NAVIGATION = re.compile(
    r"(?:(?:back|return|go) to |table of )(?:the )?(?:contents?|index|top)|contents|index"
    r"|.*(?:\| |\bpage )\d{1,4}(?: of \d+)?",
    re.IGNORECASE,
)
_SUBJECT_FOLLOWS = re.compile(
    r"(?:the )?(?:following is|(?:following tables?|tables? below) \w+(?: forth| out)?) "
    r"(?:(?:a summary|information|details) (?:of|about|on|regarding) )?(?:the |our |an? )?(?P<subject>.+)",
    re.IGNORECASE,
)
_SUBJECT_LEADS = re.compile(
    r"(?:the |our |a summary of (?:the |our )?)?(?P<subject>.+?),? "
    r"(?:(?:was|were|is|are) (?:\w+ ){0,2}(?:as follows|below)"
    r"|(?:consist|compris|includ)\w+ (?:of )?the following)",
    re.IGNORECASE,
)
_SUBJECT_END = re.compile(r",? (?:\(|as (?:of|at) |for the |during |at [A-Z]\w+ \d)|[:.]$")


def is_numbered_title(text: str) -> bool:
    """True for `Table 3` and `Table 3: Ports`."""
    return _NUMBERED.match(text) is not None


def is_figure_title(text: str) -> bool:
    """True for `Figure 3: Ports` and `Chart B`."""
    return _FIGURE_NUMBER.match(text) is not None


def mentions_table_number(text: str) -> bool:
    return _MENTIONED_NUMBER.search(text) is not None


def is_only_table_number(text: str) -> bool:
    return _ONLY_NUMBER.fullmatch(text) is not None


def is_footnote(text: str) -> bool:
    """True for a line that begins with a mark, `Source:` or `Note:`."""
    return begins_with_mark(text) or is_source_line(text)


def is_marked(line: Line) -> bool:
    """True for a footnote. In bold, `1 Introduction` and `(a) Loans` are headings."""
    return line.starts_raised or (begins_with_mark(line.text) and not line.is_bold)


def is_source_line(text: str) -> bool:
    return _SOURCE.match(text) is not None


def is_qualifier(text: str) -> bool:
    """True for a line that gives only the unit or the period: `(In millions)`, `As of 3 May 2024`."""
    if _BRACKETED.fullmatch(text) or _PERIOD.match(text):
        return True
    return any(
        statement.is_plain and statement.is_general and statement.leads
        for statement in scale_statements(text)
    )


def is_letterhead(text: str) -> bool:
    """True for what stands on every page: a publisher's name, a page number, `Back to contents`."""
    return any(pattern.fullmatch(text) for pattern in (_COMPANY, _AGENCY, _NAVIGATION))


def announced_subject(sentence: str) -> str:
    """What a sentence says that the next table holds, or nothing.

    `The following table shows net sales by region (in millions):` gives `Net sales by region`.
    """
    match = _SUBJECT_FOLLOWS.match(sentence) or _SUBJECT_LEADS.match(sentence)
    if match is None:
        return ""
    subject = _SUBJECT_END.split(match["subject"])[0]
    return subject[:1].upper() + subject[1:]
