"""What the pairs of one set of tasks have shown about the score."""

from __future__ import annotations

from climbtui.verdict.rules.betting import Bet
from climbtui.verdict.rules.contract import Difference, Label, Measure
from climbtui.verdict.rules.interval import Interval
from climbtui.verdict.rules.risk import CLAIM_ODDS, GAIN_ODDS
from climbtui.verdict.rules.table import Table, gain


class Scores:
    def __init__(self, risk_share: float = 1.0, max_loss: float | None = None) -> None:
        self.table = Table()
        self.gain_odds = GAIN_ODDS / risk_share
        self.higher = Bet()
        self.lower = Bet(max_loss or 0.0)
        self.floor = -1.0  # a loss beyond this was ruled out by a bet of the stage's own
        self._interval = Interval()

    def add(self, task: int, baseline: Measure, candidate: Measure, *, swept: bool = True) -> None:
        """Pairs run out of turn reach the table only: chosen for their past, they are no fair sample."""
        self.table.add(task, baseline, candidate)
        if swept:
            gained = gain(baseline, candidate)
            self.higher.add(gained)
            self.lower.add(-gained)
            self._interval.add(gained)

    @property
    def shown_higher(self) -> bool:
        return self.higher.odds >= self.gain_odds and self.table.score.change > 0

    @property
    def shown_lower(self) -> bool:
        return self.lower.odds >= CLAIM_ODDS and self.table.score.change < -self.lower.bar

    def difference(self) -> Difference | None:
        """The interval leaves 0 out only when the bets that decide a verdict say so."""
        if not self.table.pairs:
            return None
        mean = self.table.score.change
        low, high = self._interval.ends()
        low = max(low, self.floor)
        label: Label
        if self.shown_higher:
            low, label = max(low, 0.0), "IMPROVEMENT"
        elif self.shown_lower:
            high, label = min(high, -self.lower.bar), "REGRESSION"
        else:
            low, high, label = min(low, 0.0), max(high, 0.0), "NOISE"
        return Difference(mean, min(low, mean), max(high, mean), label)
