"""Evidence that the candidate takes fewer rounds or costs less."""

from __future__ import annotations

from typing import Literal

from climbtui.verdict.rules.betting import Bet
from climbtui.verdict.rules.contract import Measure
from climbtui.verdict.rules.risk import CLAIM_ODDS, COST_ODDS, ROUNDS_ODDS
from climbtui.verdict.rules.table import TIE, Table

HOPE_ODDS = 3.0  # evidence this strong is worth following when the score shows no gain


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
        if self._rounds_open and self._fewer_rounds.odds >= self._rounds_odds:
            return "rounds"
        return "cost" if self._cost_open and self._cheaper.odds >= self._cost_odds else None

    @property
    def in_sight(self) -> bool:
        if self._rounds_open and self._fewer_rounds.odds >= HOPE_ODDS:
            return True
        return (self._cost_open and self._cheaper_rounds.odds >= HOPE_ODDS) or self.shown is not None

    def progress(self) -> float:
        rounds = self._rounds_open * self._fewer_rounds.progress(self._rounds_odds)
        return max(rounds, self._cost_open * self._cheaper.progress(self._cost_odds))

    def pairs_to_show(self) -> float:
        return min(self._fewer_rounds.values_to(self._rounds_odds), self._cheaper.values_to(self._cost_odds))

    @property
    def _scores_anything(self) -> bool:
        """Failing sooner is no saving."""
        return self._table.score.both[1] > TIE

    @property
    def _rounds_open(self) -> bool:
        return self._table.rounds.change < 0 and self._scores_anything

    @property
    def _cost_open(self) -> bool:
        """Rounds rank before cost, so a lower cost cannot pay for more of them."""
        table = self._table
        cheaper = table.costs_known and table.usd.change < 0
        return cheaper and self._more_rounds.odds < CLAIM_ODDS and self._scores_anything
