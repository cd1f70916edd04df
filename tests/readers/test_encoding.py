import pytest

from tablecrf.errors import UsageError
from tablecrf.readers.encoding import decode


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_unicode_needs_no_declaration(encoding):
    assert decode("city,price\nKöln,3 €".encode(encoding)) == ("city,price\nKöln,3 €", [])


def test_a_declared_encoding_needs_no_warning():
    page = '<html><meta charset="iso-8859-1"><p>São Paulo: 3 m³'
    assert decode(page.encode("cp1252")) == (page, [])
    assert decode("m³".encode("cp1252"), content_type="text/csv; charset=latin1") == ("m³", [])
    page = '<meta charset="iso-8859-2"><p>Śląsk'
    assert decode(page.encode("iso-8859-2")) == (page, [])
    assert decode(b"plain,ascii") == ("plain,ascii", [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("charset", ["utf-8", "latin1", "macintosh", "koi8-r", "gb2312", "cp850", "nonsense"])
def test_unicode_beats_a_stale_header(encoding, charset):
    assert decode("Köln".encode(encoding), content_type=f"text/csv; charset={charset}") == ("Köln", [])


def test_header_beats_meta_and_the_user_beats_both():
    content = "<meta charset=latin1>Да".encode("cp1251")
    assert decode(content, content_type="text/html; charset=windows-1251")[0].endswith("Да")
    assert decode(content, content_type="text/html; charset=big5", encoding="cp1251")[0].endswith("Да")


def test_valid_utf8_beats_a_stale_declaration():
    assert decode("<meta charset=latin1>São".encode())[0].endswith("São")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("município;população\nSÃO JOÃO;1º", "cp1252"),
        ("город,население\nМосква,12\nКазань,1", "cp1251"),
        ("都市,人口\n東京,12\n大阪,1", "cp932"),
        ("都市,人口\n東京,12\n大阪,1", "iso2022_jp"),
        ("město,počet\nPlzeň,12\nPříbram,1\nČeské Budějovice,3", "cp1250"),
    ],
)
def test_a_guess_is_right_and_comes_with_a_warning(text, encoding):
    decoded, (warning,) = decode(text.encode(encoding))
    assert decoded == text
    assert "--encoding" in warning


def test_a_guess_quotes_a_word_as_it_was_read():
    text, (warning,) = decode("volume,m³\nwater,5".encode("cp1252"))
    assert repr(text.splitlines()[0].removeprefix("volume,")) in warning


def test_bytes_that_do_not_fit_a_stated_encoding_warn():
    text, (warning,) = decode("Köln ".encode() + b"\xff", content_type="text/csv; charset=utf-8")
    assert text == "Köln \ufffd"
    assert "not valid utf-8" in warning
    assert decode("<meta charset=utf-8>Anioł ".encode() + b"\xc3.")[0].endswith("Anioł \ufffd.")


@pytest.mark.parametrize("name", ["klingon", "base64"])
def test_unknown_encoding(name):
    with pytest.raises(UsageError, match=name):
        decode(b"a", encoding=name)
