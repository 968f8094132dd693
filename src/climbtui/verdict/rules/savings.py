"""Evidence that the candidate takes fewer rounds or costs less."""

from __future__ import annotations

from typing import Literal

from climbtui.verdict.rules.betting import Bet
from climbtui.verdict.rules.contract import Measure
from climbtui.verdict.rules.risk import CLAIM_ODDS, COST_ODDS, ROUNDS_ODDS
from climbtui.verdict.rules.table import TIE, Table

# Evidence this strong is worth following when the score shows no gain.
ROUNDS_HOPE, COST_HOPE = 5.0, 3.0


def share_saved(baseline: float, candidate: float) -> float:
    """From -1 to 1, as a bet needs, whatever the unit."""
    return (baseline - candidate) / max(baseline, candidate) if abs(baseline - candidate) > TIE else 0.0


class Savings:
    def __init__(self, table: Table, risk_share: float) -> None:
        self._table = table
        self._rounds_odds, self._cost_odds = ROUNDS_ODDS / risk_share, COST_ODDS / risk_share
        self._fewer_rounds, self._more_rounds, self._cheaper = Bet(), Bet(), Bet()
        self._cheaper_rounds = Bet()  # free of the noise in rounds, so an early sign of a lower cost

    def add(self, baseline: Measure, candidate: Measure) -> None:
        saved = share_saved(baseline.rounds, candidate.rounds)
        self._fewer_rounds.add(saved)
        self._more_rounds.add(-saved)
        if baseline.usd is not None and candidate.usd is not None:
            self._cheaper.add(share_saved(baseline.usd, candidate.usd))
            self._cheaper_rounds.add(
                share_saved(baseline.usd * candidate.rounds, candidate.usd * baseline.rounds)
            )

    @property
    def shown(self) -> Literal["rounds", "cost"] | None:
        """The evidence is there, and the table agrees with it."""
        if not self._scores_anything:
            return None
        if self._fewer_rounds.peak >= self._rounds_odds and self._table.rounds.change < 0:
            return "rounds"
        if self._cost_open and self._cheaper.peak >= self._cost_odds and self._table.usd.change < 0:
            return "cost"
        return None

    @property
    def in_sight(self) -> bool:
        cheaper = self._cost_open and self._cheaper_rounds.odds >= COST_HOPE
        return (cheaper or self._fewer_rounds.odds >= ROUNDS_HOPE) and self._scores_anything

    def progress(self) -> float:
        rounds = self._fewer_rounds.progress(self._rounds_odds)
        return max(rounds, self._cost_open * self._cheaper.progress(self._cost_odds))

    def pairs_to_show(self) -> float:
        return min(self._fewer_rounds.values_to(self._rounds_odds), self._cheaper.values_to(self._cost_odds))

    @property
    def _scores_anything(self) -> bool:
        """Failing sooner is no saving."""
        return self._table.pairs > 0 and self._table.score.both[1] > TIE

    @property
    def _cost_open(self) -> bool:
        """Rounds rank before cost, so a lower cost cannot pay for more of them."""
        return self._table.costs_known and self._more_rounds.odds < CLAIM_ODDS
