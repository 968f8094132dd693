"""What the pairs of one set of tasks have shown about the score."""

from __future__ import annotations

from climbtui.verdict.rules.betting import SHARES, Bet
from climbtui.verdict.rules.contract import Difference, Label, Measure
from climbtui.verdict.rules.interval import Interval
from climbtui.verdict.rules.risk import CLAIM_ODDS, GAIN_ODDS
from climbtui.verdict.rules.table import Table, gain

MAX_LOSS_SHARES = (0.2, 0.9)  # `max_loss` is small, and a thin margin on noisy scores calls for a small bet


class Scores:
    def __init__(self, risk_share: float = 1.0, max_loss: float | None = None) -> None:
        self.table = Table()
        self.gain_odds = GAIN_ODDS / risk_share
        self.higher, self.lower = Bet(), Bet()
        self.always_gained = True
        self._interval = Interval()
        self._floors: list[Bet] = []
        self.within_max_loss = self.against_loss(max_loss, MAX_LOSS_SHARES) if max_loss else None
        self.past_max_loss = Bet(max_loss) if max_loss else self.lower

    def against_loss(self, loss: float, shares: tuple[float, float] = SHARES) -> Bet:
        """Evidence against a loss of this size. Once it rules one out, the interval does too."""
        self._floors.append(Bet(-loss, shares))
        return self._floors[-1]

    def add(self, task: int, baseline: Measure, candidate: Measure, *, swept: bool = True) -> None:
        """Pairs run out of turn reach the table only: chosen for their past, they are no fair sample."""
        self.table.add(task, baseline, candidate)
        if not swept:
            return
        gained = gain(baseline, candidate)
        self.always_gained = self.always_gained and gained > 0
        self._interval.add(gained)
        for bet in (self.higher, *self._floors):
            bet.add(gained)
        self.lower.add(-gained)
        if self.past_max_loss is not self.lower:
            self.past_max_loss.add(-gained)

    @property
    def shown_higher(self) -> bool:
        return self.higher.odds >= self.gain_odds and self.table.score.change > 0

    @property
    def shown_lower(self) -> bool:
        return self.lower.odds >= CLAIM_ODDS and self.table.score.change < 0

    @property
    def shown_too_low(self) -> bool:
        """Lower, and by more than `max_loss` if that is set."""
        return self.past_max_loss.odds >= CLAIM_ODDS and self.shown_lower

    @property
    def tolerable(self) -> bool:
        """`max_loss` is set, and a loss beyond it is ruled out."""
        bet = self.within_max_loss
        return bet is not None and bet.peak >= CLAIM_ODDS and self.table.score.change >= bet.bar

    def difference(self) -> Difference:
        """The interval leaves 0 out only when the bets that decide a verdict say so."""
        mean = self.table.score.change
        low, high = self._interval.ends()
        low = max([low, *(bet.bar for bet in self._floors if bet.peak >= CLAIM_ODDS)])
        label: Label
        if self.shown_higher:
            low, label = max(low, 0.0), "IMPROVEMENT"
        elif self.shown_lower:
            high, label = min(high, 0.0), "REGRESSION"
        else:
            low, high, label = min(low, 0.0), max(high, 0.0), "NOISE"
        return Difference(mean, min(low, mean), max(high, mean), label)

    def difference_so_far(self) -> Difference | None:
        return self.difference() if self.table.pairs else None
