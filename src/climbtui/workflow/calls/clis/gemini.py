"""Gemini CLI: `gemini --output-format stream-json`, the one format that shows its tool calls."""

from __future__ import annotations

from climbtui.base.processes import Finished
from climbtui.workflow.calls.clis.session import Cli, Isolation, Session, Spending, json_lines
from climbtui.workflow.calls.loose import Loose
from climbtui.workflow.calls.prices import Tokens
from climbtui.workflow.calls.tool_calls import ToolCall, shell_call


def _read(done: Finished) -> Session:
    session, model = Session(), ""
    chunks: list[str] = []  # since the last tool call
    for kind, line in json_lines(done.stdout):
        if kind == "init":
            model = line["model"].text
        elif kind == "message" and line["role"].text == "assistant":
            chunks.append(line["content"].text)
        elif kind == "tool_use":
            session.calls.append(_call(line["tool_name"].text, line["parameters"]))
            chunks.clear()
        elif kind == "error":
            session.cause = line["message"].text
        elif kind == "result":
            stats = line["stats"]
            by_model = {name: stats["models"][name] for name in stats["models"].names} or {model: stats}
            session.spending = [Spending(name, _tokens(counts)) for name, counts in by_model.items()]
            session.ending = "done"
            if line["status"].text == "error":
                error = line["error"]
                session.end_in_error(
                    f"{error['type'].text}: {error['message'].text}" if error else session.cause
                )
    session.text = "".join(chunks)
    return session


def _tokens(counts: Loose) -> Tokens:
    all_input = counts["input_tokens"].count
    # Thoughts are charged as output, and appear only in the total.
    output = max(counts["output_tokens"].count, counts["total_tokens"].count - all_input)
    return Tokens.with_cached_input(all_input, output, counts["cached"].count)


def _call(tool: str, given: Loose) -> ToolCall:
    match tool:
        case "run_shell_command":
            return shell_call(tool, given.value, given["command"].text)
        case "read_file":
            return ToolCall(tool, given.value, read=[given["file_path"].text])
        case "read_many_files":
            return ToolCall(tool, given.value, read=[pattern.text for pattern in given["include"]])
        case "write_file" | "replace":
            return ToolCall(tool, given.value, wrote=[given["file_path"].text])
    return ToolCall(tool, given.value)


GEMINI = Cli(
    args=["--output-format", "stream-json", "--skip-trust"],
    permissions=["--approval-mode", "auto_edit"],
    other_permissions=["-y", "--yolo"],
    isolation=lambda folder, scratch: Isolation(["--extensions", "none"]),
    read=_read,
)
