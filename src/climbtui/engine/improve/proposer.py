"""Has a model, an agent or the user's command edit a checkout that holds no task, record or history."""

from __future__ import annotations

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import msgspec
from msgspec.structs import replace

from climbtui.base.errors import BadInput, TimedOut
from climbtui.base.processes import Processes
from climbtui.base.text import clip, one_line
from climbtui.engine.improve.brief import Brief, brief_text, make_brief
from climbtui.engine.improve.files import files_to_edit
from climbtui.engine.improve.rewriting import rewrite_files
from climbtui.engine.improve.screening import check_syntax
from climbtui.engine.improve.sitting import Sitting
from climbtui.records.events import Emit, Event, stamped
from climbtui.records.lines import encode_line
from climbtui.records.run_id import RunId
from climbtui.records.summary import RunSummary
from climbtui.repo.area import temporary_area
from climbtui.repo.run_files import RunFiles, run_files
from climbtui.runners.bench import Bench
from climbtui.runners.checkouts import workflow_files
from climbtui.runners.contract import Order
from climbtui.runners.program import run_program
from climbtui.runners.scribe import Scribe
from climbtui.store.improve import Proposal, Round
from climbtui.workflow.calls.agents import run_agent
from climbtui.workflow.context import RunContext

_REASONING = 4_000  # characters
_EDIT_IN_PLACE = (
    "Edit the files in place. Then reply with a title of a few words on the first line, and below it your "
    "reasoning. Cite the runs that it rests on by name, as in R1."
)


@dataclass
class Draft:
    proposal: Proposal
    files: RunFiles


@contextmanager
def proposer_of(sitting: Sitting, round: Round) -> Iterator[Proposer]:
    with temporary_area() as area:
        yield Proposer(sitting, round, area)


class Proposer:
    def __init__(self, sitting: Sitting, round: Round, area: Path) -> None:
        self._sitting, self._round, self._improve = sitting, round, sitting.improve
        manifest = sitting.manifest_of(round)
        # Past commits hold earlier copies of the tasks, and their messages hold held-out scores.
        setup = None if self._improve.model else manifest.settings.setup
        self._manifest = replace(manifest, settings=replace(manifest.settings, history=False, setup=setup))
        self._bench = Bench(sitting.materials(self._manifest), area)
        self._entries = sitting.repository.git.tree_entries(round.base)

    def propose(self, label: str, number: int, stop: threading.Event) -> Draft:
        """Raises CannotRun or Cancelled for what is not the proposer's own doing."""
        pool, manifest = self._bench.checkouts.pool("baseline"), self._manifest
        with self._recording(label, stop) as scribe, self._bench.lend(pool, stop) as (checkout, scratch):
            scribe.checkout = checkout.root
            own = workflow_files(manifest, checkout.root)
            files = files_to_edit(manifest, self._entries, own)
            brief = make_brief(self._sitting, self._round, number, files)
            context = self._context(brief, checkout.root, scratch, scribe, stop)
            with context.processes:
                try:
                    said, fault = self._ask(brief, own, context)
                except TimedOut:
                    said, fault = "", f"the proposer timed out after {manifest.settings.timeout:g} s"
            scribe({"kind": "run:output", "status": "fail" if fault else "pass", "output": said})
            edited = run_files(checkout, scratch)
            try:
                check_syntax(edited.changed, checkout.template, checkout.root)
                workflow_files(manifest, checkout.root)
            except BadInput as error:
                fault = fault or str(error)
            proposal = _told(label, scribe.cleaned(said), brief, edited)
            if fault:
                proposal.step, proposal.reason = "broken", f"{scribe.cleaned(fault).rstrip('.')}."
            return Draft(proposal, edited)

    def _ask(self, brief: Brief, own: list[str], context: RunContext) -> tuple[str, str]:
        """What the proposer said, and what went wrong, if anything did."""
        improve = self._improve
        if improve.model:
            return rewrite_files(improve.model, brief, own, context)
        prompt = brief_text(brief, {}, _EDIT_IN_PLACE)
        context.emit({"kind": "job:text", "what": "prompt", "text": prompt})
        (context.scratch / "brief.md").write_text(prompt, errors="replace")
        (context.scratch / "brief.json").write_bytes(msgspec.json.encode(brief))
        if improve.agent:
            done = run_agent(improve.agent, prompt, context)
            return done.text, done.summary
        ending = run_program(self._bench.environment.mapped(improve.command, context.checkout), context)
        return ending.output, "" if ending.status == "pass" else f"The proposer failed: {ending.summary}"

    def _context(
        self, brief: Brief, root: Path, scratch: Path, emit: Emit, stop: threading.Event
    ) -> RunContext:
        settings = self._manifest.settings
        env = self._bench.environment.of(root, scratch) | {
            "CLIMB_BRIEF": str(scratch / "brief.md"),
            "CLIMB_BRIEF_JSON": str(scratch / "brief.json"),
            "CLIMB_ROUND": str(brief.round),
            "CLIMB_PROPOSAL": str(brief.proposal),
        }
        return RunContext(
            checkout=root,
            folder=root / self._manifest.folder,
            scratch=scratch,
            task={"task": "Propose a change.", "round": brief.round, "proposal": brief.proposal},
            attempt=1,
            processes=Processes(env, settings.timeout, stop),
            emit=emit,
            ask_person=lambda question: None,
            prices=settings.prices,
        )

    @contextmanager
    def _recording(self, label: str, stop: threading.Event) -> Iterator[Scribe]:
        """Each event is on disk at once, so that a call that is cut short still counts."""
        paths = (self._sitting.loop.runs_folder / f"proposer-{label}-{number}.jsonl" for number in count(1))
        summary = RunSummary()
        with next(path for path in paths if not path.exists()).open("ab", buffering=0) as file:

            def emit(event: Event) -> None:
                if not file.closed:  # an abandoned call may come back late
                    file.write(encode_line(event))
                    summary.add(event)

            try:
                emit(stamped({"kind": "run:start", "task": f"Proposal {label}"}))
                yield Scribe(Order(RunId(0, 1, "baseline"), emit, lambda _: None, stop), self._bench.secrets)
                emit(stamped({"kind": "run:end", "outcome": {"status": summary.work_status}}))
            finally:
                self._sitting.allowance.count_call(summary)


def _told(label: str, said: str, brief: Brief, edited: RunFiles) -> Proposal:
    title, _, reasoning = said.strip().partition("\n")
    named = set(re.findall(r"\bR\d+\b", said))
    short = one_line(title.strip("#* ") or ", ".join(edited.paths) or "No change", 80)
    return Proposal(
        label=label,
        title=short,
        reasoning=clip((said if short.endswith("…") else reasoning).strip(), _REASONING),
        cites=[run for run in brief.runs if run.name in named],
    )
