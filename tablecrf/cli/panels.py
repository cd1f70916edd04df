"""The flags of `extract`, grouped as `--help` shows them. Other commands use some of the same panels.

To add an option:

1. Add a field, with its default, to `Options` (or to `WebSettings` or `RunSettings`). That makes it a keyword
   of `tablecrf.extract`. An option of the OUTPUT panel is a parameter of `writers.open_writer` instead.
2. Add a `Flag` of the same name here. That makes it a flag and a key of `--config`.
3. Describe it in docs/command-line.md.

tests/cli/test_flags.py fails until the three agree.
"""

from tablecrf.cli.flags import Flag, Panel
from tablecrf.labels import DATA_KINDS, KINDS
from tablecrf.options import Options
from tablecrf.sources.settings import WebSettings
from tablecrf.table import COLUMN_TYPES

OUTPUT = Panel(
    "Output",
    [
        Flag("-o --output FILE|FOLDER/", "text", "Write to a file, or to a folder with one file per table."),
        Flag(
            "--format NAME", "text", "sql (default), jsonl, csv, parquet, xlsx, markdown or html; or by -o."
        ),
        Flag("--dialect NAME", "text", "sqlite (default), postgresql, mysql or duckdb."),
        Flag("--db URL", "text", "Load into a database, such as sqlite:///tables.db."),
        Flag("--if-exists ACTION", "text", "With --db: fail (default), replace, append or update."),
        Flag("--strict", "switch", "Write nothing, and exit with 3, unless every table is sure."),
        Flag("--name NAME", "text", "Call the table this. Several tables become one."),
        Flag("--prefix TEXT", "text", "Start every table's name with this."),
        Flag("--no-csv-escape", "switch", "Leave text that a spreadsheet would run as a formula as it is."),
    ],
)
MESSAGES = Panel(
    "Messages",
    [
        Flag("-q --quiet", "switch", "Print only errors."),
        Flag("--log FILE", "text", "Add a line for every document, table and message to this file."),
    ],
)
READING = Panel(
    "Reading",
    [
        Flag("--encoding NAME", "text", "The encoding of HTML and CSV. Default: detected."),
        Flag("--delimiter CHARACTER", "text", "The CSV separator. Default: detected."),
        Flag("--include-hidden", "switch", "Keep hidden rows and columns."),
        Flag("--keep-whitespace", "switch", "Keep the line breaks, tabs and spaces in CSV and sheet cells."),
        Flag("--comments", "switch", "Also read tables inside HTML comments."),
        Flag("--pages RANGE,...", "text", "Read only these pages of a PDF, such as 3,7-9,40-."),
        Flag("--password TEXT", "text", "Opens an encrypted PDF. Default: $TABLECRF_PASSWORD."),
    ],
)
MODEL = Panel(
    "Model",
    [
        Flag("--model FILE", "text", "A model from `tablecrf train`. Default: the shipped one."),
        Flag("--labels FILE", "text", "Corrected labels, which overrule the model."),
    ],
)
TABLES = Panel(
    "Which tables",
    [
        Flag("--match REGEX", "text", "Only tables with this in their title, headers or cells."),
        Flag("--table ID", "ids", "Only this table: its index from 0, or a sheet's name. Repeatable."),
        Flag("--columns COLUMN,...", "names", "Only tables that have these columns, and only these columns."),
        Flag(
            "--kinds KIND,...",
            "names",
            f"Default: {', '.join(DATA_KINDS)}. Others: {', '.join(KINDS[len(DATA_KINDS) :])}.",
        ),
        Flag("--min-rows N", "integer", f"Skip tables with fewer records. Default: {Options.min_rows}."),
        Flag("--min-columns N", "integer", f"Skip narrower tables. Default: {Options.min_columns}."),
        Flag("--dedupe/--no-dedupe", "switch", "Write a repeated table once. Default: only with --crawl."),
    ],
)
RECORDS = Panel(
    "Types and shape",
    [
        Flag("--tidy", "switch", "Clean up for analysis: read '12 kg' and '4.2M', fill and name columns."),
        Flag("--na TEXT", "texts", "A cell with just this text is NULL. Repeatable."),
        Flag("--flags", "switch", "Give statistical flags, as in '12.5 p', a column of their own."),
        Flag("--locale TAG", "text", "How numbers and dates are written, such as de or en-GB."),
        Flag("--type COLUMN=TYPE", "pairs", f"Set a type: {', '.join(COLUMN_TYPES)}. Repeatable.", "types"),
        Flag("--no-types", "switch", "Keep every column as text.", "infer_types"),
        Flag("--no-keys", "switch", "Declare no primary keys."),
        Flag("--links", "switch", "Add link targets as columns."),
        Flag("--split-values", "switch", "A record for each line or list item of a cell."),
        Flag("--split-prefixes", "switch", "Make prefixes, as in 'PT: Tabela, GE: Tabelle', a column."),
        Flag("--unpivot", "switch", "A record for each cell of a matrix."),
        Flag("--id COLUMN,...", "names", "The columns that --unpivot keeps. Default: the row labels."),
        Flag("--merge", "switch", "Join tables with the same columns, adding a source column."),
        Flag("--provenance", "switch", "Add each record's source_row and, for a PDF, source_page."),
        Flag("--totals apart|inline", "text", "In a table of their own (default), or in place."),
        Flag("--rename OLD=NEW", "pairs", "Rename a column, by its name or header. Repeatable."),
        Flag("--from-source COLUMN=REGEX", "pairs", "Add a column from the file's name or URL. Repeatable."),
        Flag("--from-text COLUMN=REGEX", "pairs", "Add a column from the title or the notes. Repeatable."),
    ],
)
FETCHING = Panel(
    "Fetching",
    [
        Flag("--header NAME:VALUE", "pairs", "Send this to the hosts that you name. Repeatable.", "headers"),
        Flag("--user-agent TEXT", "text", f"Default: {WebSettings.user_agent}."),
        Flag("--timeout SECONDS", "number", f"Wait for a server. Default: {WebSettings.timeout:g}."),
        Flag("--retries N", "integer", f"After a temporary failure. Default: {WebSettings.retries}."),
        Flag("--proxy URL", "text", "Default: from HTTP_PROXY, HTTPS_PROXY and NO_PROXY."),
        Flag("--render", "switch", "Run each page's JavaScript in Chromium first."),
    ],
)
CRAWLING = Panel(
    "Crawling",
    [
        Flag("--crawl", "switch", "Follow links from the URLs, breadth first, obeying robots.txt."),
        Flag("--max-pages N", "integer", f"Request at most this many. Default: {WebSettings.max_pages:,}."),
        Flag("--max-depth N", "integer", "Go at most this many links from a start URL."),
        Flag("--delay SECONDS", "number", "Between requests to a host. Default: 1 in a crawl, else 0."),
        Flag("--include REGEX", "texts", "Follow only links that match. Repeatable."),
        Flag("--exclude REGEX", "texts", "Do not follow links that match. Repeatable."),
        Flag("--any-site", "switch", "Follow links to other sites too."),
        Flag("--no-sitemaps", "switch", "Do not look for sitemaps."),
        Flag("--state FILE", "text", "Where an unfinished crawl is kept. Default: beside the output."),
    ],
)
WORKERS = Panel(
    "Workers",
    [
        Flag(
            "-j --jobs N", "integer", "Processes; -1 for every core. Default: as many as the run gains from."
        ),
        Flag("--scheduler ADDRESS", "text", "Run on the Dask cluster with this scheduler."),
    ],
)


def _limit(name: str, what: str) -> Flag:
    return Flag(f"--{name.replace('_', '-')} N", "integer", f"{what}. Default: {getattr(Options, name):,}.")


LIMITS = Panel(
    "Limits",
    [
        _limit("max_bytes", "Size of a document"),
        _limit("max_unpacked_bytes", "Its size once unpacked"),
        _limit("max_compression", "Times its packed size, past 500 MB"),
        _limit("max_nesting", "Depth of nested elements"),
        _limit("max_cells", "Cells, with spans and repeats expanded"),
        _limit("max_cell_length", "Characters of one cell"),
        _limit("max_elements", "HTML elements outside tables"),
        _limit("max_css_work", "Steps of style sheet matching"),
        _limit("max_pdf_pages", "Pages read from one PDF"),
        _limit("max_pdf_seconds", "Time for one page of a PDF"),
        _limit("max_pdf_memory", "Bytes of memory for one PDF"),
        _limit("max_split_rows", "Records from splitting one row"),
    ],
)

FINDING = Panel(
    "Finding",
    [
        Flag("--search WORDS", "text", "Only tables that have some of these words, the best first."),
        Flag("--joins NAME", "text", "Only tables that can be joined with this one, each with its JOIN."),
    ],
)
"""Flags of `list` alone."""

OF_THE_WRITER = [flag.name for flag in OUTPUT.flags if not hasattr(Options, flag.name)]
ANNOTATE = (MODEL.only("model"), RECORDS.only("locale"), READING, FETCHING, LIMITS)
EXTRACT = (OUTPUT, TABLES, RECORDS, READING, MODEL, FETCHING, CRAWLING, WORKERS, MESSAGES, LIMITS)
