"""What a reader should know before trusting the numbers, and why a person must decide."""

from __future__ import annotations

from collections.abc import Iterator

from climbtui.base.text import counted, one_line
from climbtui.records.run_id import VERSIONS
from climbtui.report.figures import dollars
from climbtui.report.model import SetRow, TaskRow, Trait
from climbtui.report.table import Runs, over_tasks
from climbtui.store.manifest import Manifest

_NAMED = 5  # tasks named in one note
_TRAITS: dict[Trait, str] = {
    "worse": "Scored lower with the change",
    "flaky": "Flaky",
    "always passes": "Telling nothing, as both versions always passed",
    "always fails": "Telling nothing, as both versions always failed",
}


def notes_on(manifest: Manifest, rows: list[TaskRow], runs: list[Runs]) -> Iterator[str]:
    for side, version in enumerate(VERSIONS):
        own = [run for task in runs for run in task[side]]
        for words, causes in (("crashed", ("crash", "signal")), ("timed out", ("timeout",))):
            if ended := [run for run in own if run.cause in causes]:
                runs_of = f"{len(ended)} of the {version}'s {counted(len(own), 'run')}"
                yield f"{runs_of} {words} (first: {ended[0].message})."
    every_run = [run for task in runs for side in task for run in side]
    if not every_run:
        return
    graded = (
        manifest.settings.score or "score" in manifest.callbacks or any(t.checked for t in manifest.tasks)
    )
    if not graded and not any(run.checked for run in every_run):
        yield "Nothing checks the output: a run passes by exiting 0. Add `expect`, `match` or a check."
    outputs = [[{run.output_digest for run in side} for side in task] for task in runs if task[0]]
    if all(len(baseline | candidate) == 1 for baseline, candidate in outputs):
        yield "Both versions always gave the same output: the change may never be read."
    if any(len(task[0]) > 1 for task in runs) and all(len(side) == 1 for task in outputs for side in task):
        yield "Every repeat was identical: replies may be cached."
    for trait, words in _TRAITS.items():
        if tasks := [row.task for row in rows if trait in row.traits]:
            more = f" and {len(tasks) - _NAMED} more" if len(tasks) > _NAMED else ""
            yield f"{words}: {', '.join(f'`{one_line(task, 40)}`' for task in tasks[:_NAMED])}{more}."


def doubts_about(manifest: Manifest, rows: list[TaskRow], sets: list[SetRow]) -> Iterator[str]:
    """Why the numbers alone may not commit a keep."""
    baseline, candidate = over_tasks([r.baseline for r in rows]), over_tasks([r.candidate for r in rows])
    before, after, ratio = baseline.mean_usd or 0, candidate.mean_usd or 0, manifest.auto.max_cost_ratio
    if after > ratio * before * (1 + 1e-9) and (baseline.priced_calls or not baseline.unknown_cost_calls):
        yield (
            f"The candidate costs {dollars(after)} a run against {dollars(before)}: "
            f"over `auto.max_cost_ratio` ({ratio:g}) times as much."
        )
    elif (
        baseline.priced_calls
        and not baseline.unknown_cost_calls
        and candidate.unknown_cost_calls >= max(1, candidate.runs / 2)
    ):
        yield "The candidate's cost is unknown, so it may be over `auto.max_cost_ratio`."
    if len(sets) == 1:
        yield "There is no held-out set, so nothing shows that the gain holds on other tasks."
    elif sets[1].baseline.runs and not (sets[1].baseline.mean_score or sets[1].candidate.mean_score):
        yield "Every held-out run scored 0 on both sides, so nothing shows that the gain holds."
