"""Whole climbs against the scripted server and a scripted agent: what a user sees of the calls."""

import itertools
import json

import pytest

from tests.workflow.calls.harness import HANG, Raw, Say, Status

TASKS = {"tuning": [{"task": "a", "expect": "yes"}], "held_out": [{"task": "b", "expect": "yes"}]}
WORKFLOW = """\
name: flow
model: {{name: tiny, base_url: "{url}", key_env: TINY_KEY, timeout: {timeout}}}
steps:
  - {{name: answer, ask: {{prompt_file: prompt.md}}}}
"""


def obey(body):
    return Say(body["messages"][-1]["content"].split()[-1])


def versions(project, server, call_seconds=60, **keys):
    workflow = WORKFLOW.format(url=server.base_url("openai"), timeout=call_seconds)
    config = {"workflow": "flow.yaml", "run": None, "tasks": TASKS, "rule": "means", "runs": 1}
    project.configure(**config | {"env_file": ".env", "prices": {"tiny": {"input": 0, "output": 100}}} | keys)
    project.commit({"flow.yaml": workflow, "prompt.md": "Say no"})
    project.write({"prompt.md": "Say yes", ".env": "TINY_KEY=key-from-env-file\n"})
    return project


def ledger(project):
    lines = (
        line for record in project.root.glob(".climb/**/*.jsonl") for line in record.read_text().splitlines()
    )
    return [event for event in map(json.loads, lines) if event.get("kind") == "engine:usage"]


def test_passing_troubles_change_neither_verdict_nor_rounds(project, server):
    troubles = [Status(429), Status(429, headers={"Retry-After": "0.1"}), Status(500), Raw(b"{", 9), Raw(b"")]
    server.script = [*troubles, obey]
    report = versions(project, server, jobs=1).climb(dry_run=True)
    assert (report.verdict, report.usd) == ("keep", pytest.approx(0.04))
    assert {side.mean_rounds for task in report.tasks for side in (task.baseline, task.candidate)} == {1}
    assert len(ledger(project)) == len(server.requests) == 9
    assert {request.headers["authorization"] for request in server.requests} == {"Bearer key-from-env-file"}


@pytest.mark.parametrize(
    ("trouble", "cause"),
    [
        (Status(429, headers={"Retry-After": "3600"}), "lasting limit"),
        (Status(401), "Check TINY_KEY"),
        (Status(500), "HTTP 500"),
        (HANG, "gave no answer"),
    ],
)
def test_a_lasting_trouble_leaves_the_climb_to_be_resumed(trouble, cause, project, server, monkeypatch):
    monkeypatch.setattr("climbtui.engine.measure.RETRY_DELAYS", (0,))
    server.script = [trouble]
    report = versions(project, server, call_seconds=1, jobs=1).climb(dry_run=True)
    assert (report.verdict, report.runs) == ("unfinished", 0)
    assert cause in report.failed.error
    server.script = [obey]
    assert project.resume().verdict == "keep"
    assert len(ledger(project)) == len(server.requests)


def test_an_unreadable_grading_is_repeated_without_the_run(project, server):
    gradings = itertools.count()

    def serve(body):
        if body["model"] == "tiny":
            return obey(body)
        met = "\nyes\n" in body["messages"][1]["content"]
        return Say("Hmm." if next(gradings) < 2 else json.dumps({"1": {"met": met}}))

    server.script = [serve]
    project.write({"rubric.md": "- It agrees."})
    score = {"rubric": "rubric.md", "model": {"name": "grader", "base_url": server.base_url("openai")}}
    report = versions(project, server, score=score, tasks={"tuning": ["a"], "held_out": ["b"]}, jobs=1).climb(
        dry_run=True
    )
    assert report.verdict == "keep"
    assert sorted(request.body["model"] for request in server.requests) == ["grader"] * 6 + ["tiny"] * 4
    assert sum(bool(call.get("grading")) for call in ledger(project)) == 6


def test_a_check_sees_an_agents_tool_calls(project):
    read = {"type": "tool_use", "name": "Read", "input": {"file_path": "FILE"}}
    lines = [{"type": "assistant", "message": {"content": [read]}}, {"type": "result", "result": "yes"}]
    steps = [
        {"name": "work", "agent": {"name": "claude", "command": "sh scripted.sh"}},
        {"name": "read", "check": ["sh", "-c", 'grep -qF \'"read": ["guide.md"]\' "$CLIMB_TRANSCRIPT"']},
    ]
    files = {
        "flow.yaml": json.dumps({"name": "flow", "steps": steps}),
        "scripted.sh": 'sed "s|FILE|$PWD/$(cat AGENTS.md)|" lines',
        "lines": "\n".join(map(json.dumps, lines)),
        "AGENTS.md": "other.md",
    }
    project.configure(workflow="flow.yaml", run=None, tasks=TASKS, rule="means", runs=1)
    project.commit(files)
    project.write({"AGENTS.md": "guide.md"})
    report = project.climb(dry_run=True)
    assert [(task.baseline.pass_rate, task.candidate.pass_rate) for task in report.tasks] == [(0, 1), (0, 1)]
