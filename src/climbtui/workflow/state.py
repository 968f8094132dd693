"""What one run of a workflow has done so far."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, Literal

from climbtui.base.text import clip
from climbtui.records.events import Event, Status
from climbtui.workflow.changes import Changes
from climbtui.workflow.context import RunContext

RECORDED = 20_000  # characters of one prompt or output that the record keeps

StepPath = tuple[str, ...]


class Paused(Exception):
    """A command exited with 75."""


@dataclass(frozen=True)
class Result:
    """How a step ended."""

    status: Status
    summary: str = ""
    cause: Literal["crash", "signal"] | None = None
    findings: str = ""  # what another round should mend
    ending: Event = field(default_factory=dict)  # further fields of its `job:end`

    @property
    def passed(self) -> bool:
        return self.status == "pass"

    @property
    def outcome(self) -> dict[str, Any]:
        return {"status": self.status, "summary": self.summary}


def event(kind: str, path: StepPath, **fields: Any) -> Event:
    return {"kind": kind, "path": list(path), **fields}


class Run:
    def __init__(self, context: RunContext, *, shows_changes: bool) -> None:
        self.context = context
        self.output = ""
        self.outputs: dict[str, str] = {}  # the latest of each step, by name
        self.round = 1
        self.sent_back: dict[StepPath, str] = {}  # the findings of each step that awaits another round
        self.changes = Changes(context, wanted=shows_changes)

    @property
    def task(self) -> str:
        return str(self.context.task.get("task", ""))

    @property
    def findings(self) -> str:
        return "\n\n".join(self.sent_back.values())

    def values(self) -> dict[str, Any]:
        """What templates see. Outputs lose their last newlines, as in a shell's `$(…)`."""
        return {
            "task": self.task,
            "fields": dict(self.context.task),
            "output": self.output.rstrip("\n"),
            "steps": defaultdict(str, {name: text.rstrip("\n") for name, text in self.outputs.items()}),
            "findings": self.findings,
            "round": self.round,
        }

    def work(self) -> str:
        """What a reviewer is shown: the latest output, and what the run has done to its files."""
        diff = self.changes.diff()
        work = f"{self.output.rstrip()}\n\nChanges to files:\n\n{diff}".lstrip() if diff else self.output
        return work.replace(str(self.context.checkout), "<worktree>")  # so that the same work reads the same

    def emit(self, kind: str, path: StepPath, **fields: Any) -> None:
        self.context.emit(event(kind, path, **fields))

    def note(self, what: str, path: StepPath, text: str) -> None:
        """Record a step's `prompt`, `output`, `stderr` or `findings`, for a person to read."""
        if text:
            self.emit("job:text", path, label=path[-1], what=what, text=clip(text, RECORDED))
