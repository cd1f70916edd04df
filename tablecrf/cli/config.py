"""Reads `--config`: a TOML file whose keys are the long flags without their dashes."""

import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tablecrf.cli.flags import SCALAR_TYPES, Flag, Kind, Panel
from tablecrf.cli.panels import EXTRACT, FINDING, MESSAGES, OF_THE_WRITER
from tablecrf.errors import UsageError
from tablecrf.messages import suggestion
from tablecrf.run import Run

VERSION = 1

_SOURCES = Flag("--sources", "texts", "What to read, unless the command line names sources.")
_EXPECTED: dict[Kind, str] = {
    "text": "a string",
    "integer": "a whole number",
    "number": "a number",
    "switch": "true or false",
    "texts": "a list of strings",
    "ids": "an index, a sheet's name, or a list of them",
    "names": "a list of strings",
    "pairs": "a table of strings",
}


def sources_and_settings(
    sources: list[str] | None, config: str | None, given: dict[str, Any]
) -> tuple[list[str], dict[str, Any]]:
    """Those of the command line, laid over those of the configuration file. Raises UsageError."""
    configured = {} if config is None else read_config(config, [*EXTRACT, FINDING])
    if "output" in given or "db" in given:  # One destination replaces the other.
        configured = {name: value for name, value in configured.items() if name not in ("output", "db")}
    settings = configured | given
    configured_sources = settings.pop("sources", None)
    sources = sources or configured_sources
    if not sources:
        raise UsageError("name at least one SOURCE: a file, a folder, a URL, or - for standard input")
    return sources, settings


def open_run(sources: list[str], settings: dict[str, Any]) -> Run:
    """With those of the settings that are a run's. One configuration file serves `list` and `extract`."""
    others = {*OF_THE_WRITER, *(flag.name for flag in (*MESSAGES.flags, *FINDING.flags))}
    keywords = {name: value for name, value in settings.items() if name not in others}
    keywords.setdefault("jobs", "auto")
    return Run(sources, **keywords)


def read_config(path: str, panels: Iterable[Panel]) -> dict[str, Any]:
    """The settings in a file, by their names in Python. Raises UsageError."""
    content = _parse(path)
    version = content.pop("version", VERSION)
    if version != VERSION:
        raise UsageError(f"{path}: version {version!r} is not known to this tablecrf, which reads {VERSION}")
    flags = [_SOURCES, *(flag for panel in panels for flag in panel.flags)]
    by_key = {flag.key: flag for flag in flags}
    by_name = {flag.name.replace("_", "-"): flag for flag in flags}
    settings = {}
    for written, value in content.items():
        key = written.replace("_", "-")
        flag = by_key.get(key) or by_name.get(key)
        if flag is None:
            raise UsageError(f"{path}: unknown key {written!r}{suggestion(key, by_key)}")
        if flag.name in settings:
            raise UsageError(f"{path}: {written!r} sets --{flag.key} a second time")
        if flag.kind == "ids":
            ids = value if isinstance(value, list) else [value]
            value = [str(each) if type(each) is int else each for each in ids]
        if isinstance(value, str) and flag.kind not in SCALAR_TYPES:
            value = [value]
        if not _fits(value, flag.kind):
            given = "" if flag.name == "password" else f", not {value!r}"
            raise UsageError(f"{path}: {written} must be {_EXPECTED[flag.kind]}{given}")
        if flag.kind == "switch" and key != flag.key:
            settings[flag.name] = value  # Spelt as in Python: `keys = false` for `no-keys = true`.
        else:
            settings[flag.name] = flag.setting(value)
    return settings


def _parse(path: str) -> dict[str, Any]:
    try:
        return tomllib.loads(Path(path).read_text("utf-8-sig"))
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    except ValueError as error:
        raise UsageError(f"{path}: not valid TOML: {error}") from None


def _fits(value: object, kind: Kind) -> bool:
    if kind == "pairs" and isinstance(value, dict):
        value = list(value.values())
    if kind not in SCALAR_TYPES:
        return isinstance(value, list) and all(isinstance(item, str) for item in value)
    return type(value) is SCALAR_TYPES[kind] or (kind == "number" and type(value) is int)
