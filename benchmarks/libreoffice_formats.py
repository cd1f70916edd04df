"""Compares tablecrf's reading of number formats with LibreOffice's stock formats, in many locales.

    /usr/bin/python3 benchmarks/libreoffice_formats.py write FOLDER    # Needs Debian's python3-uno.
    .venv/bin/python benchmarks/libreoffice_formats.py check FOLDER

`write` has LibreOffice save one workbook as xlsx, xls and ods. Each row has a format's category, its code, a
number, what LibreOffice shows for it, and the number in that format. `check` reads them, and prints each cell
whose value is not what its category calls for.
"""

import subprocess
import sys
import time
from datetime import datetime, timedelta
from decimal import Decimal
from pathlib import Path

LOCALES = """en-US en-GB en-IN de-DE de-CH fr-FR es-ES es-PE it-IT pt-BR nl-NL sv-SE fi-FI pl-PL cs-CZ hu-HU
    ru-RU bg-BG el-GR tr-TR he-IL ar-EG hi-IN th-TH ja-JP ko-KR zh-CN zh-TW id-ID vi-VN"""
# The constants of com.sun.star.util.NumberFormat. Scientific, fraction and currency formats show numbers.
CATEGORIES = {2: "date", 4: "time", 6: "timestamp", 128: "percent", 8192: "time", 8196: "time"}
BOOLEAN, USER_DEFINED = 1024, 1
SAMPLES = {"date": [45383], "time": [0.4375], "timestamp": [45383.4375], "percent": [0.125, -3]}
NUMBERS = [3, -1234.5, 1234567]
FILTERS = {"xlsx": "Calc MS Excel 2007 XML", "xls": "MS Excel 97", "ods": "calc8"}


def write(folder):
    import uno
    from com.sun.star.beans import PropertyValue
    from com.sun.star.connection import NoConnectException
    from com.sun.star.lang import Locale

    pipe = "pipe,name=tablecrf_formats;urp;"
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    office = subprocess.Popen(["soffice", "--headless", profile, f"--accept={pipe}"])
    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstance("com.sun.star.bridge.UnoUrlResolver")
    while office.poll() is None:
        try:
            context = resolver.resolve(f"uno:{pipe}StarOffice.ComponentContext")
            break
        except NoConnectException:
            time.sleep(1)
    desktop = context.ServiceManager.createInstance("com.sun.star.frame.Desktop")
    try:
        # A workbook for each locale, as an xls file has room for few formats.
        for tag in LOCALES.split():
            book = desktop.loadComponentFromURL("private:factory/scalc", "_blank", 0, ())
            fill(book, Locale(*tag.split("-"), ""))
            for suffix, name in FILTERS.items():
                target = (folder / f"{tag}.{suffix}").as_uri()
                book.storeToURL(target, (PropertyValue(Name="FilterName", Value=name),))
            book.close(True)
    finally:
        desktop.terminate()


def fill(book, locale):
    sheet = book.Sheets.getByIndex(0)
    row = 0
    for key in book.NumberFormats.queryKeys(0, locale, True):
        stock = book.NumberFormats.getByKey(key)
        if stock.Type & BOOLEAN:
            continue
        category = CATEGORIES.get(stock.Type & ~USER_DEFINED, "number")
        for number in SAMPLES.get(category, NUMBERS):
            cell = sheet.getCellByPosition(4, row)
            cell.Value, cell.NumberFormat = number, key
            facts = (category, stock.FormatString, str(number), cell.String)
            sheet.getCellRangeByPosition(0, row, 3, row).setDataArray((facts,))
            row += 1


def expected(category, number):
    moment = datetime(1899, 12, 30) + timedelta(days=float(number) if category in SAMPLES else 0)
    if category == "date":
        # A format may show the year alone, and a few stock formats for dates also show the time.
        return moment.date(), moment.year, moment
    if category == "time":
        return moment.time(), moment.time().isoformat()
    if category == "timestamp":
        return (moment,)
    return (number * 100 if category == "percent" else number,)


def check(folder):
    from tablecrf.document import Document
    from tablecrf.options import Options
    from tablecrf.readers import read

    cells = wrong = 0
    for path in sorted(path for suffix in FILTERS for path in folder.glob(f"*.{suffix}")):
        for row in read(Document(path.name, path.read_bytes()), Options())[0][0].rows:
            category, code, number, shown, text = row.texts
            value = text if row.values[4] is None else row.values[4]
            cells += 1
            if value not in expected(category, Decimal(number)):
                wrong += 1
                print(f"{path.name}: {number} as {code} shows {shown}, but is read as {value!r}")
    print(f"{cells - wrong:,} of {cells:,} cells agree")


if __name__ == "__main__":
    {"write": write, "check": check}[sys.argv[1]](Path(sys.argv[2]).absolute())
