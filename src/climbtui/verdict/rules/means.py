"""`rule: means`: a fixed number of runs, ranked by their means. It cannot see noise."""

from __future__ import annotations

from collections import defaultdict

from climbtui.verdict.rules.contract import Decision, Measure, PairId, RuleSettings, Stage, Standing
from climbtui.verdict.rules.order import Order
from climbtui.verdict.rules.scores import Scores
from climbtui.verdict.rules.table import Table
from climbtui.verdict.rules.wording import NEVER_PASSED, NO_HELD_OUT, moved, task_name

DEFAULT_RUNS = 3


class MeansRule:
    def __init__(self, settings: RuleSettings) -> None:
        self.decision: Decision | None = None
        self._settings = settings
        self._runs = runs = settings.runs or DEFAULT_RUNS
        self._plan: list[PairId] = []
        for tasks in (settings.tuning_tasks, settings.held_out_tasks):
            pairs = runs * len(tasks)
            self._plan += Order(tasks, settings.seed, pairs, runs).peek(pairs)
        self._judged = 0
        self._unjudged = set(self._plan)
        self._tuning, self._held_out = Scores(), Scores()
        self._held_out_tasks: defaultdict[int, Table] = defaultdict(Table)

    def fixed_plan(self) -> list[PairId]:
        return list(self._plan)

    def wanted(self, count: int) -> list[PairId]:
        return self._plan[self._judged : self._judged + count]

    def needs(self, pair: PairId) -> bool:
        return pair in self._unjudged

    def add(self, baseline: Measure, candidate: Measure) -> None:
        pair = self._plan[self._judged]
        self._judged += 1
        self._unjudged.remove(pair)
        if pair.task < self._settings.tuning:
            self._tuning.add(pair.task, baseline, candidate)
        else:
            self._held_out.add(pair.task, baseline, candidate)
            self._held_out_tasks[pair.task].add(pair.task, baseline, candidate)
        if not self._unjudged:
            self.decision = self._decide()

    def standing(self) -> Standing:
        stage: Stage = "held_out" if self._held_out.table.pairs else "tuning"
        if self.decision:
            stage, lean = self.decision.stage, 1.0 if self.decision.verdict == "keep" else -1.0
        else:
            table = (self._tuning if stage == "tuning" else self._held_out).table
            lean = _rank(table)[0] * self._judged / len(self._plan) if table.pairs else 0.0
        return Standing(stage, lean, self._tuning.difference_so_far(), self._held_out.difference_so_far())

    def _decide(self) -> Decision:
        if not self._tuning.table.ever_passed:
            return Decision("discard", NEVER_PASSED, "tuning")
        rank, figures = _rank(self._tuning.table)
        tuning = f"On the tuning tasks {figures}"
        if rank <= 0:
            return Decision("discard", f"{tuning}, so the candidate does not rank first.", "tuning")
        for task, table in sorted(self._held_out_tasks.items()):
            rank, figures = _rank(table)
            if rank < 0:
                reason = f"{tuning}, but on the held-out task {task_name(task)} {figures}."
                return Decision("discard", reason, "held_out")
        caveat = "" if self._tuning.shown_higher else " These runs do not show that it is more than noise."
        if not self._held_out_tasks:
            return Decision("keep", f"{tuning}.{caveat} {NO_HELD_OUT}", "tuning")
        return Decision("keep", f"{tuning}, and no held-out task ranks lower.{caveat}", "held_out")


def _rank(table: Table) -> tuple[int, str]:
    """1 if the candidate ranks first, -1 if the baseline does, else 0; and the figures that say so."""
    score = f"the mean score {moved(table.score)}"
    if table.score.change:
        return (1 if table.score.change > 0 else -1), score
    rounds = f"the mean rounds {moved(table.rounds)}"
    if table.rounds.change or not table.costs_known:
        return (table.rounds.change < 0) - (table.rounds.change > 0), f"{score} and {rounds}"
    cost = f"the mean cost {moved(table.usd, '$')}"
    return (table.usd.change < 0) - (table.usd.change > 0), f"{score}, {rounds} and {cost}"
