"""Sets a coding agent to work in the checkout."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from climbtui.base.commands import split_command
from climbtui.base.errors import CannotRun
from climbtui.config.models import AgentRef, as_agent
from climbtui.workflow.calls.call import Caller
from climbtui.workflow.context import RunContext


class AgentResult(NamedTuple):
    text: str
    failed: bool  # the agent's own failure, such as running out of turns
    summary: str  # why it failed


def run_agent(
    agent: AgentRef, prompt: str, context: RunContext, *, path: Sequence[str] = (), cwd: Path | None = None
) -> AgentResult:
    agent = as_agent(agent)
    if agent.name or not agent.command:
        raise CannotRun(f"`{agent.name}` has no adapter. Give a `command`")
    argv = [*split_command(agent.command), *agent.args]
    done = context.processes.run(argv, cwd or context.folder, stdin=prompt)
    Caller(context, path).spent(argv[0], failed=done.status != 0)
    return AgentResult(done.stdout, done.status != 0, f"exit {done.status}" if done.status else "")
