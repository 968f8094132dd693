"""Reads and checks a workflow file, with its settings, prompts and nested files."""

from __future__ import annotations

import os
from collections import deque
from dataclasses import dataclass
from pathlib import Path

from climbtui.base.errors import BadInput, CannotRun
from climbtui.base.text import suggestion
from climbtui.records.events import Event
from climbtui.workflow.build import Builder
from climbtui.workflow.declare import declaration
from climbtui.workflow.place import Place
from climbtui.workflow.scope import Scope
from climbtui.workflow.source import Files, Located, wrong
from climbtui.workflow.steps.sequence import Steps, every_step
from climbtui.workflow.steps.work import Work


@dataclass(frozen=True)
class Workflow:
    """It holds nothing of one checkout, so that runs can share it."""

    file: str
    texts: dict[str, Located]  # every file that it was read from, by path from the root
    steps: Steps
    declaration: Event
    reads_work: bool


_recent: deque[Workflow] = deque(maxlen=32)


def load_workflow(path: Path, root: Path) -> Workflow:
    """The workflow at `path` in the checkout at `root`. Raises BadInput, naming the file, line and fix."""
    name = os.path.relpath(root / path, root)
    files = Files(root)
    for workflow in _recent.copy():
        if workflow.file == name and files.hold(workflow.texts):
            return workflow
    try:
        workflow = _build(name, Scope(Files(root)))
    except CannotRun as error:  # a template that the settings alone fill
        raise BadInput(str(error)) from None
    _recent.appendleft(workflow)
    return workflow


def _build(name: str, scope: Scope) -> Workflow:
    steps = Builder().file(name, Place(), scope)
    everything = list(every_step(steps.inner_steps))
    with_output = list(dict.fromkeys(step.name for step in everything if isinstance(step.action, Work)))
    for template in scope.templates:
        for step, line in template.steps.items():
            if step not in with_output:
                advice = suggestion(step, with_output) if with_output else "Add one."
                raise wrong(
                    template.source, f"no `run`, `ask` or `agent` step is called `{step}`. {advice}", line
                )
    reads_work = any(step.action.reads_work for step in everything)
    return Workflow(name, scope.files.texts, steps, declaration(everything), reads_work)
