"""Builds steps from a workflow file and those that it nests."""

from __future__ import annotations

from dataclasses import replace

from yaml import MappingNode, Node

from climbtui.base.text import suggestion
from climbtui.config import workflow as keys
from climbtui.config.convert import convert
from climbtui.config.document import entries, parse_document, plain
from climbtui.config.values import parse_settings
from climbtui.workflow.early import prepared
from climbtui.workflow.place import Place
from climbtui.workflow.scope import Scope
from climbtui.workflow.source import beside, wrong
from climbtui.workflow.steps.action import Action
from climbtui.workflow.steps.approval import Approval
from climbtui.workflow.steps.check import Check, Condition
from climbtui.workflow.steps.goal import Goal
from climbtui.workflow.steps.loop import Loop
from climbtui.workflow.steps.review import Review
from climbtui.workflow.steps.sequence import Step, Steps
from climbtui.workflow.steps.work import AskModel, RunAgent, RunCommand

NESTING_LIMIT = 8  # loops and workflow files, one inside another
STEP_LIMIT = 500  # with a nested file's steps counted each time that it is used


class Builder:
    def __init__(self) -> None:
        self._steps = 0
        self._depth = 0

    def file(self, name: str, outer: Place, scope: Scope) -> Steps:
        """A nested file has the settings and the model of the file round it, unless it names its own."""
        text = scope.files.read(name)
        if text.file in scope.opened:
            cycle = " → ".join((*scope.opened, text.file))
            raise wrong(name, f"the workflow nests itself: {cycle}. Use a `loop` to repeat steps.")
        node = parse_document(str(text), text.file)
        own = _settings_name(node)
        written = None if own is None else scope.files.read(own)
        settings = scope.settings if written is None else parse_settings(str(written), written.file)
        file = convert(prepared(node, settings), keys.WorkflowFile)
        model = scope.default_model if file.model is None else file.model
        scope = replace(scope, settings=settings, default_model=model, opened=(*scope.opened, text.file))
        return self._sequence(file.steps, replace(outer, path=(*outer.path, str(file.name))), scope)

    def _sequence(self, written: list[keys.Step], outer: Place, scope: Scope) -> Steps:
        steps: list[Step] = []
        for step in written:
            self._steps += 1
            if self._steps > STEP_LIMIT:
                raise wrong(step.name, f"the workflow has over {STEP_LIMIT} steps, the limit. Use fewer.")
            earlier = [built.name for built in steps]
            if step.name in earlier:
                raise wrong(step.name, f"two steps are called `{step.name}`. Rename one.")
            target = step.review.send_back if isinstance(step.review, keys.Review) else None
            if target is not None and target not in earlier:
                advice = suggestion(target, earlier) if earlier else "Put the work before its review."
                raise wrong(
                    target, f"`send_back` must name an earlier step in this list, not `{target}`. {advice}"
                )
            place, when = _place(step, outer, scope)
            steps.append(Step(place, self._action(step, place, scope), when, step.optional))
        return Steps(steps, outer.path)

    def _action(self, step: keys.Step, place: Place, scope: Scope) -> Action:
        if step.run is not None:
            return RunCommand(step.run, step.name, place, scope)
        if step.ask is not None:
            return AskModel(step.ask, step.name, place, scope)
        if step.agent is not None:
            return RunAgent(step.agent, step.name, place, scope)
        if step.check is not None:
            return Check(Condition.of(step.check, step.name, scope), place)
        if step.review is not None:
            return Review(step.review, step.name, place, scope)
        if step.goal is not None:
            return Goal(step.goal, step.name, place, scope)
        if step.approval is not None:
            return Approval(scope.template(step.approval), place)
        if self._depth == NESTING_LIMIT:
            raise wrong(
                step.name, f"loops and workflows nest over {NESTING_LIMIT} deep, the limit. Flatten them."
            )
        self._depth += 1
        try:
            if step.loop is not None:
                return self._loop(step.loop, step.name, place, scope)
            return self.file(step.workflow or beside(step.name, ""), place, scope)
        finally:
            self._depth -= 1

    def _loop(self, loop: keys.Loop, step: str, place: Place, scope: Scope) -> Loop:
        body = self._sequence(loop.steps, place, scope)
        until = (
            None
            if loop.until is None
            else Check(Condition.of(loop.until, step, scope), place, ends_loop=True)
        )
        review = None if loop.review is None else Review(loop.review, step, place, scope)
        return Loop(body, until, review, loop.max, place)


def _settings_name(node: Node) -> str | None:
    given = entries(node).get("settings") if isinstance(node, MappingNode) else None
    if given is None or plain(given[1]) is None:
        return None
    return convert(prepared(given[1], None), str, "settings")


def _place(step: keys.Step, outer: Place, scope: Scope) -> tuple[Place, Condition | None]:
    place = replace(
        outer,
        path=(*outer.path, str(step.name)),
        optional=outer.optional or step.optional,
        cwd=outer.cwd if step.cwd is None else (*outer.cwd, scope.template(step.cwd)),
        env={**outer.env, **{name: scope.template(value) for name, value in step.env.items()}},
    )
    if step.when is None or step.when == "always":
        return place, None
    when = Condition.of(step.when, step.name, scope)
    return place.under(when.written(), when.templates()), when
