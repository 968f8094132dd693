"""Lets the rivals of one round make each baseline run once.

Nothing is shared past one sitting of one round: a model may drift, and an old baseline run beside a new
candidate run would then pass for a gain.
"""

from __future__ import annotations

import threading
from collections import defaultdict
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from climbtui.base.errors import Cancelled
from climbtui.engine.improve.allowance import Allowance
from climbtui.records.events import Event
from climbtui.records.run_id import RunId, Version
from climbtui.records.summary import RunSummary
from climbtui.runners.contract import Order, Runner
from climbtui.store.manifest import Manifest

_TICK = 0.05


@dataclass
class _Shared:
    lock: threading.Lock = field(default_factory=threading.Lock)  # held while a rival makes the run
    events: list[Event] | None = None
    made_by: str = ""


class Baselines:
    def __init__(self) -> None:
        self._runs: defaultdict[Hashable, _Shared] = defaultdict(_Shared)
        self._lock = threading.Lock()

    @contextmanager
    def claim(self, manifest: Manifest, run: RunId, stop: threading.Event) -> Iterator[_Shared]:
        # A task's own `start` takes the changed files from the baseline too, so those are part of the run.
        carried = [file.path for file in manifest.files if "start" in manifest.tasks[run.task].fields]
        with self._lock:
            shared = self._runs[manifest.base, manifest.yardstick.hash, run, *carried]
        while not shared.lock.acquire(timeout=_TICK):
            if stop.is_set():
                raise Cancelled
        try:
            yield shared
        finally:
            shared.lock.release()


@dataclass(frozen=True)
class LoopRunner:
    """Makes one climb's runs within the loop's allowance. With no `baselines`, it shares none."""

    runner: Runner
    manifest: Manifest
    allowance: Allowance
    baselines: Baselines | None = None

    def check(self, version: Version) -> None:
        self.runner.check(version)

    def run(self, order: Order) -> None:
        if self.baselines is None or order.run.version == "candidate" or order.earlier:
            self._make(order)
            return
        with self.baselines.claim(self.manifest, order.run, order.stop) as shared:
            if shared.events is not None:
                for event in shared.events:
                    order.emit({**event, "shared": shared.made_by} if event["kind"] == "run:start" else event)
                self.allowance.count_shared()
            elif RunSummary(events := self._make(order)).scored:
                shared.events, shared.made_by = events, self.manifest.id

    def _make(self, order: Order) -> list[Event]:
        events: list[Event] = []

        def emit(event: Event) -> None:
            order.emit(event)
            events.append(event)

        with self.allowance.turn(replace(order, emit=emit)) as counted:
            self.runner.run(counted)
        return events
