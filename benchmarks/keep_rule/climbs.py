"""Simulated climbs, on the product's own rule and schedule."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from benchmarks.keep_rule.suites import Scenario, Shape, Suite
from climbtui.records.run_id import RunId
from climbtui.verdict.rules.choose import make_rule
from climbtui.verdict.rules.contract import Difference, Measure, RuleSettings
from climbtui.verdict.schedule import Schedule


@dataclass(frozen=True)
class Climb:
    schedule: Schedule
    started: int
    seconds: float

    @property
    def kept(self) -> bool:
        return self.schedule.rule.decision.verdict == "keep"

    @property
    def runs(self) -> int:
        return 2 * len(self.schedule.judged)


def climb(
    settings: RuleSettings,
    measure: Callable[[RunId], Measure],
    jobs: int = 1,
    duration: Callable[[RunId], float] = lambda run: 1.0,
) -> Climb:
    """The engine's loop, on a simulated clock."""
    schedule = Schedule(make_rule(settings))
    ends: dict[RunId, float] = {}
    now, started = 0.0, 0
    while schedule.rule.decision is None:
        for run in schedule.wanted(jobs):
            if len(ends) == jobs:
                break
            if run not in ends:
                ends[run] = now + duration(run)
                started += 1
        run = min(ends, key=ends.__getitem__)
        now = ends.pop(run)
        schedule.finish(run, measure(run))
        ends = {run: end for run, end in ends.items() if schedule.needs(run)}
    return Climb(schedule, started, now)


def suites(scenario: Scenario, shape: Shape, count: int, seed: int) -> Iterator[Suite]:
    for number in range(count):
        yield Suite(scenario, shape, random.Random(f"{seed} {number} {shape}"))


def settings_for(suite: Suite, name: str = "evidence", **options: Any) -> RuleSettings:
    seed = suite.rng.getrandbits(32)
    return RuleSettings(name, *suite.shape, seed, max_loss=suite.scenario.max_loss, **options)


def climb_suite(suite: Suite, jobs: int = 1, jitter: float = 0.0, **options: Any) -> Climb:
    """Runs take one second on average: log-normal, with `jitter` as the sigma."""
    return climb(
        settings_for(suite, **options),
        lambda run: suite.run(run.task, run.version == "candidate"),
        jobs,
        lambda run: suite.rng.lognormvariate(-(jitter**2) / 2, jitter) if jitter else 1.0,
    )


def covers(difference: Difference, truth: float) -> bool:
    return difference.low - 1e-9 <= truth <= difference.high + 1e-9


def mislabels(difference: Difference, truth: float) -> bool:
    return {"IMPROVEMENT": truth < 1e-9, "NOISE": False, "REGRESSION": truth > -1e-9}[difference.label]
