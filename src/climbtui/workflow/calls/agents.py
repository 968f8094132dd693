"""Sets a coding agent to work in the checkout, and tells its own failures from its service's."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from climbtui.base.commands import split_command
from climbtui.base.errors import COULD_NOT_RUN, Cancelled, CannotRun, TimedOut
from climbtui.base.processes import Finished
from climbtui.base.text import one_line
from climbtui.config.models import Agent, AgentRef, as_agent
from climbtui.workflow.calls.call import Caller
from climbtui.workflow.calls.clis.claude import CLAUDE
from climbtui.workflow.calls.clis.codex import CODEX
from climbtui.workflow.calls.clis.gemini import GEMINI
from climbtui.workflow.calls.clis.opencode import OPENCODE
from climbtui.workflow.calls.clis.session import Cli, Ending, Isolation, Session, Spending
from climbtui.workflow.calls.limits import gate_for, lasting
from climbtui.workflow.calls.tool_calls import record_calls
from climbtui.workflow.context import RunContext

_CLIS = {"claude": CLAUDE, "codex": CODEX, "gemini": GEMINI, "opencode": OPENCODE}


class AgentResult(NamedTuple):
    text: str
    failed: bool  # the agent's own failure, such as running out of turns
    summary: str  # why it failed


def run_agent(
    agent: AgentRef, prompt: str, context: RunContext, *, path: Sequence[str] = (), cwd: Path | None = None
) -> AgentResult:
    """The prompt goes to stdin. After a rate limit the agent starts again, on the files as it left them.

    Raises CannotRun for whatever is not the agent's own doing.
    """
    agent, caller, cwd = as_agent(agent), Caller(context, path), cwd or context.folder
    cli = _CLIS[agent.name] if agent.name else _ANY_COMMAND
    argv, env = _command_line(agent, cli, cwd, context.scratch)
    name = agent.name or Path(argv[0]).name
    gate = gate_for((name, str(agent.command), agent.model), name)

    def record(session: Session) -> Session:
        failed = session.ending != "done"
        refused = session.ending in ("limit", "quota", "broken") and not session.calls
        for model, tokens, usd in session.spending or [Spending()]:
            unused = refused and not (tokens and tokens.counted)
            caller.spent(model or agent.model or name, tokens, usd, agent=name, failed=failed, refused=unused)
        record_calls(session.calls, name, cwd, caller)
        return session

    while True:
        entered = gate.enter(caller)
        earlier = context.processes.last_output
        try:
            done = context.processes.run(argv, cwd, env=env, stdin=prompt)
        except (TimedOut, Cancelled) as stop:
            if context.processes.last_output is earlier:  # it never started
                raise
            session = record(cli.read(context.processes.last_output))
            if isinstance(stop, TimedOut) and session.stalled:
                message = f"{name} ran out of time while its service failed: {one_line(session.cause, 300)}"
                raise CannotRun(message, passing=True) from None
            raise
        session = record(_ended(cli.read(done), done))
        cause = one_line(session.cause, 300).rstrip(".")
        match session.ending:
            case "done" | "failed":
                gate.let_through()
                failed = session.ending == "failed"
                return AgentResult(session.text, failed, f"{name} failed: {cause}" if failed else "")
            case "limit":
                gate.close(entered, session.retry_after, cause)
            case "quota":
                raise lasting(name, cause)
            case "fault":
                raise CannotRun(f"{name} could not work: {cause}", passing=True)
            case _:
                advice = "Check its login, model and `args`"
                if not agent.personal_settings:
                    advice += ". If it needs your own settings, set `personal_settings: true`"
                raise CannotRun(f"{name} could not work: {cause}. {advice}")


def _command_line(agent: Agent, cli: Cli, cwd: Path, scratch: Path) -> tuple[list[str], dict[str, str]]:
    try:
        program = split_command(agent.command or agent.name or "")
    except ValueError as error:
        raise CannotRun(f"`agent`: {error}") from None
    flags = {argument.partition("=")[0] for argument in agent.args}
    permissions = [] if flags & {*cli.permissions[:1], *cli.other_permissions} else cli.permissions
    isolation = Isolation([]) if agent.personal_settings else cli.isolation(cwd, scratch)
    model = ["--model", agent.model] if agent.model else []
    return [*program, *cli.args, *isolation.args, *permissions, *model, *agent.args], isolation.env


def _ended(session: Session, done: Finished) -> Session:
    """A CLI that stops without a result has crashed or never started, which is not the agent's doing."""
    if session.ending is None:
        session.end_in_error(session.cause or _last_words(done))
        if session.ending == "broken" and (session.calls or done.status < 0):
            session.ending = "fault"
    return session


def _read_any_command(done: Finished) -> Session:
    if done.status == 0:
        return Session(done.stdout, ending="done")
    ending: Ending = "fault" if done.status == COULD_NOT_RUN else "failed"
    return Session(done.stdout, ending=ending, cause=_last_words(done))


def _last_words(done: Finished) -> str:
    said = done.stderr.strip()[-250:] or done.stdout.strip()[-250:]
    return f"exit {done.status}, {said}" if said else f"exit {done.status}, with no output"


_ANY_COMMAND = Cli([], [], [], lambda folder, scratch: Isolation([]), _read_any_command)
