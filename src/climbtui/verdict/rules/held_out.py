"""The second stage of `rule: evidence`: does the win hold on tasks that the change was not made for?"""

from __future__ import annotations

from typing import Literal

from climbtui.verdict.rules.betting import Bet
from climbtui.verdict.rules.contract import Measure, RuleSettings
from climbtui.verdict.rules.doubts import Doubts
from climbtui.verdict.rules.order import Order
from climbtui.verdict.rules.risk import CLAIM_ODDS
from climbtui.verdict.rules.scores import Scores
from climbtui.verdict.rules.table import gain

Ending = Literal["holds", "loss", "broken", "cap"]

MIN_CAP, CAP_SWEEPS = 60, 8  # the default cap is the larger of so many pairs and so many sweeps
SAMPLE = 30  # a keep needs a pair on every task, or on a random sample of this many
LARGE_LOSS = 0.3  # must be ruled out
PERFECT_PAIRS = 3  # so many pairs that all go from 0 to 1 are enough


class HeldOut:
    def __init__(self, settings: RuleSettings) -> None:
        self.settings = settings
        self.ending: Ending | None = None
        default_cap = max(MIN_CAP, CAP_SWEEPS * settings.held_out)
        self.order = Order.capped(settings.held_out_tasks, settings, default_cap)
        self.scores = Scores(max_loss=settings.max_loss)
        self.doubts = Doubts(settings.held_out, settings.max_loss)
        self.safe = Bet(-LARGE_LOSS)
        self.tolerable = Bet(-settings.max_loss) if settings.max_loss else None
        self._perfect = True

    def add(self, baseline: Measure, candidate: Measure) -> None:
        task, swept = self.order.take()
        gained = gain(baseline, candidate)
        self.scores.add(task, baseline, candidate, swept=swept)
        self.doubts.add(task, baseline, candidate)
        self._perfect = self._perfect and gained == 1
        if swept:
            self.safe.add(gained)
            if self.tolerable:
                self.tolerable.add(gained)
        self.ending = self._judge()
        if not self.ending and not self.order.peek(1):
            self.ending = "cap"

    def _judge(self) -> Ending | None:
        if self.doubts.broken is not None:
            return "broken"
        if self.scores.shown_lower:
            return "loss"
        if self.order.extra or self.order.swept < min(self.settings.held_out, SAMPLE):
            return None
        change = self.scores.table.score.change
        perfect = self._perfect and self.order.swept >= PERFECT_PAIRS
        tolerable = self.tolerable and self.tolerable.odds >= CLAIM_ODDS and change >= self.tolerable.bar
        if not tolerable and not (change >= 0 and (perfect or self.safe.peak >= CLAIM_ODDS)):
            return None
        if not self.doubts.open:
            return "holds"
        self.order.ask_again(self.doubts.open)
        return None

    def horizon(self, limit: int) -> int:
        if self.order.extra:
            return len(self.order.extra)
        streak = (
            PERFECT_PAIRS - self.order.swept if self._perfect else self.safe.streak_to(CLAIM_ODDS, 0.0, limit)
        )
        return max(1, streak, min(self.settings.held_out, SAMPLE) - self.order.swept)

    def lean(self) -> float:
        return self.safe.progress(CLAIM_ODDS) - self.scores.lower.progress(CLAIM_ODDS)
