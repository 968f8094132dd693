"""Evidence as a bet, which stays valid however often it is looked at.

A stake of 1 is bet, again and again, that the next value is above `bar`. If the values average no more
than `bar`, every bet is fair or losing, and the stake ever reaches K with a chance of at most 1/K
(Ville's inequality). So a stake of K is odds of K to 1 against "the mean is at most `bar`".
"""

from __future__ import annotations

import math

# The stake is split in two, and each half risks this share of itself on the worst value, -1. The
# cautious half grows fastest on noisy values and the bold half on steady ones.
SHARES = (0.5, 0.9)
LOWEST_BAR = -0.99  # nothing can be bet against -1, which no value is under
CEILING = 1e100  # far past every threshold, and far from overflow


class Bet:
    """Evidence that values from -1 to 1 average more than `bar`."""

    __slots__ = ("_count", "_shares", "_stakes", "bar", "odds", "peak")

    def __init__(self, bar: float = 0.0, shares: tuple[float, float] = SHARES) -> None:
        self.bar = max(bar, LOWEST_BAR)
        self.odds = self.peak = 1.0
        self._shares, self._stakes, self._count = shares, (0.5, 0.5), 0

    def add(self, value: float) -> None:
        self._count += 1
        self._stakes = self._after(self._stakes, value)
        self.odds = sum(self._stakes)
        self.peak = max(self.peak, self.odds)

    def streak_to(self, odds: float, value: float, limit: int) -> int:
        """How many values like this one would bring the evidence to `odds`; `limit` if no fewer would."""
        stakes = self._stakes
        for count in range(limit):
            if sum(stakes) >= odds:
                return count
            stakes = self._after(stakes, value)
        return limit

    def values_to(self, odds: float) -> float:
        """How many more values it takes to reach `odds` at the pace so far; infinite if it is losing."""
        if self.odds >= odds:
            return 0
        grown = 2 * max(self._stakes)
        return self._count * math.log(odds / self.odds) / math.log(grown) if grown > 1 else math.inf

    def progress(self, odds: float) -> float:
        """From 0, no evidence, to 1, `odds` reached."""
        return min(1.0, math.log(max(self.odds, 1.0)) / math.log(odds))

    def _after(self, stakes: tuple[float, float], value: float) -> tuple[float, float]:
        payoff = (value - self.bar) / (1 + self.bar)
        return (
            min(CEILING, stakes[0] * (1 + self._shares[0] * payoff)),
            min(CEILING, stakes[1] * (1 + self._shares[1] * payoff)),
        )
