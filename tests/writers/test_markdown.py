import random
from itertools import pairwise

from markdown_it import MarkdownIt

import tablecrf
from tests.writers.samples import clinics, table, write

PIECES = [
    *"\\`*_[]<>|~&$#!()-+=:.^\"' ",
    *(
        "a",
        "b1",
        "1",
        "é",
        "\n",
        "\t",
        "\r",
        "\u2028",
        "&amp;",
        "<br>",
        "<b>",
        "---",
        "1. ",
        "[^1]",
        "http://a.b",
    ),
]


def blocks(markdown):
    """Each heading, cell and paragraph as its tag and the text that a reader sees."""
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(markdown)
    for opening, token in pairwise(tokens):
        if token.type == "inline":
            assert all(child.type == "text" or child.content == "<br>" for child in token.children), markdown
            texts = [child.content if child.type == "text" else "\n" for child in token.children]
            yield opening.tag, "".join(texts)


def test_the_title_records_totals_and_notes(tmp_path):
    assert clinics().to_markdown() == (
        "## Clinics\n\n| clinic | cost |\n| --- | ---: |\n| North | 1.5 |\n| South | 2.25 |\n\n"
        "### Totals\n\n| clinic | cost |\n| --- | ---: |\n| Total | 3.75 |\n\n"
        "\\* Estimated\n\nUnits: cost in €\n"
    )
    write(clinics(), clinics(), output=str(tmp_path / "both.md"))
    assert (tmp_path / "both.md").read_text("utf-8") == "\n".join([clinics().to_markdown()] * 2)
    write(clinics(), output=f"{tmp_path}/each/", format="markdown")
    assert [path.name for path in (tmp_path / "each").iterdir()] == ["clinics.md"]


def test_any_text_reads_back_the_same():
    chance = random.Random(25)
    for _ in range(1500):
        title, one, other, note = ("".join(chance.choices(PIECES, k=chance.randint(1, 6))) for _ in range(4))
        given = table(rows=[(one, other)], _2024="text", b_="text")
        given.title, given.notes = title, [note]
        wanted = [("h2", title), ("th", "_2024"), ("th", "b_"), ("td", one), ("td", other), ("p", note)]
        assert list(blocks(given.to_markdown())) == wanted


def test_tablecrf_reads_back_its_own_markdown(tmp_path):
    chance = random.Random(26)
    pieces = [piece for piece in PIECES if not piece.isspace()]
    rows = [(f"x{''.join(chance.choices(pieces, k=5))}y", at * 7) for at in range(300)]
    given = table(rows=rows, item="text", count="integer")
    given.title = "Parts | *all* <sizes> #"
    write(given, output=str(tmp_path / "parts.md"))
    (read,) = tablecrf.extract(tmp_path / "parts.md")
    assert (read.title, read.rows) == (given.title, rows)
