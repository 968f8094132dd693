"""The steps that do the work and give the output: `run`, `ask` and `agent`."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager

import msgspec

from climbtui.base.commands import Command
from climbtui.config import workflow as keys
from climbtui.config.models import as_agent
from climbtui.workflow.calls.agents import run_agent
from climbtui.workflow.calls.call import Message
from climbtui.workflow.calls.models import ask_model
from climbtui.workflow.place import Place, ended
from climbtui.workflow.scope import Scope
from climbtui.workflow.source import beside, unlocated, wrong
from climbtui.workflow.state import Result, Run
from climbtui.workflow.steps.action import Action
from climbtui.workflow.templates import Template

_SENT_BACK = "The work was sent back. Mend what was found:"
_IN_FULL = "Then give your whole answer again."


class Work(Action):
    place: Place

    def run(self, run: Run) -> Result:
        output, result = self.work(run)
        run.output = run.outputs[self.place.path[-1]] = output
        run.note("output", self.place.path, output)
        return result

    @abstractmethod
    def work(self, run: Run) -> tuple[str, Result]: ...


class RunCommand(Work):
    def __init__(self, command: Command, step: str, place: Place, scope: Scope) -> None:
        self.place = place
        self._command = scope.command(command, step)

    def work(self, run: Run) -> tuple[str, Result]:
        run.changes.begin()
        done = self.place.execute(self._command, run)
        run.note("stderr", self.place.path, done.stderr)
        if done.status == 0:
            return done.stdout, Result("pass")
        return done.stdout, Result(
            "fail", ended(self._command, done), "signal" if done.status < 0 else "crash"
        )


class AskModel(Work):
    def __init__(self, ask: str | keys.Ask, step: str, place: Place, scope: Scope) -> None:
        ask = keys.Ask(prompt=ask) if isinstance(ask, str) else ask
        self.place = place
        self._model = scope.model(step, ask.model)
        self._prompt = scope.prompt(ask.prompt, ask.prompt_file)
        self._system = scope.prompt(ask.system, ask.system_file)
        self._turns = [(scope.template(turn.user), scope.template(turn.assistant)) for turn in ask.turns]

    def work(self, run: Run) -> tuple[str, Result]:
        values = run.values()
        messages = [Message("system", self._system.fill(values))] if self._system else []
        for user, assistant in self._turns:
            messages += [Message("user", user.fill(values)), Message("assistant", assistant.fill(values))]
        messages.append(Message("user", self._prompt.fill(values) if self._prompt else run.task))
        if findings := _unread_findings(run, self._prompt, self._system):
            earlier = run.outputs.get(self.place.path[-1], "").strip()
            messages.append(Message("assistant", earlier or "(nothing)"))
            messages.append(Message("user", f"{findings}\n\n{_IN_FULL}"))
        said = messages[0].content if len(messages) == 1 else "\n\n".join(map(_with_role, messages))
        run.note("prompt", self.place.path, said)
        return ask_model(self._model, messages, run.context, path=self.place.path), Result("pass")


class RunAgent(Work):
    def __init__(self, agent: str | keys.AgentWork, step: str, place: Place, scope: Scope) -> None:
        self.place = place
        self._prompt = None if isinstance(agent, str) else scope.prompt(agent.prompt, agent.prompt_file)
        try:
            written = as_agent(agent)
        except ValueError as error:
            raise wrong(step, f"`agent`: {error}.") from None
        self._agent = unlocated(written)
        command = written.command
        if isinstance(agent, str) and isinstance(command, str):
            command = beside(agent, command)
        # A known CLI's own flags go between its command and `args`. Otherwise the two are one command.
        joined, apart = ([], written.args) if written.name else (written.args, [])
        self._command = scope.command(command, step, joined) if command else None
        self._args = [scope.template(argument) for argument in apart]

    def work(self, run: Run) -> tuple[str, Result]:
        values = run.values()
        prompt = self._prompt.fill(values) if self._prompt else run.task
        if findings := _unread_findings(run, self._prompt):
            prompt += f"\n\n{findings}"
        agent = msgspec.structs.replace(
            self._agent,
            command=self._command.fill(values, run.context.mapped) if self._command else None,
            args=[argument.fill(values) for argument in self._args],
        )
        run.note("prompt", self.place.path, prompt)
        run.changes.begin()
        with _variables_added(run, self.place.variables(run)):
            done = run_agent(agent, prompt, run.context, path=self.place.path, cwd=self.place.folder(run))
        return done.text, Result("fail", done.summary, "crash") if done.failed else Result("pass")


def _unread_findings(run: Run, *templates: Template | None) -> str:
    """The findings to add to a prompt that does not place them itself."""
    placed = any(template and "findings" in template.names for template in templates)
    return f"{_SENT_BACK}\n\n{run.findings}" if run.findings and not placed else ""


def _with_role(message: Message) -> str:
    return f"[{message.role}]\n{message.content}"


@contextmanager
def _variables_added(run: Run, variables: dict[str, str]) -> Iterator[None]:
    processes = run.context.processes
    before, processes.env = processes.env, processes.env | variables
    try:
        yield
    finally:
        processes.env = before
