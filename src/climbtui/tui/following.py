"""One climb as the app follows it: its latest report, the work under way and the question that waits.

It outlives any screen, so a climb goes on while the person looks at another.
"""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from climbtui.base.errors import ClimbError
from climbtui.engine.request import Overrides
from climbtui.engine.watch import Controls, Observer
from climbtui.report.model import Report
from climbtui.report.stored import read_report
from climbtui.store.climbs import StoredClimb
from climbtui.workflow.context import Question, Reply

Work = Callable[[Observer, Controls], Report]
Doing = Literal["measuring", "committing", "answering"]


@dataclass
class Asked:
    question: Question
    reply: Future[Reply | None] = field(default_factory=Future)


class Following(Observer):
    """`changed` is called from any thread."""

    def __init__(self, climb: StoredClimb, changed: Callable[[Following], object]) -> None:
        self.climb = climb
        self.report: Report | None = None
        self.error: Exception | None = None  # of the latest work
        self.failed_at: Doing | None = None
        self.doing: Doing | None = None
        self.asked: Asked | None = None
        self.controls = Controls()
        self.works_done = 0
        self._changed = changed
        self._stamp: float | None = None
        self._lock = threading.Lock()
        self._worker: threading.Thread | None = None

    @property
    def waiting(self) -> object | None:
        """Stands for the question that waits for a person, and differs from each earlier one."""
        if self.asked:
            return self.asked
        if self.report and self.report.answerable and not self.doing and not self.error:
            return self.works_done
        return None

    def measure(self, work: Work) -> None:
        if not self.doing:
            self.controls = controls = Controls()
            self._start("measuring", lambda: work(self, controls))

    def resume(self, overrides: Overrides) -> None:
        def work(observer: Observer, controls: Controls) -> Report:
            from climbtui.engine.climb import resume_climb

            return resume_climb(self.climb, observer, controls, overrides)

        self.measure(work)

    def approve(self, branch: str | None = None) -> None:
        def work() -> Report:
            from climbtui.engine.answer import approve

            return approve(self.climb, branch=branch)

        self._start("committing" if self.report and self.report.verdict == "keep" else "answering", work)

    def reject(self, note: str) -> None:
        def work() -> Report:
            from climbtui.engine.answer import reject

            return reject(self.climb, note=note)

        self._start("answering", work)

    def reply(self, reply: Reply | None) -> None:
        with self._lock:
            asked, self.asked = self.asked, None
        if asked:
            asked.reply.set_result(reply)

    def stop(self) -> None:
        self.controls.stop.set()
        self.reply(None)

    def join(self, timeout: float | None = None) -> None:
        if self._worker:
            self._worker.join(timeout)

    def look_again(self) -> None:
        """Read the climb from disk, where another process may be running or answering it. It blocks."""
        done, stamp = self.works_done, last_written(self.climb.folder)
        if self.doing or (stamp and stamp == self._stamp and self.report and self.report.verdict):
            return
        try:
            report = read_report(self.climb)
        except (ClimbError, OSError) as error:
            if self.report is None and self.error is None:
                self.error = error
                self._changed(self)
            return
        with self._lock:
            if self.doing or self.works_done != done:  # this process knows better by now
                return
            self._stamp = stamp
            if report == self.report:
                return
            self.report = report
        self._changed(self)

    def progress(self, report: Report) -> None:
        self.report = report
        self._changed(self)

    def ask_person(self, question: Question) -> Reply | None:
        with self._lock:
            if self.controls.stop.is_set():
                return None
            self.asked = asked = Asked(question)
        self._changed(self)
        return asked.reply.result()

    def _start(self, doing: Doing, work: Callable[[], Report]) -> None:
        with self._lock:
            if self.doing:
                return
            self.doing, self.error, self.failed_at = doing, None, None
        self._worker = threading.Thread(target=self._work, args=(work,), name=f"climb {doing}")
        self._worker.start()
        self._changed(self)

    def _work(self, work: Callable[[], Report]) -> None:
        try:
            self.report = work()
        except Exception as error:  # shown on the screen; the runs so far are on disk
            self.error, self.failed_at = error, self.doing
            with suppress(ClimbError, OSError):
                self.report = read_report(self.climb)
        finally:
            self.reply(None)
            with self._lock:
                self.works_done += 1
                self.doing = None
            self._changed(self)


def last_written(path: Path) -> float | None:
    """None if it is absent, or changed so lately that another change could get the same time."""
    try:
        written = path.stat().st_mtime
    except OSError:
        return None
    return written if time.time() - written > 2 else None
