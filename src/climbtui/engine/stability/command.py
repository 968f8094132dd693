"""Takes the runs from a command that prints a number or findings."""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path

from climbtui.base.errors import BadInput, Cancelled, CannotRun, TimedOut
from climbtui.base.processes import Processes
from climbtui.base.secrets import Secrets
from climbtui.base.text import last_words
from climbtui.engine.stability.chain import Chain
from climbtui.engine.stability.inputs import printed_findings
from climbtui.engine.stability.sample import Interrupted, OnProgress, Sample, Unfinished
from climbtui.report.stability import Progress
from climbtui.store.learnings import StoredRun
from climbtui.verdict.stability import total_of

_TICK = 0.1


@dataclass(frozen=True)
class Repeated:
    argv: Sequence[str]
    runs: int
    jobs: int
    timeout: float


def sample_command(command: Repeated, chain: Chain, stop: threading.Event, on_progress: OnProgress) -> Sample:
    """The command runs in the current folder, as it would from the shell."""
    cancel, began = threading.Event(), time.monotonic()
    found: dict[int, dict[str, float]] = {}
    failures: list[str] = []

    def make(attempt: int) -> None:
        try:
            found[attempt] = _findings(command, attempt, cancel)
        except (BadInput, CannotRun) as error:
            failures.append(f"Run {attempt} could not be scored: {error}")
            cancel.set()
        except Cancelled:
            pass

    def totals() -> list[float]:
        return [total_of(findings) for _, findings in sorted(found.copy().items())]

    with ThreadPoolExecutor(command.jobs) as threads:
        runs = [threads.submit(make, attempt) for attempt in range(1, command.runs + 1)]
        try:
            while not stop.is_set():
                on_progress(Progress(len(found), command.runs, totals(), time.monotonic() - began))
                if not wait(runs, _TICK).not_done:
                    break
        finally:
            cancel.set()
    for run in runs:
        run.result()
    if failures:
        raise Unfinished(failures[0], totals())
    if len(found) < command.runs:
        raise Interrupted("Stopped", totals())
    return Sample("command", chain, [StoredRun(findings=found[attempt]) for attempt in sorted(found)])


def _findings(command: Repeated, attempt: int, cancel: threading.Event) -> dict[str, float]:
    hide = Secrets(os.environ).hide
    try:
        with Processes({**os.environ, "CLIMB_ATTEMPT": str(attempt)}, command.timeout, cancel) as processes:
            done = processes.run(command.argv, Path.cwd())
    except TimedOut:
        raise CannotRun(f"it timed out after {command.timeout:g} s. Give a longer --timeout") from None
    except CannotRun as error:
        raise CannotRun(hide(str(error))) from None
    if done.status:  # what a crashed audit prints is likely too few findings: a false improvement
        raise CannotRun(
            f"it exited {done.status}{last_words(hide(done.stderr)).rstrip('.')}. "
            "If that only means that it found something, run it as: sh -c 'COMMAND || true'"
        )
    return printed_findings(hide(done.stdout))
