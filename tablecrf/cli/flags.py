"""Flags as data, so that commands share them and a configuration file is checked against the same list."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import typer

from tablecrf.errors import UsageError

Kind = Literal["text", "integer", "number", "switch", "texts", "ids", "names", "pairs"]
"""The last four may be repeated. `texts` gives a list. So do `ids`, which may be numbers in a configuration
file, and `names`, which also splits at commas. `pairs` gives a dictionary,
from `NAME=VALUE` or `NAME:VALUE`, whichever the flag's spelling shows."""

SCALAR_TYPES: dict[Kind, Any] = {"text": str, "integer": int, "number": float, "switch": bool}
_SECRET = ("headers", "proxy", "password")
"""These flags' values may hold passwords."""


@dataclass(frozen=True)
class Flag:
    spelling: str
    """As in a usage line: `--max-pages N`, `-o --output FILE`, `--no-keys`."""
    kind: Kind
    help: str
    keyword: str = ""
    """The name in Python, where that does not follow from the spelling."""

    @property
    def declarations(self) -> list[str]:
        return [word for word in self.spelling.split() if word.startswith("-")]

    @property
    def metavar(self) -> str | None:
        return " ".join(word for word in self.spelling.split() if not word.startswith("-")) or None

    @property
    def key(self) -> str:
        """The long name without its dashes, which is also the key in a configuration file."""
        return self.declarations[-1].partition("/")[0].removeprefix("--")

    @property
    def name(self) -> str:
        """The keyword in Python: `max_pages` for `--max-pages`, and `keys` for `--no-keys`."""
        return self.keyword or self.key.removeprefix("no-").replace("-", "_")

    def setting(self, given: Any) -> Any:
        """The value for Python, from the value as it was typed."""
        if self.kind == "names":
            return [name.strip() for names in given for name in names.split(",")]
        if self.kind == "pairs":
            if isinstance(given, dict):  # A table in a configuration file.
                return given
            return dict(map(self._pair, given))
        if self.key.startswith("no-"):
            return not given
        return given

    def _pair(self, text: str) -> tuple[str, str]:
        if self.spelling.endswith("=REGEX"):
            name, found, value = text.partition("=")
        elif "=" in self.spelling:
            name, found, value = text.rpartition("=")  # A column's name may hold an equals sign.
        else:
            name, found, value = text.partition(":")  # An HTTP header's value may hold a colon.
        if not found or not name.strip():
            raise UsageError(f"--{self.key} takes {self.metavar}, not {text!r}")
        return name.strip(), value.strip()


@dataclass(frozen=True)
class Panel:
    """Flags that `--help` shows together."""

    title: str
    flags: Sequence[Flag]

    def only(self, *names: str) -> "Panel":
        """The same panel with some of its flags, given by their names in Python."""
        return Panel(self.title, [flag for flag in self.flags if flag.name in names])


def as_typed(settings: Mapping[str, Any], panels: Sequence[Panel]) -> list[str]:
    """The words that give those of the settings that are in these panels, for a command to show."""
    words = []
    for flag in (flag for panel in panels for flag in panel.flags if settings.get(flag.name)):
        words.append(f"--{flag.key}")
        if flag.kind != "switch":
            words.append(str(flag.metavar if flag.name in _SECRET else settings[flag.name]))
    return words


def with_flags(*panels: Panel) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Add the panels' flags to a typer command, whose last parameter is `**settings`.

    Typer builds its parser from a function's signature, so this gives it a function with a parameter for each
    flag. Only the flags that the user typed are passed on, so that defaults are stated in one place.
    """
    flags = {flag.name: flag for panel in panels for flag in panel.flags}

    def decorate(function: Callable[..., None]) -> Callable[..., None]:
        def command(**arguments: Any) -> None:
            for name, flag in flags.items():
                given = arguments.pop(name)
                if given is not None and given != []:
                    arguments[name] = flag.setting(given)
            function(**arguments)

        own = inspect.signature(function, eval_str=True).parameters.values()
        parameters = [parameter for parameter in own if parameter.kind is not parameter.VAR_KEYWORD]
        parameters += [_parameter(flag, panel.title) for panel in panels for flag in panel.flags]
        command.__name__, command.__doc__ = function.__name__, function.__doc__
        command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        return command

    return decorate


def _parameter(flag: Flag, panel: str) -> inspect.Parameter:
    option = typer.Option(
        *flag.declarations, metavar=flag.metavar, help=flag.help, rich_help_panel=panel, show_default=False
    )
    annotation = Annotated[SCALAR_TYPES.get(flag.kind, list[str]) | None, option]  # type: ignore[valid-type]
    return inspect.Parameter(flag.name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
