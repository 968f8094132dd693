"""When to stop looking for a gain. Stopping can miss a gain, but never keeps a useless change."""

from __future__ import annotations

import math

from climbtui.verdict.rules.betting import Bet

ODDS = 6.0  # against a gain of `min_gain`
SHARE = 0.45  # the bet that rules out 0.2 soonest on pass-or-fail scores
PASS_FAIL_NOISE = 0.445  # the usual standard deviation of a pair's gain on such scores

# On quieter scores a gain under `min_gain` is as easy to show, so it is still looked for until the
# odds are against a gain of so many standard deviations.
CLEAR_EFFECT, CLEAR_ODDS = 0.45, 12.0
LEAST_NOISE = 0.05  # so a steady gain of 0.01, too slight to show before the cap, is not followed


class Futility:
    def __init__(self, min_gain: float) -> None:
        effect = min_gain / PASS_FAIL_NOISE
        self.small = Bet(-min_gain, (min(effect, SHARE), SHARE))  # on the score lost
        self._effect = max(effect, CLEAR_EFFECT)
        self._pairs, self._sum, self._squares = 0, 0.0, 0.0

    def add(self, gained: float) -> None:
        self.small.add(-gained)
        self._pairs += 1
        self._sum += gained
        self._squares += gained * gained

    @property
    def reached(self) -> bool:
        return self.small.odds >= ODDS and self.no_clear_gain

    @property
    def no_clear_gain(self) -> bool:
        return self._log_odds_left() <= 0

    def ties_to_reach(self, limit: int) -> int:
        """About how many level pairs it would take."""
        clear = math.ceil(self._log_odds_left() / (self._effect**2 / 2))
        return max(clear, self.small.streak_to(ODDS, 0.0, limit))

    def progress(self) -> float:
        return max(0.0, min(self.small.progress(ODDS), 1 - self._log_odds_left() / math.log(CLEAR_ODDS)))

    def _log_odds_left(self) -> float:
        """Wald's sequential test of no gain against a clear one, in units of the noise seen."""
        noise = max(LEAST_NOISE, math.sqrt(self._squares / max(1, self._pairs)))
        for_a_gain = self._effect * self._sum / noise - self._pairs * self._effect**2 / 2
        return math.log(CLEAR_ODDS) + for_a_gain
