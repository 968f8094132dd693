"""Single held-out tasks that may have got worse, which a set's mean can hide."""

from __future__ import annotations

import math
from dataclasses import dataclass

from climbtui.verdict.rules.contract import Measure
from climbtui.verdict.rules.table import gain

BIG = 0.5  # a pair that loses this much is a strike; any other takes one off
BROKEN_STRIKES = 5  # an unchanged task gets this far at most once in 3**5
CLEAR_STRIKES = -2  # a task that went from 0.95 to 0.05 gets this far once in 100
FALSE_STREAK_ODDS = 50  # against any unchanged task losing, by however little, in every pair of a streak


@dataclass(slots=True)
class History:
    pairs: int = 0
    strikes: int = 0
    lost: int = 0
    dearer: int = 0
    longer: int = 0


class Doubts:
    def __init__(self, tasks: int, max_loss: float | None) -> None:
        self.histories: dict[int, History] = {}
        self.open: dict[int, History] = {}  # the tasks that have run and are not cleared
        self.broken: int | None = None
        self._max_loss = max_loss or 0.0
        self._streak = math.ceil(math.log2(FALSE_STREAK_ODDS * tasks))

    def add(self, task: int, baseline: Measure, candidate: Measure) -> None:
        gained = gain(baseline, candidate)
        history = self.histories.setdefault(task, History())
        history.pairs += 1
        history.strikes += 1 if gained <= -BIG else -1
        history.lost += gained < -self._max_loss
        history.longer += candidate.rounds > baseline.rounds
        if baseline.usd is not None and candidate.usd is not None:
            history.dearer += candidate.usd > baseline.usd
        always_lost = history.lost == history.pairs
        if history.strikes >= BROKEN_STRIKES or (always_lost and history.pairs >= self._streak):
            self.broken = task
        if always_lost or history.strikes > CLEAR_STRIKES:
            self.open[task] = history
        else:
            self.open.pop(task, None)
