"""What the engine asks of whatever makes its runs."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from climbtui.records.events import Emit, Event
from climbtui.records.run_id import RunId, Version
from climbtui.workflow.context import Question, Reply


@dataclass(frozen=True)
class Order:
    run: RunId
    emit: Emit  # takes the record's events in order, from any thread
    ask_person: Callable[[Question], Reply | None]
    stop: threading.Event
    earlier: Sequence[Event] = ()  # the record of a try whose work is done, and needs only grading


class Runner(Protocol):
    def check(self, version: Version) -> None:
        """Raise CannotRun if no run of this version could start, before the other's are paid for."""

    def run(self, order: Order) -> None:
        """Make and grade one run, from `run:start` to `run:end`. Raises CannotRun or Cancelled.

        It is called from many threads at once.
        """
