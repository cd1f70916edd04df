"""`--strict`: what keeps a run from giving any result."""

from tablecrf.errors import DoubtError, SourceError
from tablecrf.messages import Harm, as_caution, placed
from tablecrf.run.workers import Outcome
from tablecrf.sources.items import Notice
from tablecrf.table import Extraction


class Doubts:
    """Give it each outcome of a run and each warning of the writer, and call `stop` before committing."""

    def __init__(self) -> None:
        self._first = ""

    def add(self, outcome: Outcome[Extraction]) -> None:
        if isinstance(outcome, SourceError):
            self.warn(str(outcome))
        elif not isinstance(outcome, Notice):
            for table in outcome.tables:
                if table.verdict == "check":
                    self.warn(f"{table.source}: {table.name}: {table.findings[0].text}")
            # What may be wrong in a document counts only through the tables that it concerns.
            for warning in map(as_caution, outcome.warnings):
                if warning.harm is Harm.LOST:
                    self.warn(placed(outcome.source, warning))
        elif outcome.warning:
            self.warn(placed(outcome.location, outcome.warning))

    def warn(self, warning: str) -> None:
        if not self._first and as_caution(warning).harm <= Harm.WRONG:
            self._first = warning

    def stop(self) -> None:
        if self._first:
            raise DoubtError(f"--strict gives no result, because of {self._first}")
