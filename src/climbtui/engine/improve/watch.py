"""How a display follows a loop, and how a loop comes to a halt."""

from __future__ import annotations

from collections.abc import Callable

from climbtui.engine.watch import Controls, Observer
from climbtui.report.improve import Ending, LoopReport
from climbtui.report.model import Report
from climbtui.store.climbs import StoredClimb


class LoopObserver(Observer):
    """This one shows nothing and answers nothing. It is called from any thread."""

    def loop_progress(self, report: LoopReport) -> None:
        """Called a few times a second."""

    def follow(self, climb: StoredClimb, work: Callable[[Observer, Controls], Report]) -> Report:
        """Do the work of measuring one proposal. Its rivals are measured at the same time."""
        return work(Observer(), Controls())


class Halt(Exception):
    """The loop goes no further for now. All that it has done is stored."""

    def __init__(self, ending: Ending, reason: str) -> None:
        super().__init__(reason)
        self.ending = ending
