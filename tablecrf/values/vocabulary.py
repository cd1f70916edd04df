"""The words that rules look for, by language. To support a language, add it here.

Every pattern that holds words is built from this table. Month names, weekday names and decimal marks are not
here, because they come from CLDR (`locales.py`). The word lists of stored models are not here either, because
they may never change (`features/frozen_words.py`).

An entry is a list of lower-case words or phrases, parted by commas. A `*` stands for any letters, for the
languages that write compounds as one word.
"""

import re
from functools import cache
from typing import Literal

Meaning = Literal[
    "total",  # Alone, the label of a sum: `Total`.
    "total_compound",  # A word that has `total` in it, and may also say of what: `Gesamtfläche`.
    "grand",  # Makes a total the total of the whole table.
    "average",
    "rate",  # Any other figure that is not added up.
    "missing",  # Says only that there is no value. Abbreviations such as `n/a` are in `missing.py`.
    "yes",
    "no",
]

LANGUAGES: dict[str, dict[Meaning, str]] = {
    "en": {
        "total": "total, totals, subtotal, subtotals, sum",
        "total_compound": "*total",
        "grand": "grand, overall, general",
        "average": "average, averages, avg, ave, mean, median",
        "rate": """rate, rates, ratio, index, per, percent*, pct, share, max*, min, minimum, change, growth,
            rank, cumulative""",
        "missing": """unavailable, not available, not applicable, not reported, not stated, not published,
            not meaningful, no data, nmf""",
        "yes": "yes, y",
        "no": "no, n",
    },
    "ar": {"total": "المجموع, الإجمالي", "yes": "نعم", "no": "لا"},
    "bg": {"total": "общо", "yes": "да", "no": "не"},
    "cs": {"total": "celkem", "average": "průměr", "yes": "ano", "no": "ne"},
    "da": {"yes": "ja", "no": "nej"},
    "de": {
        "total": """summe, gesamt, insgesamt, zusammen, gesamtsumme, zwischensumme, endsumme, gesamtbetrag,
            gesamtergebnis""",
        "total_compound": "gesamt*, *summe",
        "grand": "gesamtsumme",
        "average": "*schnitt*, mittelwert, mittel, ø",
        "rate": "quote",
        "missing": "entfällt, keine angabe, keine angaben",
        "yes": "ja",
        "no": "nein",
    },
    "el": {"total": "σύνολο", "yes": "ναι", "no": "όχι"},
    "es": {
        "total": "total, totales, subtotal, subtotales, suma",
        "grand": "general, generale",
        "average": "promedio, media, medio",
        "rate": "tasa",
        "missing": "sin dato, sin datos, no disponible",
        "yes": "sí",
        "no": "no",
    },
    "et": {"yes": "jah", "no": "ei"},
    "fi": {"total": "yhteensä", "yes": "kyllä", "no": "ei"},
    "fr": {
        "total": "total, totaux, somme, ensemble",
        "grand": "général, générale",
        "average": "moyenne, moyen",
        "rate": "taux",
        "missing": "non disponible",
        "yes": "oui",
        "no": "non",
    },
    "he": {"yes": "כן", "no": "לא"},
    "hi": {"total": "कुल, सकल"},
    "hr": {"total": "ukupno", "yes": "da", "no": "ne"},
    "hu": {"total": "összesen", "yes": "igen", "no": "nem"},
    "id": {"total": "jumlah", "yes": "ya", "no": "tidak"},
    "it": {
        "total": "totale, totali, subtotale, somma, complessivo",
        "total_compound": "*totale",
        "grand": "generale",
        "average": "media, medio",
        "missing": "non disponibile",
        "yes": "sì",
        "no": "no",
    },
    "ja": {
        "total": "合計, 総計, 小計, 総数, 総額, 計",
        "grand": "総計",
        "average": "平均",
        "rate": "率",
        "missing": "なし",
        "yes": "はい",
        "no": "いいえ",
    },
    "ko": {
        "total": "합계, 총계, 소계",
        "average": "평균",
        "missing": "없음",
        "yes": "예, 네",
        "no": "아니요, 아니오",
    },
    "nl": {
        "total": "totaal, subtotaal",
        "total_compound": "totaal*, *totaal",
        "average": "gemiddeld, gemiddelde",
        "missing": "nvt",
        "yes": "ja",
        "no": "nee",
    },
    "no": {"total": "totalt, sum", "yes": "ja", "no": "nei"},
    "pl": {
        "total": "razem, ogółem, łącznie, suma",
        "average": "średnia, średnio",
        "missing": "brak danych",
        "yes": "tak",
        "no": "nie",
    },
    "pt": {
        "total": "total, totais, subtotal, subtotais, soma",
        "grand": "geral",
        "average": "média, médio",
        "rate": "taxa",
        "missing": "sem dados, não disponível",
        "yes": "sim",
        "no": "não",
    },
    "ro": {"yes": "da", "no": "nu"},
    "ru": {
        "total": "итого, всего, итог, сумма",
        "grand": "всего",
        "average": "средн*",
        "missing": "нет данных",
        "yes": "да",
        "no": "нет",
    },
    "sk": {"total": "spolu", "yes": "áno", "no": "nie"},
    "sv": {"total": "totalt, summa", "average": "genomsnitt", "yes": "ja", "no": "nej"},
    "tr": {"total": "toplam", "average": "ortalama", "yes": "evet", "no": "hayır"},
    "uk": {"total": "разом, усього, всього", "yes": "так", "no": "ні"},
    "zh": {
        "total": "合计, 总计, 總計, 小计, 总数, 總數, 共计, 总额, 计",
        "grand": "总计, 總計",
        "average": "平均",
        "rate": "率",
        "missing": "暂无",
        "yes": "是",
        "no": "否",
    },
}

_FIRST_EAST_ASIAN = "\u2e80"


def words_in(language: str, meaning: Meaning) -> list[str]:
    """One language's words for a meaning."""
    entry = LANGUAGES[language].get(meaning, "")
    return [" ".join(word.split()) for word in entry.split(",") if word.strip()]


@cache
def words_for(*meanings: Meaning) -> tuple[str, ...]:
    """Every language's words for some meanings, the longest first, so that a pattern prefers those."""
    words = {word for meaning in meanings for language in LANGUAGES for word in words_in(language, meaning)}
    return tuple(sorted(words, key=lambda word: (-len(word), word)))


def is_unspaced(word: str) -> bool:
    """True for Chinese, Japanese and Korean, where a word may stand in a text with no space around it."""
    return word.lstrip("*")[0] >= _FIRST_EAST_ASIAN


def any_of(words: tuple[str, ...] | list[str]) -> str:
    """A pattern that matches any of the words."""
    return "(?:" + "|".join(re.escape(word).replace(r"\*", r"[^\W\d_]*") for word in words) + ")"


def mention_of(words: tuple[str, ...] | list[str]) -> str:
    """A pattern that finds any of the words in a text, but not as a part of a longer word."""
    spaced = [word for word in words if not is_unspaced(word)]
    unspaced = [word for word in words if is_unspaced(word)]
    pattern = rf"(?<![^\W\d_]){any_of(spaced)}(?![^\W\d_])"
    return f"{pattern}|{any_of(unspaced)}" if unspaced else pattern
