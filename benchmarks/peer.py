"""What tablecrf is compared with: python benchmarks/peer.py html|csv|excel|calamine FILE...

It reads each file into data frames and writes nothing.
"""

import gzip
import io
import sys
import warnings
from functools import partial
from pathlib import Path

import pandas


def read_page(path: Path) -> None:
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    pandas.read_html(io.BytesIO(content), flavor="lxml")


READERS = {
    "html": read_page,
    "csv": pandas.read_csv,
    "excel": partial(pandas.read_excel, sheet_name=None),
    "calamine": partial(pandas.read_excel, sheet_name=None, engine="calamine"),
}


def main() -> None:
    read = READERS[sys.argv[1]]
    warnings.simplefilter("ignore")
    for name in sys.argv[2:]:
        try:
            read(Path(name))
        except Exception as error:
            if "No tables found" not in str(error):
                print(f"error: {name}: {type(error).__name__}", file=sys.stderr)


if __name__ == "__main__":
    main()
