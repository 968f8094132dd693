"""Turns a run's work into its outcome and its score."""

from __future__ import annotations

import json
import shutil
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import msgspec

from climbtui.base.commands import Command, split_command
from climbtui.base.errors import CannotRun
from climbtui.base.files import MEGABYTE
from climbtui.base.globs import matcher
from climbtui.base.processes import Processes
from climbtui.config.settings import Rubric
from climbtui.config.task import Task, expected_calls
from climbtui.repo.pool import Pool
from climbtui.repo.run_files import RunFiles
from climbtui.runners import scorers
from climbtui.runners.bench import Bench, Materials
from climbtui.runners.conduct import calls_miss
from climbtui.runners.marks import output_miss, verify_miss
from climbtui.runners.scribe import Scribe
from climbtui.workflow.context import Ending, RunContext

_FULL_DISK = 4 * MEGABYTE


class Grader:
    def __init__(self, materials: Materials, bench: Bench, scorer_area: Path | None) -> None:
        self._manifest, self._settings, self._bench = materials.manifest, materials.manifest.settings, bench
        self._protected = matcher(self._settings.protect, self._manifest.folder)
        self._scorer = self._choose_scorer(materials, scorer_area)

    def grade(
        self, task: Task, ending: Ending, files: RunFiles, context: RunContext, scribe: Scribe
    ) -> tuple[Ending, float]:
        env = context.processes.env
        if self.enters_checkout(task):
            env = env | _grader_files(task, scribe, context.scratch)
        with Processes(env, self._settings.timeout, context.processes.stop) as processes:
            context = replace(context, processes=processes)
            if miss := self._miss(task, ending, files, context, scribe):
                ending = replace(ending, status="fail", summary=miss)
            if ending.status != "pass" and shutil.disk_usage(context.scratch).free < _FULL_DISK:
                scribe({"kind": "run:files", "complete": False})  # so that it is run again, not graded again
                raise CannotRun("the disk that holds the checkouts is full. Free some space")
            return ending, self._score(task, ending, files, context, scribe)

    def enters_checkout(self, task: Task) -> bool:
        """Whether grading this task lets a command loose in the run's checkout."""
        by_rubric = isinstance(self._settings.score, Rubric) and "score" not in self._manifest.callbacks
        return "verify" in task.fields or (self._scorer is not None and not by_rubric)

    def _miss(
        self, task: Task, ending: Ending, files: RunFiles, context: RunContext, scribe: Scribe
    ) -> str | None:
        """Why a run fails although its work may have passed."""
        if altered := next(filter(self._protected, files.paths), None):
            return f"it altered {altered}, which `protect` covers"
        if ending.status != "pass":
            return None
        miss = output_miss(task, ending.output)
        if not miss and "expect_calls" in task.fields:
            miss = calls_miss(
                expected_calls(task.fields), scribe.tool_calls, files.paths, self._manifest.folder
            )
        if miss or "verify" not in task.fields:
            return miss
        hidden = task.fields.get("verify_files")
        return verify_miss(task, hidden and self._copy_of(hidden), ending.output, context)

    def _score(
        self, task: Task, ending: Ending, files: RunFiles, context: RunContext, scribe: Scribe
    ) -> float:
        facts = msgspec.structs.replace(scribe.summary.facts(), passed=ending.status == "pass")
        if ending.cause in ("timeout", "signal") or any(map(self._protected, files.paths)):
            return 0.0
        if not self._scorer:
            own = scribe.summary.own_score
            return (1.0 if own is None else own) if facts.passed and facts.goal_met else 0.0
        graded = {
            "facts": msgspec.structs.asdict(facts),
            "task": task.fields,
            "output": ending.output,
            "folder": str(context.folder),
            "files": {name: getattr(files, name) for name in ("added", "changed", "deleted", "patch")},
            "tool_calls": scribe.tool_calls,
        }
        scribe({"kind": "job:start", "label": "score"})
        return scorers.score_with(self._scorer, graded, context)

    def _choose_scorer(self, materials: Materials, area: Path | None) -> scorers.Scorer | None:
        score = self._settings.score
        if materials.score:
            return partial(scorers.by_function, materials.score)
        if isinstance(score, Rubric):
            home = self._bench.checkouts.copy_of(self._manifest.folder)
            return scorers.rubric_scorer(self._copy_of(score.rubric), score.model, home, materials.variables)
        return (
            partial(self._score_by_command, score, self._bench.checkouts.scorer_pool(area))
            if score and area
            else None
        )

    def _score_by_command(
        self, command: Command, pool: Pool, graded: scorers.Graded, context: RunContext
    ) -> str:
        stop = context.processes.stop
        with self._bench.lend(pool, stop) as (checkout, scratch):
            own = {name: value for name, value in context.processes.env.items() if name.startswith("CLIMB_")}
            env = own | self._bench.environment.of(checkout.root, scratch)
            places = self._manifest.yardstick.places
            argv = [
                places[word] if places.get(word, "").startswith("/") else word
                for word in split_command(command)
            ]
            with Processes(env, self._settings.timeout, stop) as processes:
                context = replace(context, folder=checkout.root / self._manifest.folder, processes=processes)
                return scorers.by_command(
                    self._bench.environment.mapped(argv, checkout.root), graded, context
                )

    def _copy_of(self, name: str) -> Path:
        return self._bench.checkouts.copy_of(self._manifest.yardstick.places[name])


def _grader_files(task: Task, scribe: Scribe, scratch: Path) -> dict[str, str]:
    """The whole task and the tool calls, written afresh where the run has not been."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    (task_file := folder / "task.json").write_text(json.dumps(task.fields))
    (transcript := folder / "transcript.json").write_text(json.dumps(scribe.tool_calls))
    return {"CLIMB_TASK_FILE": str(task_file), "CLIMB_TRANSCRIPT": str(transcript)}
