"""The second stage of `rule: evidence`: does the win hold on tasks that the change was not made for?"""

from __future__ import annotations

import math
from typing import Literal

from climbtui.verdict.rules.contract import Measure, RuleSettings
from climbtui.verdict.rules.doubts import Doubts
from climbtui.verdict.rules.order import Order
from climbtui.verdict.rules.risk import CLAIM_ODDS
from climbtui.verdict.rules.scores import Scores
from climbtui.verdict.rules.table import gain
from climbtui.verdict.rules.tuning import Ending as TuningEnding

Ending = Literal["holds", "loss", "broken", "cap"]

MIN_CAP, CAP_SWEEPS = 60, 8  # the default cap is the larger of so many pairs and so many sweeps
SAMPLE = 50  # a keep needs a pair on every task, or on a random sample of this many
LARGE_LOSS = 0.3  # always ruled out before a keep
PERFECT_PAIRS = 3  # unless so many pairs all went from 0 to 1
# A gain or a repair may be fitted to the tuning tasks, so until the cap
# it also needs these odds against a mild loss.
MILD_LOSS, MILD_ODDS = 0.1, 6.0
# Good pairs to clear a task: one that fell from 0.95 to 0.05 has two once in 100. A sample may miss
# the task anyway, so there the second pair is not worth its cost.
CREDIT, SAMPLED_CREDIT = 2, 1
FALLING_ODDS = 4.0  # past this the whole set looks lower, and sweeps tell more than one task would
BURDENS_AT_ONCE = 4  # one task that is surely dearer is enough to ask a person


class HeldOut:
    def __init__(self, settings: RuleSettings, won_by: TuningEnding) -> None:
        tasks = settings.held_out
        max_loss = settings.max_loss if won_by == "saving" else None
        self.settings = settings
        self.ending: Ending | None = None
        self.order = Order.capped(settings.held_out_tasks, settings, max(MIN_CAP, CAP_SWEEPS * tasks))
        self.scores = Scores(max_loss=max_loss)
        self.doubts = Doubts(tasks, max_loss, CREDIT if tasks <= SAMPLE else SAMPLED_CREDIT)
        self.perfect = True
        self._safe = self.scores.against_loss(LARGE_LOSS)
        self._mild = self.scores.against_loss(MILD_LOSS)
        self._mild_odds = 0.0 if won_by == "saving" else MILD_ODDS
        self._best_gain = 0.0

    def add(self, baseline: Measure, candidate: Measure) -> None:
        task, swept = self.order.take()
        gained = gain(baseline, candidate)
        self.scores.add(task, baseline, candidate, swept=swept)
        self.doubts.add(task, baseline, candidate)
        self.perfect = self.perfect and gained == 1
        self._best_gain = max(self._best_gain, gained)
        if self.doubts.broken is not None:
            self.ending = "broken"
        elif self.scores.shown_too_low:
            self.ending = "loss"
        elif not self.order.extra:
            self._go_on(task, lost=gained < 0)
        if not self.ending and not self.order.peek(1):
            self.ending = "holds" if self._no_large_loss and not self.doubts.doubted() else "cap"

    def _go_on(self, task: int, *, lost: bool) -> None:
        if self._no_large_loss and self._mild.peak >= self._mild_odds:
            self.order.ask_again(self.doubts.to_clear() or self._burdens_to_settle())
            if not self.order.extra:
                self.ending = "holds"
        # Not under `runs`, which a task that ran ahead would reach before the others.
        elif lost and self.scores.lower.odds < FALLING_ODDS and self.settings.runs is None:
            self.order.ask_again(self.doubts.to_convict(task))

    @property
    def _no_large_loss(self) -> bool:
        if self._unsampled > 0:
            return False
        ruled_out = self._safe.peak >= CLAIM_ODDS or (self.perfect and self.order.swept >= PERFECT_PAIRS)
        return (ruled_out and self.scores.table.score.change >= 0) or self.scores.tolerable

    def _burdens_to_settle(self) -> list[int]:
        burdened = self.doubts.burdened(self.scores.table.score)
        if any(history.pairs >= self.doubts.burden_streak for history in burdened.values()):
            return []
        return [task for task in burdened if self.order.has_room(task)][:BURDENS_AT_ONCE]

    @property
    def _unsampled(self) -> int:
        return min(self.settings.held_out, SAMPLE) - self.order.swept

    def pairs_ahead(self, limit: int) -> int:
        """How many pairs are likely to be judged: as many as a winning streak would take."""
        if self.perfect:
            return max(self._unsampled, PERFECT_PAIRS - self.order.swept)
        to_safe = self._safe.streak_to(CLAIM_ODDS, self._best_gain, limit)
        return max(self._unsampled, to_safe, self._mild.streak_to(self._mild_odds, self._best_gain, limit))

    def pairs_to_decide(self) -> float:
        """At the pace so far."""
        scores = self.scores
        to_hold = self._safe.values_to(CLAIM_ODDS) if scores.table.score.change >= 0 else math.inf
        if scores.within_max_loss:
            to_hold = min(to_hold, scores.within_max_loss.values_to(CLAIM_ODDS))
        return min(max(to_hold, len(self.doubts.to_clear())), scores.past_max_loss.values_to(CLAIM_ODDS))

    def lean(self) -> float:
        towards = self._safe.progress(CLAIM_ODDS)
        if self._mild_odds:
            towards = min(towards, self._mild.progress(self._mild_odds))
        return towards - self.scores.past_max_loss.progress(CLAIM_ODDS)
