"""What every kind of step can do."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING

from climbtui.records.events import Event
from climbtui.workflow.state import Result, Run

if TYPE_CHECKING:
    from climbtui.workflow.steps.judge import Judge
    from climbtui.workflow.steps.sequence import Step


class Action(ABC):
    judge: Judge | None = None
    inner_steps: Sequence[Step] = ()
    reads_work = False  # a model or a person is shown what the run has done

    def declared(self) -> list[Event]:
        """The events that its own protections would write if each of them ran."""
        return []

    @abstractmethod
    def run(self, run: Run) -> Result: ...
