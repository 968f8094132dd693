"""The one budget and the one set of job slots that all of a loop's runs and calls draw on."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import msgspec

from climbtui.base.errors import Cancelled
from climbtui.engine.budget import Purse
from climbtui.engine.watch import Controls
from climbtui.records.events import Event
from climbtui.records.summary import RunSummary
from climbtui.report.improve import Spent
from climbtui.runners.contract import Order
from climbtui.store.journal import Started

_TICK = 0.1


class Allowance:
    def __init__(self, terms: Started, controls: Controls) -> None:
        self.refusal: str | None = None  # set once the budget has turned a run away
        self._jobs, self._controls = terms.jobs, controls
        self._purse, self._spent = Purse(terms), Spent()
        self._changed = threading.Condition()
        self._queue: deque[RunSummary] = deque()
        self._under_way: list[RunSummary] = []

    @property
    def spent(self) -> Spent:
        with self._changed:
            return msgspec.structs.replace(self._spent)

    @property
    def unpriced_limit_reached(self) -> bool:
        return self._purse.unpriced_limit_reached

    def objection(self) -> str | None:
        """Why nothing more may start, while no run is under way."""
        return self._purse.objection([])

    def count_record(self, events: Sequence[Event]) -> None:
        """Count a stored run. One that never had its turn has no start, and cost nothing."""
        start = next((event for event in events if event["kind"] == "run:start"), None)
        if start and start.get("shared"):
            self.count_shared()
        elif start:
            self._count_run(RunSummary(events))

    def count_shared(self) -> None:
        with self._changed:
            self._spent.shared_runs += 1

    def count_call(self, call: RunSummary) -> None:
        with self._changed:
            self._purse.add_call(call)
            self._spent.proposer_calls += 1
            self._spent.proposer_usd += call.usd
            self._count_cost(call, 1)

    @contextmanager
    def turn(self, order: Order) -> Iterator[Order]:
        """Wait for a slot and for the budget's consent. The order that it gives counts what it costs."""
        summary, started = RunSummary(order.earlier), threading.Event()

        def emit(event: Event) -> None:
            order.emit(event)
            summary.add(event)
            started.set()

        self._admit(summary, order)
        try:
            yield replace(order, emit=emit)
        finally:
            with self._changed:
                self._under_way.remove(summary)
                if order.earlier:  # only graded again
                    self._count_run(RunSummary(order.earlier), -1)
                if order.earlier or started.is_set():
                    self._count_run(summary)
                self._changed.notify_all()

    def _admit(self, run: RunSummary, order: Order) -> None:
        """First come, first served, so that rivals advance together."""
        with self._changed:
            self._queue.append(run)
            try:
                while not order.stop.is_set():
                    if self._queue[0] is run and self._has_room(paid_for=bool(order.earlier)):
                        self._under_way.append(run)
                        return
                    self._changed.wait(_TICK)
                raise Cancelled
            finally:
                self._queue.remove(run)
                self._changed.notify_all()

    def _has_room(self, *, paid_for: bool) -> bool:
        controls = self._controls
        if controls.hold.is_set() or controls.stop.is_set() or len(self._under_way) >= self._jobs:
            return False
        objection = None if paid_for else self._purse.objection(self._under_way)
        if objection and not self._under_way:  # those under way may yet cost less than was set aside
            self.refusal = objection
        return not objection and not self.refusal

    def _count_run(self, run: RunSummary, times: int = 1) -> None:
        self._purse.add(run, times)
        self._spent.runs += times
        self._count_cost(run, times)

    def _count_cost(self, run: RunSummary, times: int) -> None:
        spent, paid = self._spent, run.paid
        spent.usd += times * paid.usd
        spent.priced_calls += times * paid.priced_calls
        spent.unknown_cost_calls += times * paid.unknown_cost_calls
