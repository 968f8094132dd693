"""What the proposer is told. Of the held-out tasks it learns a verdict, and nothing else."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping

import msgspec
from msgspec import Struct

from climbtui.base.text import clip, counted
from climbtui.engine.improve.sitting import Sitting
from climbtui.report.figures import score_change
from climbtui.report.improve import proposal_row
from climbtui.report.model import Report
from climbtui.report.stored import read_report
from climbtui.store.improve import FailedRun, Proposal, Round

_RUNS, _TRIED, _DIFF = 8, 20, 2_000  # the worst runs, the latest changes, and characters of each

_TASK = """\
You are improving an AI workflow. Find what its failed runs have in common, and make one change that mends it.

Your change is measured against the committed version on these tasks and on others that you never see. It is \
kept only if it clearly wins. So make it general: do not copy in tasks or their answers. A change that drops \
or weakens a check, review or approval is refused. Do not repeat a change that was tried."""


class Tried(Struct, frozen=True):
    label: str
    title: str
    fate: str
    why: str
    diff: str


class Brief(Struct, frozen=True):
    round: int
    proposal: int  # 1, 2, … within the round
    guidance: str
    workflow: str  # paths are from the checkout's root
    files: list[str]
    settings_rules: dict[str, object] | None
    surveyed: int
    failed: int
    runs: list[FailedRun]
    tried: list[Tried]


def make_brief(sitting: Sitting, round: Round, number: int, files: list[str]) -> Brief:
    failures, earlier = round.failures or [], sitting.course.every_proposal()
    return Brief(
        round.number,
        number,
        sitting.improve.guidance,
        sitting.manifest.workflow,
        files,
        msgspec.to_builtins(sitting.manifest.auto.settings),
        round.surveyed,
        len(failures),
        failures[:_RUNS],
        [_tried(sitting, proposal) for proposal in earlier[-_TRIED:]],
    )


def brief_text(brief: Brief, texts: Mapping[str, str], closing: str) -> str:
    """`texts` are the files to print in full, and `closing` says how to answer."""
    return "\n\n".join(filter(None, [_TASK, brief.guidance, *_sections(brief, texts), closing]))


def _sections(brief: Brief, texts: Mapping[str, str]) -> Iterator[str]:
    yield "# Files"
    yield f"The workflow is {brief.workflow}. Work on: {', '.join(brief.files)}."
    if brief.settings_rules:
        yield f"Keep to these rules for the settings: {json.dumps(brief.settings_rules)}"
    for path, text in texts.items():
        yield f"## {path}\n\n{_fenced(text)}"
    yield f"# Failed runs\n\n{brief.failed} of {counted(brief.surveyed, 'run')} fell short."
    for run in brief.runs:
        fields = (f"{name}:\n{_fenced(clip(str(value), _DIFF))}" for name, value in run.task.items())
        yield "\n".join([f"## {run.name}: score {run.score:.2f}", *fields, f"output:\n{_fenced(run.output)}"])
        if found := "\n\n".join(filter(None, [run.summary, *run.findings])):
            yield f"what went wrong:\n{_fenced(found)}"
    if brief.tried:
        yield "# Changes already tried"
    for tried in brief.tried:
        yield f"## {tried.label} {tried.title}: {tried.fate}\n{tried.why}\n{_fenced(tried.diff)}"


def _tried(sitting: Sitting, proposal: Proposal) -> Tried:
    """Never a rule's reason: that holds held-out figures, and names held-out tasks."""
    climb, row = sitting.loop.climb_of(proposal), proposal_row(sitting.loop, proposal)
    why = [proposal.reason]
    if climb:
        why += _measured(read_report(climb), sitting.manifest.tuning_count, proposal.step == "climbed")
    diff = clip(sitting.loop.patch(proposal.label), _DIFF)
    return Tried(proposal.label, proposal.title, row.fate, " ".join(filter(None, why)), diff)


def _measured(report: Report, tuning_count: int, with_verdict: bool) -> Iterator[str]:
    if report.sets[0].candidate.runs:
        yield f"Tuning score {score_change(report.sets[0])}."
    if report.verdict == "refused":
        seen = {f"{m.kind} `{m.label}`" for m in report.missing if not m.pair or m.pair[0] < tuning_count}
        yield f"It loses {'the ' + ', '.join(sorted(seen)) if seen else 'a protection'}."
    elif report.stage == "held_out" and with_verdict:
        held = {"keep": "passed", "discard": "failed"}.get(report.verdict or "", "undecided")
        yield f"Held-out tasks: {held}."
    if report.answer_note and with_verdict:
        yield f"A person wrote: {report.answer_note}"


def _fenced(text: str) -> str:
    """In a fence that the text cannot close."""
    fence = "`" * max(3, *(len(ticks) + 1 for ticks in re.findall("`*", text)))
    return f"{fence}\n{text.removesuffix(chr(10))}\n{fence}"
