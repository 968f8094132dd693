"""Rate limits. When one run meets a limit, every run in this process that shares it waits."""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Hashable

from climbtui.base.errors import CannotRun
from climbtui.workflow.calls.call import Caller

PATIENCE = 300.0  # seconds for which a limit may let no call through
MOST_WAITS = 30  # in a row, however short
FIRST_WAIT = 1.0  # when the server names none; it doubles
LONGEST_WAIT = 60.0

_gates: dict[Hashable, Gate] = {}


class Gate:
    """The state of one limit, such as that of one key and model on one server."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._lock = threading.Lock()
        self._opens = self._closed = self._limited_since = -math.inf
        self._waits = 0

    def enter(self, caller: Caller) -> float:
        """Wait until calls may go, off the run's clock. Returns that moment, for `close`."""
        caller.context.processes.check()
        waited = False
        while (left := self._opens - (now := time.monotonic())) > 0:
            waited = True
            caller.emit("limit:wait", waitMs=math.ceil(left * 1000), model=self._name)
            with caller.context.processes.clock_held():
                caller.sleep(left)
        if waited:
            caller.emit("limit:end", model=self._name)
        return now

    def let_through(self) -> None:
        self._waits = 0

    def close(self, entered: float, retry_after: float | None, cause: str) -> None:
        """A call met the limit. Raises CannotRun if the limit lasts too long to wait out."""
        with self._lock:
            now = time.monotonic()
            if not self._waits or entered > self._opens + LONGEST_WAIT:
                self._waits, self._limited_since = 0, now
            news = entered >= self._closed  # calls that were in flight together meet it once
            back_off = min(FIRST_WAIT * 2**self._waits, LONGEST_WAIT) if news else 0
            wait = back_off if retry_after is None else max(retry_after, FIRST_WAIT / 20)
            if now + wait - self._limited_since > PATIENCE or (news and self._waits >= MOST_WAITS):
                raise lasting(self._name, cause, retry_after)
            if news:
                self._waits, self._closed = self._waits + 1, now
            self._opens = max(self._opens, now + wait)


def gate_for(key: Hashable, name: str) -> Gate:
    return _gates.setdefault(key, Gate(name))


def lasting(name: str, cause: str, retry_after: float | None = None) -> CannotRun:
    when = f"in {math.ceil(retry_after / 60)} min" if retry_after and retry_after > 60 else "once it lifts"
    return CannotRun(f"{name} is under a lasting limit: {cause}. Resume the climb {when}")
