"""Keeps runs going, in schedule order and within the budget, until the evidence decides."""

from __future__ import annotations

import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from queue import Empty, SimpleQueue

from climbtui.base.errors import CannotRun
from climbtui.engine.budget import Purse
from climbtui.engine.questions import Questions
from climbtui.engine.recording import RETRY_DELAYS, needs_only_grading, record_try
from climbtui.engine.watch import Controls
from climbtui.records.events import stamped
from climbtui.records.lines import encode_line
from climbtui.records.run_id import VERSIONS, RunId
from climbtui.runners.contract import Runner
from climbtui.store.journal import Stopped
from climbtui.store.state import ClimbState, Try

_TICK = 0.1


@dataclass
class _UnderWay:
    attempt: Try
    stop: threading.Event
    done: Future[None]


class Measurement:
    def __init__(self, state: ClimbState, runner: Runner, questions: Questions, controls: Controls) -> None:
        self._state, self._runner, self._questions, self._controls = state, runner, questions, controls
        self._purse = Purse(state.terms)
        for attempt in state.tries:
            self._purse.add(attempt.summary)
        self._under_way: dict[RunId, _UnderWay] = {}
        self._ended: SimpleQueue[RunId] = SimpleQueue()
        self._retries: Counter[RunId] = Counter()
        self._not_before: dict[RunId, float] = {}
        self._blocked: set[RunId] = set()  # paused, or could not run however often it was tried
        self._objection: str | None = None
        self._error: BaseException | None = None

    def run(self, on_tick: Callable[[], None]) -> Stopped:
        """Measure, and say why it stopped. No run is left under way."""
        with ThreadPoolExecutor(self._state.terms.jobs, "run") as threads:
            try:
                self._check_versions()
                while self._start_runs(threads) or self._under_way:
                    on_tick()
                    self._collect()
            finally:
                for each in self._under_way.values():
                    each.stop.set()
                while self._under_way:
                    self._collect()
        if self._state.over:
            return Stopped("decided", "", 0)
        if self._error:
            raise self._error
        if self._controls.stop.is_set():
            return Stopped("interrupted", "Stopped before the evidence decided.", 0)
        if self._blocked.intersection(self._state.schedule.wanted(self._state.terms.jobs)):
            return Stopped("failed", "A run could not be made.", 0)
        return Stopped("budget", self._objection or "", 0)

    def _check_versions(self) -> None:
        """A version that cannot start fails its first run at once, before the other is paid for."""
        if self._state.over:
            return
        with ThreadPoolExecutor(len(VERSIONS)) as threads:
            checks = [threads.submit(self._runner.check, version) for version in VERSIONS]
        wanted = list(self._state.schedule.wanted(self._state.terms.jobs))
        for version, check in zip(VERSIONS, checks, strict=True):
            error, run = check.exception(), next((run for run in wanted if run.version == version), None)
            if isinstance(error, CannotRun) and run:
                attempt, event = self._state.begin(run), stamped({"kind": "run:error", "message": str(error)})
                self._state.climb.record_path(run, attempt.number).write_bytes(encode_line(event))
                attempt.summary.add(event)
                self._blocked.update(wanted)
                return
            if error and run:
                raise error

    def _start_runs(self, threads: ThreadPoolExecutor) -> bool:
        """Cancel what is no longer needed and start what is. True if there is more to wait for."""
        state, jobs = self._state, self._state.terms.jobs
        if not state.over and 2 * len(state.schedule.judged) >= self._controls.most_runs:
            self._controls.stop.set()
        stopping = state.over or self._controls.stop.is_set()
        for run, each in self._under_way.items():
            if stopping or not state.schedule.needs(run):
                each.stop.set()
        if stopping or self._error:
            return False
        if self._controls.hold.is_set():
            return True
        for run in state.schedule.wanted(jobs):
            if run in self._under_way:
                continue
            if run in self._blocked:
                if self._awaits_partner(run):
                    self._start(run.partner, threads)
                break
            if self._not_before.get(run, 0) > time.monotonic():
                return True
            if not self._start(run, threads):
                break
        return False

    def _awaits_partner(self, run: RunId) -> bool:
        """A paused baseline's partner still runs: it may show that the change drops the approval."""
        own, other = self._state.latest.get(run), self._state.latest.get(run.partner)
        busy = (
            run.partner in self._blocked or run.partner in self._under_way or run.partner in self._not_before
        )
        paused = run.version == "baseline" and own is not None and own.summary.state == "paused"
        return paused and not busy and not (other and other.summary.scored)

    def _start(self, run: RunId, threads: ThreadPoolExecutor) -> bool:
        state = self._state
        if len(self._under_way) >= state.terms.jobs:
            return False
        attempt = state.latest.get(run)
        if attempt and needs_only_grading(attempt, state.climb.record_path(run, attempt.number)):
            self._purse.add(attempt.summary, -1)  # it is added again, with its grading, when it ends
        elif objection := self._purse.objection([each.attempt.summary for each in self._under_way.values()]):
            self._objection = objection
            return False
        else:
            attempt = state.begin(run)
        stop = threading.Event()
        path, ask = state.climb.record_path(run, attempt.number), partial(self._questions.ask, stop)
        done = threads.submit(record_try, self._runner, attempt, path, stop, ask)
        self._under_way[run] = _UnderWay(attempt, stop, done)
        done.add_done_callback(lambda _: self._ended.put(run))
        return True

    def _collect(self) -> None:
        """Wait a moment for a run to end, and take in all that have."""
        with suppress(Empty):
            run = self._ended.get(timeout=_TICK)
            while True:
                self._take_in(self._under_way.pop(run))
                run = self._ended.get_nowait()

    def _take_in(self, ended: _UnderWay) -> None:
        run, summary = ended.attempt.run, ended.attempt.summary
        self._purse.add(summary)
        if error := ended.done.exception():
            self._error = self._error or error
            summary.state = summary.state if summary.scored else "cancelled"
        self._state.settle(run)
        if summary.state == "error" and summary.passing and self._retries[run] < len(RETRY_DELAYS):
            self._not_before[run] = time.monotonic() + RETRY_DELAYS[self._retries[run]]
            self._retries[run] += 1
        elif summary.state in ("error", "paused"):
            self._blocked.add(run)
