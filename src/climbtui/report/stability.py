"""The result of `climbtui stability`, and its text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

from climbtui.base.text import counted, one_line, visible
from climbtui.report.figures import duration, money
from climbtui.store.learnings import StoredBaseline
from climbtui.verdict.stability import FEWEST_BASELINE_RUNS, WELCH_LEVEL, Score

Source = Literal["workflow", "command", "history"]
_FLAKY_SPREAD = 0.1  # between a task's best and worst score
_TIME_OF_DAY = re.compile(r"T\d.*")
_SHOWN = 20  # items of a list; --json has them all


class Spent(Struct, frozen=True):
    runs: int
    seconds: float
    usd: float
    priced_calls: int
    unknown_cost_calls: int

    @property
    def cost(self) -> str:
        return money(self.usd, self.priced_calls, self.unknown_cost_calls)


class Progress(NamedTuple):
    done: int
    planned: int
    totals: Sequence[float]
    seconds: float
    spent: Spent | None = None


class TaskScores(Struct, frozen=True):
    task: str
    set: str
    scores: list[float]  # by sweep

    @property
    def flaky(self) -> bool:
        return round(max(self.scores) - min(self.scores), 9) >= _FLAKY_SPREAD


class Suite(Struct, frozen=True):
    """What is known only of the configured workflow."""

    workflow: str
    tasks: list[TaskScores]
    uncommitted: list[str]  # the files that were measured with edits
    spent: Spent
    records: str


class StabilityReport(Score, frozen=True, kw_only=True):
    source: Source
    totals: list[float]
    noise_threshold: float
    sigma: float
    higher_is_better: bool
    chain_hash: str
    git_sha: str | None
    baseline: StoredBaseline | None  # what it was compared with
    unconfirmed: bool  # `climbtui score` would call it a difference, but recent noise could explain it
    recent_stdev: float
    hash_changed: bool
    changed: list[str]
    baseline_set: bool
    flaky: list[str]
    suite: Suite | None
    notes: list[str]
    learnings: str = ""

    @property
    def exit_status(self) -> int:
        return int(self.verdict == "REGRESSION")

    @property
    def unit(self) -> str:
        return "sweep" if self.suite else "run"


def figure(value: float) -> str:
    return f"{value:.3g}" if abs(value) < 1 else f"{value:.2f}".rstrip("0").rstrip(".")


def progress_line(progress: Progress) -> str:
    parts = [f"{progress.done:,} of {counted(progress.planned, 'run')} in {duration(progress.seconds)}"]
    if progress.spent and progress.spent.priced_calls:
        parts.append(progress.spent.cost)
    if progress.totals:
        parts.append(f"totals {_listed([figure(total) for total in progress.totals])}")
    return ", ".join(parts)


def format_stability(report: StabilityReport) -> str:
    lines = [_title(report), "", *_figures(report), "", _steadiness(report), _drift(report), *_kept(report)]
    if flaky := [task for task in report.suite.tasks if task.flaky] if report.suite else []:
        rows = [f"{one_line(task.task)}: {_listed(list(map(figure, task.scores)))}" for task in flaky]
        rest = [f"and {len(rows) - _SHOWN:,} more"] if len(rows) > _SHOWN else []
        lines += ["", "Flaky tasks:", *(f"  - {row}" for row in [*rows[:_SHOWN], *rest])]
    if notes := list(_notes(report)):
        lines += ["", "Notes:", *(f"  - {note}" for note in notes)]
    lines.append("")
    if suite := report.suite:
        cost = f"cost {suite.spent.cost if suite.spent.priced_calls else 'unknown'}"
        lines.append(f"Spent {counted(suite.spent.runs, 'run')} in {duration(suite.spent.seconds)}; {cost}.")
        lines.append(f"Records: {suite.records}")
    lines.append(f"Learnings: {report.learnings}")
    return "\n".join(visible(line).replace("\n", "\\n") for line in lines)


def _title(report: StabilityReport) -> str:
    runs = counted(report.n_runs, report.unit)
    if report.suite:
        return f"Stability of {report.suite.workflow}: {runs} of {counted(len(report.suite.tasks), 'task')}"
    return f"Stability of the {report.source}: {runs}"


def _figures(report: StabilityReport) -> Iterator[str]:
    better = "higher" if report.higher_is_better else "lower"
    interval = " to ".join(map(figure, report.ci_95))
    yield f"Totals    {_listed(list(map(figure, report.totals)))} ({better} is better)"
    mean, stdev = figure(report.mean_total), figure(report.stdev_total)
    yield f"Mean      {mean} (95% interval {interval}), stdev {stdev}"
    if baseline := report.baseline:
        parts = [figure(baseline.mean_total), f"stdev {figure(baseline.stdev_total)}"]
        parts += [counted(baseline.n_runs, report.unit)] if baseline.n_runs else []
        parts += [f"set {_TIME_OF_DAY.sub('', baseline.established)}"] if baseline.established else []
        parts += [f"at commit {baseline.git_sha[:8]}"] if baseline.git_sha else []
        yield f"Baseline  {', '.join(parts)}"
    yield f"Chain     {report.chain_hash[:12]}" + (
        f", at commit {report.git_sha[:8]}" if report.git_sha else ""
    )


def _steadiness(report: StabilityReport) -> str:
    threshold = figure(report.noise_threshold)
    if report.stability == "STABLE":
        return f"STABLE: the stdev is under {threshold}."
    return f"UNSTABLE: the stdev is not under {threshold}, so this result should not be compared."


def _drift(report: StabilityReport) -> str:
    if report.hash_changed:
        what = f" What changed: {_listed(report.changed)}." if report.changed else ""
        return f"Not compared: the chain hash has changed, so the baseline is reset.{what}"
    if report.baseline is None or report.delta is None:
        return "Not compared: there was no baseline."
    if not report.delta:
        return "NOISE: the mean is that of the baseline."
    gap = f"the mean is {figure(abs(report.delta))} {'above' if report.delta > 0 else 'below'} the baseline"
    if report.verdict != "NOISE":
        even_so = "even so, " if report.stability == "UNSTABLE" else ""
        return f"{report.verdict}: {even_so}{gap}, which is more than noise explains."
    if report.unconfirmed:
        return (
            f"NOISE: {gap}, but recent {report.unit}s have a stdev of {figure(report.recent_stdev)}, "
            "so that may be chance. More --runs would tell."
        )
    if report.welch_p is not None and report.welch_p >= WELCH_LEVEL:
        return f"NOISE: {gap}, which chance could explain (p = {report.welch_p:.2f})."
    return f"NOISE: {gap}, within {figure(report.sigma)} × its stdev."


def _kept(report: StabilityReport) -> Iterator[str]:
    if report.baseline_set:
        yield "This result is now the baseline."
    elif report.baseline is None or report.verdict == "IMPROVEMENT":
        yield (
            f"It is not the baseline: that takes {FEWEST_BASELINE_RUNS} or more STABLE {report.unit}s, "
            "or --set-baseline."
        )
    elif report.verdict == "REGRESSION":
        yield "The baseline stays. If this is the new normal, run again with --set-baseline."


def _notes(report: StabilityReport) -> Iterator[str]:
    if report.suite and report.suite.uncommitted:
        yield f"Measured with your uncommitted edits to {_listed(report.suite.uncommitted)}."
    yield from report.notes


def _listed(items: Sequence[str]) -> str:
    return ", ".join(items[:_SHOWN]) + (f" and {len(items) - _SHOWN:,} more" if len(items) > _SHOWN else "")
