"""The commands, as typer parses and describes them."""

from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from tablecrf.cli import annotate, evaluate, extract, label, list_tables, review, train


class _PlainSwitches:
    """Typer's help shows `<bool>` after a switch, as if it took a value."""

    def get_params(self, ctx: Any) -> Any:
        parameters = super().get_params(ctx)  # type: ignore[misc]
        for parameter in parameters:
            if getattr(parameter, "is_flag", False):
                parameter.metavar = ""
        return parameters


class _Command(_PlainSwitches, TyperCommand):
    pass


class _Group(_PlainSwitches, TyperGroup):
    pass


app = typer.Typer(
    cls=_Group,
    help="Turn tables made for people (web pages, spreadsheets, CSV) into correct, typed SQL.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command(cls=_Command, epilog=extract.EXAMPLES)(extract.extract)
app.command("list", cls=_Command, epilog=list_tables.EXAMPLES)(list_tables.list_tables)
app.command(cls=_Command, epilog=label.EXAMPLES)(label.label)
app.command(cls=_Command, epilog=train.EXAMPLES)(train.train)
app.command(cls=_Command, epilog=evaluate.EXAMPLES)(evaluate.evaluate)
app.command(cls=_Command, epilog=annotate.EXAMPLES)(annotate.annotate)
app.command(cls=_Command, epilog=review.EXAMPLES)(review.review)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print("tablecrf", version("tablecrf"))
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


def invoke(arguments: list[str]) -> int:
    """Run a command and return its status. Not `app()`, which ends in silence on Ctrl-C or a closed pipe."""
    command = typer.main.get_command(app)
    try:
        with command.make_context("tablecrf", arguments) as context:
            command.invoke(context)
    except typer.Exit as done:
        return done.exit_code
    return 0
