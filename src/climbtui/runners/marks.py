"""The checks that climbtui makes itself, once a run's work is over."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Any

from climbtui.base.commands import split_command
from climbtui.base.errors import CannotRun, TimedOut
from climbtui.base.files import lay_over
from climbtui.base.text import clip, one_line
from climbtui.config.task import Task
from climbtui.config.values import same_value
from climbtui.runners.program import last_words
from climbtui.workflow.context import RunContext

_FENCED = re.compile(r"```(?:json)?\s*\n(.*)\n```", re.DOTALL)


def output_miss(task: Task, output: str) -> str | None:
    """Why the output fails the task's `expect`, `match` or `expect_json`, if it does."""
    fields, output = task.fields, output.replace("\r\n", "\n").strip()
    got = f"got `{one_line(output)}`"
    if "expect" in fields and output != fields["expect"].strip():
        return f"expected `{one_line(fields['expect'])}`, {got}"
    if "match" in fields and not re.search(fields["match"], output):
        return f"expected a match for `{one_line(fields['match'])}`, {got}"
    if "expect_json" in fields:
        try:
            found = json.loads(fenced[1] if (fenced := _FENCED.fullmatch(output)) else output)
        except (ValueError, RecursionError):
            return f"expected JSON, {got}"
        if not _contains(found, fields["expect_json"]):
            return f"expected JSON with `{one_line(json.dumps(fields['expect_json']))}`, {got}"
    return None


def verify_miss(task: Task, hidden_files: Path | None, context: RunContext) -> str | None:
    """Copy in the task's hidden files and run its `verify` command. Why it fails, if it does."""
    argv = split_command(task.fields["verify"])
    context.emit({"kind": "job:start", "label": "verify"})
    if context.folder.resolve() != context.folder or not context.folder.is_dir():
        return "the run removed its own folder"
    if hidden_files:
        lay_over(
            hidden_files, context.folder if hidden_files.is_dir() else context.folder / hidden_files.name
        )
    try:
        done = context.processes.run(argv, context.folder)
    except TimedOut:
        return "`verify` timed out"
    except CannotRun as error:
        if "/" in argv[0] and not argv[0].startswith("/"):  # a program that the run was to leave
            return str(error)
        raise
    output = done.stdout + done.stderr
    context.emit(
        {"kind": "run:verify", "command": argv, "exitCode": done.status, "output": clip(output, 20_000)}
    )
    return f"`verify` failed (exit {done.status}){last_words(output)}" if done.status else None


def _contains(found: Any, wanted: Any) -> bool:
    """An object may hold more keys than wanted; a list must match item for item."""
    if isinstance(wanted, dict):
        return isinstance(found, dict) and all(k in found and _contains(found[k], wanted[k]) for k in wanted)
    if isinstance(wanted, list):
        return isinstance(found, list) and len(found) == len(wanted) and all(map(_contains, found, wanted))
    return same_value(found, wanted)
