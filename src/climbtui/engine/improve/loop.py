"""Runs a stored loop, new or resumed, until it ends or has to wait."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from climbtui.base.errors import BadInput, ClimbError
from climbtui.engine.answer import recover
from climbtui.engine.budget import overridden
from climbtui.engine.climb import OpenRunner, open_runner
from climbtui.engine.improve.rounds import play_round
from climbtui.engine.improve.sitting import Sitting, allowance_left, stored_terms
from climbtui.engine.improve.watch import Halt, LoopObserver
from climbtui.engine.request import Overrides
from climbtui.engine.watch import Controls
from climbtui.engine.yardstick import changed_since
from climbtui.repo.repository import Repository
from climbtui.report.improve import LoopReport, read_loop_report
from climbtui.runners.cluster.settings import check_cluster
from climbtui.store.climbs import Store
from climbtui.store.improve import Answer, StoredLoop
from climbtui.store.journal import Stopped

_NO_OVERRIDES = Overrides()


def run_loop(
    loop: StoredLoop, observer: LoopObserver, controls: Controls, runner: OpenRunner = open_runner
) -> LoopReport:
    with loop.held():
        return _sit(Sitting(loop, observer, controls, runner))


def resume_loop(
    loop: StoredLoop,
    observer: LoopObserver,
    controls: Controls,
    overrides: Overrides = _NO_OVERRIDES,
    rounds: int | None = None,
    runner: OpenRunner = open_runner,
) -> LoopReport:
    """`rounds` is a new limit on the rounds in all, and gives the loop its patience back."""
    if loop.is_live():
        raise BadInput(f"Improve {loop.id} is running in another process. Stop it there first.")
    recover(Store(loop.config_folder))
    with loop.held():
        manifest, terms = loop.manifest(), overridden(stored_terms(loop), overrides)
        check_cluster(manifest.settings, terms.cluster, [], loop.config_folder)
        changed = changed_since(loop, manifest, Repository.around(loop.config_folder).root)
        # Only once the limit has stopped the loop and been reported, never on the way back from a question.
        stopped_by_budget = loop.read("report.json", LoopReport).ending == "budget"
        doubled = stopped_by_budget and allowance_left(loop, controls).unpriced_limit_reached
        loop.note(replace(terms, changed_since=changed, max_unpriced_runs=terms.max_unpriced_runs << doubled))
        if rounds:
            course = loop.course()
            closed = sum(round.closed for round in course.rounds)
            loop.write("course.json", replace(course, max_rounds=rounds, patient_from=closed))
        return _sit(Sitting(loop, observer, controls, runner))


def answer_proposals(loop: StoredLoop, allow: Sequence[str], skip: Sequence[str], note: str = "") -> None:
    """Let unseen proposals run, and drop any that are not yet decided. The loop may be running."""
    fates = {proposal.label: proposal.fate for proposal in read_loop_report(loop).proposals}
    for label in (*allow, *skip):
        if label not in fates:
            raise BadInput(f"Improve {loop.id} has no proposal `{label}`. They are named like 2.1.")
        if label in allow and label in skip:
            raise BadInput(f"Proposal {label} is both allowed and skipped. Choose one.")
        if fates[label] not in ("unseen", "queued", *(["unfinished"] if label in skip else [])):
            raise BadInput(f"Proposal {label} is {fates[label]}, and does not wait to be run.")
    for label in (*allow, *skip):
        loop.save_answer(label, Answer(label in allow, note))


def _sit(sitting: Sitting) -> LoopReport:
    halt = Halt("failed", "climbtui failed. No finished run is lost.")
    try:
        while True:
            play_round(sitting)
    except Halt as ended:
        halt = ended
    except (ClimbError, OSError) as error:
        halt = Halt("failed", f"{sitting.secrets.hide(str(error)).rstrip('.')}. No finished run is lost.")
    finally:
        sitting.questions.closed = True
        with suppress(OSError):
            sitting.save()
            sitting.loop.note(Stopped("decided", str(halt), sitting.seconds))
        report = sitting.report(halt.ending, str(halt))
    return report
