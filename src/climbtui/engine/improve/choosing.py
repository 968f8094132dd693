"""Picks a round's winner. Only one can be committed, since each was measured against the same commit."""

from __future__ import annotations

from climbtui.engine.answer import approve, reject
from climbtui.engine.improve.sitting import Sitting
from climbtui.engine.improve.watch import Halt
from climbtui.report.model import Headline, Report
from climbtui.report.stored import read_report
from climbtui.store.climbs import StoredClimb
from climbtui.store.improve import Proposal, Round

Rival = tuple[Proposal, StoredClimb, Report]

_OVERFITTED = "It copies in tuning tasks, and its gain did not carry over to the held-out ones."
_MAY_BE_OVERFITTED = "It copies in tuning tasks, and its gain on the held-out ones may be noise."
_CARRIED_OVER = 0.5  # with less than this share of its tuning gain held out, nobody is even asked


def rivals_of(sitting: Sitting, round: Round) -> list[Rival]:
    climbs = ((p, sitting.loop.climb_of(p)) for p in round.proposals if p.step == "climbed")
    return [(proposal, climb, read_report(climb)) for proposal, climb in climbs if climb]


def choose(sitting: Sitting, round: Round) -> None:
    """Commit the best keep that the numbers may decide. Raises Halt if the round cannot end yet."""
    rivals = rivals_of(sitting, round)
    keeps = [rival for rival in rivals if rival[2].verdict == "keep" and rival[2].answerable]
    keeps.sort(key=lambda rival: rank(rival[2]))
    if keeps and sitting.attended:
        labels = " or ".join(proposal.label for proposal, _, _ in keeps)
        raise Halt(
            "waiting", f"Round {round.number} has a keep. A person decides whether to commit {labels}."
        )
    for proposal, climb, report in keeps:
        proposal.needs_person = [*proposal.outside, *report.needs_person]
        if _is_general(proposal, report):
            continue
        if _stays_on_tuning(report):
            proposal.step, proposal.reason = "overfitted", _OVERFITTED
            reject(climb, _OVERFITTED)
        else:
            proposal.needs_person.append(_MAY_BE_OVERFITTED)
    sitting.save()
    for proposal, climb, _ in keeps:
        if proposal.step == "climbed" and not proposal.needs_person:
            if error := approve(climb).commit_error:
                raise Halt("failed", f"Proposal {proposal.label} was kept, but not committed. {error}")
            return
    unfinished = [(proposal, report) for proposal, _, report in rivals if report.verdict == "unfinished"]
    for proposal, report in unfinished:
        if _cannot_run(report):
            proposal.step, proposal.reason = "broken", _why_not(report)
    for proposal, report in unfinished:
        if proposal.step == "climbed":
            _halt_on(sitting, proposal, report)


def outruns(sitting: Sitting, proposal: Proposal, report: Report) -> bool:
    """Whether this keep ends the race, so that a rival need not run longer than it did."""
    decided = sitting.attended or not (proposal.outside or report.needs_person)
    return report.verdict == "keep" and report.answerable and _is_general(proposal, report) and decided


def rank(climb: Headline) -> tuple[float, ...]:
    """Best first: the soonest proved, which `outruns` the rest, and then by the tuning tasks alone."""
    before, after = climb.sets[0].baseline, climb.sets[0].candidate
    gain = (after.mean_score or 0) - (before.mean_score or 0)
    return climb.runs, -round(gain, 9), after.mean_rounds or 0, after.mean_usd or 0


def _is_general(proposal: Proposal, report: Report) -> bool:
    """The keep rule asks only that the held-out tasks lose nothing, which learning by heart achieves."""
    carries_over = any(row.difference and row.difference.label == "IMPROVEMENT" for row in report.sets[1:])
    return not proposal.quotes or carries_over


def _stays_on_tuning(report: Report) -> bool:
    tuning, held_out = report.sets[0].difference, report.sets[-1].difference
    return bool(tuning and held_out and held_out.mean < _CARRIED_OVER * tuning.mean)


def _cannot_run(report: Report) -> bool:
    """Whether the fault is the proposal's: the baseline ran, and the candidate never could."""
    scored = {cell.version for cell in report.cells if cell.score is not None}
    erred = {cell.version for cell in report.cells if cell.state == "error"}
    return scored == {"baseline"} and erred == {"candidate"} and report.failed is not None


def _why_not(report: Report) -> str:
    assert report.failed
    tuning = any(row.task == report.failed.task and row.set == "tuning" for row in report.tasks)
    return f"It could not run: {report.failed.error.rstrip('.')}." if tuning else "It could not run."


def _halt_on(sitting: Sitting, proposal: Proposal, report: Report) -> None:
    reason = f"Proposal {proposal.label}: {report.reason}"
    if report.paused:
        raise Halt("waiting", reason)
    sitting.heed_budget()
    if report.interrupted:
        raise Halt("interrupted", reason)
    raise Halt("failed", f"{reason} To go on without it, resume with --skip {proposal.label}.")
