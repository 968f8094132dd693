"""How a display follows a climb, and steers it. Both work from any thread."""

from __future__ import annotations

import math
import threading

from climbtui.report.model import Report
from climbtui.workflow.context import Question, Reply


class Observer:
    """This one shows nothing and answers nothing."""

    def progress(self, report: Report) -> None:
        """Called before the first run, then a few times a second while anything changes."""

    def ask_person(self, question: Question) -> Reply | None:
        """A workflow's own question, one at a time, from a run's thread. None pauses the climb."""
        return None


class Controls:
    def __init__(self) -> None:
        self.stop = threading.Event()  # ends the runs under way; the climb can be resumed
        self.hold = threading.Event()  # while set, no run starts
        self.most_runs: float = math.inf  # with so many judged and no verdict, it stops

    def toggle_hold(self) -> None:
        self.hold.clear() if self.hold.is_set() else self.hold.set()
