"""The terms on which a climb is measured, and whether its budget allows another run."""

from __future__ import annotations

from collections.abc import Collection
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from climbtui.config.convert import convert
from climbtui.config.document import node_of
from climbtui.config.settings import Count, Jobs, Settings
from climbtui.engine.request import Overrides
from climbtui.records.summary import RunSummary
from climbtui.report.figures import dollars
from climbtui.store.journal import Started


class _Checked(Struct):
    mode: Literal["attended", "auto"] | None = None
    jobs: Jobs | None = None
    max_runs: Count | None = None
    max_usd: Annotated[float, Meta(gt=0)] | None = None
    cluster: str | None = None


def first_terms(settings: Settings, tasks: int, overrides: Overrides) -> Started:
    budget = settings.budget
    return overridden(
        Started(settings.mode, settings.jobs, budget.usd, budget.runs, max(200, 6 * tasks)), overrides
    )


def overridden(terms: Started, overrides: Overrides) -> Started:
    given = {name: value for name, value in vars(overrides).items() if value is not None}
    convert(node_of(given), _Checked)
    return replace(terms, **given)


class Purse:
    """Adds up the runs that have ended. Those under way count at what a run has cost so far."""

    def __init__(self, terms: Started) -> None:
        self._terms = terms
        self._usd = 0.0
        self._runs = self._unpriced = 0
        self._whole_usd = 0.0  # of runs that went to their end: a cancelled one says little of the next
        self._whole_runs = 0

    @property
    def unpriced_limit_reached(self) -> bool:
        return self._terms.max_runs is None and self._unpriced >= self._terms.max_unpriced_runs

    def add(self, run: RunSummary, times: int = 1) -> None:
        self._runs += times
        self._usd += times * run.paid.usd
        self._unpriced += times * (run.unknown_cost_calls > 0 or (run.scored and not run.priced_calls))
        if run.scored:
            self._whole_runs += 1
            self._whole_usd += run.paid.usd

    def add_call(self, call: RunSummary) -> None:
        """A proposer's dollars count, but it is no run, and says nothing of what the next run costs."""
        self._usd += call.usd

    def objection(self, under_way: Collection[RunSummary]) -> str | None:
        """Why no run may start now, if none may."""
        terms = self._terms
        usual = self._whole_usd / self._whole_runs if self._whole_runs else 0
        promised = sum(max(usual, run.paid.usd) for run in under_way)
        if self._usd + promised >= terms.max_usd * (1 - 1e-9):
            return f"The budget of {dollars(terms.max_usd)} is spent. Resume with a larger --max-usd."
        if terms.max_runs is not None:
            spent = self._runs + len(under_way) >= terms.max_runs
            return (
                f"The budget of {terms.max_runs} runs is spent. Resume with a larger --max-runs."
                if spent
                else None
            )
        if (
            self._unpriced + len(under_way) * (self._unpriced > 0 or not self._whole_runs)
            >= terms.max_unpriced_runs
        ):
            return (
                f"The budget of {terms.max_unpriced_runs} runs of unknown cost is spent. "
                "Resume to double it, or set --max-runs."
            )
        return None
