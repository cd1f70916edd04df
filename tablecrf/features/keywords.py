"""Words that hint at a row's role, in the main languages. They are evidence for the model, never rules."""

import re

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
    "part": "other others which outros outras otros otras autres dont sonstige davon darunter altri прочие",
    "field": """name date type description title id no number code year status price amount value quantity
        qty category country city state region rank location time size item product address email phone
        count rate score team player position model cost age day month author version comments notes role
        nome data tipo descrição código ano valor preço quantidade cidade país produto nombre fecha año
        precio cantidad ciudad producto descripción nom année prix quantité ville pays produit montant
        datum jahr preis menge anzahl stadt land betrag artikel bezeichnung anno prezzo quantità città
        prodotto importo naam jaar prijs aantal nazwa rok cena название наименование дата год цена
        количество город имя""",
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
_CLASS_OF = {word: name for name, words in reversed(_WORDS.items()) for word in words.split()}
FIELD_WORDS = frozenset(_WORDS["field"].split())
_UNSPACED_WORD = re.compile("|".join(f"(?P<{name}>{words})" for name, words in _UNSPACED.items()))

words_of = re.compile(r"[^\W\d_]+").findall


def keyword_classes(words: list[str]) -> list[str]:
    """The class of each lower-case word, or an empty string."""
    classes = [_CLASS_OF.get(word) or ("total" if _is_total_compound(word) else "") for word in words]
    if words and words[0] >= "\u2e80" and (match := _UNSPACED_WORD.search("".join(words))):
        return [match.lastgroup or ""]
    return classes


def _is_total_compound(word: str) -> bool:
    return word.endswith(("totaal", "summe", "total", "totale")) or word.startswith(("gesamt", "totaal"))


def mentions_total(text: str) -> bool:
    return "total" in keyword_classes(words_of(text.lower()))
