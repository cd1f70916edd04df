"""Runs the user's program, with no shell."""

import os
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress


def ask(command: Sequence[str], question: str, seconds: float) -> str:
    """What the command prints. Raises ChildProcessError if it fails or takes too long."""
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True) as process:
        try:
            printed, complaint = process.communicate(question.encode(), timeout=seconds)
        except subprocess.TimeoutExpired:
            raise ChildProcessError(f"{command[0]} took over {seconds:g} s; see --time-limit") from None
        finally:
            if process.returncode is None:
                with suppress(AttributeError, OSError):  # Its children too, where the system has groups.
                    os.killpg(process.pid, signal.SIGKILL)
                process.kill()
    if process.returncode:
        cause = complaint.decode(errors="replace").strip().rpartition("\n")[2][:200]
        raise ChildProcessError(f"{command[0]} ended with status {process.returncode}: {cause}".rstrip(": "))
    return printed.decode("utf-8-sig", errors="replace")
