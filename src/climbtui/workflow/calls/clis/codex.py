"""Codex: `codex exec --json`. It reports tokens, but neither a cost nor its model."""

from __future__ import annotations

from climbtui.base.processes import Finished
from climbtui.workflow.calls.clis.session import Cli, Isolation, Session, Spending, json_lines
from climbtui.workflow.calls.loose import Loose
from climbtui.workflow.calls.prices import Tokens
from climbtui.workflow.calls.tool_calls import ToolCall, shell_call


def _read(done: Finished) -> Session:
    session = Session()
    items: dict[str, Loose] = {}  # by id: a command that never ended was only started
    for number, (kind, line) in enumerate(json_lines(done.stdout)):
        if kind in ("item.started", "item.completed"):
            items[line["item"]["id"].text or str(number)] = line["item"]
            session.stalled, session.cause = False, ""
        elif kind == "turn.completed":
            counts = (line["usage"][f"{part}_tokens"].count for part in ("input", "output", "cached_input"))
            session.spending.append(Spending(tokens=Tokens.with_cached_input(*counts)))
            session.ending = "done"
        elif kind == "turn.failed":
            session.end_in_error(line["error"]["message"].text)
        elif kind == "error":  # alone it is no failure: Codex reports each reconnection so
            session.stalled, session.cause = True, line["message"].text
    for item in items.values():
        match tool := item["type"].text:
            case "agent_message":
                session.text = item["text"].text
            case "command_execution":
                command = item["command"].text
                session.calls.append(shell_call(tool, {"command": command}, command))
            case "file_change":
                paths = [change["path"].text for change in item["changes"]]
                session.calls.append(ToolCall(tool, {"changes": item["changes"].value}, wrote=paths))
            case "mcp_tool_call":
                name = f"{item['server'].text}.{item['tool'].text}"
                session.calls.append(ToolCall(name, item["arguments"].value))
            case "web_search":
                session.calls.append(ToolCall(tool, {"query": item["query"].text}))
    return session


CODEX = Cli(
    args=["exec", "--json"],  # with no prompt among the arguments, it reads stdin
    permissions=["--sandbox", "workspace-write"],
    other_permissions=["-s", "--yolo", "--dangerously-bypass-approvals-and-sandbox"],
    isolation=lambda folder, scratch: Isolation(["--ignore-user-config", "--ephemeral"]),
    read=_read,
)
