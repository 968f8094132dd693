"""Takes the runs from the configured workflow. A sweep runs every task once, as a climb would."""

from __future__ import annotations

import time
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from statistics import fmean

from climbtui.base.errors import BadInput
from climbtui.base.text import counted, one_line
from climbtui.config.load import load_config
from climbtui.engine.begin import check_request
from climbtui.engine.measure import Measurement
from climbtui.engine.questions import Questions
from climbtui.engine.request import ClimbRequest, Overrides
from climbtui.engine.stability.sample import Interrupted, OnProgress, Sample, Unfinished
from climbtui.engine.stability.snapshot import take_snapshot
from climbtui.engine.watch import Controls, Observer
from climbtui.engine.yardstick import copy_yardstick
from climbtui.records.run_id import RunId
from climbtui.records.summary import Paid
from climbtui.repo.area import sweep_areas
from climbtui.report.stability import Progress, Spent, Suite, TaskScores
from climbtui.runners.bench import Materials
from climbtui.runners.environment import user_environment
from climbtui.runners.local import local_runner
from climbtui.store.climbs import Store, StoredClimb, new_name
from climbtui.store.journal import Started, Stopped
from climbtui.store.learnings import StoredRun
from climbtui.store.state import ClimbState
from climbtui.verdict.rules.contract import Measure
from climbtui.verdict.schedule import Schedule


@dataclass(frozen=True)
class Sweeps:
    config: Path
    count: int
    overrides: Overrides
    extra_files: Sequence[Path]  # for the chain
    pinned: bool
    learnings: Path


def sample_workflow(sweeps: Sweeps, controls: Controls, on_progress: OnProgress) -> Sample:
    request = ClimbRequest(sweeps.config, overrides=sweeps.overrides, dry_run=True)
    checked = check_request(request, unchanged=True)
    folder, repository, terms = checked.folder, checked.repository, checked.terms
    _check_budget(terms, sweeps.count, len(checked.manifest.tasks))
    config = load_config(sweeps.config, folder, {})
    snapshot = take_snapshot(config, checked, sweeps.extra_files, sweeps.learnings, pinned=sweeps.pinned)
    manifest, settings, notes = snapshot.manifest, config.settings, list(snapshot.manifest.notes)
    variables = user_environment(folder, settings.env_file)

    (store := Store(folder)).prepare()
    stored = StoredClimb(store.sweeps / new_name())
    stored.runs_folder.mkdir(parents=True)
    copy_yardstick(manifest.yardstick, repository.root, stored.yardstick_folder)
    stored.write("climb.json", manifest)
    stored.write("journal.json", [terms])

    state = _SweepState(stored, sweeps.count)

    def on_tick() -> None:
        on_progress(state.progress())
        state.check_affordable()

    on_tick()
    sweep_areas()
    materials = Materials(manifest, repository.git, stored.yardstick_folder, variables)
    with stored.held(), local_runner(materials) as runner:
        measurement = Measurement(state, runner, Questions(stored, settings.answers, Observer()), controls)
        stopped = measurement.run(on_tick)
    if not state.over:
        kind = Interrupted if stopped.cause == "interrupted" else Unfinished
        raise kind(_cause(state, stopped), state.totals(), stored.runs_folder)
    if cut_short := sum(attempt.summary.cause is not None for attempt in state.latest.values()):
        notes.append(f"{counted(cut_short, 'run')} crashed or timed out, and counted as failed.")
    runs = [StoredRun(findings={"score": total}) for total in state.totals()]
    return Sample("workflow", snapshot.chain, runs, state.suite(snapshot.uncommitted), notes)


class _SweepSchedule(Schedule):
    """One version, sweep after sweep. No rule ends it early."""

    def __init__(self, tasks: int, sweeps: int) -> None:
        self.judged = []
        self.scores: list[dict[int, float]] = [{} for _ in range(sweeps)]
        runs = (RunId(task, sweep, "candidate") for sweep in range(1, sweeps + 1) for task in range(tasks))
        self.left = OrderedDict.fromkeys(runs)

    def finish(self, run: RunId, measure: Measure) -> None:
        self.scores[run.attempt - 1][run.task] = measure.score
        del self.left[run]

    def wanted(self, jobs: int) -> Iterator[RunId]:
        return iter(list(islice(self.left, 2 * jobs)))

    def needs(self, run: RunId) -> bool:
        return True


class _SweepState(ClimbState):
    schedule: _SweepSchedule

    def __init__(self, stored: StoredClimb, sweeps: int) -> None:
        super().__init__(stored)
        self.schedule = _SweepSchedule(len(self.manifest.tasks), sweeps)
        self._began = time.monotonic()

    @property
    def over(self) -> bool:
        return not self.schedule.left

    def totals(self) -> list[float]:
        """Of the sweeps that are whole."""
        return [
            fmean(each.values()) for each in self.schedule.scores if len(each) == len(self.manifest.tasks)
        ]

    def check_affordable(self) -> None:
        """Give up after one sweep, not at the limit, if the runs have no prices and are too many for that."""
        limit, planned = self.terms.max_unpriced_runs, len(self.schedule.scores) * len(self.manifest.tasks)
        limited = self.terms.max_runs is None and planned > limit and self.totals()
        if limited and not any(attempt.summary.cost_known for attempt in self.tries):
            cause = f"The budget is {limit:,} runs while their cost is unknown. Give --max-runs {planned}"
            raise Unfinished(f"{cause}, or fewer --runs", self.totals(), self.climb.runs_folder)

    def progress(self) -> Progress:
        done, spent = sum(map(len, self.schedule.scores)), self._spent()
        return Progress(done, done + len(self.schedule.left), self.totals(), spent.seconds, spent)

    def suite(self, uncommitted: list[str]) -> Suite:
        tasks = [
            TaskScores(task.text, task.set, [sweep[place] for sweep in self.schedule.scores])
            for place, task in enumerate(self.manifest.tasks)
        ]
        return Suite(self.manifest.workflow, tasks, uncommitted, self._spent(), str(self.climb.runs_folder))

    def _spent(self) -> Spent:
        paid = Paid.for_all(attempt.summary for attempt in self.tries)
        return Spent(len(self.tries), time.monotonic() - self._began, *paid)


def _check_budget(terms: Started, sweeps: int, tasks: int) -> None:
    if terms.max_runs is not None and sweeps * tasks > terms.max_runs:
        raise BadInput(
            f"{sweeps} sweeps of {counted(tasks, 'task')} are {sweeps * tasks:,} runs, over the budget of "
            f"{terms.max_runs:,}. Give fewer --runs, or a larger --max-runs."
        )


def _cause(state: _SweepState, stopped: Stopped) -> str:
    if stopped.cause == "interrupted":
        return "Stopped"
    if stopped.cause == "budget":  # its own advice is to resume, which only a climb can
        spent = stopped.message.partition(". ")[0]
        return f"{spent}. Give fewer --runs, or a larger {'--max-usd' if '$' in spent else '--max-runs'}"
    failed = next(each for each in state.latest.values() if each.summary.state in ("error", "paused"))
    run, task = failed.summary, one_line(state.manifest.tasks[failed.run.task].text, 40)
    if run.state == "paused" and run.asked:
        return f"The task `{task}` asks a person: {one_line(run.asked.question)} Answer it in `answers:`"
    return f"The task `{task}` could not be scored in sweep {failed.run.attempt}: {run.message}"
