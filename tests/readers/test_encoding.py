import pytest

from tablecrf.errors import UsageError
from tablecrf.readers.encoding import decode


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_unicode_needs_no_declaration(encoding):
    assert decode("city,price\nKöln,3 €".encode(encoding)) == ("city,price\nKöln,3 €", [])


def test_latin_1_means_windows_1252():
    assert decode(b"<meta charset=iso-8859-1>\x80", html=True) == ("<meta charset=iso-8859-1>€", [])


def test_header_beats_meta_and_the_user_beats_both():
    content = "<meta charset=latin1>Да".encode("cp1251")
    assert decode(content, content_type="text/html; charset=windows-1251", html=True)[0].endswith("Да")
    assert decode(content, content_type="text/html; charset=big5", encoding="cp1251")[0].endswith("Да")


def test_valid_utf8_beats_a_stale_declaration():
    assert decode("<meta charset=latin1>São".encode(), html=True)[0].endswith("São")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("município;população\nSÃO JOÃO;1º", "cp1252"),
        ("volume m³,5", "cp1252"),
        ("город,население\nМосква,12\nКазань,1", "cp1251"),
        ("都市,人口\n東京,12\n大阪,1", "cp932"),
        ("都市,人口\n東京,12\n大阪,1", "iso2022_jp"),
        ("město,počet\nPlzeň,12\nPříbram,1\nČeské Budějovice,3", "cp1250"),
        pytest.param("1,2\n" * 100_000 + "город,население\nМосква,Казань", "cp1251", id="late"),
    ],
)
def test_a_guess_is_right_and_comes_with_a_warning(text, encoding):
    decoded, (warning,) = decode(text.encode(encoding))
    assert decoded == text
    assert "--encoding" in warning


def test_utf8_with_a_stray_byte_stays_utf8():
    text, (warning,) = decode("Köln, São Paulo ".encode() + b"\xff")
    assert text == "Köln, São Paulo \ufffd"
    assert "not valid utf-8" in warning


@pytest.mark.parametrize("name", ["klingon", "base64"])
def test_unknown_encoding(name):
    with pytest.raises(UsageError, match=name):
        decode(b"a", encoding=name)
