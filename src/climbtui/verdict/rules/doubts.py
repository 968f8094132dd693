"""Single held-out tasks that may have got worse, which a set's mean can hide."""

from __future__ import annotations

import math
from dataclasses import dataclass

from climbtui.verdict.rules.contract import Measure
from climbtui.verdict.rules.table import TIE, Means, gain

BIG = 0.5  # a pair that loses this much is a strike; any other pair takes one off
SUSPECT_STRIKES = 2  # such a task is run again at once
LEAST_BROKEN_STRIKES = 6  # as many total losses as it takes to show a regression
FALSE_ALARM_ODDS = 50  # against any unchanged task of the set being called broken, in either way
FALSE_BURDEN_ODDS = 8  # against any being called dearer or longer, which only asks a person


@dataclass(slots=True)
class History:
    pairs: int = 0
    strikes: int = 0
    big_gains: int = 0
    lost: int = 0
    dearer: int = 0
    longer: int = 0


class Doubts:
    def __init__(self, tasks: int, max_loss: float | None, credit: int) -> None:
        """A task is cleared with `credit` more good pairs than strikes; a big gain counts twice."""
        self.histories: dict[int, History] = {}
        self.open: dict[int, History] = {}  # the tasks that have run and are not cleared
        self.broken: int | None = None
        self._max_loss, self._credit = max_loss or 0.0, credit
        # Unchanged, a pass-or-fail task climbs a strike at odds of 1 to 3, and any task loses at 1 to 1.
        self._strikes = max(LEAST_BROKEN_STRIKES, math.ceil(math.log(FALSE_ALARM_ODDS * tasks, 3)))
        self._losses = math.ceil(math.log2(FALSE_ALARM_ODDS * tasks))
        self.burden_streak = math.ceil(math.log2(FALSE_BURDEN_ODDS * tasks))

    def add(self, task: int, baseline: Measure, candidate: Measure) -> None:
        gained = gain(baseline, candidate)
        history = self.histories.setdefault(task, History())
        history.pairs += 1
        history.strikes += 1 if gained <= -BIG else -1
        history.big_gains += gained >= BIG
        history.lost += gained < -self._max_loss - TIE
        history.longer += candidate.rounds > baseline.rounds
        if baseline.usd is not None and candidate.usd is not None:
            history.dearer += candidate.usd > baseline.usd + TIE
        always_lost = history.lost == history.pairs
        if (history.lost and history.strikes >= self._strikes) or (
            always_lost and history.pairs >= self._losses
        ):
            self.broken = task
        if always_lost or min(1, history.big_gains) - history.strikes < self._credit:
            self.open[task] = history
        else:
            self.open.pop(task, None)

    def to_convict(self, task: int) -> list[int]:
        """The pairs that would show a suspect task broken, if it lost them all."""
        strikes = self.histories[task].strikes
        return [task] * (self._strikes - strikes) if strikes >= SUSPECT_STRIKES else []

    def to_clear(self) -> list[int]:
        """The pairs that would clear the open tasks, if they lost none."""
        return [
            task
            for task, history in self.open.items()
            for _ in range(max(1, self._credit + history.strikes - min(1, history.big_gains)))
        ]

    def worst(self) -> int:
        return max(self.histories, key=lambda task: (self.histories[task].strikes, self.histories[task].lost))

    def doubted(self) -> list[int]:
        """The open tasks that have lost a pair, rather than merely run too few."""
        return [task for task, history in self.open.items() if history.lost]

    def burdened(self, scores: Means) -> dict[int, History]:
        """The tasks that are level on score, and dearer or longer in every pair."""
        return {
            task: history
            for task, history in sorted(self.histories.items())
            if history.pairs in (history.dearer, history.longer) and not scores.change_on(task)
        }
