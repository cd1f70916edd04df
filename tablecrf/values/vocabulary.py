"""The words that rules look for, by language. To support a language, add it here.

Every pattern that holds words is built from this table. Month names, weekday names and decimal marks are not
here, because they come from CLDR (`locales.py`). The word lists of stored models are not here either, because
they may never change (`features/frozen_words.py`).

An entry is a list of lower-case words or phrases, parted by commas. A `*` stands for any letters, for the
languages that write compounds as one word.
"""

import re
from collections.abc import Sequence
from functools import cache
from typing import Literal

Meaning = Literal[
    "total",  # Alone, the label of a sum: `Total`.
    "total_compound",  # A word that has `total` in it, and may also say of what: `Gesamtfläche`.
    "grand",  # Makes a total the total of the whole table.
    "average",
    "rate",  # Any other figure that is not added up.
    "of_which",  # Opens the label of a part of the row above.
    "connective",  # No label ends with it, so one that does goes on in the next row.
    "missing",  # Says only that there is no value. Abbreviations such as `n/a` are in `missing.py`.
    "yes",
    "no",
    "value",  # Heads the values of a table of pairs, and names nothing: `Property | Value`.
    "continued",  # Ends the title of a table that goes on from the page before.
    # What titles and notes say.
    "thousand",
    "million",
    "billion",  # A thousand millions, whatever the language calls that.
    "in",  # Leads a scale: `in millions`.
    "amounts",  # All the figures of a table: `Amounts in millions`.
    "money",  # A currency, written out.
    "per",
    "percent",
    "except",
    "source",  # Begins a line below a table: `Source:`, `Note:`.
    "table",  # Begins a numbered title: `Table 3`.
    # What a header says of its column. Accents are ignored in these.
    "phone",
    "postcode",  # Or another code with a fixed number of digits.
    "code_first",  # Names a code as the first word of a header.
    "code_last",  # The same, as the last word.
    "version",
    "place",  # Its values may be two-letter codes, such as NO for Norway.
    "date",
    "birth",
    "duration",
    "clock",  # A time of day.
    "score",
    "count",  # Things that come in whole numbers.
    "scaled",  # Makes a count one that may have decimals: `per`, `thousands`.
    "continental",  # Common in the headers of a language that has a decimal comma and puts the day first.
]

LANGUAGES: dict[str, dict[Meaning, str]] = {
    "en": {
        "of_which": "of which, thereof",
        "connective": """and, or, of, for, the, from, with, without, except, than, including, excluding,
            before""",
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
        "phone": "phone, telephone, cellphone, tel, fax, mobile, cell",
        "postcode": "zip, postcode, pincode, barcode, fips, isbn, issn, ean, gtin, upc, ssn",
        "code_last": "code",
        "version": "version, softwareversion, firmwareversion, firmware",
        "place": "country, iso, state, language, lang, element, symbol",
        "date": "dated, dob, born, yyyymmdd",
        "birth": "birth*, born, dob",
        "duration": """duration, length, elapsed, runtime, run time, running time, lap time, chip time,
            gun time, net time, travel time, total time, pace, lap, laps, gap, split, min, mins, minutes""",
        "clock": """start*, begin*, end, ends, depart*, arriv*, open*, clos*, kickoff, kick off, sunrise,
            sunset, from, to, until""",
        "score": "score, result, results, ratio, odds, verse, verses",
        "count": "population, inhabitants, votes, attendance, capacity, count, number of",
        "scaled": """per, rate, ratio, share, density, growth, change, mean, average, 000, 000s, thousand,
            thousands, mil*, billion, billions, m, mn, bn""",
        "thousand": "thousand, thousands",
        "million": "million, millions, mn, mln",
        "billion": "billion, billions, bn, bln",
        "in": "in",
        "amounts": """all, amount, amounts, figures, numbers, values, data, are, expressed,
            stated, unaudited""",
        "money": "dollar, dollars, euro, euros, yen",
        "per": "per",
        "percent": "percent, percentage, per cent, ratio, ratios",
        "except": "except, excepting, unless, other than",
        "source": "source, sources, data source, note, notes, footnote, footnotes, nb",
        "table": "table, tab, exhibit, schedule",
        "value": """value, values, detail, details, description, specification, specifications, spec, specs,
            amount, data, info, information, answer, response, result, setting, per""",
        "continued": "continued, cont'd, contd, cont., (concluded)",
    },
    "ar": {
        "total": "المجموع, الإجمالي",
        "yes": "نعم",
        "no": "لا",
    },
    "bg": {
        "total": "общо",
        "yes": "да",
        "no": "не",
    },
    "cs": {
        "total": "celkem",
        "average": "průměr",
        "yes": "ano",
        "no": "ne",
    },
    "da": {
        "yes": "ja",
        "no": "nej",
        "code_last": "kode",
        "date": "dato",
        "continental": "dato",
    },
    "de": {
        "of_which": "davon, darunter",
        "connective": "und, oder, für, von, der, aus, mit, ohne",
        "total": """summe, gesamt, insgesamt, zusammen, gesamtsumme, zwischensumme, endsumme, gesamtbetrag,
            gesamtergebnis""",
        "total_compound": "gesamt*, *summe",
        "grand": "gesamtsumme",
        "average": "*schnitt*, mittelwert, mittel, ø",
        "rate": "quote",
        "missing": "entfällt, keine angabe, keine angaben",
        "yes": "ja",
        "no": "nein",
        "phone": "telefon, mobil, handy",
        "postcode": "plz, postleitzahl",
        "place": "land",
        "date": "*datum",
        "birth": "geb, gebo*, geburt*",
        "duration": "*dauer, laufzeit, länge",
        "clock": "uhrzeit, abfahrt, ankunft, ende, von, bis",
        "score": "*ergebnis, tore",
        "count": "einwohner*, *anzahl, stimmen, zuschauer",
        "scaled": "pro, mio*, tsd",
        "continental": """betrag, summe, preis, umsatz, gesamt, jahr, *anzahl, einwohner, *datum, und,
            gemeinde""",
        "thousand": "tausend, tsd",
        "million": "millionen, mio, mill",
        "billion": "milliarden, mrd",
        "in": "in",
        "amounts": "alle, angaben, beträge, werte",
        "per": "je, pro",
        "percent": "prozent",
        "except": "außer, ausser, ausgenommen, sofern nicht, soweit nicht",
        "source": "quelle, quellen, anmerkung, anmerkungen, hinweis",
        "table": "tabelle",
        "value": "wert, werte, angabe, angaben, beschreibung, betrag, daten",
        "continued": "fortsetzung, forts., fortgesetzt",
    },
    "el": {
        "total": "σύνολο",
        "yes": "ναι",
        "no": "όχι",
    },
    "es": {
        "of_which": "de los cuales, de las cuales, del cual",
        "connective": "de, del, para, con",
        "total": "total, totales, subtotal, subtotales, suma",
        "grand": "general, generale",
        "average": "promedio, media, medio",
        "rate": "tasa",
        "missing": "sin dato, sin datos, no disponible",
        "yes": "sí",
        "no": "no",
        "phone": "teléfono, móvil, celular",
        "code_first": "código, cod",
        "place": "país",
        "date": "fecha",
        "birth": "nacim*",
        "duration": "duración",
        "clock": "hora, horario, inicio, salida, llegada",
        "score": "resultado, marcador",
        "count": "habitantes, población, votos",
        "scaled": "por",
        "continental": "valor, valores, importe, precio, año, fecha, nombre, cantidad, municipio",
        "thousand": "miles",
        "million": "millones",
        "billion": "miles de millones, mil millones",
        "in": "en",
        "amounts": "cifras, importes, datos",
        "money": "dólares, pesos",
        "per": "por",
        "percent": "porcentaje",
        "except": "excepto, salvo",
        "source": "fuente, fuentes, nota, notas",
        "table": "tabla, cuadro",
        "value": "valor, valores, detalle, descripción, importe",
        "continued": "continuación, (continúa)",
    },
    "et": {
        "yes": "jah",
        "no": "ei",
    },
    "fi": {
        "total": "yhteensä",
        "yes": "kyllä",
        "no": "ei",
    },
    "fr": {
        "of_which": "dont",
        "connective": "et, ou, de, des, du, pour",
        "total": "total, totaux, somme, ensemble",
        "grand": "général, générale",
        "average": "moyenne, moyen",
        "rate": "taux",
        "missing": "non disponible",
        "yes": "oui",
        "no": "non",
        "postcode": "siret",
        "code_first": "code postal, code insee, code commune, code de, code du",
        "place": "pays",
        "birth": "naissance",
        "duration": "durée",
        "clock": "heure, début",
        "score": "résultat",
        "count": "habitants, voix, nombre de, nombre d",
        "scaled": "par",
        "continental": "prix, montant, année, nom",
        "thousand": "milliers",
        "million": "millions",
        "billion": "milliard, milliards",
        "in": "en",
        "amounts": "montants, chiffres, données",
        "per": "par, pour",
        "percent": "pourcentage",
        "except": "sauf, excepté",
        "source": "source, sources, note, lecture, champ",
        "table": "tableau",
        "value": "valeur, valeurs, détails, montant",
        "continued": "(suite), - suite, – suite",
    },
    "he": {
        "yes": "כן",
        "no": "לא",
    },
    "hi": {
        "total": "कुल, सकल",
    },
    "hr": {
        "total": "ukupno",
        "yes": "da",
        "no": "ne",
    },
    "hu": {
        "total": "összesen",
        "yes": "igen",
        "no": "nem",
    },
    "id": {
        "total": "jumlah",
        "yes": "ya",
        "no": "tidak",
        "date": "tanggal",
    },
    "it": {
        "of_which": "di cui",
        "connective": "di, della, dei, delle",
        "total": "totale, totali, subtotale, somma, complessivo",
        "total_compound": "*totale",
        "grand": "generale",
        "average": "media, medio",
        "missing": "non disponibile",
        "yes": "sì",
        "no": "no",
        "code_first": "codice",
        "version": "versione",
        "place": "paese",
        "duration": "durata",
        "clock": "ora, orario",
        "count": "abitanti, popolazione, voti",
        "continental": "valore, importo, prezzo, anno, totale, comune",
        "thousand": "migliaia",
        "million": "milioni",
        "billion": "miliardi",
        "in": "in",
        "amounts": "valori, importi, dati",
        "except": "eccetto, tranne",
        "source": "fonte, fonti, nota",
        "table": "tabella, tavola",
        "value": "valore, descrizione, dettagli",
        "continued": "(segue), (continua)",
    },
    "ja": {
        "of_which": "うち",
        "total": "合計, 総計, 小計, 総数, 総額, 計",
        "grand": "総計",
        "average": "平均",
        "rate": "率",
        "missing": "なし",
        "yes": "はい",
        "no": "いいえ",
        "phone": "*電話, *電話番号",
        "postcode": "*郵便番号",
        "code_last": "*コード",
        "version": "*バージョン",
        "date": "*日付, *年月日",
        "duration": "所要時間",
        "clock": "時刻",
        "thousand": "千円, 千人",
        "million": "百万円",
        "billion": "十億円",
        "source": "出典, 出所, 資料, 注",
        "table": "表",
        "value": "値, 内容, 詳細, 仕様",
        "continued": "つづき, 続き",
    },
    "ko": {
        "total": "합계, 총계, 소계",
        "average": "평균",
        "missing": "없음",
        "yes": "예, 네",
        "no": "아니요, 아니오",
        "phone": "*전화, *전화번호",
        "postcode": "*우편번호",
        "code_last": "*코드",
        "version": "*버전",
        "date": "*날짜, *일자",
    },
    "nl": {
        "of_which": "waarvan",
        "connective": "van, voor",
        "total": "totaal, subtotaal",
        "total_compound": "totaal*, *totaal",
        "average": "gemiddeld, gemiddelde",
        "missing": "nvt",
        "yes": "ja",
        "no": "nee",
        "version": "versie",
        "duration": "duur",
        "count": "inwoners",
        "continental": "naam, aantal, bedrag, totaal, gemeente",
        "thousand": "duizenden",
        "million": "miljoen, miljoenen",
        "billion": "miljard, miljarden, mld",
        "except": "behalve, tenzij",
        "source": "bron",
        "table": "tabel",
        "value": "waarde, omschrijving",
        "continued": "vervolg",
    },
    "no": {
        "total": "totalt, sum",
        "yes": "ja",
        "no": "nei",
    },
    "pl": {
        "of_which": "w tym",
        "connective": "oraz",
        "total": "razem, ogółem, łącznie, suma",
        "average": "średnia, średnio",
        "missing": "brak danych",
        "yes": "tak",
        "no": "nie",
        "phone": "telefon",
        "code_first": "kod",
        "version": "wersja",
        "score": "wynik",
        "thousand": "tys, tysiącach",
        "million": "mln, milionach",
        "billion": "mld",
        "in": "w",
        "source": "źródło",
        "table": "tabela",
        "value": "wartość, opis",
        "continued": "cd., ciąg dalszy",
    },
    "pt": {
        "of_which": "dos quais, das quais, do qual",
        "connective": "de, da, dos, das, para, com",
        "total": "total, totais, subtotal, subtotais, soma",
        "grand": "geral",
        "average": "média, médio",
        "rate": "taxa",
        "missing": "sem dados, não disponível",
        "yes": "sim",
        "no": "não",
        "phone": "telefone",
        "postcode": "cep, cpf, cnpj",
        "version": "versão",
        "birth": "nasc*",
        "duration": "duração",
        "score": "placar",
        "count": "população",
        "continental": "preço, nome, quantidade",
        "thousand": "milhares",
        "million": "milhões",
        "billion": "bilhões, mil milhões",
        "in": "em",
        "amounts": "valores",
        "money": "reais",
        "per": "por",
        "except": "exceto, excepto",
        "source": "fonte, fontes, nota, notas",
        "table": "tabela, quadro",
        "value": "valor, descrição, detalhes",
        "continued": "continuação, (continua)",
    },
    "ro": {
        "yes": "da",
        "no": "nu",
    },
    "ru": {
        "of_which": "в том числе, из них",
        "connective": "и, или, для",
        "total": "итого, всего, итог, сумма",
        "grand": "всего",
        "average": "средн*",
        "missing": "нет данных",
        "yes": "да",
        "no": "нет",
        "phone": "телефон",
        "code_first": "код",
        "version": "версия",
        "date": "дата",
        "birth": "рождени*",
        "duration": "длительность",
        "score": "счет",
        "continental": "дата, сумма",
        "thousand": "тыс, тысячах",
        "million": "млн, миллионах",
        "billion": "млрд",
        "in": "в",
        "per": "на",
        "except": "кроме, за исключением",
        "source": "источник, примечание",
        "table": "таблица",
        "value": "значение, описание",
        "continued": "продолжение, продолжение таблицы",
    },
    "sk": {
        "total": "spolu",
        "yes": "áno",
        "no": "nie",
    },
    "sv": {
        "total": "totalt, summa",
        "average": "genomsnitt",
        "yes": "ja",
        "no": "nej",
        "postcode": "postnummer",
    },
    "tr": {
        "total": "toplam",
        "average": "ortalama",
        "yes": "evet",
        "no": "hayır",
        "date": "tarih*",
        "continental": "tarih",
    },
    "uk": {
        "total": "разом, усього, всього",
        "yes": "так",
        "no": "ні",
    },
    "zh": {
        "of_which": "其中",
        "total": "合计, 总计, 總計, 小计, 总数, 總數, 共计, 总额, 计",
        "grand": "总计, 總計",
        "average": "平均",
        "rate": "率",
        "missing": "暂无",
        "yes": "是",
        "no": "否",
        "phone": "*电话, *电话号码, *電話号码",
        "postcode": "*邮编",
        "code_last": "*代码, *代碼",
        "version": "*版本",
        "date": "*日期",
        "duration": "时长",
        "thousand": "千元",
        "million": "百万元",
        "source": "来源, 资料来源, 注",
        "table": "表",
        "value": "数值, 内容, 金额, 说明, 情况",
        "continued": "(续), （续）, 续表, (續), （續）, 續表",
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


def any_of(words: Sequence[str]) -> str:
    """A pattern that matches any of the words."""
    return "(?:" + "|".join(re.escape(word).replace(r"\*", r"[^\W\d_]*") for word in words) + ")"


def mention_of(words: Sequence[str]) -> str:
    """A pattern that finds any of the words in a text, but not as a part of a longer word."""
    spaced = [word for word in words if not is_unspaced(word)]
    unspaced = [word for word in words if is_unspaced(word)]
    pattern = rf"(?<![^\W\d_]){any_of(spaced)}(?![^\W\d_])"
    return f"{pattern}|{any_of(unspaced)}" if unspaced else pattern
