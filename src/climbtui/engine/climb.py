"""Measures a stored climb, new or resumed, and concludes it."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress

from msgspec.structs import replace

from climbtui.base.errors import BadInput, ClimbError
from climbtui.engine.answer import commit, recover
from climbtui.engine.budget import Purse, overridden
from climbtui.engine.measure import Measurement
from climbtui.engine.programs import programs_of
from climbtui.engine.questions import Questions
from climbtui.engine.request import Callbacks, Overrides
from climbtui.engine.watch import Controls, Observer
from climbtui.engine.yardstick import changed_since
from climbtui.repo.area import sweep_areas
from climbtui.repo.change import restore_candidate
from climbtui.repo.repository import Repository
from climbtui.report.build import build_report
from climbtui.report.model import Report
from climbtui.report.stored import forget_report, read_report, save_report
from climbtui.runners.bench import Materials
from climbtui.runners.cluster.settings import check_cluster
from climbtui.runners.contract import Runner
from climbtui.runners.environment import user_environment
from climbtui.runners.interpreters import check_interpreters
from climbtui.runners.local import local_runner
from climbtui.store.climbs import Store, StoredClimb
from climbtui.store.journal import Started, Stopped
from climbtui.store.state import ClimbState

OpenRunner = Callable[[Materials, Started], AbstractContextManager[Runner]]
_NO_CALLBACKS = Callbacks()
_SHORTEST_GAP = 0.15  # seconds between two reports of progress
_REPORTING_SHARE = 0.03  # of the time, at most, so that a huge climb is not slowed by watching it


def open_runner(materials: Materials, terms: Started) -> AbstractContextManager[Runner]:
    if terms.cluster or materials.manifest.settings.cluster:
        from climbtui.runners.cluster.runner import cluster_runner

        return cluster_runner(materials, terms)
    return local_runner(materials)


def run_climb(
    climb: StoredClimb,
    observer: Observer,
    controls: Controls,
    callbacks: Callbacks = _NO_CALLBACKS,
    runner: OpenRunner = open_runner,
) -> Report:
    """Measure a climb that has just begun. A keep is committed in automatic mode, or else left pending."""
    with climb.held():
        return _sitting(climb, observer, controls, callbacks, runner)


def resume_climb(
    climb: StoredClimb,
    observer: Observer,
    controls: Controls,
    overrides: Overrides,
    callbacks: Callbacks = _NO_CALLBACKS,
    runner: OpenRunner = open_runner,
) -> Report:
    recover(Store(climb.config_folder))
    if read_report(climb).verdict is None:
        raise BadInput(f"Climb {climb.id} is running in another process. Watch it with `climbtui`.")
    with climb.held():
        report = read_report(climb, held=True)
        if report.verdict == "keep":
            return _concluded(climb, report)  # a signal may have come before the commit, or cut it short
        if report.resumable:
            terms = _next_terms(climb, report, overrides, callbacks)
            forget_report(climb)
            climb.note(terms)
            return _sitting(climb, observer, controls, callbacks, runner)
        return report


def _next_terms(climb: StoredClimb, report: Report, overrides: Overrides, callbacks: Callbacks) -> Started:
    state = ClimbState(climb)
    manifest, terms, settings = state.manifest, state.terms, state.manifest.settings
    if needed := [name for name in manifest.callbacks if not getattr(callbacks, name)]:
        raise BadInput(
            f"This climb began in Python. Resume it there: climbtui.resume({climb.id!r}, {needed[0]}=…)."
        )
    repository = Repository.around(climb.config_folder)
    restore_candidate(repository, manifest.base, climb.pack)
    check_cluster(settings, overrides.cluster or terms.cluster, manifest.callbacks, climb.config_folder)
    programs = programs_of(settings, manifest.tasks, repository.git, manifest.base, manifest.workflow)
    check_interpreters(user_environment(climb.config_folder, settings.env_file), repository.root, programs)
    purse = Purse(terms)
    for attempt in state.tries:
        purse.add(attempt.summary)
    return replace(
        overridden(terms, overrides),
        cap_factor=terms.cap_factor * (2 if report.verdict == "inconclusive" else 1),
        max_unpriced_runs=terms.max_unpriced_runs
        * (2 if purse.unpriced_limit_reached or report.verdict == "inconclusive" else 1),
        changed_since=changed_since(climb, manifest, repository.root),
    )


def _sitting(
    climb: StoredClimb, observer: Observer, controls: Controls, callbacks: Callbacks, runner: OpenRunner
) -> Report:
    state = ClimbState(climb)
    settings = state.manifest.settings
    progress = _Progress(state, observer)
    questions = Questions(climb, settings.answers, observer)
    stopped = Stopped("interrupted", "Stopped before the evidence decided.", 0)
    try:
        if state.over:
            stopped = Stopped("decided", "", 0)
        else:
            progress()
            sweep_areas()
            variables = user_environment(climb.config_folder, settings.env_file)
            git = Repository.around(climb.config_folder).git
            materials = Materials(
                state.manifest, git, climb.yardstick_folder, variables, callbacks.load, callbacks.score
            )
            with runner(materials, state.terms) as opened:
                stopped = Measurement(state, opened, questions, controls).run(progress)
    except (ClimbError, OSError) as error:
        stopped = Stopped("error", f"{str(error).rstrip('.')}. No finished run is lost.", 0)
    except Exception as error:
        stopped = Stopped("error", f"climbtui failed: {error!r}. No finished run is lost.", 0)
        raise
    finally:
        questions.closed = True
        state.close()
        stopped = replace(stopped, seconds=progress.seconds)
        report = build_report(state, [*climb.journal(), stopped])
        with suppress(OSError):  # on a full disk, the records alone still give the climb's state
            save_report(climb, report)
            climb.note(stopped)
    return report if controls.stop.is_set() else _concluded(climb, report)


def _concluded(climb: StoredClimb, report: Report) -> Report:
    automatic = report.mode == "auto" and not report.needs_person
    return commit(climb, report) if report.verdict == "keep" and report.answerable and automatic else report


class _Progress:
    """Tells the observer, and through the stored report any other process, how the climb stands."""

    def __init__(self, state: ClimbState, observer: Observer) -> None:
        self._state, self._observer = state, observer
        self._journal = state.climb.journal()
        self._began = self._next = time.monotonic()

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._began

    def __call__(self) -> None:
        if time.monotonic() < self._next:
            return
        worked = time.thread_time()
        report = build_report(self._state, self._journal, self.seconds)
        save_report(self._state.climb, report)
        self._observer.progress(report)
        self._next = time.monotonic() + max(_SHORTEST_GAP, (time.thread_time() - worked) / _REPORTING_SHARE)
