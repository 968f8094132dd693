"""Synthetic suites whose true effect is known."""

from __future__ import annotations

import math
import random
from dataclasses import dataclass
from statistics import fmean

from climbtui.verdict.rules.contract import Measure

Shape = tuple[int, int]  # tuning tasks, held-out tasks
Change = tuple[float, float]  # a task's mean score, before and after


@dataclass(frozen=True)
class Scenario:
    tuning: float = 0.0  # the true change in the mean tuning score
    held_out: float = 0.0  # and in the mean held-out score
    first_tuning: tuple[Change, ...] = ()  # set the first tuning tasks apart
    first_held_out: tuple[Change, ...] = ()
    every_task: float | None = None  # the mean before the change, in place of random ones
    price: float = 1.0  # the candidate's cost over the baseline's
    spread: float | None = None  # graded scores with this standard deviation; None is pass or fail
    max_loss: float | None = None


class Suite:
    """Pass rates are Beta(0.5, 0.5); graded means are uniform from 0.3 to 0.7. Rounds and costs are noisy."""

    def __init__(self, scenario: Scenario, shape: Shape, rng: random.Random) -> None:
        self.scenario, self.shape, self.rng = scenario, shape, rng
        self.means = [
            *self._draw(shape[0], scenario.tuning, scenario.first_tuning),
            *self._draw(shape[1], scenario.held_out, scenario.first_held_out),
        ]
        self._retries = [rng.gammavariate(2, 0.3) for _ in self.means]

    def true_change(self, tasks: range) -> float:
        return fmean(self.means[task][1] - self.means[task][0] for task in tasks)

    def run(self, task: int, candidate: bool) -> Measure:
        rng, spread, mean = self.rng, self.scenario.spread, self.means[task][candidate]
        score = float(rng.random() < mean) if spread is None else _clamp(rng.gauss(mean, spread))
        rounds, chance, floor = 1, rng.random(), math.exp(-self._retries[task])
        while chance > floor:  # one round, plus a Poisson number of retries
            rounds, chance = rounds + 1, chance * rng.random()
        price = self.scenario.price if candidate else 1.0
        return Measure(score, score > 0, rounds, price * rounds * math.exp(rng.gauss(0, 0.3)))

    def _draw(self, count: int, change: float, first: tuple[Change, ...]) -> list[Change]:
        if not count:
            return []
        while True:
            before = [self._draw_mean() for _ in range(count)]
            if 0 <= fmean(before) + change <= 1:
                break
        means = list(zip(before, _shifted(before, change), strict=True))
        return [*first, *means[len(first) :]][:count]

    def _draw_mean(self) -> float:
        if self.scenario.every_task is not None:
            return self.scenario.every_task
        return self.rng.betavariate(0.5, 0.5) if self.scenario.spread is None else self.rng.uniform(0.3, 0.7)


def _clamp(score: float) -> float:
    return 0.0 if score < 0 else 1.0 if score > 1 else score


def _shifted(before: list[float], change: float) -> list[float]:
    """All moved alike, as far as each can go, until their mean has moved by `change`."""
    after, end = before, float(change > 0)
    while abs(left := sum(before) + change * len(before) - sum(after)) > 1e-12:
        free = sum(mean != end for mean in after)
        after = [_clamp(mean + left / free) for mean in after]
    return after
