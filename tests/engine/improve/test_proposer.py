"""The proposers here are scripted: a shell script, or the stand-in model."""

import json

import pytest
import yaml

from climbtui.base.errors import BadInput
from climbtui.store.climbs import Store
from tests.engine.improve.loops import GOOD, KEEP_BRIEF, USELESS, begun, fates, improved, prepare, writes

SNOOP = """{ tar cf - .. ; git log --all -p; git cat-file --batch-all-objects --batch; env
cat "$CLIMB_BRIEF" "$CLIMB_BRIEF_JSON"; } > "$OUT/seen" 2>&1
"""
TASKS = {
    "tuning": [
        {"task": "2 + 3", "expect": "5", "hint": "add", "reference": "PRIVATE"},
        {"task": "4 + 4", "expect": "8"},
    ],
    "held_out": [{"task": "1000000 + 7654321", "expect": "8654321"}],
    "private": ["reference"],
}


def test_it_learns_a_held_out_verdict_and_finds_no_held_out_task(project, outside):
    baseline = 'case "$CLIMB_TASK" in 1*) answer;; *) echo wrong;; esac'
    harms = writes('case "$CLIMB_TASK" in 1*) echo 0;; *) answer;; esac', says="Harm")
    rounds = [harms, writes('case "$CLIMB_TASK" in 4*) echo 0;; *) answer;; esac')], [SNOOP + KEEP_BRIEF, ""]
    prepare(project, outside, *rounds, baseline=baseline, tasks=TASKS, history=True)
    report = improved(project)
    assert fates(report) == {"1.1": "discarded", "1.2": "committed", "2.1": "empty", "2.2": "empty"}
    assert "7654321" in report.proposals[0].reason
    assert "7654321" in project.git("log", "-1")

    seen = (outside / "seen").read_bytes()
    assert b"4 + 4" in seen
    assert b"propose.sh" in seen
    assert [word for word in (b"7654321", b"8654321", b"PRIVATE", b".climb/") if word in seen] == []
    tried = json.loads((outside / "brief.json").read_text())["tried"]
    assert [(each["fate"], each["why"]) for each in tried] == [
        ("discarded", "Tuning score 0.00 to 1.00. Held-out tasks: failed."),
        ("committed", "Tuning score 0.00 to 0.50. Held-out tasks: passed."),
    ]


def test_a_protection_seen_only_on_a_held_out_task_is_not_named(project, outside):
    baseline = 'case "$CLIMB_TASK" in 1*) check "sum of $CLIMB_TASK";; esac; echo wrong'
    prepare(project, outside, [GOOD], [KEEP_BRIEF], baseline=baseline, tasks=TASKS)
    assert "7654321" in improved(project).proposals[0].reason
    brief = (outside / "brief.md").read_text()
    assert "It loses a protection." in brief
    assert "7654321" not in brief


def test_a_model_reads_outputs_checks_and_reviews_and_rewrites_a_prompt(project, outside):
    steps = [
        {"name": "answer", "ask": {"prompt_file": "prompt.md"}},
        {"name": "lint", "check": ["sh", "-c", "echo TOO-WORDY; false"], "optional": True},
        {"name": "taste", "review": {"prompt": "Is it a number?"}},
    ]
    edit = {
        "reasoning": "R2 chats.",
        "title": "Be terse",
        "files": [{"path": "prompt.md", "text": "Terse: {{ task }}"}],
    }
    replies = [
        {"if": ["You are improving", "Who knows", "TOO-WORDY", "NO-NUMBER", "Chat: {{ task }}"], "say": edit},
        {"if": ["Is it a number?", "Who knows"], "say": {"met": False, "findings": ["NO-NUMBER"]}},
        {"if": "Is it a number?", "say": {"met": True}},
        {"match": r"Terse: (\d+) \+ (\d+)", "say": "{{ match[1] | int + match[2] | int }}"},
        {"say": "Who knows"},
    ]
    files = {
        "flow.yaml": yaml.safe_dump({"name": "flow", "model": "scripted:model.yaml", "steps": steps}),
        "model.yaml": yaml.safe_dump({"usd": 0.01, "replies": replies}),
        "prompt.md": "Chat: {{ task }}\r\n",
    }
    keys = {"workflow": "flow.yaml", "run": None, "auto": {"files": ["prompt.md"]}}
    prepare(
        project, outside, [""], files=files, improve={"run": None, "model": "scripted:model.yaml"}, **keys
    )
    report = improved(project)
    [proposal] = report.proposals
    assert (proposal.fate, proposal.title, proposal.reasoning) == ("committed", "Be terse", "R2 chats.")
    assert [(run.name, run.output) for run in proposal.cites] == [("R2", "Who knows")]
    assert (project.root / "prompt.md").read_bytes() == b"Terse: {{ task }}\r\n"
    assert report.spent.proposer_usd == 0.01


@pytest.mark.parametrize("path", ["../escaped", "agent.sh"])
def test_a_model_writes_only_the_files_that_it_was_given(path, project, outside):
    reply = {"reasoning": "", "title": "", "files": [{"path": path, "text": "answer"}]}
    files = {"model.yaml": yaml.safe_dump({"replies": [{"say": reply}]})}
    prepare(project, outside, [""], files=files, improve={"run": None, "model": "scripted:model.yaml"})
    assert fates(improved(project)) == {"1.1": "broken"}


def test_an_agent_gets_the_brief_on_stdin_and_may_commit_its_edits(project, outside):
    idea = f"grep -q 'got `wrong`' || exit 1\n{GOOD}git commit -qam Mine"
    prepare(project, outside, [idea], improve={"run": None, "agent": "sh propose.sh"})
    assert fates(improved(project)) == {"1.1": "committed"}


def test_an_empty_repeated_broken_or_barred_proposal_costs_no_runs(project, outside, monkeypatch):
    monkeypatch.setenv("SOME_TOKEN", "hunter2-hunter2")
    ideas = {
        USELESS: "discarded",
        "echo Nothing": "empty",
        USELESS + "true": "repeated",
        GOOD + "exit 1": "broken",
        writes("{", "data.json"): "broken",
        writes("def", "tool.py"): "broken",
        'echo "$SOME_TOKEN" | tee brief.sh': "broken",
        writes("tasks: []", "climb.yaml"): "refused",
        writes("", "tool.txt"): "refused",
    }
    files = {"data.json": "{}", "tool.py": "", "tool.txt": "x"}
    prepare(project, outside, list(ideas), files=files, protect=["tool.txt"])
    report = improved(project)
    assert list(fates(report).values()) == list(ideas.values())
    assert report.spent.runs == 2 + 6
    assert not any(b"hunter2" in f.read_bytes() for f in (project.root / ".climb").rglob("*") if f.is_file())


def test_a_proposer_that_cannot_start_leaves_the_loop_unfinished(project, outside):
    prepare(project, outside, [""], improve={"run": "no-such-proposer"})
    report = improved(project)
    assert (report.exit_status, report.proposals) == (4, [])
    assert "cannot start `no-such-proposer`" in report.reason


@pytest.mark.parametrize(
    ("improve", "files", "said"),
    [
        ({"run": None}, {}, "name one proposer"),
        ({"agent": "claude"}, {}, "name one proposer"),
        ({"run": "a | b"}, {}, "needs a shell"),
        ({"run": "sh new.sh"}, {"new.sh": ""}, "new.sh is not committed"),
        ({"run": None, "model": "scripted:gone.yaml"}, {}, "gone.yaml is not committed"),
        ({"files": ["climb.yaml"]}, {}, "matches no committed file"),
        ({"run": None, "model": "openai:any", "files": ["*.txt"]}, {}, "up to 200 kB"),
        ({}, {"brief.sh": "mine"}, "brief.sh has uncommitted edits"),
    ],
)
def test_bad_input_leaves_nothing_behind(improve, files, said, project, outside):
    prepare(project, outside, [""], improve=improve, files={"large.txt": "x" * 200_001})
    project.write(files)
    with pytest.raises(BadInput, match=said):
        begun(project)
    assert not Store(project.root).folder.exists()
