import pytest

from tablecrf.readers.superscripts import join_runs
from tablecrf.readers.text import clean_text, leading_indent


@pytest.mark.parametrize(
    ("raw", "text"),
    [
        (" a \n\t b\xa0", "a b"),
        ("1\u200b234\ufeff", "1234"),
        ("\u200e-5 \u200b x\x00", "-5 x"),
        ("soft\xadware 1\u200d2", "software 12"),
        ("می\u200cروم", "می\u200cروم"),
    ],
)
def test_clean_text(raw, text):
    assert clean_text(raw) == text


def test_leading_indent_counts_wide_blanks_for_more():
    assert [leading_indent(raw) for raw in ("a", "  a", "\u3000a", "   ")] == [0, 2, 4, 0]


@pytest.mark.parametrize(
    ("written", "text", "marks"),
    [
        ("48|1", "48", ("1",)),
        ("65|1,2", "65", ("1", "2")),
        ("65|a|,|b", "65", ("a", "b")),
        ("48|e", "48", ("e",)),
        ("7|[4][note 5]", "7", ("[4]", "[note 5]")),
        ("|2|1,234", "1,234", ("2",)),
        ("12|a|34", "12 34", ("a",)),
        ("|(1)", "", ("(1)",)),
        ("Denim|2", "Denim", ("2",)),
        ("Area (km|2|)", "Area (km²)", ()),
        ("5 m|2[1]", "5 m²", ("[1]",)),
        ("3 × 10|8", "3 × 10⁸", ()),
        ("m s|−1", "m s⁻¹", ()),
        ("SO4|2-", "SO4²⁻", ()),
        ("|14|C", "¹⁴C", ()),
        ("21|st", "21st", ()),
        ("XIX|e| siècle", "XIXe siècle", ()),
        ("6|1|⁄2", "6 1⁄2", ()),
        ("$19|.99", "$19.99", ()),
        ("48|,1234", "48 ,1234", ()),
        ("48|2019", "48 2019", ()),
        ("Acme|®", "Acme®", ()),
        ("|1| Surveyed in the spring.", "¹ Surveyed in the spring.", ()),
    ],
)
def test_superscripts(written, text, marks):
    runs = [(run, at % 2 == 1) for at, run in enumerate(written.split("|"))]
    assert join_runs(runs) == (text, marks)
