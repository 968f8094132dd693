"""A climb's state: whatever its stored records give. Live runs are added by the same path."""

from __future__ import annotations

from dataclasses import dataclass

from climbtui.records.lines import read_record
from climbtui.records.run_id import VERSIONS, RunId
from climbtui.records.summary import RunSummary
from climbtui.store.climbs import Damaged, StoredClimb
from climbtui.store.journal import Started
from climbtui.verdict.protections import Ledger
from climbtui.verdict.rules.choose import make_rule
from climbtui.verdict.rules.contract import Measure, PairId, RuleSettings
from climbtui.verdict.schedule import Schedule


@dataclass
class Try:
    """One start of a run. A run that was paused, cancelled or could not run has several."""

    run: RunId
    number: int
    summary: RunSummary


class ClimbState:
    def __init__(self, climb: StoredClimb) -> None:
        self.climb = climb
        self.manifest = manifest = climb.manifest()
        self.terms = [entry for entry in climb.journal() if isinstance(entry, Started)][-1]
        settings, self._tuning = manifest.settings, manifest.tuning_count
        self.rule_settings = RuleSettings(
            name=settings.rule,
            tuning=self._tuning,
            held_out=len(manifest.tasks) - self._tuning,
            seed=manifest.seed,
            runs=settings.runs,
            min_gain=settings.min_gain,
            max_loss=settings.max_loss,
            cap_factor=self.terms.cap_factor,
            risk_share=manifest.risk_share,
        )
        self.schedule = Schedule(make_rule(self.rule_settings))
        changed = [file.path for file in manifest.files]
        self.ledger = Ledger([task.text for task in manifest.tasks], changed, manifest.folder)
        self.tries: list[Try] = []
        self.latest: dict[RunId, Try] = {}
        self._attempts_judged: dict[int, int] = {}
        self._counted: set[int] = set()
        self._past_tuning = False
        for run, number in climb.records():
            self._replay(run, number)

    @property
    def refused(self) -> bool:
        return bool(self.manifest.refusals) or self.ledger.refuses

    @property
    def over(self) -> bool:
        return self.refused or self.schedule.rule.decision is not None

    def begin(self, run: RunId) -> Try:
        """A new try, whose summary the caller feeds as it writes the record."""
        return self._add(Try(run, self.latest[run].number + 1 if run in self.latest else 1, RunSummary()))

    def settle(self, run: RunId) -> None:
        """Take in a run whose latest try has ended."""
        own = self.latest[run].summary
        pair = [self.latest.get(run._replace(version=version)) for version in VERSIONS]
        shown = [each.summary.coverage() for each in pair if each and _shows_protections(each.summary)]
        if len(shown) == 2:
            self.ledger.add(run.task, run.attempt, *shown)
        if own.score is not None:
            judged_before = len(self.schedule.judged)
            usd = own.usd if own.cost_known else None
            self.schedule.finish(run, Measure(own.score, own.state == "pass", own.rounds, usd))
            self._note_judged(self.schedule.judged[judged_before:])

    def close(self) -> None:
        """Read what can be read only once no run is under way."""
        self.ledger.read_stragglers()
        for task in self._attempts_judged:
            self._count_if_over(task)

    def _note_judged(self, pairs: list[PairId]) -> None:
        self._attempts_judged.update(pairs)
        tuning_ends = not self._past_tuning and any(pair.task >= self._tuning for pair in pairs)
        self._past_tuning |= tuning_ends
        for task in self._attempts_judged if tuning_ends else dict(pairs):
            self._count_if_over(task)

    def _count_if_over(self, task: int) -> None:
        attempts = self._attempts_judged[task]
        if task not in self._counted and not self.schedule.needs(RunId(task, attempts + 1, "baseline")):
            self._counted.add(task)
            self.ledger.count(task, attempts)

    def _add(self, new: Try) -> Try:
        self.tries.append(new)
        self.latest[new.run] = new
        return new

    def _replay(self, run: RunId, number: int) -> None:
        path = self.climb.record_path(run, number)
        record = read_record(path)
        if record.broken:
            raise Damaged(f"Climb {self.climb.id} is damaged: runs/{path.name}: {record.broken[0]}.")
        summary = self._add(Try(run, number, RunSummary(record.events))).summary
        if summary.state in ("running", "waiting"):  # cut short by a kill
            summary.state = "cancelled"
        self.settle(run)


def _shows_protections(summary: RunSummary) -> bool:
    """A paused run counts too: its partner may have dropped the very approval that it waits for."""
    return summary.scored or summary.state == "paused"
