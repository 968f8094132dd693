"""The report of an `improve`: all that any display shows of it, live or past."""

from __future__ import annotations

from contextlib import suppress
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from climbtui.base.errors import ClimbError
from climbtui.report.figures import outcome_line
from climbtui.report.model import Headline
from climbtui.report.stored import read_headline
from climbtui.store.improve import FailedRun, Proposal, Round, Step, StoredLoop

ClimbFate = Literal[
    "running", "unfinished", "discarded", "inconclusive", "kept", "pending", "rejected", "committed"
]
Fate = Step | ClimbFate
Ending = Literal["rounds", "patience", "solved", "budget", "waiting", "failed", "interrupted"]

_FATES: dict[str | None, Fate] = {
    None: "running",
    "unfinished": "unfinished",
    "discard": "discarded",
    "inconclusive": "inconclusive",
    "refused": "refused",
}


class Spent(Struct):
    """A baseline run that rivals share counts once."""

    runs: int = 0
    shared_runs: int = 0  # times that a rival took a baseline run instead of making its own
    usd: float = 0.0  # the proposer's too
    proposer_calls: int = 0
    proposer_usd: float = 0.0
    priced_calls: int = 0
    unknown_cost_calls: int = 0


class ProposalRow(Struct, frozen=True):
    label: str
    title: str
    fate: Fate
    reason: str
    reasoning: str
    cites: list[FailedRun]
    needs_person: list[str]  # before it is run, or before it is committed
    origin: str | None
    risk_share: float
    climb: Headline | None

    @property
    def waits(self) -> bool:
        """Whether a person has a question to answer about it."""
        return self.fate == "unseen" or bool(self.climb and self.climb.answerable)


class RoundRow(Struct, frozen=True):
    number: int
    base: str
    surveyed: int  # runs that were made for the proposer to read
    failed: int
    score: float | None  # of those runs
    proposals: list[ProposalRow]
    closed: bool


class LoopReport(Struct, frozen=True, kw_only=True):
    schema_version: int = 1
    id: str
    ending: Ending | None  # None while it runs
    reason: str  # why it ended, or what it is doing
    workflow: str
    mode: Literal["attended", "auto"]
    measure_only: bool
    commits: list[str] = []
    rounds: list[RoundRow]
    max_rounds: int
    spent: Spent
    max_usd: float
    max_runs: int | None
    seconds: float
    notes: list[str]
    records: str

    @property
    def proposals(self) -> list[ProposalRow]:
        return [proposal for round in self.rounds for proposal in round.proposals]

    @property
    def exit_status(self) -> int:
        stopped = {"interrupted": 130, "waiting": 75, "failed": 4, None: 4}
        if self.ending in stopped:
            return stopped[self.ending]
        if self.commits or any(proposal.fate == "kept" for proposal in self.proposals):
            return 0
        if not self.measure_only and any(proposal.waits for proposal in self.proposals):
            return 75
        return 4 if self.ending == "budget" else 1


def proposal_row(loop: StoredLoop, proposal: Proposal) -> ProposalRow:
    stored, climb = loop.climb_of(proposal), None
    with suppress(ClimbError):  # a damaged climb is reported when it is resumed
        climb = read_headline(stored) if stored else None
    fate: Fate = proposal.step
    reason = proposal.reason
    if fate == "unseen" and (answer := loop.answer(proposal.label)):
        fate, reason = "queued" if answer.run else "skipped", answer.note
    if climb and (fate == "climbed" or climb.outcome == "committed"):
        fate = fate_of(climb)
        reason = f"{climb.reason} {outcome_line(climb)}" if climb.commit_error else climb.reason
    doubts = proposal.needs_person or proposal.outside
    told = (proposal.reasoning, proposal.cites, doubts, proposal.origin, proposal.risk_share)
    return ProposalRow(proposal.label, proposal.title, fate, reason, *told, climb)


def fate_of(climb: Headline) -> Fate:
    if climb.verdict != "keep":
        return _FATES[climb.verdict]
    if climb.outcome in ("committed", "rejected"):
        return climb.outcome
    return "kept" if climb.measure_only else "pending"


def with_rounds(report: LoopReport, loop: StoredLoop, rounds: list[Round]) -> LoopReport:
    """The report, with each proposal's fate as it stands on disk."""
    rows = [
        RoundRow(
            round.number,
            round.base,
            round.surveyed,
            len(round.failures or []),
            round.score,
            [proposal_row(loop, proposal) for proposal in round.proposals],
            round.closed,
        )
        for round in rounds
    ]
    commits = [p.climb.commit for row in rows for p in row.proposals if p.climb and p.climb.commit]
    return replace(report, rounds=rows, commits=commits)


def read_loop_report(loop: StoredLoop) -> LoopReport:
    report = with_rounds(loop.read("report.json", LoopReport), loop, loop.course().rounds)
    if report.ending is None and not loop.is_live():
        return replace(report, ending="failed", reason="climbtui was killed before the loop ended.")
    return report
