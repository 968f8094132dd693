"""Claude Code: `claude -p --output-format stream-json`."""

from __future__ import annotations

import time
from pathlib import Path

from climbtui.base.processes import Finished
from climbtui.workflow.calls.clis.session import Cli, Isolation, Session, Spending, json_lines
from climbtui.workflow.calls.loose import Loose
from climbtui.workflow.calls.tool_calls import ToolCall, shell_call
from climbtui.workflow.calls.wire import anthropic_tokens


def _isolation(folder: Path, scratch: Path) -> Isolation:
    args = ["--setting-sources", "project,local", "--no-session-persistence"]
    if (folder / ".mcp.json").is_file():
        args += ["--mcp-config", ".mcp.json"]
    # Its memory is kept by folder, and the next run gets the same folder.
    return Isolation([*args, "--strict-mcp-config"], {"CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1"})


def _read(done: Finished) -> Session:
    session, result, limit, model = Session(), Loose(), Loose(), ""
    for kind, line in json_lines(done.stdout):
        if kind == "system" and line["subtype"].text == "api_retry":
            session.stalled, session.cause = True, line["error"].text
        elif kind == "system":
            model = line["model"].text or model
        elif kind == "assistant":
            session.stalled, session.cause = False, ""
            blocks = line["message"]["content"]
            session.calls += [_call(block) for block in blocks if block["type"].text == "tool_use"]
        elif kind == "rate_limit_event":
            limit = line["rate_limit_info"]
        elif kind == "result":
            result = line
    if not result:
        return session
    session.text, session.ending = result["result"].text, "done"
    session.spending = [Spending(model, anthropic_tokens(result["usage"]), result["total_cost_usd"].amount)]
    subtype = result["subtype"].text
    cause = session.text or "; ".join(error.text for error in result["errors"]) or subtype
    if subtype.startswith("error_max_"):  # turns or dollars that the workflow set
        session.ending, session.cause = "failed", cause
    elif result["is_error"] or subtype.startswith("error"):
        session.end_in_error(cause, result["api_error_status"].count)
        if limit["status"].text == "rejected" and (resets := limit["resetsAt"].amount):
            session.ending, session.retry_after = "limit", resets - time.time()
    return session


def _call(block: Loose) -> ToolCall:
    tool, given = block["name"].text, block["input"]
    paths = [given["file_path"].text or given["notebook_path"].text]
    match tool:
        case "Bash":
            return shell_call(tool, given.value, given["command"].text)
        case "Read":
            return ToolCall(tool, given.value, read=paths)
        case "Write" | "Edit" | "MultiEdit" | "NotebookEdit":
            return ToolCall(tool, given.value, wrote=paths)
    return ToolCall(tool, given.value)


CLAUDE = Cli(
    args=["-p", "--output-format", "stream-json", "--verbose"],
    permissions=["--permission-mode", "acceptEdits"],
    other_permissions=["--dangerously-skip-permissions"],
    isolation=_isolation,
    read=_read,
)
