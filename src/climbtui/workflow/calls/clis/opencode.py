"""opencode: `opencode run --format json`. Its exit status does not show an error."""

from __future__ import annotations

import re

from climbtui.base.processes import Finished
from climbtui.workflow.calls.clis.session import Cli, Isolation, Session, Spending, json_lines
from climbtui.workflow.calls.loose import Loose
from climbtui.workflow.calls.prices import Tokens
from climbtui.workflow.calls.tool_calls import ToolCall, shell_call

_PATCHED_FILE = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)", re.MULTILINE)


def _read(done: Finished) -> Session:
    session = Session()
    steps: list[Loose] = []
    for kind, line in json_lines(done.stdout):
        part = line["part"]
        if kind == "text":
            session.text = part["text"].text
        elif kind == "tool_use":
            session.calls.append(_call(part["tool"].text, part["state"]["input"]))
        elif kind == "step_finish":
            steps.append(part)
            if part["reason"].text == "stop":  # it got past any earlier error
                session.ending = "done"
        elif kind == "error":
            error, data = line["error"], line["error"]["data"]
            cause = f"{error['name'].text}: {data['message'].text or error['message'].text}"
            session.end_in_error(cause, data["statusCode"].count)
    if session.ending is None and done.status == 0 and (steps or session.text):
        session.ending = "done"
    if steps:
        counts = [step["tokens"] for step in steps]
        tokens = Tokens(
            sum(count["input"].count for count in counts),
            sum(count["output"].count + count["reasoning"].count for count in counts),
            sum(count["cache"]["read"].count for count in counts),
            sum(count["cache"]["write"].count for count in counts),
        )
        usd = sum(step["cost"].amount or 0 for step in steps)
        session.spending = [Spending(tokens=tokens, usd=usd or None)]  # it says 0 when it has no price
    return session


def _call(tool: str, given: Loose) -> ToolCall:
    match tool:
        case "bash" | "shell":
            return shell_call(tool, given.value, given["command"].text)
        case "read":
            return ToolCall(tool, given.value, read=[given["filePath"].text])
        case "write" | "edit":
            return ToolCall(tool, given.value, wrote=[given["filePath"].text])
        case "apply_patch":
            return ToolCall(tool, given.value, wrote=_PATCHED_FILE.findall(given["patchText"].text))
    return ToolCall(tool, given.value)


OPENCODE = Cli(
    args=["run", "--format", "json"],
    permissions=[],
    other_permissions=[],
    # Its settings are under the config folder, and its logins under the data folder.
    isolation=lambda folder, scratch: Isolation([], {"XDG_CONFIG_HOME": str(scratch / "agent-config")}),
    read=_read,
)
