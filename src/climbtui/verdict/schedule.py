"""Takes runs in the order they finish, and hands the rule pairs in the order it asked for them."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Iterator
from itertools import islice

from climbtui.records.run_id import VERSIONS, RunId
from climbtui.verdict.rules.contract import Measure, PairId, Rule


class Schedule:
    def __init__(self, rule: Rule) -> None:
        self.rule = rule
        self.judged: list[PairId] = []
        self._measures: dict[RunId, Measure] = {}
        # Not a dict, which is slow to start iterating once many of its first keys are gone.
        self._planned = OrderedDict.fromkeys(run for pair in rule.fixed_plan() for run in _runs(pair))

    def finish(self, run: RunId, measure: Measure) -> None:
        self._measures[run] = measure
        self._planned.pop(run, None)
        while self.rule.decision is None:
            [pair] = self.rule.wanted(1)
            baseline, candidate = map(self._measures.get, _runs(pair))
            if baseline is None or candidate is None:
                return
            self.rule.add(baseline, candidate)
            self.judged.append(pair)

    def wanted(self, jobs: int) -> Iterator[RunId]:
        """The unfinished runs worth having under way, in schedule order, baseline before candidate."""
        if self._planned:
            return iter(list(islice(self._planned, 2 * jobs)))
        pairs = self.rule.wanted(jobs) if self.rule.decision is None else []
        return (run for pair in pairs for run in _runs(pair) if run not in self._measures)

    def needs(self, run: RunId) -> bool:
        """False for a run that can be cancelled."""
        return self.rule.decision is None and self.rule.needs(PairId(run.task, run.attempt))


def _runs(pair: PairId) -> list[RunId]:
    return [RunId(*pair, version) for version in VERSIONS]
