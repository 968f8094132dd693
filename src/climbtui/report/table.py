"""The comparison's numbers: each task's and each set's, over the judged runs."""

from __future__ import annotations

from collections.abc import Sequence
from math import fsum

from climbtui.config.task import Task
from climbtui.records.run_id import RunId
from climbtui.records.summary import RunSummary
from climbtui.report.model import SetRow, Stats, TaskRow, Trait
from climbtui.store.state import ClimbState
from climbtui.verdict.rules.contract import Difference, Stage, Standing

Runs = tuple[list[RunSummary], list[RunSummary]]  # one task's: the baseline's, and the candidate's
_FLAKY_SPREAD = 0.5  # between one version's best and worst score on a task
_LEVEL = 1e-9
_NO_RUNS = Stats()


def judged_runs(state: ClimbState) -> list[Runs]:
    by_task: list[Runs] = [([], []) for _ in state.manifest.tasks]
    for task, attempt in state.schedule.judged:
        by_task[task][0].append(state.latest[RunId(task, attempt, "baseline")].summary)
        by_task[task][1].append(state.latest[RunId(task, attempt, "candidate")].summary)
    return by_task


def task_row(task: Task, runs: Runs) -> TaskRow:
    baseline, candidate = map(_task_stats, runs)
    scores = [[run.score or 0 for run in side] for side in runs]
    both = scores[0] + scores[1]
    traits: dict[Trait, bool] = {
        "worse": (candidate.mean_score or 0) < (baseline.mean_score or 0) - _LEVEL,
        "flaky": any(max(side) - min(side) >= _FLAKY_SPREAD for side in scores if side),
        "always passes": baseline.runs > 1 and min(both) == 1,
        "always fails": baseline.runs > 1 and max(both) == 0,
    }
    return TaskRow(task.text, task.set, baseline, candidate, [trait for trait, has in traits.items() if has])


def set_rows(rows: list[TaskRow], standing: Standing) -> list[SetRow]:
    differences: dict[Stage, Difference | None] = {"tuning": standing.tuning, "held_out": standing.held_out}
    return [
        SetRow(
            name, over_tasks([r.baseline for r in own]), over_tasks([r.candidate for r in own]), difference
        )
        for name, difference in differences.items()
        if (own := [row for row in rows if row.set == name])
    ]


def over_tasks(tasks: list[Stats]) -> Stats:
    if not (tasks := [task for task in tasks if task.runs]):
        return _NO_RUNS
    return Stats(
        runs=sum(task.runs for task in tasks),
        pass_rate=_mean([task.pass_rate for task in tasks]),
        mean_score=_mean([task.mean_score for task in tasks]),
        mean_rounds=_mean([task.mean_rounds for task in tasks]),
        mean_usd=_mean([task.mean_usd for task in tasks]),
        priced_calls=sum(task.priced_calls for task in tasks),
        unknown_cost_calls=sum(task.unknown_cost_calls for task in tasks),
        mean_seconds=_mean([task.mean_seconds for task in tasks]),
    )


def _task_stats(runs: list[RunSummary]) -> Stats:
    if not runs:
        return _NO_RUNS
    return Stats(
        runs=len(runs),
        pass_rate=_mean([run.state == "pass" for run in runs]),
        mean_score=_mean([run.score for run in runs]),
        mean_rounds=_mean([run.rounds for run in runs]),
        mean_usd=_mean([run.usd for run in runs]),
        priced_calls=sum(run.priced_calls for run in runs),
        unknown_cost_calls=sum(run.unknown_cost_calls for run in runs),
        mean_seconds=_mean([run.duration_ms / 1000 for run in runs]),
    )


def _mean(values: Sequence[float | None]) -> float:
    return fsum(filter(None, values)) / len(values)
