import json

from hypothesis import given
from hypothesis import strategies as st

from climbtui.records.lines import parse_record
from climbtui.tui.panes.record import record_content

KINDS = """job:start job:end job:text dag:node dag:kickback loop:iteration loop:review loop:end loop:condition
condition:result goal:check rubric:marks engine:usage agent:tools limit:wait log error run:output run:files
run:end run:error other"""
FIELDS = """label node phase outcome status summary data results name met result command commands args filled
output stderr what text requirements marks usage cost usd kind calls message reason patch added asked to
durationMs waitMs iteration which outputTokens"""

values = st.recursive(
    st.sampled_from(
        [None, True, 0, -1, 2.5, 1e308, "", "pass", "done", "skip", "prompt", "[/x]\x1b[2J\r\u202e"]
    ),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(FIELDS.split()), inner),
    max_leaves=6,
)


def shown(*events, **options):
    record = parse_record("".join(json.dumps(event) + "\n" for event in events).encode())
    lines = (line for paragraph in record_content(record, **options) for line in paragraph.lines(70))
    return "\n".join(line.plain.rstrip() for line in lines)


@given(st.dictionaries(st.sampled_from(FIELDS.split()), values, max_size=5))
def test_any_event_is_shown_safely(fields):
    text = shown(*(fields | {"kind": kind} for kind in KINDS.split()))
    assert "other" in text
    assert not set("\x1b\r\u202e") & set(text)


def test_it_tells_checks_reviews_tools_marks_and_costs():
    check = {
        "met": False,
        "reason": "exit 1",
        "output": "2 failed",
        "command": {"command": "pytest", "args": ["-q"]},
    }
    panel = {"results": [{"name": "style", "met": False, "findings": "Too long."}], "required": 1}
    text = shown(
        {"kind": "dag:node", "node": "test", "phase": "start"},
        {"kind": "job:start", "label": "test"},
        {"kind": "agent:tools", "calls": [{"tool": "Bash", "input": {}, "command": "ls src"}]},
        {"kind": "engine:usage", "model": "small", "usage": {"inputTokens": 9, "outputTokens": 3}},
        {"kind": "limit:wait", "waitMs": 4000},
        {"kind": "condition:result", "label": "test", "result": check},
        {
            "kind": "job:end",
            "label": "test",
            "outcome": {"status": "fail", "summary": "exit 1", "data": panel},
        },
        {"kind": "dag:node", "node": "test", "phase": "done", "outcome": {"status": "fail"}},
        {"kind": "dag:kickback", "to": "write", "accepted": True, "reason": "exit 1"},
        {"kind": "rubric:marks", "marks": [{"criterion": "Polite", "met": True, "evidence": "says thanks"}]},
    )
    assert text.split("Steps\n")[1].split("\n") == [
        "▸ test",
        "  › Bash ls src",
        "  ◆ small · 9 in, 3 tokens out · cost unknown",
        "  ◔ waits 4.0s on a rate limit",
        "  ✗ check test · exit 1",
        "  $ pytest -q",
        "  │ 2 failed",
        "  ✗ style",
        "  │ Too long.",
        "  ✗ fail",
        "↺ sent back to write",
        "▸ rubric",
        "  ✓ Polite · says thanks",
    ]


def test_a_long_prompt_is_folded_until_it_is_asked_for():
    prompt = {"kind": "job:text", "what": "prompt", "text": "\n".join(f"rule {n}" for n in range(30))}
    assert shown(prompt, folded=True).endswith("rule 1\n  │ … 28 more lines: press p")
    assert shown(prompt).endswith("rule 29")
