"""The first stage of `rule: evidence`: is the candidate better on the tuning tasks?"""

from __future__ import annotations

from typing import Literal

from climbtui.verdict.rules.betting import Bet
from climbtui.verdict.rules.contract import Measure, RuleSettings
from climbtui.verdict.rules.order import Order
from climbtui.verdict.rules.repairs import Repairs
from climbtui.verdict.rules.risk import CLAIM_ODDS
from climbtui.verdict.rules.savings import Savings
from climbtui.verdict.rules.scores import Scores
from climbtui.verdict.rules.table import gain

Ending = Literal["gain", "saving", "repair", "loss", "no_gain", "never_passed", "cap"]

MIN_CAP, CAP_SWEEPS = 150, 3  # the default cap is the larger of so many pairs and so many sweeps
SAMPLE = 30  # a win needs a pair on every task, or on a random sample of this many
SIDE_LOSS = 0.15  # a saving or a repair wins only once a loss of this much is ruled out
GIVE_UP_ODDS = 8.0  # against a gain of `min_gain`
HOPE_ODDS = 2.0  # evidence this strong for a saving or a small gain is worth following


class Tuning:
    def __init__(self, settings: RuleSettings) -> None:
        self.settings = settings
        self.ending: Ending | None = None
        self.order = Order.capped(settings.tuning_tasks, settings, max(MIN_CAP, CAP_SWEEPS * settings.tuning))
        self.scores = Scores(settings.risk_share, settings.max_loss)
        self.savings = Savings(self.scores.table, settings.risk_share)
        self.repairs = Repairs(settings.tuning, settings.risk_share)
        self.small = Bet(-min(settings.min_gain, 0.99))
        self.safe = Bet(-SIDE_LOSS)
        self.tolerable = Bet(-settings.max_loss) if settings.max_loss else None
        self._steady = Bet()

    def add(self, baseline: Measure, candidate: Measure) -> None:
        task, swept = self.order.take()
        gained = gain(baseline, candidate)
        self.scores.add(task, baseline, candidate, swept=swept)
        self.repairs.add(task, self.order.attempts[task], gained)
        if swept:
            self.savings.add(baseline, candidate)
            self.small.add(-gained)
            self.safe.add(gained)
            self._steady.add((gained > 0) - (gained < 0))
            if self.tolerable:
                self.tolerable.add(gained)
        if not self.order.extra:
            self.ending = self._judge()
        if self.ending in ("gain", "saving", "repair", "no_gain") and not self.scores.table.ever_passed:
            self.ending = "never_passed"
        if not self.ending and not self.order.peek(1):
            self.ending = "cap" if self.scores.table.ever_passed else "never_passed"

    def _judge(self) -> Ending | None:
        scores, swept, tasks = self.scores, self.order.swept, self.settings.tuning
        if scores.shown_lower:
            return "loss"
        if swept < min(tasks, SAMPLE):
            return None
        if scores.shown_higher:
            return "gain"
        change = scores.table.score.change
        saving = bet.odds if (bet := self.savings.best()) else 0.0
        safe = self.safe.odds >= CLAIM_ODDS
        if saving >= self.savings.needed:
            if self.tolerable and self.tolerable.odds >= CLAIM_ODDS and change >= self.tolerable.bar:
                scores.floor = self.tolerable.bar
                return "saving"
            if safe and change >= 0:
                scores.floor = -SIDE_LOSS
                return "saving"
        if swept < tasks or self.small.peak < GIVE_UP_ODDS:
            return None
        if extra := self.repairs.to_settle():
            self.order.ask_again(extra)
            return None
        if self.repairs.net > 0:
            if safe and change > 0:
                scores.floor = -SIDE_LOSS
                return "repair"
            return None
        if self.small.odds >= GIVE_UP_ODDS and max(saving, self._steady.odds) < HOPE_ODDS:
            return "no_gain"
        return None

    def horizon(self, limit: int) -> int:
        if self.order.extra:
            return len(self.order.extra)
        unsampled = min(self.settings.tuning, SAMPLE) - self.order.swept
        return max(1, unsampled, self.scores.higher.streak_to(self.scores.gain_odds, 1.0, limit))

    def lean(self) -> float:
        return self.scores.higher.progress(self.scores.gain_odds) - self.small.progress(GIVE_UP_ODDS)
