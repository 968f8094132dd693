"""The first stage of `rule: evidence`: is the candidate better on the tuning tasks?"""

from __future__ import annotations

import math
from typing import Literal

from climbtui.verdict.rules import futility
from climbtui.verdict.rules.contract import Measure, RuleSettings
from climbtui.verdict.rules.order import Order
from climbtui.verdict.rules.repairs import Repairs
from climbtui.verdict.rules.risk import CLAIM_ODDS
from climbtui.verdict.rules.savings import Savings
from climbtui.verdict.rules.scores import Scores
from climbtui.verdict.rules.table import gain

Ending = Literal["gain", "saving", "repair", "loss", "no_gain", "traded", "never_passed", "cap"]
WINS = ("gain", "saving", "repair")

MIN_CAP, CAP_SWEEPS = 150, 3  # the default cap is the larger of so many pairs and so many sweeps
SAMPLE = 30  # a win needs a pair on every task, or on a random sample of this many
SIDE_LOSS = 0.15  # a saving or a repair wins only once a loss of this much is ruled out
SLOW_WIN = 20  # pairs; a win this far off costs more than asking whether single tasks were repaired


def default_cap(tasks: int) -> int:
    return max(MIN_CAP, CAP_SWEEPS * tasks)


class Tuning:
    def __init__(self, settings: RuleSettings) -> None:
        self.settings = settings
        self.ending: Ending | None = None
        self.order = Order.capped(settings.tuning_tasks, settings, default_cap(settings.tuning))
        self.scores = Scores(settings.risk_share, settings.max_loss)
        self.savings = Savings(self.scores.table, settings.risk_share)
        self.repairs = Repairs(settings.tuning, settings.risk_share)
        self.futility = futility.Futility(settings.min_gain)
        self._safe = self.scores.against_loss(SIDE_LOSS)
        self._best_gain = 0.0
        self._always_lost = True

    def add(self, baseline: Measure, candidate: Measure) -> None:
        task, swept = self.order.take()
        gained = gain(baseline, candidate)
        self.scores.add(task, baseline, candidate, swept=swept)
        self.repairs.add(task, self.order.attempts[task], gained)
        self._best_gain = max(self._best_gain, gained)
        self._always_lost = self._always_lost and gained == -1
        if swept:
            self.savings.add(baseline, candidate)
            self.futility.add(gained)
        ending = None if self.order.extra else self._won() or self._lost()
        if not ending and not self.order.extra:
            self.order.ask_again(self._repairs_to_settle())
        if not ending and not self.order.peek(1):
            ending = "cap"
        self.ending = "never_passed" if ending and not self.scores.table.ever_passed else ending

    def _won(self) -> Ending | None:
        if self._unsampled > 0:
            return None
        if self.scores.shown_higher:
            return "gain"
        change, safe = self.scores.table.score.change, self._safe.peak >= CLAIM_ODDS
        if ((safe and change >= 0) or self.scores.tolerable) and self.savings.shown:
            return "saving"
        if safe and change > 0 and self.repairs.net > 0 and not self.repairs.to_settle():
            return "repair"
        return None

    def _lost(self) -> Ending | None:
        if self.scores.shown_too_low:
            return "loss"
        if self._unswept > 0:
            return None
        if not self.scores.table.ever_passed and self.futility.small.odds >= futility.ODDS:
            return "never_passed"
        # After nothing but total losses, a pair or two more show a regression, which tells the user more.
        if not self.futility.no_clear_gain or self._always_lost or self.savings.in_sight:
            return None
        if self._repairs_to_settle() or self.repairs.net > 0:
            return None
        if self.futility.reached:
            return "no_gain"
        # Tasks that swing both ways in full look like noise to a bet, which could go on to the cap.
        return "traded" if self.repairs.repaired.confirmed and self.scores.table.score.change <= 0 else None

    def _repairs_to_settle(self) -> list[int]:
        """Single tasks get a closer look once the set as a whole is unlikely to win soon."""
        runs, (sweeps, part) = self.settings.runs, divmod(self.order.swept, self.settings.tuning)
        if not sweeps or (runs and runs < self.repairs.length):
            return []
        slow = sweeps >= 2 and not part and self.scores.higher.values_to(self.scores.gain_odds) > SLOW_WIN
        return self.repairs.to_settle() if slow or self.futility.small.peak >= futility.ODDS else []

    @property
    def _unswept(self) -> int:
        return self.settings.tuning - self.order.swept

    @property
    def _unsampled(self) -> int:
        return min(self.settings.tuning, SAMPLE) - self.order.swept

    def pairs_ahead(self, limit: int) -> int:
        """How many pairs are likely to be judged: as many as a winning streak or a run of ties would take."""
        to_win = self.scores.higher.streak_to(self.scores.gain_odds, self._best_gain or 1.0, limit)
        to_stop = limit if self.savings.in_sight else self.futility.ties_to_reach(limit)
        return min(max(self._unsampled, to_win), max(self._unswept, to_stop))

    def pairs_to_decide(self) -> float:
        """At the pace so far."""
        scores = self.scores
        to_win, to_lose = (
            scores.higher.values_to(scores.gain_odds),
            scores.past_max_loss.values_to(CLAIM_ODDS),
        )
        safe = self._safe.values_to(CLAIM_ODDS) if scores.table.score.change >= 0 else math.inf
        if self.savings.in_sight:
            if scores.within_max_loss:
                safe = min(safe, scores.within_max_loss.values_to(CLAIM_ODDS))
            return min(to_win, to_lose, max(safe, self.savings.pairs_to_show()))
        if self.repairs.net > 0:
            return min(to_win, to_lose, safe)
        return min(to_win, to_lose, self.futility.ties_to_reach(10_000))

    def lean(self) -> float:
        saving = self.savings.progress() * self._safe.progress(CLAIM_ODDS)
        against = 0.0 if self.savings.in_sight else self.futility.progress()
        towards = max(self.scores.higher.progress(self.scores.gain_odds), saving)
        return towards - max(against, self.scores.past_max_loss.progress(CLAIM_ODDS))
