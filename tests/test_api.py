import doctest
import gc
import inspect
import pydoc

import pytest

import tablecrf
from tests.support import ROOT

PRICES = b"Town,Price\nUlm,1250\nJena,980\n"


def test_help_shows_the_options_and_an_example_that_runs():
    shown = pydoc.render_doc(tablecrf.extract, renderer=pydoc.plaintext)
    for option in ("include_hidden=False", "max_pages=1000", "jobs=1"):
        assert option in shown
    example = doctest.DocTestParser().get_doctest(tablecrf.extract.__doc__, {}, "extract", None, None)
    result = doctest.DocTestRunner().run(example)
    assert result.attempted
    assert not result.failed


def test_none_stands_for_the_default_of_every_option():
    keywords = dict.fromkeys(inspect.signature(tablecrf.extract).parameters) | {"source": PRICES}
    assert tablecrf.extract(**keywords) == tablecrf.extract(PRICES)


def test_a_string_of_html_is_a_source_whatever_charset_it_declares():
    page = "<meta charset=latin1><table><tr><th>Town<th>Price<tr><td>Łódź<td>12<tr><td>Ulm<td>9</table>"
    (table,) = tablecrf.extract(page)
    assert (table.source, table.rows[0]) == ("<string>", ("Łódź", 12))
    with pytest.raises(tablecrf.TablecrfError, match=r"gone\.html: no such file"):
        tablecrf.extract("gone.html")


def test_polars_duckdb_and_pyarrow_read_a_table():
    import duckdb
    import polars
    import pyarrow

    (prices,) = tablecrf.extract(
        b"Town,Price,Day\nUlm,12.50,2024-05-03\nJena,,2024-05-04\nBonn,9.25,2024-05-06"
    )
    assert polars.DataFrame(prices).rows() == prices.rows
    assert duckdb.sql("select * from prices").fetchall() == prices.rows
    assert pyarrow.table(prices).column_names == ["town", "price", "day"]


def test_a_frame_carries_its_context():
    page = """<p><b>Sales</b><p>(In millions)<table><tr><th>Region<th>Sales<tr><td>North<td>$40
        <tr><td>South<td>$95<tr><td>West<td>$27</table><p>Source: the accounts"""
    assert tablecrf.extract(page)[0].to_pandas().attrs == {
        "title": "Sales",
        "units": {"sales": "$"},
        "scale": {"sales": 1_000_000},
        "notes": ["(In millions)", "Source: the accounts"],
    }


@pytest.mark.parametrize(
    ("keyword", "ours"), [("header", "labels="), ("na_values", "na="), ("attrs", "match=")]
)
def test_a_keyword_of_pandas_gets_a_pointer_to_ours(keyword, ours):
    with pytest.raises(tablecrf.TablecrfError, match=f"option of pandas.*{ours}"):
        tablecrf.extract(PRICES, **{keyword: 0})


def test_search_and_joins_are_keywords_too():
    def names(**options):
        return [table.name for table in tablecrf.extract(ROOT / "examples" / "filing.html", **options)]

    assert names(search="sales by region")[:2] == ["sales_by_region", "staff_by_region"]
    assert names(joins="staff_by_region") == ["sales_by_region"]
    with pytest.raises(tablecrf.TablecrfError, match="not both"):
        names(search="sales", joins="staff_by_region")


def test_extracting_leaves_the_garbage_collector_as_it_was():
    before = gc.get_threshold()
    gc.set_threshold(701, 11, 12)
    try:
        tablecrf.extract(b"Town,Price\nUlm,12\nJena,9\n")
        assert gc.get_threshold() == (701, 11, 12)
    finally:
        gc.set_threshold(*before)
