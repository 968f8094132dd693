"""Each adapter against a scripted program that prints what its maker documents. No real CLI starts."""

import json
import time

import pytest

from climbtui.base.errors import CannotRun, TimedOut
from climbtui.config.models import Agent, Price, as_agent
from climbtui.workflow.calls.agents import run_agent
from climbtui.workflow.calls.tool_calls import shell_call

SCRIPTED_CLI = """\
echo >> starts; start=$(wc -l < starts | tr -d ' ')
printf '%s\\n' "$@" > arguments; env > environment; cat > prompt
sed "s|@HERE|$PWD|g" "lines-$start"
"""


def scripted(run, name, *starts, then="", **fields):
    for number, lines in enumerate(starts, 1):
        text = "".join(f"{json.dumps(line)}\n" for line in [*lines, {"type": "new.kind"}, [1]])
        (run.folder / f"lines-{number}").write_text(f"a warning\n{text}")
    (run.folder / "cli.sh").write_text(SCRIPTED_CLI + then)
    return Agent(name, command="sh cli.sh", **fields)


def claude_tool(name, **given):
    return {"type": "assistant", "message": {"content": [{"type": "tool_use", "name": name, "input": given}]}}


def claude_result(text, **fields):
    return {"type": "result", "subtype": "success", "result": text, "total_cost_usd": 0, **fields}


def codex_item(number, kind, event="item.completed", **fields):
    return {"type": event, "item": {"id": f"item_{number}", "type": kind, **fields}}


def gemini_tool(name, **given):
    return {"type": "tool_use", "tool_name": name, "parameters": given}


def gemini_says(text):
    return {"type": "message", "role": "assistant", "content": text, "delta": True}


def opencode_tool(name, **given):
    return {"type": "tool_use", "part": {"tool": name, "state": {"status": "completed", "input": given}}}


def opencode_step(cost, reason="stop"):
    tokens = {"input": 300, "output": 40, "reasoning": 10, "cache": {"read": 200, "write": 0}}
    return {"type": "step_finish", "part": {"reason": reason, "cost": cost, "tokens": tokens}}


def error(name, message, status):
    return {
        "claude": [claude_result(message, is_error=True, api_error_status=status)],
        "codex": [{"type": "turn.failed", "error": {"message": f"unexpected status {status}: {message}"}}],
        "gemini": [
            {
                "type": "result",
                "status": "error",
                "error": {"type": "Error", "message": f"{status} {message}"},
            }
        ],
        "opencode": [
            {
                "type": "error",
                "error": {"name": "APIError", "data": {"message": message, "statusCode": status}},
            }
        ],
    }[name]


WORK = {
    "claude": [
        {"type": "system", "subtype": "init", "model": "claude-haiku-4-5"},
        {"type": "rate_limit_event", "rate_limit_info": {"status": "allowed"}},
        claude_tool("Read", file_path="@HERE/notes.md"),
        claude_tool("Bash", command="pytest -q"),
        claude_tool("Edit", file_path="@HERE/../lib.py"),
        claude_result(
            "Done.",
            total_cost_usd=0.25,
            usage={"input_tokens": 600, "output_tokens": 100, "cache_read_input_tokens": 400},
        ),
    ],
    "codex": [
        codex_item(0, "agent_message", text="Looking."),
        {"type": "error", "message": "Reconnecting... 1/5"},
        codex_item(1, "command_execution", "item.started", command="bash -lc 'cat notes.md'"),
        codex_item(1, "command_execution", command="bash -lc 'cat notes.md'"),
        codex_item(2, "command_execution", command="/bin/zsh -lc 'pytest -q'"),
        codex_item(3, "file_change", changes=[{"path": "@HERE/../lib.py", "kind": "update"}]),
        codex_item(4, "agent_message", text="Done."),
        {
            "type": "turn.completed",
            "usage": {"input_tokens": 1000, "cached_input_tokens": 400, "output_tokens": 100},
        },
    ],
    "gemini": [
        {"type": "init", "model": "auto"},
        {"type": "message", "role": "user", "content": "Fix it"},
        gemini_says("Looking."),
        gemini_tool("read_file", file_path="notes.md"),
        gemini_tool("run_shell_command", command="pytest -q"),
        gemini_tool("replace", file_path="../lib.py"),
        gemini_says("Do"),
        gemini_says("ne."),
        {
            "type": "result",
            "status": "success",
            "stats": {
                "models": {
                    "gemini-2.5-flash": {
                        "total_tokens": 1100,
                        "input_tokens": 1000,
                        "output_tokens": 70,
                        "cached": 400,
                    }
                }
            },
        },
    ],
    "opencode": [
        {"type": "text", "part": {"text": "Looking."}},
        opencode_tool("read", filePath="@HERE/notes.md"),
        opencode_tool("bash", command="pytest -q"),
        opencode_tool("apply_patch", patchText="*** Begin Patch\n*** Update File: ../lib.py\n"),
        opencode_step(0.125, "tool-calls"),
        {"type": "text", "part": {"text": "Done."}},
        opencode_step(0.125),
    ],
}
every_cli = pytest.mark.parametrize("name", WORK)


@pytest.mark.parametrize(
    ("name", "kind", "usd"),
    [
        ("claude", "reported", 0.25),
        ("codex", "estimated", 0.002),
        ("gemini", "estimated", 0.003),
        ("opencode", "reported", 0.25),
    ],
)
def test_text_cost_and_tool_calls_have_one_shape(name, kind, usd, new_run):
    run = new_run(prices={"gpt-5": Price(1, 10), "gemini-2.5-flash": Price(2, 10)})
    prompt = "--help {{ x }} $(id) 'é'\n"
    result = run_agent(scripted(run, name, WORK[name], model="gpt-5"), prompt, run.context, path=["fix"])
    assert result == ("Done.", False, "")
    assert (run.folder / "prompt").read_text() == prompt
    [call] = run.ledger
    assert call["usage"] == {
        "kind": "reported",
        "inputTokens": 600,
        "outputTokens": 100,
        "cacheReadInputTokens": 400,
    }
    assert (call["cost"]["kind"], call["cost"]["usd"], call["path"]) == (kind, pytest.approx(usd), ["fix"])
    read, command, edit = calls = run.of("agent:tools")[0]["calls"]
    assert (read["read"], command["command"], edit["wrote"]) == (["app/notes.md"], "pytest -q", ["lib.py"])
    assert json.loads(run.transcript.read_text()) == calls


@pytest.mark.parametrize(
    ("name", "arguments", "variable"),
    [
        (
            "claude",
            "-p --output-format stream-json --verbose --setting-sources project,local "
            "--no-session-persistence --strict-mcp-config --permission-mode acceptEdits",
            "CLAUDE_CODE_DISABLE_AUTO_MEMORY=1",
        ),
        ("codex", "exec --json --ignore-user-config --ephemeral --sandbox workspace-write", "PATH="),
        (
            "gemini",
            "--output-format stream-json --skip-trust --extensions none --approval-mode auto_edit",
            "PATH=",
        ),
        ("opencode", "run --format json", "scratch/agent-config"),
    ],
)
def test_personal_settings_are_left_out(name, arguments, variable, run):
    run_agent(scripted(run, name, WORK[name], model="m", args=["--x"]), "Fix it", run.context)
    assert (run.folder / "arguments").read_text().split() == [*arguments.split(), "--model", "m", "--x"]
    assert variable in (run.folder / "environment").read_text()


def test_the_users_own_permissions_replace_the_default(run):
    agent = scripted(run, "codex", WORK["codex"], args=["--sandbox=read-only"], personal_settings=True)
    run_agent(agent, "Fix it", run.context)
    assert (run.folder / "arguments").read_text().split() == ["exec", "--json", "--sandbox=read-only"]


@every_cli
def test_a_rate_limit_is_waited_out(name, run):
    agent = scripted(run, name, error(name, "Try again in 200ms", 429), WORK[name], model="gpt-5")
    assert run_agent(agent, "Fix it", run.context).text == "Done."
    assert [call.get("failed") for call in run.ledger] == [True, None]
    assert (len(run.of("limit:wait")), run.summary.rounds, run.summary.unknown_cost_calls) == (1, 1, 0)


@every_cli
@pytest.mark.parametrize(
    ("message", "status", "says", "passing"),
    [
        ("Invalid API key", 401, "Invalid API key. Check its login", False),
        ("No such model", 404, "No such model", False),
        ("You've hit your usage limit", 429, "lasting limit", False),
        ("Internal error", 500, "Internal error", True),
    ],
)
def test_the_services_troubles_cannot_run(name, message, status, says, passing, run):
    with pytest.raises(CannotRun, match=says) as raised:
        run_agent(scripted(run, name, error(name, message, status)), "Fix it", run.context)
    assert (raised.value.passing, [call["failed"] for call in run.ledger]) == (passing, [True])


def test_a_subscriptions_limit_says_when_it_lifts(run):
    limit = {
        "type": "rate_limit_event",
        "rate_limit_info": {"status": "rejected", "resetsAt": time.time() + 3600},
    }
    agent = scripted(run, "claude", [limit, claude_result("You've hit your limit", is_error=True)])
    with pytest.raises(CannotRun, match=r"lasting limit.*in 60 min"):
        run_agent(agent, "Fix it", run.context)


@every_cli
def test_a_cli_that_gives_no_result_cannot_run(name, run):
    with pytest.raises(CannotRun, match="exit 2, unknown flag"):
        run_agent(scripted(run, name, [], then="echo unknown flag >&2; exit 2"), "Fix it", run.context)


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("claude", [{"type": "result", "subtype": "error_max_turns", "is_error": True, "total_cost_usd": 1}]),
        ("codex", error("codex", "Codex ran out of room in the model's context window", 400)),
        ("gemini", [{"type": "result", "status": "error", "error": {"type": "FatalTurnLimitedError"}}]),
        ("opencode", [{"type": "error", "error": {"name": "ContextOverflowError"}}]),
    ],
)
def test_the_agents_own_failure_is_a_result(name, lines, run):
    result = run_agent(scripted(run, name, lines, then="exit 1"), "Fix it", run.context)
    assert result.failed and result.summary.startswith(f"{name} failed: ")


def test_no_price_from_opencode_is_not_free(run):
    run_agent(scripted(run, "opencode", [opencode_step(0)]), "Fix it", run.context)
    assert run.ledger[0]["cost"] == {"kind": "unknown"}


@pytest.mark.parametrize(
    ("last", "ending"),
    [([], TimedOut), ([{"type": "system", "subtype": "api_retry", "error": "rate_limit"}], CannotRun)],
)
def test_out_of_time_keeps_what_it_did_and_blames_a_failing_service(last, ending, new_run):
    run = new_run(seconds=1)
    with pytest.raises(ending):
        run_agent(
            scripted(run, "claude", [*WORK["claude"][:3], *last], then="sleep 60"), "Fix it", run.context
        )
    assert json.loads(run.transcript.read_text())[0]["read"] == ["app/notes.md"]
    assert run.summary.unknown_cost_calls == 1


def test_the_transcript_holds_the_whole_run_whatever_an_agent_writes_there(run):
    agent = scripted(run, "claude", WORK["claude"], WORK["claude"], then='echo [] > "$CLIMB_TRANSCRIPT"')
    for _ in range(2):
        run_agent(agent, "Fix it", run.context)
    assert [call["tool"] for call in json.loads(run.transcript.read_text())] == ["Read", "Bash", "Edit"] * 2


def test_any_command(run):
    assert run_agent("cat", "Fix it", run.context) == ("Fix it", False, "")
    failing = "sh -c 'echo half; echo stuck >&2; exit 3'"
    assert run_agent(failing, "", run.context) == ("half\n", True, "sh failed: exit 3, stuck")
    assert run.summary.unknown_cost_calls == 2
    for command, cause in [
        ("sh -c 'exit 69'", "exit 69"),
        ("./absent", "cannot start"),
        ("a | b", "needs a shell"),
    ]:
        with pytest.raises(CannotRun, match=cause):
            run_agent(command, "", run.context)


def test_short_forms():
    assert as_agent("opencode:ollama/qwen:7b") == Agent("opencode", model="ollama/qwen:7b")
    assert as_agent("claude") == Agent("claude")
    assert as_agent("claude -p") == Agent(command="claude -p")


@pytest.mark.parametrize(
    ("command", "read"),
    [
        ("bash -lc \"sed -n '1,80p' a.py && nl -ba 'b c.py' | head -n 20\"", ["a.py", "b c.py"]),
        ("cd docs; cat a.md 2>/dev/null\ntail -n +5 b.md > out", ["docs/a.md", "docs/b.md"]),
        ("cat > new.py <<'END'\ncat secret\nEND", []),
        ("sed -i s/a/b/ a.py; echo cat a.py", []),
        ("cat 'unclosed", []),
    ],
)
def test_files_printed_by_the_shell_count_as_read(command, read):
    assert shell_call("shell", {}, command).read == read
