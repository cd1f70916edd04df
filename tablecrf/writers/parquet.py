"""Parquet: a table's Arrow form, as a file."""

import pyarrow
import pyarrow.parquet

from tablecrf.table import Extraction
from tablecrf.writers.arrow import to_arrow
from tablecrf.writers.base import Encoder


class ParquetEncoder(Encoder):
    def write(self, extraction: Extraction) -> None:
        for table in extraction.tables:
            buffer = pyarrow.BufferOutputStream()  # A pipe cannot tell its position, which the writer asks.
            pyarrow.parquet.write_table(to_arrow(table, self.settings.warn), buffer)
            self.file.write(buffer.getvalue())
