"""Evidence that the candidate takes fewer rounds or costs less."""

from __future__ import annotations

import math
from typing import Literal

from climbtui.verdict.rules.betting import Bet
from climbtui.verdict.rules.contract import Measure
from climbtui.verdict.rules.risk import CLAIM_ODDS, COST_ODDS, ROUNDS_ODDS
from climbtui.verdict.rules.table import TIE, Means, Table

# Evidence this strong is worth following when the score shows no gain.
ROUNDS_HOPE, COST_HOPE = 5.0, 3.0


def share_saved(baseline: float, candidate: float) -> float:
    """From -1 to 1, as a bet needs, whatever the unit."""
    return (baseline - candidate) / max(baseline, candidate) if abs(baseline - candidate) > TIE else 0.0


class Saving:
    """In one figure: rounds or dollars."""

    def __init__(self, means: Means, odds: float) -> None:
        self.bet, self.odds = Bet(), odds
        self._means = means
        self._total = self._squares = 0.0

    def add(self, baseline: float, candidate: float) -> None:
        self.bet.add(share_saved(baseline, candidate))
        self._total += baseline - candidate
        self._squares += (baseline - candidate) ** 2

    @property
    def shown(self) -> bool:
        # The bet on shares alone would pass a change that is usually a little cheaper and at times far
        # dearer. So the total saved must reach the same odds, by the normal approximation.
        clear = self._total >= math.sqrt(2 * math.log(self.odds) * self._squares)
        return self.bet.peak >= self.odds and clear and self._means.change < 0


class Savings:
    def __init__(self, table: Table, risk_share: float) -> None:
        self._table = table
        self._rounds = Saving(table.rounds, ROUNDS_ODDS / risk_share)
        self._cost = Saving(table.usd, COST_ODDS / risk_share)
        self._more_rounds = Bet()
        self._cheaper_rounds = Bet()  # free of the noise in rounds, so an early sign of a lower cost

    def add(self, baseline: Measure, candidate: Measure) -> None:
        self._rounds.add(baseline.rounds, candidate.rounds)
        self._more_rounds.add(share_saved(candidate.rounds, baseline.rounds))
        if baseline.usd is not None and candidate.usd is not None:
            self._cost.add(baseline.usd, candidate.usd)
            each_round = baseline.usd / max(1, baseline.rounds), candidate.usd / max(1, candidate.rounds)
            self._cheaper_rounds.add(share_saved(*each_round))

    @property
    def shown(self) -> Literal["rounds", "cost"] | None:
        if not self._scores_anything:
            return None
        if self._rounds.shown:
            return "rounds"
        return "cost" if self._cost_open and self._cost.shown else None

    @property
    def in_sight(self) -> bool:
        cheaper = self._cost_open and self._cheaper_rounds.odds >= COST_HOPE
        return (cheaper or self._rounds.bet.odds >= ROUNDS_HOPE) and self._scores_anything

    def progress(self) -> float:
        return max(saving.bet.progress(saving.odds) for saving in self._open)

    def pairs_to_show(self) -> float:
        return min(saving.bet.values_to(saving.odds) for saving in self._open)

    @property
    def _open(self) -> list[Saving]:
        return [self._rounds, self._cost] if self._cost_open else [self._rounds]

    @property
    def _scores_anything(self) -> bool:
        """Failing sooner is no saving."""
        return self._table.pairs > 0 and self._table.score.both[1] > TIE

    @property
    def _cost_open(self) -> bool:
        """Rounds rank before cost, so a lower cost cannot pay for more of them."""
        return self._table.costs_known and self._more_rounds.odds < CLAIM_ODDS
