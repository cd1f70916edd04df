"""Errors that are the input's or the user's to mend. Each reads as one line that names the cause."""


class TablecrfError(Exception):
    """The base of every error that tablecrf raises on purpose."""


class UsageError(TablecrfError, ValueError):
    """An option has a wrong value, or needs an extra that is not installed."""


class SourceError(TablecrfError):
    """A file, page, corpus or model cannot be read."""

    def __init__(self, location: str, cause: str) -> None:
        super().__init__(location, cause)
        self.location = location
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.location}: {self.cause}"


class OutputError(TablecrfError):
    """A file or database cannot be written."""


class DoubtError(TablecrfError):
    """`--strict` has met a table to check, or a source that could not be read in full."""

    exit_code = 3

    def __str__(self) -> str:
        return f"--strict gives no result, because of {self.args[0]}"


def install_command(extra: str) -> str:
    """The command that installs what an extra needs. It names the libraries: tablecrf is not on PyPI."""
    from importlib.metadata import requires

    requirements = (each.partition(";") for each in requires("tablecrf") or ())
    libraries = [f'"{name.strip()}"' for name, _, marker in requirements if f'"{extra}"' in marker]
    return f"pip install {' '.join(libraries)}"
