"""What one start of an agent did, in one shape for every CLI."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from climbtui.base.processes import Finished
from climbtui.workflow.calls.loose import Loose
from climbtui.workflow.calls.prices import Tokens
from climbtui.workflow.calls.tool_calls import ToolCall

# failed: the agent's own failure. The rest are not the workflow's doing: a rate limit, a quota that
# is used up, a fault that may pass, and one that will not, such as a bad key or flag.
Ending = Literal["done", "failed", "limit", "quota", "fault", "broken"]

_SIGNS: dict[Ending, str] = {
    "quota": r"usage limit|insufficient.quota|credit balance|billing|daily quota|TerminalQuota",
    "limit": r"\b(429|529)\b|rate.?limit|too many requests|overloaded|at capacity|RESOURCE_EXHAUSTED",
    "failed": r"context.?(window|length|overflow)|(prompt|context) (is )?too long|TurnLimited|OutputLength",
    "fault": r"\b5\d\d\b|disconnect|connection|network|timed? ?out|fetch failed|unavailable|ECONN",
}


class Spending(NamedTuple):
    model: str = ""  # empty where the CLI does not say
    tokens: Tokens | None = None
    usd: float | None = None


@dataclass
class Session:
    text: str = ""
    calls: list[ToolCall] = field(default_factory=list)
    spending: list[Spending] = field(default_factory=list)
    ending: Ending | None = None  # None if the CLI stopped before it said
    cause: str = ""
    retry_after: float | None = None
    stalled: bool = False  # the last that it said was that it is trying its service again

    def end_in_error(self, cause: str, status: int = 0) -> None:
        """CLIs give most errors as prose. One that is not recognised is never put down to the agent."""
        self.cause = f"HTTP {status}, {cause}" if status else cause
        found = (ending for ending, sign in _SIGNS.items() if re.search(sign, self.cause, re.IGNORECASE))
        self.ending = next(found, "broken")
        if wait := re.search(r"(?:again|retry) (?:in|after) (\d+(?:\.\d+)?) ?(ms|s)", cause, re.IGNORECASE):
            self.retry_after = float(wait[1]) / (1000 if wait[2] == "ms" else 1)


class Isolation(NamedTuple):
    """What leaves the user's personal settings out."""

    args: list[str]
    env: dict[str, str] = {}


class Cli(NamedTuple):
    args: list[str]
    permissions: list[str]  # a flag and its value: the least that lets it edit files unasked
    other_permissions: list[str]  # flags that take its place
    isolation: Callable[[Path, Path], Isolation]  # given the folder it starts in, and a scratch folder
    read: Callable[[Finished], Session]


def json_lines(output: str) -> Iterator[tuple[str, Loose]]:
    """Each line's `type`, and the line."""
    for line in map(Loose.parse, output.split("\n")):
        yield line["type"].text, line
