import doctest
import inspect
import pydoc

import tablecrf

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
