"""Any style sheet or `style` attribute gives a sound grid or a refusal.

python -m tests.fuzz.fuzz_css -max_total_time=120
"""

import sys
from html import escape

import atheris

with atheris.instrument_imports(include=["tablecrf"]):
    from tablecrf.errors import SourceError
    from tests.readers.html_pages import check_grid, grids

WORDS = (  # noqa: SIM905
    "td|tr|b|*|.a|#i|>|+|~|,| |{|}|;|:|(|)|[|]|'|\\|&|/*|*/|:not(|:is(|:nth-child(|:nth-last-of-type(|"
    "2n|n-|1|0|-|e9|px|%|em|:only-child|[class|^=|@media |@layer |@import |@supports |not | and |"
    "min-width:|width<=|"
    "display:|none|color:|background:|rgb(|hsl(|lab(|color(|#|font:|font-size:|border:|border-width:|margin:|"
    "visibility:hidden|vertical-align:|position:absolute;|clip:rect(|!important|{color:red}|td{"
).split("|")  # fmt: skip


def test_one_input(data):
    css = "".join(chr(byte) if byte < 128 else WORDS[byte % len(WORDS)] for byte in data).replace("</", "< /")
    html = (
        f'<style>{css}</style><table id=i><tr class=a><th>h<td style="{escape(css)}">1<b>2</b>'
        "<tr><td class=a rowspan=2>3<td>4</table>"
    )
    try:
        (grid,) = grids(html)
    except SourceError as error:
        assert "--max-css-work" in str(error)
        return
    check_grid(grid)
    assert len(grid.rows) == 2


if __name__ == "__main__":
    atheris.Setup(sys.argv, test_one_input)
    atheris.Fuzz()
