"""Climbs a round's proposals side by side, each as an ordinary stored climb."""

from __future__ import annotations

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from msgspec.structs import replace

from climbtui.base.text import counted, one_line
from climbtui.engine.begin import begin_proposal
from climbtui.engine.climb import resume_climb
from climbtui.engine.improve.choosing import outruns, rivals_of
from climbtui.engine.improve.screening import change_of
from climbtui.engine.improve.sharing import Baselines, LoopRunner
from climbtui.engine.improve.sitting import Sitting
from climbtui.engine.request import Overrides
from climbtui.engine.watch import Controls, Observer
from climbtui.report.model import Report
from climbtui.runners.bench import Materials
from climbtui.runners.contract import Runner
from climbtui.store.climbs import StoredClimb
from climbtui.store.improve import Course, Proposal, Round, mark_as_proposed
from climbtui.store.journal import Started
from climbtui.workflow.context import Question, Reply

_RESERVE = 0.1  # of the risk that is left, for rounds that a person adds later
_NO_LIMIT = 10**9


def risk_share(course: Course, round: Round, rivals: int) -> float:
    """Each rival's part of the 5%. What is left is spread over the climbs that may still come."""
    left = 1 - sum(proposal.risk_share for proposal in course.every_proposal())
    to_come = course.proposals * max(0, course.max_rounds - round.number)
    return left * (1 - _RESERVE) / (rivals + to_come)


def begin_rivals(sitting: Sitting, round: Round) -> None:
    queued = [proposal for proposal in round.proposals if proposal.step == "queued"]
    if not queued:
        return
    sitting.heed_budget()
    share, manifest = risk_share(sitting.course, round, len(queued)), sitting.manifest_of(round)
    # The loop's allowance limits the runs, and the loop commits: no rival may do so by winning first.
    terms = replace(sitting.terms, mode="attended", max_runs=None, max_unpriced_runs=_NO_LIMIT)
    for proposal in queued:
        own = replace(
            manifest,
            title=f"{proposal.title} (proposal {proposal.label})",
            notes=[*manifest.notes, *_notes(sitting, proposal, len(queued))],
            risk_share=share,
        )
        climb = begin_proposal(sitting.loop, own, change_of(sitting, round, proposal), terms)
        mark_as_proposed(climb, sitting.loop)
        proposal.step, proposal.climb, proposal.risk_share = "climbed", climb.folder.name, share
        sitting.save()


def measure_rivals(sitting: Sitting, round: Round) -> None:
    """Once one is kept, the others would be measured against a commit that is about to be replaced."""
    rivals = rivals_of(sitting, round)
    keeps = [report.runs for proposal, _, report in rivals if outruns(sitting, proposal, report)]
    most_runs = min(keeps, default=math.inf)
    unfinished = [rival for rival in rivals if rival[2].verdict == "unfinished" and rival[2].runs < most_runs]
    if not unfinished or sitting.allowance.objection():
        return
    baselines, terms = Baselines(), sitting.terms
    stops: list[threading.Event] = []
    racing: list[Controls] = []
    news = threading.Lock()

    def tell_the_pace(runs: float) -> None:
        nonlocal most_runs
        with news:
            most_runs = min(most_runs, runs)
            for controls in racing.copy():
                controls.most_runs = most_runs

    @contextmanager
    def runner(materials: Materials, own_terms: Started) -> Iterator[Runner]:
        with sitting.open_runner(materials, own_terms) as opened:
            yield LoopRunner(opened, materials.manifest, sitting.allowance, baselines)

    def measure(proposal: Proposal, climb: StoredClimb, observer: Observer, controls: Controls) -> Report:
        stops.append(controls.stop)
        racing.append(controls)
        tell_the_pace(math.inf)
        overrides = Overrides(jobs=terms.jobs, max_usd=terms.max_usd, cluster=terms.cluster)
        report = resume_climb(climb, _Rival(sitting, observer, controls), controls, overrides, runner=runner)
        if outruns(sitting, proposal, report):
            tell_the_pace(report.runs)
        return report

    works = [
        partial(sitting.observer.follow, climb, partial(measure, proposal, climb))
        for proposal, climb, _ in unfinished
    ]
    sitting.together(f"Climbing {counted(len(works), 'proposal')}.", works, stops, len(works))


class _Rival(Observer):
    """Puts the workflow's questions through the loop, so that one answer serves every rival."""

    def __init__(self, sitting: Sitting, observer: Observer, controls: Controls) -> None:
        self._questions, self._observer, self._stop = sitting.questions, observer, controls.stop

    def progress(self, report: Report) -> None:
        self._observer.progress(report)

    def ask_person(self, question: Question) -> Reply | None:
        return self._questions.ask(self._stop, question)


def _notes(sitting: Sitting, proposal: Proposal, rivals: int) -> Iterator[str]:
    reasoning = f" Its reasoning: {one_line(proposal.reasoning, 400)}" if proposal.reasoning else ""
    yield f"Proposed in improve {sitting.loop.id}.{reasoning}"
    if rivals > 1:
        yield f"It shares baseline runs with {counted(rivals - 1, 'rival')}; each was paid for once."
    if proposal.quotes:
        quoted = (
            f"{counted(len(proposal.quotes), 'tuning task')}, such as `{one_line(proposal.quotes[0], 40)}`"
        )
        yield f"It copies in the text of {quoted}, so only the held-out tasks can show a real gain."
