"""Makes runs on this machine."""

from __future__ import annotations

import hashlib
import json
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import msgspec

from climbtui.base.commands import split_command
from climbtui.base.errors import BadInput, CannotRun, TimedOut
from climbtui.base.processes import Processes
from climbtui.base.text import clip
from climbtui.base.turns import one_at_a_time
from climbtui.records.events import FORMAT
from climbtui.records.run_id import Version
from climbtui.repo.area import temporary_area
from climbtui.repo.git import GitError
from climbtui.repo.pool import Checkout
from climbtui.repo.run_files import RunFiles, replay, run_files
from climbtui.runners.bench import Bench, Materials
from climbtui.runners.contract import Order
from climbtui.runners.grading import Grader
from climbtui.runners.program import run_program
from climbtui.runners.scribe import TEXT_LIMIT, Scribe
from climbtui.workflow.context import Ending, RunContext


@contextmanager
def local_runner(materials: Materials) -> Iterator[LocalRunner]:
    with ExitStack() as stack:
        area = stack.enter_context(temporary_area())
        by_command = isinstance(materials.manifest.settings.score, str | list)
        yield LocalRunner(materials, area, stack.enter_context(temporary_area()) if by_command else None)


class LocalRunner:
    def __init__(self, materials: Materials, area: Path, scorer_area: Path | None) -> None:
        self._manifest, self._settings = materials.manifest, materials.manifest.settings
        self._bench = Bench(materials, area)
        self._grader = Grader(materials, self._bench, scorer_area)
        self._packed_load = None
        if materials.load:
            from climbtui.runners.loaded import pack

            self._packed_load = pack(materials.load, materials.git.root)

    def check(self, version: Version) -> None:
        with self._as_cannot_run():
            template = self._bench.checkouts.pool(version).template()
            if not (template / self._manifest.workflow).is_file():
                raise CannotRun(f"this version has no {self._manifest.workflow}, or `hide` hides it")
            if not (self._settings.run or self._packed_load):
                from climbtui.workflow.load import load_workflow

                load_workflow(template / self._manifest.workflow, template)

    def run(self, order: Order) -> None:
        task = self._manifest.tasks[order.run.task]
        scribe = Scribe(order, self._bench.secrets)
        pool = self._bench.checkouts.pool(order.run.version, task.fields.get("start"))
        with self._as_cannot_run(scribe), self._bench.lend(pool, order.stop) as (checkout, scratch):
            scribe.checkout = checkout.root
            with one_at_a_time:
                source = hashlib.sha256((checkout.root / self._manifest.workflow).read_bytes()).hexdigest()
                context = self._context(order, checkout, scratch, scribe)
            start = {"source": {"path": self._manifest.workflow, "sha256": source}, "format": FORMAT}
            scribe({"kind": "run:start", **start, "task": task.text, "attempt": order.run.attempt})
            reads_files = self._grader.enters_checkout(task)
            if order.earlier:
                ending, files = _recorded(order, checkout if reads_files else None, scribe)
            else:
                ending, files = self._work(context, checkout, reads_files)
            score = None
            if ending.status not in ("paused", "aborted"):
                if reads_files:
                    checkout.touched = None
                ending, score = self._grader.grade(task, ending, files, context, scribe)
            scribe(
                {
                    "kind": "run:end",
                    "outcome": {"status": ending.status, "summary": ending.summary},
                    "score": score,
                }
            )

    @contextmanager
    def _as_cannot_run(self, scribe: Scribe | None = None) -> Iterator[None]:
        try:
            yield
        except (CannotRun, BadInput, GitError, OSError) as error:
            message = scribe.cleaned(str(error)) if scribe else self._bench.secrets.hide(str(error))
            raise CannotRun(message, passing=isinstance(error, CannotRun) and error.passing) from None

    def _context(self, order: Order, checkout: Checkout, scratch: Path, scribe: Scribe) -> RunContext:
        task = self._manifest.tasks[order.run.task].seen_by_run(self._manifest.private)
        (task_file := scratch / "task.json").write_text(json.dumps(task))
        env = self._bench.environment.of(checkout.root, scratch) | {
            "CLIMB_TASK": task["task"],
            "CLIMB_TASK_FILE": str(task_file),
            "CLIMB_ATTEMPT": str(order.run.attempt),
        }
        if not self._settings.run:
            (transcript := scratch / "transcript.json").write_text(json.dumps(scribe.tool_calls))
            env["CLIMB_TRANSCRIPT"] = str(transcript)
        return RunContext(
            checkout=checkout.root,
            folder=checkout.root / self._manifest.folder,
            scratch=scratch,
            task=task,
            attempt=order.run.attempt,
            processes=Processes(env, self._settings.timeout, order.stop),
            emit=scribe,
            ask_person=order.ask_person,
            prices=self._settings.prices,
            mapped=lambda word: self._bench.environment.mapped([word], checkout.root)[0],
        )

    def _work(self, context: RunContext, checkout: Checkout, files_graded: bool) -> tuple[Ending, RunFiles]:
        began = time.monotonic()
        with context.processes as processes:
            try:
                ending = self._job(context)
            except TimedOut:
                summary = f"timed out after {self._settings.timeout:g} s"
                ending = Ending("fail", processes.last_output.stdout, summary, "timeout")
            seconds = time.monotonic() - began - processes.waited
        files = run_files(checkout, context.scratch)
        # What is stored must be all that grading needs, or the run is made again.
        whole = len(ending.output) <= TEXT_LIMIT and self._bench.secrets.hide(ending.output) == ending.output
        stored = files.shortened()
        complete = whole and stored.paths == files.paths and (files.complete or not files_graded)
        stored = msgspec.structs.replace(stored, complete=complete)
        context.emit({"kind": "run:files", **msgspec.structs.asdict(stored)})
        stderr = clip(self._bench.secrets.hide(processes.last_output.stderr), 20_000)
        context.emit(
            {"kind": "run:output", **vars(ending), "stderr": stderr, "durationMs": round(seconds * 1000, 1)}
        )
        return ending, files

    def _job(self, context: RunContext) -> Ending:
        file = context.checkout / self._manifest.workflow
        if self._packed_load:
            (packed := context.scratch / "load.pickle").write_bytes(self._packed_load)
            paths = map(str, (packed, context.checkout, file))
            return run_program([sys.executable, "-P", "-m", "climbtui.runners.loaded", *paths], context)
        if self._settings.run:
            return run_program(
                self._bench.environment.mapped(split_command(self._settings.run), context.checkout), context
            )
        from climbtui.workflow.run import run_workflow

        return run_workflow(file, context)


def _recorded(order: Order, checkout: Checkout | None, scribe: Scribe) -> tuple[Ending, RunFiles]:
    """The work of an earlier try, from its record. Its files are put back in `checkout`, if there is one."""
    last = {event["kind"]: event for event in order.earlier}
    files, output = msgspec.convert(last["run:files"], RunFiles), last["run:output"]
    if checkout and not replay(files, checkout):
        scribe({"kind": "run:files", "complete": False})
        raise CannotRun("its files could not be restored for grading", passing=True)
    return Ending(output["status"], output["output"], output["summary"], output["cause"]), files
