"""The command line in this process, which takes a fiftieth of the time of starting another."""

import io
import json
from contextlib import chdir, redirect_stderr, redirect_stdout
from subprocess import CompletedProcess

from tablecrf import cli


def call_cli(*arguments, cwd="."):
    """As `run_cli`, for what needs no signal, pipe or environment of its own."""
    output, errors = io.TextIOWrapper(io.BytesIO(), "utf-8"), io.StringIO()
    with chdir(cwd), redirect_stdout(output), redirect_stderr(errors):
        status = cli._run(list(map(str, arguments)))
    output.flush()
    return CompletedProcess(arguments, status, output.buffer.getvalue().decode(), errors.getvalue())


def json_lines(*arguments):
    return [json.loads(line) for line in call_cli(*arguments, "--format", "jsonl").stdout.splitlines()]
