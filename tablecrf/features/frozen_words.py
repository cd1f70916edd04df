"""The words and signs that released features read. They hint at a row's role, and are never rules.

A stored model has learnt a weight for each class of word here, so adding or removing a word would change what
users' models mean. Never edit these lists. Rules, and new features, read `values/vocabulary.py`.
"""

import re
from functools import lru_cache

_WORDS = {
    "total": """total totals totaal totale totali totales totaux totais totalt subtotal subtotals subtotale
        subtotales subtotais subtotaal sum summe summa suma soma somma somme gesamt insgesamt zusammen
        gesamtsumme zwischensumme gesamtbetrag gesamtergebnis endsumme ensemble complessivo razem ogółem
        łącznie celkem spolu yhteensä összesen toplam ukupno jumlah итого всего итог сумма разом усього
        всього общо σύνολο المجموع الإجمالي सकल कुल""",
    "average": """average averages avg mean median media média médio medio promedio moyenne moyen
        durchschnitt mittelwert mittel gemiddeld gemiddelde średnia średnio průměr genomsnitt ortalama
        среднее средняя средний среднем ø""",
    "all": """all overall combined career cumulative whole entire todos todas todo tous toutes alle tutti
        tutte geral general conjunto nationwide national worldwide world consolidated все""",
    "net": """net gross profit income loss earnings balance surplus deficit ebitda ebit margin result
        líquido líquida bruto bruta lucro saldo resultado neto neta beneficio résultat solde bénéfice marge
        ergebnis gewinn überschuss jahresüberschuss netto brutto utile risultato margine прибыль сальдо""",
    "note": """note notes source sources footnote footnotes legend nb symbol symbols fonte fontes nota notas
        obs observação fuente fuentes quelle quellen anmerkung anmerkungen hinweis stand champ lecture fonti
        bron źródło uwaga источник примечание примечания copyright updated includes excludes see""",
    "table": "table tab tabela quadro tabla cuadro tableau tabelle tabella tavola tabel таблица figure",
    "unit": """thousands millions billions thousand million percent percentage dollars euros unit units
        unaudited milhares milhões mil miles millones milliers tausend millionen prozent migliaia milioni
        тыс млн unité unidade unidad einheit""",
    "pager": "next prev previous weiter zurück suivant précédent siguiente anterior próxima далее назад",
    "part": "other others which outros outras otros otras autres dont sonstige davon darunter altri прочие",
    "field": """name date type description title id no number code year status price amount value quantity
        qty category country city state region rank location time size item product address email phone
        count rate score team player position model cost age day month author version comments notes role
        nome data tipo descrição código ano valor preço quantidade cidade país produto nombre fecha año
        precio cantidad ciudad producto descripción nom année prix quantité ville pays produit montant
        datum jahr preis menge anzahl stadt land betrag artikel bezeichnung anno prezzo quantità città
        prodotto importo naam jaar prijs aantal nazwa rok cena название наименование дата год цена
        количество город имя word meaning term language colour color species genre subject topic
        task owner department company customer supplier employee student teacher course room event venue
        capital currency job occupation sex gender brand unit key label field question answer result
        farbe ort beruf abteilung kunde sprache wort couleur lieu métier langue client cor local cargo
        cliente idioma lugar colore luogo lingua цвет страна должность адрес""",
}
_UNSPACED = {
    "total": "合計|合计|総計|總計|总计|小計|小计|総数|总数|總數|共计|総額|总额|^計$|^计$|합계|총계|소계",
    "average": "平均|평균",
    "all": "全国|全國|全体|全部|전체",
    "net": "利益|利润|損益|净额|差引",
    "note": "^.?注|^※|出典|出所|資料|资料|来源|來源|備考|备注|说明",
    "table": r"^第?\d*表",
    "unit": "単位|单位|單位",
    "part": "その他|其他|其中|うち",
    "field": "名称|名前|氏名|姓名|日付|日期|価格|价格|数量|金額|金额|番号|编号|項目|项目|地区|区分",
}
_PROPERTIES = """weight height width length depth dimensions size colour color material capacity power
    voltage speed range battery display screen resolution memory storage processor engine fuel warranty
    support price pricing cost fee fees duration term users security performance maintenance durability
    best ideal purpose use definition focus ease pros cons advantages disadvantages examples availability
    origin founded born died manufacturer brand format language license website area population max min
    maximum minimum temperature frequency access setup flexibility risk scope hours deadline
    gewicht höhe breite länge tiefe maße abmessungen größe farbe leistung spannung garantie kosten dauer
    laufzeit vorteile nachteile hersteller poids hauteur largeur longueur taille couleur matière puissance
    durée avantages inconvénients marque coût peso altura largura comprimento tamanho cor potência garantia
    duração prazo vantagens custo marca ancho largo tamaño potencia garantía duración ventajas coste costo
    altezza larghezza lunghezza dimensioni colore materiale potenza garanzia durata vantaggi waga wymiary
    kolor moc kleur afmetingen hoogte breedte вес высота ширина длина размер размеры цвет материал мощность
    гарантия срок стоимость производитель объем скорость 重量 尺寸 サイズ 材质 素材 料金 价格 価格"""
_COMPARISONS = """vs versus compare compared comparison comparing difference differences feature features
    aspect aspects criteria criterion factor factors parameter parameters specification specifications spec
    specs attribute attributes characteristic characteristics property properties metric dimension
    vergleich merkmal merkmale eigenschaft eigenschaften kriterium kriterien funktion funktionen aspekt
    comparatif comparaison critère critères caractéristique caractéristiques fonctionnalité
    comparação comparativo comparativa comparación característica características critério criterio aspecto
    parâmetro parámetro confronto caratteristica caratteristiche porównanie cecha parametr kenmerk
    сравнение параметр параметры характеристика характеристики критерий 比較 比较 对比 特徴 特性 参数"""
_CLASS_OF = {word: name for name, words in reversed(_WORDS.items()) for word in words.split()}
FIELD_WORDS = frozenset(_WORDS["field"].split())
NAMING_CLASSES = {
    "field": FIELD_WORDS,
    "property": frozenset(_PROPERTIES.split()),
    "comparison": frozenset(_COMPARISONS.split()),
}
"""Words that tell which edge of a table names its fields."""
_UNSPACED_WORD = re.compile("|".join(f"(?P<{name}>{words})" for name, words in _UNSPACED.items()))
LONE_SIGNS = frozenset({"$", "€", "£", "¥", "R$", "US$", "%", ")", "(", ")%", "%)", "$(", ":"})
THOUSANDS = frozenset({"(1,000)", "($1,000)", "(000)", "($000)", "'000", "('000)", "$'000", "£'000", "€'000"})
"""Units that read as numbers."""
YEAR_HEADING = re.compile(
    r"(?:FY ?)?(?:1[89]|20)\d\d(?:\.0|[-–/](?:19|20)?\d\d|年度?)?(?: ?\\\d.*|[ ,]*\D{1,3})?"
)

words_of = re.compile(r"[^\W\d_]+").findall


def keyword_classes(words: list[str]) -> list[str]:
    """The class of each lower-case word, or an empty string."""
    classes = list(map(_class_of, words))
    if words and words[0] >= "\u2e80" and (match := _UNSPACED_WORD.search("".join(words))):
        return [match.lastgroup or ""]
    return classes


@lru_cache(maxsize=1 << 15)
def _class_of(word: str) -> str:
    is_total = word.endswith(("totaal", "summe", "total", "totale")) or word.startswith(("gesamt", "totaal"))
    return _CLASS_OF.get(word) or ("total" if is_total else "")


def mentions_total(text: str) -> bool:
    return "total" in keyword_classes(words_of(text.lower()))


@lru_cache(maxsize=1 << 14)
def summary_keyword(text: str) -> str:
    """The class of summary that a label names and where, such as `total_first`, or `none`."""
    if text.isdigit():
        return "none"
    classes = keyword_classes(words_of(text[:120].lower()))
    for name in ("total", "average", "all", "net"):
        if name in classes:
            place = "only" if len(classes) == 1 else "first" if classes[0] == name else "later"
            return f"{name}_{place}"
    return "none"
