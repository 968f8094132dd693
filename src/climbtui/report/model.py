"""The report: all that any display shows of a climb, whether it is live or past."""

from __future__ import annotations

from typing import Any, Literal

from msgspec import Struct, to_builtins

from climbtui.records.run_id import Version
from climbtui.records.summary import State
from climbtui.verdict.findings import ChangedFile, Missing
from climbtui.verdict.rules.contract import Difference, Stage

Verdict = Literal["refused", "unfinished", "discard", "inconclusive", "keep"]
Outcome = Literal["committed", "pending", "rejected", "not_applied"]
Trait = Literal["worse", "flaky", "always passes", "always fails"]


class Stats(Struct, frozen=True):
    """Of one version's judged runs. With no runs the means are None."""

    runs: int = 0
    pass_rate: float | None = None
    mean_score: float | None = None
    mean_rounds: float | None = None
    mean_usd: float | None = None  # of the calls with a figure
    priced_calls: int = 0
    unknown_cost_calls: int = 0
    mean_seconds: float | None = None


class TaskRow(Struct, frozen=True):
    task: str
    set: Stage
    baseline: Stats
    candidate: Stats
    traits: list[Trait] = []


class SetRow(Struct, frozen=True):
    """A set's means are means of its tasks' means."""

    set: Stage
    baseline: Stats
    candidate: Stats
    difference: Difference | None


class RunCell(Struct, frozen=True, array_like=True):
    """The latest try of one run."""

    task: int  # an index into `Report.tasks`
    attempt: int
    version: Version
    state: State
    score: float | None
    judged: bool
    detail: str  # the step that it is on, or why it ended as it did
    record: str  # a file in the folder `Report.records`


class Kept(Struct, frozen=True):
    kind: str
    label: str


class Failed(Struct, frozen=True):
    task: str
    version: Version
    attempt: int
    error: str


class Forecast(Struct, frozen=True):
    """Likely ranges. Dollars and seconds come from past climbs of the same workflow."""

    runs: tuple[int, int]
    usd: tuple[float, float] | None = None
    seconds: tuple[float, float] | None = None


class Headline(Struct, frozen=True, kw_only=True):
    """The part of a report that a list of climbs shows."""

    schema_version: int = 1
    id: str
    verdict: Verdict | None  # None while it runs
    reason: str
    outcome: Outcome
    commit: str | None = None
    runs: int  # that were judged
    runs_started: int
    usd: float  # all that was paid, grading too
    priced_calls: int
    unknown_cost_calls: int
    created: float  # seconds since the epoch
    seconds: float  # spent measuring
    mean_run_seconds: float | None
    workflow: str
    title: str  # what the change is
    sets: list[SetRow]  # tuning, then held out if there is such a set
    measure_only: bool = False  # --dry-run or --base
    commit_error: str | None = None
    question: str | None = None  # a workflow's own, on which the climb paused
    question_step: str = ""
    paused: bool = False
    interrupted: bool = False

    @property
    def answerable(self) -> bool:
        """Whether `approve` and `reject` apply."""
        if self.verdict == "keep":
            return not self.measure_only and self.outcome in ("pending", "not_applied")
        return self.question is not None

    @property
    def resumable(self) -> bool:
        return self.verdict in ("unfinished", "inconclusive")

    @property
    def exit_status(self) -> int:
        if self.verdict == "keep":
            statuses = {"committed": 0, "pending": 75, "rejected": 1, "not_applied": 4}
            return 0 if self.measure_only else statuses[self.outcome]
        if self.verdict in ("unfinished", None):
            return 130 if self.interrupted else 75 if self.paused else 4
        return 3 if self.verdict == "refused" else 1


class Report(Headline, frozen=True, kw_only=True):
    records: str  # the folder of the runs' records
    needs_person: list[str]
    missing: list[Missing]
    failed: Failed | None = None
    tasks: list[TaskRow]
    kept: list[Kept]  # the baseline's protections that the candidate still has
    notes: list[str]  # what a reader should know before trusting the numbers
    files: list[ChangedFile]
    cells: list[RunCell]  # in the order they started
    mode: Literal["attended", "auto"]
    rule: Literal["evidence", "means"]
    stage: Stage
    lean: float  # from -1, discard, to 1, this stage won
    jobs: int
    max_usd: float
    max_runs: int | None
    forecast: Forecast
    base: str
    branch: str | None  # the commit's branch; None on a detached HEAD
    candidate_tree: str
    evaluation_hash: str
    answer_note: str = ""  # what the person who rejected it wrote

    def __getitem__(self, key: str) -> Any:
        """A field as `--json` prints it."""
        if key not in self.__struct_fields__:
            raise KeyError(key)
        return to_builtins(getattr(self, key))
