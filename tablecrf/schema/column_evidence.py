"""What stands outside a column and says how to read it: its header, the other columns, the language."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple

from tablecrf.table import ColumnType
from tablecrf.values.locales import Locale, name_key

Topic = Literal[
    "phone",
    "postcode",
    "code",
    "version",
    "place",
    "date",
    "foreign date",
    "birth",
    "duration",
    "clock",
    "score",
]

# Without case or accents. Each must match whole words; `\w*` lets it be part of a compound.
_TOPIC_WORDS: dict[Topic, str] = {
    "phone": r"\w*phone|phones|tel|tele[fp]h?on\w*|fax|mobile?|cell|celular|movil|handy|whatsapp|телефон\w*"
    r"|\w*(?:電話|电话|전화)\w*",
    "postcode": r"zip|zipcode|post ?code|postal|plz|postleitzahl|cep|cap|cp|postnummer|pin ?code|fips|isbn\w*|issn|ean"
    r"|gtin|upc|barcode|ssn|cpf|cnpj|siren|siret|naics|\w*(?:郵便番号|邮编|우편번호)",
    "code": r"^(?:code|codigo|codice|cod|kod|код)|(?<!of )(?<!de )(?:code|kode|kod)$|\w*(?:コード|代码|代碼|코드)$",
    "version": r"\w*version(?:s|e|en)?|versao|versie|wersja|firmware|release|верси\w+|\w*(?:バージョン|版本|버전)",
    "place": r"country|iso|land|pais|pays|paese|state|language|lang|element|symbol",
    "date": r"dates?|day|dated|dob|born|yyyymmdd|\w*(?:日付|日期|年月日|날짜|일자)",
    "foreign date": r"\w*datum|\w*dato|^data(?= d[aeio]\b|$)|fecha|tarih\w*|дата|paivamaara|tanggal",
    "birth": r"\w*birth\w*|born|dob|geb\w*|nasc\w+|nacim\w+|naissance|рождени\w+",
    "duration": r"duration|length|elapsed|runtime|(?:run|running|lap|finish|chip|gun|net|travel|total) time|pace"
    r"|laps?|gap|split|\w*dauer|laufzeit|lange|duree|duracao|duracion|durata|duur|mins?|minutes|(?<!h )mm ss"
    r"|toi|длительность|所要時間|时长",
    "clock": r"start\w*|begin\w*|ends?|depart\w*|arriv\w*|open\w*|clos\w*|kick ?off|sunrise|sunset|from|to|until"
    r"|uhrzeit|abfahrt|ankunft|ende|von|bis|hora|horario|heure|ora|orario|inicio|salida|llegada|debut|時刻",
    "score": r"score|result\w*|ratio|odds|verses?|\w*ergebnis|\w*stand|tore|placar|marcador|wynik|счет",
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
    points: Counter[str] = field(default_factory=Counter)
    """How many columns prove each decimal mark."""
    orders: Counter[str] = field(default_factory=Counter)
    units: set[str] = field(default_factory=set)
    has_bracketed_minus: bool = False
    complete: bool = False
    """Every column that can be read alone has been."""

    def wait(self) -> None:
        if not self.complete:
            raise Undecided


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
