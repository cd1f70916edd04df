"""What tablecrf is compared with: python benchmarks/peer.py html|csv|excel FILE...

It reads each file into data frames and writes nothing.
"""

import gzip
import io
import sys
import warnings
from pathlib import Path

import pandas


def read_page(path: Path) -> None:
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    pandas.read_html(io.BytesIO(content), flavor="lxml")


def read_workbook(path: Path) -> None:
    pandas.read_excel(path, sheet_name=None)


def main() -> None:
    read = {"html": read_page, "csv": pandas.read_csv, "excel": read_workbook}[sys.argv[1]]
    warnings.simplefilter("ignore")
    for name in sys.argv[2:]:
        try:
            read(Path(name))
        except Exception as error:
            if "No tables found" not in str(error):
                print(f"error: {name}: {type(error).__name__}", file=sys.stderr)


if __name__ == "__main__":
    main()
