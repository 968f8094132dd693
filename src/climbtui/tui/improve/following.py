"""One loop as the app follows it: its latest report, its proposals' climbs and the work under way."""

from __future__ import annotations

import threading
from collections.abc import Callable
from contextlib import suppress

from climbtui.base.errors import ClimbError
from climbtui.engine.improve.watch import LoopObserver
from climbtui.engine.watch import Controls
from climbtui.report.improve import LoopReport, read_loop_report
from climbtui.report.model import Report
from climbtui.store.climbs import Store, StoredClimb
from climbtui.store.improve import StoredLoop
from climbtui.tui.following import Following, Work
from climbtui.workflow.context import Question, Reply

LoopWork = Callable[[LoopObserver, Controls], LoopReport]


class LoopFollowing(LoopObserver):
    """`own` holds the loop's controls and its workflow's questions, where the app and its prompts look."""

    def __init__(self, loop: StoredLoop, own: Following) -> None:
        self.loop, self.own = loop, own
        self.report: LoopReport = read_loop_report(loop)
        self.error: Exception | None = None
        self.running = False
        self.sittings = 0  # that have ended
        self.changed: Callable[[Following], object] = lambda following: None  # called from any thread
        # Apart from the app's own, which would announce each keep before the loop has chosen among them.
        self._climbs: dict[str, Following] = {}
        self._worker: threading.Thread | None = None

    def start(self, work: LoopWork) -> None:
        if not self.running:
            self.running, self.error, self.own.controls = True, None, Controls()
            self._worker = threading.Thread(target=self._work, args=(work,), name="improve")
            self._worker.start()

    def finish(self) -> None:
        """Stop all work, and wait for it."""
        self.own.stop()
        if self._worker:
            self._worker.join()
        for following in self._climbs.values():
            following.stop()
            following.join()

    def climb(self, id: str) -> Following:
        return self._climbs.get(id) or self._following(Store(self.loop.config_folder).find(id))

    @property
    def answering(self) -> bool:
        return any(each.doing in ("committing", "answering") for each in self._climbs.copy().values())

    def look_again(self) -> None:
        """Read from disk what a person may have answered, here or in another process. It blocks."""
        for following in self._climbs.copy().values():
            if following.report and following.report.answerable:
                following.look_again()
        sittings = self.sittings
        if not self.running:
            with suppress(ClimbError):
                report = read_loop_report(self.loop)
                if not self.running and sittings == self.sittings:
                    self.loop_progress(report)

    def loop_progress(self, report: LoopReport) -> None:
        self.report = report
        self.changed(self.own)

    def follow(self, climb: StoredClimb, work: Work) -> Report:
        following = self._following(climb)
        following.measure(work)
        following.join()
        if following.error:
            raise following.error
        assert following.report
        return following.report

    def ask_person(self, question: Question) -> Reply | None:
        return self.own.ask_person(question)

    def _following(self, climb: StoredClimb) -> Following:
        return self._climbs.setdefault(climb.id, Following(climb, lambda each: self.changed(each)))

    def _work(self, work: LoopWork) -> None:
        try:
            self.report = work(self, self.own.controls)
        except Exception as error:  # shown on the screen; all that was done is on disk
            self.error = error
        finally:
            self.own.reply(None)
            self.sittings += 1
            self.running = False
            self.changed(self.own)
