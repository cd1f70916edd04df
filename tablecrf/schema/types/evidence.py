"""What stands outside a column and says how to read it: its header, the other columns, the language."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from tablecrf.table import ColumnType
from tablecrf.values.locales import Locale, name_key

Topic = Literal[
    "phone", "postcode", "code", "version", "place", "date", "birth", "duration", "clock", "score", "count",
    "scaled", "continental",
]  # fmt: skip

_NUMBER = r"(?: ?(?:no|nr|num|number|nummer|numero|code|\d+))?$"
# Each matches whole words of a header that has lost its case, accents and punctuation.
_TOPIC_WORDS: dict[Topic, str] = {
    "phone": r"(?:(?:tele|cell)?phone|tel|telefon[eoa]?|fax|mobile?|cell|celular|movil|handy"
    rf"|телефон){_NUMBER}|\w*(?:電話|电话|전화)(?:番号|号码|번호)?",
    "postcode": r"(?:zip|plz|postleitzahl|cep|postnummer|fips|isbn|issn|ean|gtin|upc|ssn|cpf|cnpj"
    rf"|siret){_NUMBER}|postcode|pincode|barcode|\w*(?:郵便番号|邮编|우편번호)",
    "code": r"^(?:codigo|codice|cod|kod|код|code (?:postal|insee|commune|d[eu]))|(?<!of )(?<!de )[ck]ode$"
    r"|\w*(?:コード|代码|代碼|코드)$",
    "version": r"(?:software|firmware)?versione?|versao|versie|wersja|firmware|^release$|версия"
    r"|\w*(?:バージョン|版本|버전)",
    "place": r"country|iso|land|pais|pays|paese|state|language|lang|element|symbol",
    "date": r"(?<!to )dates?|(?<!per )day|dated|dob|born|yyyymmdd"
    r"|\w*datum|dato|^data(?= d[aeio]\b|$)|fecha|tarih\w*|дата"
    r"|tanggal|\w*(?:日付|日期|年月日|날짜|일자)",
    "birth": r"birth\w*|born|dob|geb|gebo\w+|geburt\w+|nasc\w+|nacim\w+|naissance|рождени\w+",
    "duration": r"duration|length|elapsed|runtime|(?:run|running|lap|chip|gun|net|travel|total) time|pace"
    r"|laps?|gap|split|\w*dauer|laufzeit|lange|duree|duracao|duracion|durata|duur|mins?|minutes"
    r"|(?<!h )mm ss|длительность|所要時間|时长",
    "clock": r"start\w*|begin\w*|ends?|depart\w*|arriv\w*|open\w*|clos\w*|kick ?off|sunrise|sunset|from|to"
    r"|until|uhrzeit|abfahrt|ankunft|ende|von|bis|hora|horario|heure|ora|orario|inicio|salida|llegada"
    r"|debut|時刻",
    "score": r"score|results?|resultat|resultado|ratio|odds|verses?|\w*ergebnis|tore|placar|marcador|wynik"
    r"|счет",
    "count": r"population|inhabitants|votes|attendance|capacity|count|number of|einwohner\w*|\w*anzahl"
    r"|stimmen|zuschauer|habitant(?:e?s)|abitanti|inwoners|populacao|poblacion|popolazione|votos|voix|voti"
    r"|nombre d[e ]",
    "scaled": r"per|pro|por|par|rate|ratio|share|density|growth|change|mean|average|000s?|thousands?"
    r"|mi[lo]\w*|billions?|mn?|bn|tsd",
    # Common in the headers of languages that have a decimal comma and put the day first.
    "continental": r"valor(?:es)?|valore|betrag|summe|preis|umsatz|gesamt|jahr|\w*anzahl|einwohner"
    r"|\w*datum|und|importe|importo|precio|preco|prezzo|prix|montant|annee|anno|ano|fecha|dato|^data$|nome"
    r"|nom|nombre|naam|aantal|bedrag|totaal|totale|quantidade|cantidad|municipio|comune|gemeinde|gemeente"
    r"|дата|сумма|tarih",
}
_ORDER_IN_HEADER = re.compile(r"\b(?:(dd?|tt|jj|gg) mm?|(mm?) dd?|(yy|aa) mm dd)\b")
_ORDERS = ("dmy", "mdy", "ymd")


class Undecided(Exception):
    """The column reads two ways, and must wait for the rest of the table."""


@dataclass
class TableEvidence:
    """What a table has shown so far."""

    chosen: Locale | None
    """By the user."""
    declared: Locale | None
    """By the document."""
    headers: list[str]
    points: Counter[str] = field(default_factory=Counter)
    """How many columns prove each decimal mark."""
    hints: Counter[str] = field(default_factory=Counter)
    """How many only suggest it."""
    orders: Counter[str] = field(default_factory=Counter)
    units: set[str] = field(default_factory=set)
    has_bracketed_minus: bool = False
    complete: bool = False
    """Every column that can be read alone has been."""

    def wait(self) -> None:
        if not self.complete:
            raise Undecided

    @cached_property
    def is_continental(self) -> bool:
        return any(_topic_pattern(("continental",)).search(_words(header)) for header in self.headers)


class Setting(NamedTuple):
    """One column's surroundings."""

    header: str
    table: TableEvidence
    forced: ColumnType | None

    def about(self, *topics: Topic) -> bool:
        """True if the header names one of the topics."""
        return _topic_pattern(topics).search(_words(self.header)) is not None

    def may_name_codes(self) -> bool:
        return self.about("phone", "postcode", "code", "version")

    def order_in_header(self) -> str | None:
        """The order that a header such as `Date (dd/mm/yyyy)` spells out."""
        found = _ORDER_IN_HEADER.search(_words(self.header))
        return _ORDERS[found.lastindex - 1] if found and found.lastindex else None


def leader(votes: Counter[str]) -> str | None:
    """The choice with the most votes, unless there is a tie."""
    top = votes.most_common(2)
    return top[0][0] if top and (len(top) == 1 or top[0][1] > top[1][1]) else None


@lru_cache(maxsize=256)
def _words(header: str) -> str:
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header[:200])
    return " ".join(re.findall(r"[^\W_]+", name_key(parted)))


@lru_cache(maxsize=32)
def _topic_pattern(topics: tuple[Topic, ...]) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(_TOPIC_WORDS[topic] for topic in topics)})\b")
