import signal
import subprocess
import sys

import pytest


@pytest.fixture
def serve(tmp_path):
    """Starts the real command in a temporary folder, and gives the page's address."""
    processes = []

    def start(*arguments):
        command = [sys.executable, "-m", "tablecrf", "annotate", *map(str, arguments), "--no-browser"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        processes.append(subprocess.Popen(command, cwd=tmp_path, text=True, **pipes))
        url = processes[-1].stdout.readline().strip()
        assert url, processes[-1].stderr.read()
        return url

    yield start
    for process in processes:
        process.send_signal(signal.SIGTERM)
        assert "Traceback" not in process.communicate()[1]
