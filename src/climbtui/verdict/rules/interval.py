"""An interval for the mean gain that stays valid under early stopping.

A mean is outside the interval when a bet against it (see `betting`) would have reached `ODDS`.
"""

from __future__ import annotations

import math
from collections import defaultdict

ODDS = 40  # 2.5% for each end
SHARES = (0.1, 0.25, 0.5, 0.9)  # of the stake, bet each time; the small ones narrow a long climb's interval
STEPS = 20  # gains are counted on a grid of this many steps from 0 to 1, so no pair need be stored
HALVINGS = 12  # finds an end to within 0.0005


class Interval:
    def __init__(self) -> None:
        self._counts: defaultdict[int, float] = defaultdict(float)

    def add(self, gain: float) -> None:
        # Sharing a gain between its neighbours keeps its mean and adds spread: it only widens the interval.
        step = math.floor(gain * STEPS)
        above = gain * STEPS - step
        self._counts[step] += 1 - above
        if above:
            self._counts[step + 1] += above

    def ends(self) -> tuple[float, float]:
        gains = [(step / STEPS, count) for step, count in self._counts.items()]
        return _low_end(gains), -_low_end([(-gain, count) for gain, count in gains])


def _low_end(gains: list[tuple[float, float]]) -> float:
    excluded, possible = -1.0, 1.0
    for _ in range(HALVINGS):
        middle = (excluded + possible) / 2
        if _beaten(gains, middle):
            excluded = middle
        else:
            possible = middle
    return excluded


def _beaten(gains: list[tuple[float, float]], bar: float) -> bool:
    log_stakes = [
        sum(count * math.log1p(share * (gain - bar) / (1 + bar)) for gain, count in gains) for share in SHARES
    ]
    needed = ODDS * len(SHARES)
    return max(log_stakes) >= math.log(needed) or sum(map(math.exp, log_stakes)) >= needed
