import json
import textwrap

import pytest

from climbtui.base.errors import CannotRun, TimedOut
from climbtui.workflow.calls import stand_in

COIN = "replies: [{chance: 0.5, say: H}, {say: T}]"


def tosses(run, script):
    model = run.stand_in(script)
    return "".join(run.ask(model) for _ in range(64))


def test_the_documented_example(run, monkeypatch):
    example = textwrap.dedent(stand_in.__doc__.split("\n\n")[2]).replace("[0.1, 0.4]", "0")
    model = run.stand_in(example.replace("0.9", "1"))
    assert run.ask(model, "12 + 30, step by step") == "42"
    assert run.ask(model, "Be brief: 12 + 30, step by step") in ("No idea", "Perhaps 7")
    assert json.loads(run.ask(model, "Review this")) == {"met": True, "findings": []}
    assert [(call["cost"]["usd"], call["standIn"]) for call in run.ledger] == [
        (0.004, True),
        (0.002, True),
        (0.002, True),
    ]


def test_text_stays_text_and_no_cost_is_unknown(new_run):
    run = new_run(task={"task": "{{ 7 * 7 }}"})
    model = run.stand_in('replies: [{if: a, say: 007}, {say: "{{ task.task }} {{ prompt }}"}]')
    assert [run.ask(model, "a"), run.ask(model, "{% if %}")] == ["007", "{{ 7 * 7 }} {% if %}"]
    assert run.summary.unknown_cost_calls == 2


def test_luck_is_new_in_every_run(new_run):
    first, second = tosses(new_run(), COIN), tosses(new_run(), COIN)
    assert first != second
    assert set(first) == {"H", "T"}


def test_a_seed_repeats_the_luck_of_an_attempt(new_run):
    first, again, other = (tosses(new_run(attempt=attempt), f"seed: 1\n{COIN}") for attempt in (1, 1, 2))
    assert first == again != other
    assert 20 < first.count("H") < 44


def test_its_latency_is_the_runs_own_time(new_run):
    run = new_run(seconds=0.05)
    with pytest.raises(TimedOut):
        run.ask(run.stand_in("seconds: 100\nreplies: [{say: late}]"))
    assert run.ledger[0]["failed"]


@pytest.mark.parametrize(
    ("script", "fix"),
    [
        ("replies: [{if: Goodbye, say: x}]", "no reply to `Hello`"),
        ("replies:\n- sey: x", "model.yaml:2: unknown key `replies.sey`. Did you mean `say`"),
        ("replies: [{match: '(', say: x}]", "not a regular expression"),
        ("replies: [{say: '{{ nothing }}'}]", "'nothing' is undefined"),
    ],
)
def test_a_faulty_script_cannot_run(script, fix, run):
    with pytest.raises(CannotRun, match=fix):
        run.ask(run.stand_in(script))


def test_a_missing_script_cannot_run(run):
    with pytest.raises(CannotRun, match=r"Cannot read .*gone\.yaml"):
        run.ask("scripted:gone.yaml")
