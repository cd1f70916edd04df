"""`tablecrf extract`."""

from typing import Annotated, Any

import typer

from tablecrf.cli import panels
from tablecrf.cli.config import sources_and_settings
from tablecrf.cli.flags import with_flags
from tablecrf.cli.output import write_tables

EXAMPLES = """Examples:

`tablecrf extract page.html | sqlite3 tables.db`

`tablecrf extract report.html --match "net income" --name income --totals inline`

`tablecrf extract reports/ --format csv -o tables/`

`tablecrf extract budget.xlsx --db postgresql://localhost/news`

`tablecrf extract https://example.org/ --crawl --max-pages 200 -o site.sql`
"""


Sources = Annotated[
    list[str] | None,
    typer.Argument(metavar="SOURCE", help="Files, folders, URLs, WARC archives, or - for stdin."),
]
Config = Annotated[
    str | None, typer.Option(metavar="FILE", help="Read options and sources from TOML. Flags win.")
]


@with_flags(*panels.EXTRACT)
def extract(sources: Sources = None, config: Config = None, **settings: Any) -> None:
    """Extract the data tables of pages, workbooks and CSV files. The default output is a SQLite script."""
    raise typer.Exit(write_tables(*sources_and_settings(sources, config, settings), config))
