"""Each option is a flag, a keyword, a key of the configuration file and a line of the manual."""

import inspect
import json

import pytest
import typer
from typer.testing import CliRunner

import tablecrf
from tablecrf.cli import panels
from tablecrf.cli.config import read_config
from tablecrf.cli.flags import with_flags
from tablecrf.options import Options
from tablecrf.writers import open_writer
from tests.support import ROOT

FLAGS = [flag for panel in panels.EXTRACT for flag in panel.flags]
MANUAL = (ROOT / "docs" / "command-line.md").read_text("utf-8")


def test_every_keyword_is_a_flag_and_every_flag_is_taken_by_something():
    keywords = set(inspect.signature(tablecrf.extract).parameters) - {"source"}
    of_list = [flag.name for flag in panels.FINDING.flags]
    of_writers = set(inspect.signature(open_writer).parameters) - {"warn", "guard", "options", "last_check"}
    of_messages = {flag.name for flag in panels.MESSAGES.flags}
    assert sorted([*(flag.name for flag in FLAGS), *of_list]) == sorted(
        [*keywords, *of_writers, *of_messages]
    )


def test_every_flag_is_in_the_manual():
    assert [flag.key for flag in FLAGS if f"`--{flag.key}" not in MANUAL] == []
    for flag in panels.LIMITS.flags:
        assert f"`--{flag.key} N` | {getattr(Options, flag.name):,} |" in MANUAL


@pytest.mark.parametrize("flag", FLAGS, ids=lambda flag: flag.key)
def test_a_flag_and_its_key_in_a_configuration_file_give_the_same_setting(flag, tmp_path):
    value = {"switch": True, "integer": 3, "number": 0.5}.get(flag.kind, "a=b:c,d")
    (tmp_path / "c.toml").write_text(f"{flag.key} = {json.dumps(value)}")
    typed = {}

    @with_flags(*panels.EXTRACT)
    def command(**settings):
        typed.update(settings)

    app = typer.Typer()
    app.command()(command)
    CliRunner().invoke(app, [f"--{flag.key}" if value is True else f"--{flag.key}={value}"])
    assert list(typed) == [flag.name]
    assert typed == read_config(str(tmp_path / "c.toml"), panels.EXTRACT)
