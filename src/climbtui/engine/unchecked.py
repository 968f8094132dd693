"""Finds the tasks that no run could fail, and the checks that would be passed over."""

from __future__ import annotations

import re
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any

from climbtui.base.errors import BadInput
from climbtui.base.text import counted, one_line
from climbtui.config.load import Config
from climbtui.config.models import AGENTS
from climbtui.config.task import OWN_FIELDS
from climbtui.engine.programs import written_steps
from climbtui.repo.git import Git

_ANSWER = re.compile(r"(?i)expec|answer|reference|solution|ideal|gold|ground.?truth")
_CHECKS = "`expect`, `match`, `expect_json`, `expect_calls` or `verify`"
_FIELDS_LOOKED_AT = 200


def unchecked_tasks(config: Config, git: Git, base: str, workflow: str, callbacks: list[str]) -> list[str]:
    """Refuses a task that no run could fail; returns notes where only the workflow could fail it."""
    own_program = bool(config.settings.run) or "load" in callbacks
    steps = [] if own_program else written_steps(git, base, workflow)
    notes = list(_field_notes(config))
    if watched := next((task for task in config.tasks if "expect_calls" in task.fields), None):
        if steps and not _may_report_calls(steps):
            raise BadInput(
                f"The task `{one_line(watched.text, 40)}` has `expect_calls`, but no step reports its calls. "
                f"Give an `agent` step a `name`: {', '.join(AGENTS)}."
            )
        if own_program:
            notes.append("`expect_calls` sees only the calls that your program records as `agent:tools`.")
    unchecked = [task for task in config.tasks if not task.checked]
    if config.settings.score or "score" in callbacks or not unchecked:
        return notes
    first = f"`{one_line(unchecked[0].text, 40)}`"
    if steps and all(isinstance(step, dict) and step.keys() & {"ask", "agent"} for step in steps):
        raise BadInput(
            f"Nothing could fail the task {first}: it has no {_CHECKS}, "
            "the workflow has no check or review, and there is no `score`. Add one of these."
        )
    if len(unchecked) < len(config.tasks):
        notes.append(f"No {_CHECKS} checks {counted(len(unchecked), 'task')}, such as {first}.")
    return notes


def _field_notes(config: Config) -> Iterator[str]:
    """Fields that runs can read, although they look like a misspelt field of ours, or like an answer."""
    names = dict.fromkeys(name for task in config.tasks for name in task.seen_by_run(config.private))
    for name in list(names)[1:_FIELDS_LOOKED_AT]:
        meant = get_close_matches(name[:100].lower(), OWN_FIELDS - {"task"}, n=1, cutoff=0.82)
        if meant or _ANSWER.match(name):
            yield (
                f"The tasks' `{one_line(name)}` is not checked, and runs can read it. "
                f"Name it `{meant[0] if meant else 'expect'}`, or make it `private`."
            )


def _may_report_calls(value: Any) -> bool:
    """Whether a step at any depth is a known agent, or one that a setting or another file may make so."""
    if isinstance(value, list):
        return any(map(_may_report_calls, value))
    if not isinstance(value, dict):
        return False
    agent = value.get("agent")
    name = str(agent.get("name") if isinstance(agent, dict) else agent).strip()
    known = name.partition(":")[0] in AGENTS or name.startswith("{")
    return known or "workflow" in value or _may_report_calls(list(value.values()))
