"""The course of the loop: survey, propose, climb, choose, and start again from what was committed."""

from __future__ import annotations

import threading
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from climbtui.base.errors import BadInput, Cancelled, CannotRun
from climbtui.base.text import counted
from climbtui.engine.answer import reject
from climbtui.engine.improve.choosing import choose, rivals_of
from climbtui.engine.improve.proposer import proposer_of
from climbtui.engine.improve.rivals import begin_rivals, measure_rivals
from climbtui.engine.improve.screening import screen
from climbtui.engine.improve.sitting import Sitting
from climbtui.engine.improve.survey import survey
from climbtui.engine.improve.watch import Halt
from climbtui.repo.run_files import RunFiles
from climbtui.report.improve import proposal_row
from climbtui.store.improve import Proposal, Round

_PAUSE_TICK = 0.1


def play_round(sitting: Sitting) -> None:
    """Finish the round that is open, or a new one. Raises Halt when the loop ends or has to wait."""
    _take_answers(sitting)
    rounds = sitting.course.rounds
    round = rounds[-1] if rounds and not rounds[-1].closed else _open_round(sitting)
    for stage in (_propose, _await_sight, begin_rivals, measure_rivals, choose):
        sitting.heed_stop()
        if _winner(sitting, round) or _head(sitting) != round.base:
            break
        stage(sitting, round)
    _close(sitting, round)


def _open_round(sitting: Sitting) -> Round:
    course, head = sitting.course, _head(sitting)
    limit = _limit_reached(sitting, head)
    waiting = [
        p for p in course.every_proposal() if p.step in ("outdone", "deferred", "queued") and not p.retried
    ]
    # Past its limits the loop still measures what a person has allowed since.
    waiting = [proposal for proposal in waiting if not limit or proposal.step == "queued"]
    if limit and not waiting:
        raise limit
    sitting.heed_budget()
    round = Round(len(course.rounds) + 1, head, 0 if limit else course.proposals)
    course.rounds.append(round)
    for earlier in waiting:
        _try_again(sitting, round, earlier)
    sitting.save()
    return round


def _limit_reached(sitting: Sitting, head: str) -> Halt | None:
    course, patience = sitting.course, sitting.improve.patience
    asked = [round for round in course.rounds if round.surveyed]
    if asked and asked[-1].base == head and not (asked[-1].failures or sitting.improve.guidance):
        runs = counted(asked[-1].surveyed, "tuning run")
        return Halt("solved", f"All {runs} of the committed version scored 1, so there is nothing to mend.")
    if len(course.rounds) >= course.max_rounds:
        return Halt("rounds", f"The limit of {counted(course.max_rounds, 'round')} is reached.")
    latest = course.rounds[course.patient_from :][-patience:]
    if len(latest) == patience and all(
        round.base == head and not _winner(sitting, round) for round in latest
    ):
        return Halt("patience", f"{counted(patience, 'round')} in a row brought no commit.")
    return None


def _try_again(sitting: Sitting, round: Round, earlier: Proposal) -> None:
    """Put the same diff into this round, if it applies to this round's commit."""
    label = _next_label(round)
    again = replace(
        earlier, label=label, step="queued", reason="", origin=earlier.label, climb=None, risk_share=0
    )
    earlier.step, earlier.retried = "deferred" if earlier.step == "queued" else earlier.step, True
    screen(sitting, round, again, RunFiles(patch=sitting.loop.patch(earlier.label)))
    if again.step in ("queued", "unseen"):
        round.proposals.append(again)
        earlier.reason = f"{earlier.reason} It is tried again as {label}.".strip()
    else:
        earlier.reason = f"{earlier.reason} Its diff no longer applies, so it may be written again.".strip()


def _propose(sitting: Sitting, round: Round) -> None:
    if round.wanted and round.failures is None:
        survey(sitting, round)
        if not (round.failures or sitting.improve.guidance):
            round.wanted = 0
        sitting.save()
    numbers = range(sum(not proposal.origin for proposal in round.proposals) + 1, round.wanted + 1)
    if not numbers:
        return
    stop = threading.Event()
    with proposer_of(sitting, round) as proposer:
        for number in numbers:
            while sitting.controls.hold.is_set() and not sitting.controls.stop.wait(_PAUSE_TICK):
                pass
            sitting.heed_stop()
            sitting.heed_budget()
            work = partial(proposer.propose, _next_label(round), number, stop)
            try:
                [draft] = sitting.together(f"Writing proposal {number} of {round.wanted}.", [work], [stop], 1)
            except (Cancelled, CannotRun) as error:
                sitting.heed_stop()
                why = sitting.secrets.hide(str(error)).rstrip(".")
                raise Halt("failed", f"The proposer could not work: {why}.") from None
            screen(sitting, round, draft.proposal, draft.files)
            round.proposals.append(draft.proposal)
            sitting.save()


def _await_sight(sitting: Sitting, round: Round) -> None:
    """In attended mode a person is at hand, and what they allow can still share this round's baseline."""
    _take_answers(sitting)
    unseen = [proposal.label for proposal in round.proposals if proposal.step == "unseen"]
    if unseen and sitting.attended:
        raise Halt("waiting", f"Nothing outside `auto` runs until a person has seen it: {', '.join(unseen)}.")


def _take_answers(sitting: Sitting) -> None:
    for proposal in sitting.course.every_proposal():
        answer = (
            sitting.loop.answer(proposal.label) if proposal.step in ("unseen", "queued", "climbed") else None
        )
        if answer and not answer.run:
            proposal.step = "skipped"
            proposal.reason = (
                f"A person turned it down: {answer.note}" if answer.note else "A person turned it down."
            )
        elif answer and proposal.step == "unseen":
            proposal.step, proposal.reason, proposal.allowed = "queued", "", True


def _close(sitting: Sitting, round: Round) -> None:
    """What was still in the running is measured again later, against the commit that is HEAD by then."""
    winner = _winner(sitting, round)
    if winner or _head(sitting) != round.base:
        reason = f"Proposal {winner.label} was committed first." if winner else "HEAD moved during its round."
        for proposal, climb, report in rivals_of(sitting, round):
            # A keep that automatic mode left to a person stays theirs to answer, with --branch.
            pending = report.verdict == "keep" and report.answerable and not proposal.needs_person
            if report.verdict == "unfinished" or pending:
                proposal.step, proposal.reason = "outdone" if winner else "deferred", reason
            if pending:
                with suppress(BadInput):  # a person has just answered it
                    reject(climb, reason)
    round.closed = True
    sitting.save()


def _winner(sitting: Sitting, round: Round) -> Proposal | None:
    return next((p for p in round.proposals if proposal_row(sitting.loop, p).fate == "committed"), None)


def _head(sitting: Sitting) -> str:
    if sitting.repository.branch() != (branch := sitting.manifest.branch):
        place = f"the branch {branch}" if branch else "a detached HEAD"
        raise Halt("failed", f"The loop began on {place}, and commits only there. Switch back to it.")
    return sitting.repository.head()


def _next_label(round: Round) -> str:
    return f"{round.number}.{len(round.proposals) + 1}"
