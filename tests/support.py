"""What tests of several stages share."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
CORPUS = Path(os.environ.get("CORPUS") or ROOT.parent / "shared" / "corpus")


def require(present, reason):
    """Skip a test that lacks a server, a browser or the corpus. In CI, that is a failure."""
    if not present:
        if os.environ.get("CI"):
            pytest.fail(reason)
        pytest.skip(reason)


def require_corpus():
    require(CORPUS.is_dir(), "the corpus is not distributed: set CORPUS to its folder")
    return CORPUS


def run_cli(*arguments, **options):
    """Run the real command line in a new process."""
    command = [sys.executable, "-m", "tablecrf", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", **options)
