"""Evidence as a bet, which stays valid however often it is looked at.

A stake of 1 is bet, again and again, that the next value is above `bar`. If the values average no more
than `bar`, every bet is fair or losing, and the stake ever reaches K with a chance of at most 1/K
(Ville's inequality). So a stake of K is odds of K to 1 against "the mean is at most `bar`".
"""

from __future__ import annotations

import math

# The stake is split in two, and each half risks this share of itself on the worst value, -1. The
# cautious half grows fastest on noisy values and the bold half on steady ones.
CAUTIOUS, BOLD = 0.5, 0.9
# Far past every threshold, and far from overflow. Giving money away keeps a bet fair or losing.
CEILING = 1e100


class Bet:
    """Evidence that values from -1 to 1 average more than `bar`."""

    __slots__ = ("_bold", "_cautious", "bar", "odds", "peak")

    def __init__(self, bar: float = 0.0) -> None:
        self.bar = bar
        self._cautious = self._bold = 0.5
        self.odds = self.peak = 1.0

    def add(self, value: float) -> None:
        payoff = (value - self.bar) / (1 + self.bar)
        self._cautious *= 1 + CAUTIOUS * payoff
        self._bold *= 1 + BOLD * payoff
        self.odds = self._cautious + self._bold
        if self.odds > self.peak:
            if self.odds > CEILING:
                self._cautious, self._bold = (
                    self._cautious / self.odds * CEILING,
                    self._bold / self.odds * CEILING,
                )
                self.odds = CEILING
            self.peak = self.odds

    def streak_to(self, odds: float, value: float, limit: int) -> int:
        """How many values like this one would bring the evidence to `odds`; `limit` if no fewer would."""
        payoff = (value - self.bar) / (1 + self.bar)
        cautious, bold = self._cautious, self._bold
        for count in range(limit):
            if cautious + bold >= odds:
                return count
            cautious *= 1 + CAUTIOUS * payoff
            bold *= 1 + BOLD * payoff
        return limit

    def progress(self, odds: float) -> float:
        """From 0, no evidence, to 1, `odds` reached."""
        return min(1.0, math.log(max(self.odds, 1.0)) / math.log(odds))
