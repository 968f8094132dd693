"""Runs the committed version on tuning tasks, for the proposer to read. No verdict counts these runs."""

from __future__ import annotations

import random
import threading
from functools import partial
from itertools import count
from pathlib import Path
from statistics import fmean

from climbtui.base.text import one_line
from climbtui.engine.improve.failures import failed_run
from climbtui.engine.improve.sharing import LoopRunner
from climbtui.engine.improve.sitting import Sitting
from climbtui.engine.improve.watch import Halt
from climbtui.engine.recording import RETRY_DELAYS, record_try
from climbtui.records.lines import read_record
from climbtui.records.run_id import RunId
from climbtui.records.summary import RunSummary
from climbtui.runners.contract import Runner
from climbtui.store.climbs import record_name
from climbtui.store.improve import Round
from climbtui.store.state import Try

_BATCH = 16  # runs; a larger tuning set is sampled
_BATCHES = 3  # at most, while too few runs have fallen short
_ENOUGH = 2  # failures


def survey(sitting: Sitting, round: Round) -> None:
    """Fills in the round's failures and score."""
    manifest, stop = sitting.manifest_of(round), threading.Event()
    tuning = manifest.tuning_count
    tasks = random.Random(f"survey {manifest.seed}").sample(range(tuning), tuning)
    size = min(tuning, _BATCH)
    made: list[tuple[RunId, Path, float]] = []
    with sitting.open_runner(sitting.materials(manifest), sitting.terms) as opened:
        runner = LoopRunner(opened, manifest, sitting.allowance)
        while len(made) < _BATCHES * size and sum(score < 1 for _, _, score in made) < _ENOUGH:
            places = range(len(made), len(made) + size)
            runs = [RunId(tasks[place % tuning], place // tuning + 1, "baseline") for place in places]
            works = [partial(_run_once, sitting, round, runner, run, stop) for run in runs]
            ended = sitting.together("Running the tuning tasks to see what fails.", works, [stop], size)
            for run, (path, summary) in zip(runs, ended, strict=True):
                if summary.score is None:
                    _halt(sitting, manifest.tasks[run.task].text, summary)
                made.append((run, path, summary.score or 0))
    worst = sorted((each for each in made if each[2] < 1), key=lambda each: each[2])
    round.failures = [
        failed_run(f"R{number}", manifest.tasks[run.task], manifest.private, path)
        for number, (run, path, _) in enumerate(worst, 1)
    ]
    round.surveyed, round.score = len(made), fmean(score for _, _, score in made)


def _run_once(
    sitting: Sitting, round: Round, runner: Runner, run: RunId, stop: threading.Event
) -> tuple[Path, RunSummary]:
    """The run's record, which an earlier sitting may have made."""
    delays = iter(RETRY_DELAYS)
    for number in count(1):
        path = sitting.loop.runs_folder / f"survey-{round.number}-{record_name(run, number)}"
        if path.exists():
            if (summary := RunSummary(read_record(path).events)).scored:
                break
            continue
        summary = RunSummary()
        record_try(runner, Try(run, number, summary), path, stop, partial(sitting.questions.ask, stop))
        delay = next(delays, None) if summary.state == "error" and summary.passing else None
        if delay is None or stop.wait(delay):
            break
    return path, summary


def _halt(sitting: Sitting, task: str, summary: RunSummary) -> None:
    sitting.heed_stop()
    run, why = f"The committed version's run of `{one_line(task)}`", summary.message.rstrip(".")
    if summary.state == "cancelled":
        sitting.heed_budget()
    if summary.state == "paused":
        asked = summary.asked and not sitting.manifest.settings.run
        advice = " Resume on a terminal to answer, or start again with `answers:` set." if asked else ""
        raise Halt("waiting", f"{run} is paused: {why}.{advice}")
    raise Halt("failed", f"{run} could not run: {why or 'it was aborted'}.")
