import pytest

from tablecrf.values.missing import is_missing
from tablecrf.values.vocabulary import words_for
from tablecrf.values.words import is_only_sum, mentions_total, says_grand, says_rate


def test_every_word_of_the_vocabulary_is_known_to_every_rule():
    for word in words_for("total"):
        assert is_only_sum(word.capitalize()) and mentions_total(word.capitalize()), word
    for word in words_for("average", "rate"):
        assert says_rate(word.replace("*", "en").capitalize()), word
    for word in words_for("grand"):
        assert says_grand(f"Total {word}"), word
    for word in words_for("missing"):
        assert is_missing(word.capitalize()), word


@pytest.mark.parametrize("text", ["Total assets", "Gesamtfläche", "Bilanzsumme", "国内合計"])
def test_a_total_that_says_of_what(text):
    assert mentions_total(text) and not is_only_sum(text)


@pytest.mark.parametrize("text", ["Summer", "Totally", "設計", "Sumatra"])
def test_words_that_only_look_like_a_total(text):
    assert not mentions_total(text)
