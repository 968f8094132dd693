"""`rule: evidence`: run pairs until the evidence decides, tuning tasks first."""

from __future__ import annotations

from climbtui.verdict.rules.contract import Decision, Measure, PairId, RuleSettings, Stage, Standing
from climbtui.verdict.rules.held_out import HeldOut
from climbtui.verdict.rules.reasons import decide
from climbtui.verdict.rules.tuning import WINS, Tuning

# Pairs started early are wasted if the verdict comes first, and without them slots stand idle. At
# least so many pairs, and this share of those judged, are worth starting, except on an unbroken streak.
LEAST_AHEAD, SHARE_AHEAD = 4, 0.2


class EvidenceRule:
    def __init__(self, settings: RuleSettings) -> None:
        self.decision: Decision | None = None
        self._settings = settings
        self._tuning = Tuning(settings)
        self._held_out: HeldOut | None = None

    @property
    def _stage(self) -> Tuning | HeldOut:
        return self._held_out or self._tuning

    def fixed_plan(self) -> list[PairId]:
        return []

    def wanted(self, count: int) -> list[PairId]:
        if self.decision:
            return []
        stage = self._stage
        if count > 1:
            count = min(count, len(stage.order.extra) or self._pairs_ahead(count))
        return stage.order.peek(count)

    def _pairs_ahead(self, limit: int) -> int:
        stage = self._stage
        least = 1 if stage.scores.always_gained else max(LEAST_AHEAD, int(SHARE_AHEAD * stage.order.swept))
        return max(least, stage.pairs_ahead(limit))

    def needs(self, pair: PairId) -> bool:
        return self.decision is None and self._stage.order.is_open(pair)

    def add(self, baseline: Measure, candidate: Measure) -> None:
        stage = self._stage
        stage.add(baseline, candidate)
        if isinstance(stage, Tuning) and stage.ending in WINS and self._settings.held_out:
            self._held_out = HeldOut(self._settings, stage.ending)
        elif stage.ending:
            self.decision = decide(self._tuning, self._held_out)

    def standing(self) -> Standing:
        stage: Stage = "held_out" if self._held_out else "tuning"
        lean = self._stage.lean()
        if self.decision:
            lean = {"keep": 1.0, "discard": -1.0, "inconclusive": lean}[self.decision.verdict]
        held_out = self._held_out.scores.difference_so_far() if self._held_out else None
        return Standing(stage, lean, self._tuning.scores.difference_so_far(), held_out)
