"""`tablecrf extract`."""

from typing import Annotated, Any

import typer

from tablecrf.cli import panels
from tablecrf.cli.config import read_config
from tablecrf.cli.flags import with_flags
from tablecrf.cli.output import write_tables
from tablecrf.errors import UsageError

EXAMPLES = """Examples:

`tablecrf extract page.html | sqlite3 tables.db`

`tablecrf extract reports/ --jobs 2 --format csv -o tables/`

`tablecrf extract budget.xlsx --db postgresql://localhost/news`

`tablecrf extract https://example.org/ --crawl --max-pages 200 -o site.sql`
"""


@with_flags(*panels.EXTRACT)
def extract(
    sources: Annotated[
        list[str] | None,
        typer.Argument(metavar="SOURCE", help="Files, folders, URLs, WARC archives, or - for stdin."),
    ] = None,
    config: Annotated[
        str | None, typer.Option(metavar="FILE", help="Read options and sources from TOML. Flags win.")
    ] = None,
    **settings: Any,
) -> None:
    """Extract the data tables of pages, workbooks and CSV files. The default output is a SQLite script."""
    if config is not None:
        settings = _overlay(read_config(config, panels.EXTRACT), settings)
    configured = settings.pop("sources", None)
    sources = sources or configured
    if not sources:
        raise UsageError("name at least one SOURCE: a file, a folder, a URL, or - for standard input")
    raise typer.Exit(write_tables(sources, settings))


def _overlay(configured: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    """The settings of a configuration file, with those of the command line laid over them."""
    if "output" in given or "db" in given:  # One destination replaces the other.
        configured = {name: value for name, value in configured.items() if name not in ("output", "db")}
    return configured | given
