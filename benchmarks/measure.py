"""Runs commands in child processes and takes their time and memory from the kernel."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

Command = list[str]

_MAXRSS_PER_MB = 1 << 20 if sys.platform == "darwin" else 1 << 10
# The idle threads of numpy's BLAS spin, which would count against pandas.
# The target for wall time is for two cores, however many the machine has.
_ENVIRONMENT = {**os.environ, "OPENBLAS_NUM_THREADS": "1", "LOKY_MAX_CPU_COUNT": "2"}


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float
    failures: int
    """Files that could not be read."""
    refusals: int
    """Those of them that were past a limit."""


def tablecrf(files: Sequence[Path], *flags: str, command: str = "extract") -> Command:
    return [sys.executable, "-m", "tablecrf", command, "--quiet", *flags, *map(str, files)]


def to_pandas(file: Path) -> Command:
    return [
        sys.executable,
        "-c",
        "import sys, tablecrf; tablecrf.extract(sys.argv[1])[0].to_pandas()",
        str(file),
    ]


def labelling(corpus: Path, file: Path, saves: int) -> Command:
    return [sys.executable, str(Path(__file__).with_name("labelling.py")), str(corpus), str(file), str(saves)]


def pandas(reader: str, files: Sequence[Path]) -> Command:
    return [sys.executable, str(Path(__file__).with_name("peer.py")), reader, *map(str, files)]


def least_costs(commands: Sequence[Command], repeats: int) -> list[Cost]:
    """The commands take turns, so that a busy spell falls on all of them. Noise only ever adds."""
    rounds = [[_run(command) for command in commands] for _ in range(repeats)]
    return [Cost(*map(min, zip(*costs))) for costs in zip(*rounds)]


def _run(command: Command) -> Cost:
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile("w+") as messages:
        began = time.monotonic()
        process = subprocess.Popen(command, stdout=output, stderr=messages, env=_ENVIRONMENT)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.monotonic() - began
        process.returncode = os.waitstatus_to_exitcode(status)
        messages.seek(0)
        text = messages.read()
    failures = sum(line.startswith("error:") for line in text.splitlines())
    if process.returncode not in (0, 1) or (process.returncode and not failures):
        sys.exit(f"{' '.join(command[:6])} ended with status {process.returncode}\n{text}")
    cpu, megabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / _MAXRSS_PER_MB
    return Cost(cpu, wall, megabytes, failures, refusals=text.count("; raise --max-"))
