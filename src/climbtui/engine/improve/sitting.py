"""One stretch of work on a loop: what each of its parts needs, and the report of how it stands."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import TypeVar

from msgspec.structs import replace

from climbtui.base.secrets import Secrets
from climbtui.engine.climb import OpenRunner
from climbtui.engine.improve.allowance import Allowance
from climbtui.engine.improve.begin import blank_report
from climbtui.engine.improve.watch import Halt, LoopObserver
from climbtui.engine.questions import Questions
from climbtui.engine.watch import Controls
from climbtui.records.lines import read_record
from climbtui.records.summary import RunSummary
from climbtui.repo.repository import Repository
from climbtui.report.improve import Ending, LoopReport, with_rounds
from climbtui.runners.bench import Materials
from climbtui.runners.environment import user_environment
from climbtui.store.improve import Round, StoredLoop
from climbtui.store.journal import Started, Stopped
from climbtui.store.manifest import Manifest

T = TypeVar("T")

_TICK = 0.1
_REPORT_GAP = 0.3  # seconds


def stored_terms(loop: StoredLoop) -> Started:
    return [entry for entry in loop.journal() if isinstance(entry, Started)][-1]


def allowance_left(loop: StoredLoop, controls: Controls) -> Allowance:
    """The records are the one account of what was spent, so a kill loses none of it."""
    allowance = Allowance(stored_terms(loop), controls)
    for path in loop.runs_folder.glob("proposer-*"):
        allowance.count_call(RunSummary(read_record(path).events))
    climbs = filter(None, map(loop.climb_of, loop.course().every_proposal()))
    runs = [climb.record_path(*each) for climb in climbs for each in climb.records()]
    for path in (*loop.runs_folder.glob("survey-*"), *runs):
        allowance.count_record(read_record(path).events)
    return allowance


class Sitting:
    def __init__(
        self, loop: StoredLoop, observer: LoopObserver, controls: Controls, runner: OpenRunner
    ) -> None:
        self.loop, self.observer, self.controls, self.open_runner = loop, observer, controls, runner
        self.manifest, self.course, self.terms = loop.manifest(), loop.course(), stored_terms(loop)
        settings = self.manifest.settings
        assert settings.improve
        self.improve = settings.improve
        self.repository = Repository.around(loop.config_folder)
        self.variables = user_environment(loop.config_folder, settings.env_file)
        self.secrets = Secrets(self.variables)
        self.allowance = allowance_left(loop, controls)
        self.questions = Questions(loop, settings.answers, observer)
        self._doing = ""
        self._before = sum(entry.seconds for entry in loop.journal() if isinstance(entry, Stopped))
        self._began = self._next_report = time.monotonic()

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._began

    @property
    def attended(self) -> bool:
        return self.terms.mode == "attended" and not self.manifest.measure_only

    def manifest_of(self, round: Round) -> Manifest:
        """The round's commit as both versions. Its seed makes rivals ask for the same pairs."""
        tree = self.repository.git.text("rev-parse", f"{round.base}^{{tree}}")
        return replace(self.manifest, base=round.base, tree=tree, seed=self.manifest.seed + round.number - 1)

    def materials(self, manifest: Manifest) -> Materials:
        return Materials(manifest, self.repository.git, self.loop.yardstick_folder, self.variables)

    def save(self) -> None:
        self.loop.write("course.json", self.course)

    def heed_stop(self) -> None:
        if self.controls.stop.is_set():
            raise Halt("interrupted", "Stopped before the loop ended.")

    def heed_budget(self) -> None:
        if objection := self.allowance.refusal or self.allowance.objection():
            raise Halt("budget", objection)

    def together(
        self, doing: str, works: Sequence[Callable[[], T]], stops: list[threading.Event], at_once: int
    ) -> list[T]:
        """Do the works on threads, and report meanwhile. A stop or a spent budget sets all of `stops`."""
        self._doing, self._next_report = doing, 0
        with ThreadPoolExecutor(at_once, "improve") as threads:
            futures = [threads.submit(work) for work in works]
            try:
                self._report_progress()
                while wait(futures, _TICK).not_done:
                    if self.controls.stop.is_set() or self.allowance.refusal:
                        _set_all(stops)
                    self._report_progress()
            except BaseException:
                self.controls.stop.set()
                while wait(futures, _TICK).not_done:
                    _set_all(stops)
                raise
        return [future.result() for future in futures]

    def report(self, ending: Ending | None, reason: str) -> LoopReport:
        report = replace(
            blank_report(self.loop, self.manifest, self.terms, self.course),
            ending=ending,
            reason=reason,
            spent=self.allowance.spent,
            seconds=self._before + self.seconds,
        )
        if changed := ", ".join(self.terms.changed_since):
            note = f"Changed on disk since the loop began: {changed}. It goes on with its own copies."
            report = replace(report, notes=[*report.notes, note])
        with suppress(OSError):  # on a full disk, the course and the records still give the loop's state
            self.loop.write("report.json", report)
        report = with_rounds(report, self.loop, self.course.rounds)
        self.observer.loop_progress(report)
        return report

    def _report_progress(self) -> None:
        if time.monotonic() >= self._next_report:
            self.report(None, self._doing)
            self._next_report = time.monotonic() + _REPORT_GAP


def _set_all(stops: list[threading.Event]) -> None:
    for stop in stops.copy():
        stop.set()
