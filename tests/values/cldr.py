"""Writes tablecrf/values/cldr.json from Babel: `python -m tests.values.cldr`."""

import json
import re

from babel import Locale, localedata

from tablecrf.values.locales import CLDR_FILE, name_key

LANGUAGES = (
    "af ar bg bn ca cs cy da de el en es et eu fi fr ga gl he hi hr hu id is it lt lv ms nb nl pl pt ro ru "
    "sk sl sq sr sv sw tr uk"
)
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
        "source": "Unicode CLDR, through Babel. Copyright Unicode, Inc., under the Unicode License v3.",
        "locales": locales(),
        "months": {
            language: ",".join(names(language, "months", [month]) for month in range(1, 13))
            for language in LANGUAGES.split()
        },
        "weekdays": {language: names(language, "days", range(7)) for language in LANGUAGES.split()},
    }


if __name__ == "__main__":
    CLDR_FILE.write_text(json.dumps(build(), ensure_ascii=False, indent=1) + "\n", encoding="utf-8")
