"""Evidence that the candidate takes fewer rounds or costs less."""

from __future__ import annotations

from climbtui.verdict.rules.betting import Bet
from climbtui.verdict.rules.contract import Measure
from climbtui.verdict.rules.risk import CLAIM_ODDS, SIDE_ODDS
from climbtui.verdict.rules.table import TIE, Table
from climbtui.verdict.rules.wording import moved


def share_saved(baseline: float, candidate: float) -> float:
    """From -1 to 1, as a bet needs, whatever the unit."""
    return (baseline - candidate) / max(baseline, candidate) if baseline != candidate else 0.0


class Savings:
    def __init__(self, table: Table, risk_share: float) -> None:
        self.needed = SIDE_ODDS / risk_share
        self._table = table
        self._fewer_rounds, self._more_rounds, self._cheaper = Bet(), Bet(), Bet()

    def add(self, baseline: Measure, candidate: Measure) -> None:
        if saved := share_saved(baseline.rounds, candidate.rounds):
            self._fewer_rounds.add(saved)
            self._more_rounds.add(-saved)
        if baseline.usd is not None and candidate.usd is not None:
            self._cheaper.add(share_saved(baseline.usd, candidate.usd))

    def best(self) -> Bet | None:
        """The stronger evidence, of the savings that the table agrees with. Rounds rank before cost."""
        table = self._table
        if table.score.both[1] <= TIE:
            return None  # failing sooner is no saving
        rounds = self._fewer_rounds if table.rounds.change < 0 else None
        if not table.costs_known or table.usd.change >= 0 or self._more_rounds.odds >= CLAIM_ODDS:
            return rounds
        return rounds if rounds and rounds.odds >= min(self._cheaper.odds, self.needed) else self._cheaper

    def describe(self) -> str:
        if self.best() is self._fewer_rounds:
            return f"the mean rounds {moved(self._table.rounds)}"
        return f"the mean cost {moved(self._table.usd, '$')}"
