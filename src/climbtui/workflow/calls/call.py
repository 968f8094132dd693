"""What every kind of call shares: its messages, its place in a run, and its entry in the cost ledger."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from climbtui.records.events import Event
from climbtui.workflow.calls.prices import Tokens, priced
from climbtui.workflow.context import RunContext

TICK = 0.05  # seconds between looks at whether the run was stopped


class Message(NamedTuple):
    role: str  # system, user or assistant
    content: str


@dataclass(frozen=True)
class Caller:
    """The step on whose behalf a call is made."""

    context: RunContext
    path: Sequence[str] = ()
    grading: bool = False

    def emit(self, kind: str, **fields: Any) -> None:
        self.context.emit({"kind": kind, "path": list(self.path), **fields})

    def warn(self, message: str) -> None:
        self.emit("log", level="warn", message=message)

    def spent(
        self, model: str, tokens: Tokens | None = None, usd: float | None = None, **details: Any
    ) -> None:
        """Enter one call in the ledger. Details that are false or empty are left out."""
        event: Event = {
            "kind": "engine:usage",
            "model": model,
            "usage": tokens.as_usage() if tokens and tokens.counted else {"kind": "unknown"},
            "cost": {"kind": "unknown"} if usd is None else {"kind": "reported", "usd": usd},
            **{name: value for name, value in {**details, "grading": self.grading}.items() if value},
        }
        self.emit(**priced(event, self.context.prices))

    def sleep(self, seconds: float) -> None:
        """Raises as soon as the run is stopped or out of time."""
        processes, end = self.context.processes, time.monotonic() + seconds
        processes.check()
        while (left := end - time.monotonic()) > 0:
            processes.stop.wait(min(left, TICK))
            processes.check()
