"""Writes cldr.json and cldr_names.json in tablecrf/values from Babel: `python -m tests.values.cldr`."""

import json
import re
from datetime import date

from babel import Locale, localedata
from babel.numbers import get_territory_currencies

from tablecrf.values.locales import CLDR_FILE, NAMES_FILE, name_key

LANGUAGES = (
    "af ar bg bn ca cs cy da de el en es et eu fi fr ga gl he hi hr hu id is it lt lv ms nb nl pl pt ro ru "
    "sk sl sq sr sv sw tr uk"
)
MAIN_LANGUAGES = "en de es fr it ja ko nl pl pt ru tr zh"
SOURCE = "Unicode CLDR, through Babel. Copyright Unicode, Inc., under the Unicode License v3."
VARIANTS = {"ar": ["ar_SY"], "de": ["de_AT"], "en": ["en_GB"], "es": ["es_MX", "es_PE"], "sr": ["sr_Latn"]}


def conventions(locale):
    """The decimal mark and the order of a short date, such as `, dmy`."""
    fields = re.sub(r"'[^']*'", "", locale.date_formats["short"].pattern).lower()
    order = "".join(sorted("dmy", key=fields.find))
    return f"{',' if locale.number_symbols['latn']['decimal'] == ',' else '.'} {order}"


def locales():
    """Every language, and the regions that differ from theirs."""
    found = {}
    for identifier in sorted(localedata.locale_identifiers()):
        locale = Locale.parse(identifier)
        usual = conventions(Locale.parse(locale.language))
        if identifier == locale.language:
            found[identifier] = usual
        elif locale.territory and conventions(locale) != usual:
            plain = f"{locale.language}_{locale.territory}"
            if identifier == plain or not localedata.exists(plain):
                found.setdefault(plain.lower().replace("_", "-"), conventions(locale))
    grouped = {}
    for tag, shared in found.items():
        grouped.setdefault(shared, []).append(tag)
    return {shared: " ".join(tags) for shared, tags in sorted(grouped.items())}


def names(language, field, numbers):
    """The one-word spellings of some months or weekdays, joined by spaces."""
    spellings = {
        getattr(Locale.parse(identifier), field)[context][width][number]
        for identifier in [language, *VARIANTS.get(language, [])]
        for context in ("format", "stand-alone")
        for width in ("wide", "abbreviated")
        for number in numbers
    }
    words = {name_key(re.sub(r"^de |^d’|-feira$|\.$", "", spelling)) for spelling in spellings}
    return " ".join(sorted(word for word in words if re.fullmatch(r"[^\d\s.,/'-]{2,}", word)))


def build():
    return {
        "source": SOURCE,
        "locales": locales(),
        "months": {
            language: ",".join(names(language, "months", [month]) for month in range(1, 13))
            for language in LANGUAGES.split()
        },
        "weekdays": {language: names(language, "days", range(7)) for language in LANGUAGES.split()},
    }


def build_names():
    regions = [code for code in Locale("en").territories if code.isalpha() and code != "ZZ"]
    in_use = date(2025, 1, 1)
    codes = sorted({code for region in regions for code in get_territory_currencies(region, in_use)})

    def spelt(field, keys):
        by_language = {language: getattr(Locale(language), field) for language in MAIN_LANGUAGES.split()}
        return {
            language: "|".join(sorted(name_key(known[key]) for key in keys if key in known))
            for language, known in by_language.items()
        }

    currencies = spelt("currencies", codes) | {"codes": "|".join(codes).lower()}
    return {"source": SOURCE, "countries": spelt("territories", regions), "currencies": currencies}


if __name__ == "__main__":
    for file, facts in ((CLDR_FILE, build()), (NAMES_FILE, build_names())):
        file.write_text(json.dumps(facts, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")
