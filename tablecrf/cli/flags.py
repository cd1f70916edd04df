"""Flags as data, so that commands share them and a configuration file is checked against the same list."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from tablecrf.errors import UsageError

Kind = Literal["text", "integer", "number", "switch", "texts", "names", "pairs"]
"""`texts` may be repeated; `names` may also be joined by commas; `pairs` become a dictionary."""

SCALAR_TYPES: dict[Kind, Any] = {"text": str, "integer": int, "number": float, "switch": bool}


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
        return self.keyword or self.key.removeprefix("no-").replace("-", "_")

    def setting(self, given: Any) -> Any:
        """The value for Python, from the value as it was typed."""
        if self.kind == "names":
            return [name.strip() for names in given for name in names.split(",")]
        if self.kind == "pairs":
            return given if isinstance(given, dict) else dict(map(self._pair, given))
        return not given if self.key.startswith("no-") else given

    def _pair(self, text: str) -> tuple[str, str]:
        # A header's value may hold a colon, and a column's name an equals sign.
        name, found, value = text.rpartition("=") if "=" in self.spelling else text.partition(":")
        if not found or not name.strip():
            raise UsageError(f"--{self.key} takes {self.metavar}, not {text!r}")
        return name.strip(), value.strip()


@dataclass(frozen=True)
class Panel:
    """Flags that `--help` shows together."""

    title: str
    flags: Sequence[Flag]


def with_flags(*panels: Panel) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Add flags to a typer command. Those that are given reach its `**settings` as `Run` takes them."""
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


def read_plainly(
    arguments: Sequence[str], panels: Sequence[Panel]
) -> tuple[list[str], dict[str, Any]] | None:
    """The sources and settings that typer would pass to a command, or None where only typer can tell.

    Loading typer and setting its parser up takes a third of a run on one page. So a line of known flags
    with good values is read here, and help, mistakes and rarer spellings are left to typer.
    """
    flags = {word: flag for panel in panels for flag in panel.flags for word in flag.declarations}
    sources = []
    given: dict[Flag, Any] = {}
    words = iter(arguments)
    for word in words:
        flag = flags.get(word)
        if word == "-" or not word.startswith("-"):
            sources.append(word)
        elif flag is None or "/" in word:
            return None
        elif flag.kind == "switch":
            given[flag] = True
        elif (value := next(words, None)) is None:
            return None
        elif flag.kind not in SCALAR_TYPES:
            given.setdefault(flag, []).append(value)
        elif flag.kind == "text" or (value.isascii() and value.isdecimal() and len(value) < 20):
            given[flag] = SCALAR_TYPES[flag.kind](value)
        else:
            return None
    settings = {flag.name: flag.setting(value) for flag, value in given.items()}
    return (sources, settings) if sources else None


def _parameter(flag: Flag, panel: str) -> inspect.Parameter:
    import typer

    option = typer.Option(
        *flag.declarations, metavar=flag.metavar, help=flag.help, rich_help_panel=panel, show_default=False
    )
    annotation = Annotated[SCALAR_TYPES.get(flag.kind, list[str]) | None, option]  # type: ignore[valid-type]
    return inspect.Parameter(flag.name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
