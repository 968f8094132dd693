"""Takes runs in the order they finish, and hands the rule pairs in the order it asked for them."""

from __future__ import annotations

from collections.abc import Iterator

from climbtui.records.run_id import VERSIONS, RunId
from climbtui.verdict.rules.contract import Measure, PairId, Rule


class Schedule:
    def __init__(self, rule: Rule) -> None:
        self.rule = rule
        self.judged: list[PairId] = []
        self._measures: dict[RunId, Measure] = {}

    def finish(self, run: RunId, measure: Measure) -> None:
        self._measures[run] = measure
        while self.rule.decision is None:
            [pair] = self.rule.wanted(1)
            baseline, candidate = (self._measures.get(RunId(*pair, version)) for version in VERSIONS)
            if baseline is None or candidate is None:
                return
            self.rule.add(baseline, candidate)
            self.judged.append(pair)

    def wanted(self, jobs: int) -> Iterator[RunId]:
        """The unfinished runs worth having under way, in schedule order, baseline before candidate."""
        if self.rule.decision is None:
            for pair in self.rule.wanted(jobs):
                runs = (RunId(*pair, version) for version in VERSIONS)
                yield from (run for run in runs if run not in self._measures)

    def needs(self, run: RunId) -> bool:
        """False for a run that can be cancelled."""
        return self.rule.decision is None and self.rule.needs(PairId(run.task, run.attempt))
