"""Conditions, and the `check` step. Each command gets the latest output on stdin."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from climbtui.base.processes import Finished
from climbtui.base.text import clip
from climbtui.config import workflow as keys
from climbtui.records.events import Event
from climbtui.records.labels import command_line
from climbtui.workflow.command import CommandTemplate
from climbtui.workflow.place import Place, ended
from climbtui.workflow.scope import Scope
from climbtui.workflow.state import RECORDED, Result, Run, event
from climbtui.workflow.steps.action import Action
from climbtui.workflow.templates import Template

Tried = list[tuple[CommandTemplate, Finished]]


@dataclass(frozen=True)
class Condition:
    kind: Literal["always", "command", "all", "any", "not"]
    parts: tuple[Condition, ...] = ()
    command: CommandTemplate | None = None

    @classmethod
    def of(cls, written: keys.Condition, step: str, scope: Scope) -> Condition:
        if not isinstance(written, keys.Combined):
            return (
                cls("always") if written == "always" else cls("command", command=scope.command(written, step))
            )
        if written.not_ is not None:
            return cls("not", (cls.of(written.not_, step, scope),))
        parts = tuple(cls.of(part, step, scope) for part in written.all or written.any or [])
        return cls("all" if written.all else "any", parts)

    def holds(self, place: Place, run: Run, tried: Tried) -> bool:
        """Adds each command that it runs to `tried`."""
        if self.command:
            tried.append((self.command, done := place.execute(self.command, run, stdin=run.output)))
            return done.status == 0
        met = (part.holds(place, run, tried) for part in self.parts)
        return any(met) if self.kind == "any" else all(met) != (self.kind == "not")

    def commands(self) -> list[CommandTemplate]:
        return [self.command] if self.command else [c for part in self.parts for c in part.commands()]

    def templates(self) -> list[Template]:
        return [argument for command in self.commands() for argument in command.arguments]

    def conjuncts(self) -> Iterator[Condition]:
        """The parts that must each hold."""
        if self.kind != "all":
            yield self
        else:
            yield from (inner for part in self.parts for inner in part.conjuncts())

    def tree(self) -> dict[str, Any]:
        if self.command:
            return {"command": self.command.written[0], "args": self.command.written[1:]}
        if self.kind == "always":
            return {"other": True}
        return {self.kind: self.parts[0].tree() if self.kind == "not" else [p.tree() for p in self.parts]}

    def written(self) -> str:
        if self.command:
            return f"({command_line(self.command.written)})"
        return f"{self.kind}({', '.join(p.written() for p in self.parts)})" if self.parts else self.kind


class Check(Action):
    """A `check` step, or a loop's `until`."""

    def __init__(self, condition: Condition, place: Place, *, ends_loop: bool = False) -> None:
        self._condition = condition
        self._place = place
        self._ends_loop = ends_loop

    def declared(self) -> list[Event]:
        """One event for each part of an `all`, so that a new part leaves the others' terms as they were."""
        parts = [part for part in self._condition.conjuncts() if part.commands()] or [self._condition]
        return [self._event(part, [_line(command) for command in part.commands()]) for part in parts]

    def run(self, run: Run) -> Result:
        tried: Tried = []
        met = self._condition.holds(self._place, run, tried)
        reason = "; ".join(ended(*attempt) for attempt in tried) or ("always" if met else "never")
        output = clip("".join(done.stdout + done.stderr for _, done in tried), RECORDED)
        lines = [_line(command) | {"exitCode": done.status} for command, done in tried]
        run.context.emit(self._event(self._condition, lines, met=met, reason=reason, output=output))
        if met:
            return Result("pass")
        return Result("fail", reason, findings=f"A check was not met: {reason}\n\n{output}".rstrip())

    def _event(self, condition: Condition, lines: list[dict[str, Any]], **result: Any) -> Event:
        result |= (
            {"command": lines[0]} if condition.command else {"commands": lines, "requires": condition.tree()}
        )
        terms = self._place.terms(condition.templates(), runs_commands=True)
        if self._ends_loop:
            return event("loop:condition", self._place.path, which="until", result=result, terms=terms)
        return event(
            "condition:result", self._place.path, label=self._place.path[-1], result=result, terms=terms
        )


def _line(command: CommandTemplate) -> dict[str, Any]:
    filled = {"filled": command.with_settings} if command.with_settings != command.written else {}
    return {"command": command.written[0], "args": command.written[1:], **filled}
