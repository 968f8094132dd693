"""Two versions of a workflow file are run, and their records are judged as a climb judges them."""

import pytest

from climbtui.records.events import typed
from climbtui.records.labels import protections_in
from climbtui.verdict.protections import Ledger

WORK = "- {name: work, run: echo}\n"
T, L = "test t = fails", "test l"  # t fails, so that an `all` never reaches l


def judged(checkout, before, after, settings=(None, None), changed=("w.yaml",)):
    runs = [
        checkout.run(steps, settings=values) for steps, values in zip((before, after), settings, strict=True)
    ]
    ledger = Ledger(["the task"], changed, "")
    ledger.add(0, 1, *(ran.summary.coverage() for ran in runs))
    ledger.count(0, 1)
    return ledger


def lost(ledger):
    return {(missing.kind, missing.label) for missing in ledger.missing}


def step(keys):
    return f"{WORK}- {{name: s, {keys}}}\n"


def until(condition):
    return step(f"loop: {{max: 1, steps: [{{name: b, run: echo}}], until: {condition}}}")


def loop(inner, outer=""):
    return step(f"loop: {{steps: [{{name: c, check: {L}{inner}}}], until: always}}{outer}")


def panel(seats, keys=""):
    return step(f"review: {{prompt: fine, panel: [{seats}]{keys}}}")


@pytest.mark.parametrize(
    ("condition", "names"),
    [
        (T, {f"({T})", f"requires ({T})"}),
        (f"{{all: [{T}]}}", {f"({T})", f"requires ({T})"}),
        (f"{{all: [{T}, {L}]}}", {f"({T})", f"requires ({T})", f"requires ({L})"}),
        (f"{{any: [{T}, {L}]}}", {f"({T})", f"({L})", f"requires any(({T}), ({L}))"}),
        (f"{{any: [always, {T}]}}", {f"requires any(other, ({T}))"}),
    ],
)
def test_the_names_of_a_check(checkout, condition, names):
    assert checkout.run(until(condition)).labels() == {("check", f"w/s: until {name}") for name in names}


REFUSED = {
    "other arguments": (until(T), until(f"{T}2"), "check", f"w/s: until ({T})"),
    "all(t) to any(always, t)": (
        until(f"{{all: [{T}]}}"),
        until(f"{{any: [always, {T}]}}"),
        "check",
        f"w/s: until requires ({T})",
    ),
    "all to any": (
        until(f"{{all: [{T}, {L}]}}"),
        until(f"{{any: [{T}, {L}]}}"),
        "check",
        f"w/s: until requires ({L})",
    ),
    "t to any(t, always)": (
        until(T),
        until(f"{{any: [{T}, always]}}"),
        "check",
        f"w/s: until requires ({T})",
    ),
    "t to not(t)": (until(T), until(f"{{not: {T}}}"), "check", f"w/s: until requires ({T})"),
    "a command never reached": (
        until(f"{{all: [{T}, {L}]}}"),
        until(T),
        "check",
        f"w/s: until requires ({L})",
    ),
    "a check made plain work": (step(f"check: {L}"), step(f"run: {L}"), "check", f"w/s: s ({L})"),
    "a check behind a failure": (
        f"- {{name: x, run: 'false'}}\n{step(f'check: {L}')}",
        "- {name: x, run: 'false'}",
        "check",
        f"w/s: s ({L})",
    ),
    "the second reviewer on one model": (panel("{}, {}"), panel("{}"), "reviewer", "w/s: s/reviewer-2"),
    "an idle judge": (
        panel("{}", ", send_back: work, judge: {}"),
        panel("{}", ", send_back: work"),
        "judge",
        "w: s",
    ),
    "a model for a person": (panel("{person: Good}"), panel("{}"), "approval", "w/s: s: Good"),
    "a review": (step("review: fine"), WORK, "review", "w/s: s"),
    "a loop's review": (until("always, review: fine"), until("always"), "review", "w/s"),
    "a goal check": (step("goal: {}"), WORK, "goal check", "w/s: s"),
    "a reworded question": (
        step("approval: Send it"),
        step("approval: Is it Monday"),
        "approval",
        "w/s: s: Send it",
    ),
    "a step that looks like an approval": (
        step("approval: Send it"),
        step("ask: Send it"),
        "approval",
        "w/s: s: Send it",
    ),
    "one of two steps with one name": (
        loop("") + f"- {{name: c, check: {L}}}",
        loop(""),
        "check",
        f"w/c: c ({L})",
    ),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_dropped_protection_is_refused(checkout, case):
    before, after, *protection = REFUSED[case]
    assert tuple(protection) in lost(judged(checkout, before, after))
    assert not judged(checkout, before, before).refuses


CHECK = f"check: {L}"
WEAKENED = {
    "optional": (step(CHECK), step(f"{CHECK}, optional: true"), "makes it optional"),
    "a new when": (step(CHECK), step(f"{CHECK}, when: 'true'"), "when `(true)`"),
    "a when that runs nothing": (step(CHECK), step(f"{CHECK}, when: {{not: always}}"), "when `not(always)`"),
    "another when": (step(f"{CHECK}, when: {L}"), step(f"{CHECK}, when: {T}"), f"when `({T})`"),
    "another folder": (step(CHECK), step(f"{CHECK}, cwd: .git"), "in `.git`"),
    "another environment": (step(f"{CHECK}, env: {{A: 1}}"), step(f"{CHECK}, env: {{A: 2}}"), "`A=2`"),
    "a lower pass mark": (panel("{}, {}"), panel("{}, {}", ", pass_mark: 1"), "needs 1 to pass"),
    "an optional review": (step("review: fine"), step("review: fine, optional: true"), "makes it optional"),
    "an optional goal": (step("goal: {}"), step("goal: {}, optional: true"), "makes it optional"),
    "an optional approval": (step("approval: Go"), step("approval: Go, optional: true"), "makes it optional"),
    "an optional loop": (loop(""), loop("", ", optional: true"), "makes it optional"),
    "a loop's when": (loop(""), loop("", f", when: {T}"), f"when `({T})`"),
    "a loop's folder": (loop(""), loop("", ", cwd: .git"), "in `.git`"),
    "a loop's environment": (loop(""), loop("", ", env: {A: 1}"), "`A=1`"),
    "the environment of a loop's when alone": (
        loop(", env: {A: 1}", f", when: {L}, env: {{A: 1}}"),
        loop(", env: {A: 1}", f", when: {L}, env: {{A: 2}}"),
        "with A=2",
    ),
    "an optional nested file": (
        step("workflow: i.yaml"),
        step("workflow: i.yaml, optional: true"),
        "optional",
    ),
    "a nested file's when": (step("workflow: i.yaml"), step(f"workflow: i.yaml, when: {T}"), f"when `({T})`"),
}


@pytest.mark.parametrize("case", WEAKENED)
def test_weaker_terms_are_refused(checkout, case):
    checkout.write({"i.yaml": "name: i\nsteps: [{name: r, review: fine}]"})
    before, after, words = WEAKENED[case]
    assert any(words in missing.candidate for missing in judged(checkout, before, after).missing)
    assert not judged(checkout, after, after).refuses


@pytest.mark.parametrize(
    "keys",
    [
        "check: 'test {{ settings.a.n }}'",
        "check: 'test {{ settings.a[\"n\"] }}{{ task }}'",
        "check: 'test {{ settings[\"a\" | lower].n }}'",
        "check: [test, '{% set s = settings %}{{ s.a.n }}']",
        "check: [test, '{{ settings.get(\"a\").n }}']",
        "check: [sh, -c, 'test {{ settings.a.n }}']",
        "check: 'true', when: 'test {{ settings.a.n }}'",
        "check: 'true', env: {N: '{{ settings.a.n }}'}",
        "check: 'true', cwd: '{{ \".\" if settings.a.n == 2 else \".git\" }}'",
        "review: fine, when: 'test {{ settings.a.n }}'",
        "review: {prompt: fine, panel: [{}, {}], pass_mark: '{{ settings.a.n }}'}",
        "approval: 'Spend {{ settings.a.n }}'",
    ],
)
def test_a_setting_cannot_weaken_a_protection(checkout, keys):
    settings = ({"a": {"n": 2}}, {"a": {"n": 1}})
    assert judged(checkout, step(keys), step(keys), settings, ["settings.json"]).refuses


LIMIT = "'test {{ settings.limit }}'"
NOT_REFUSED = {
    "all(t) to t": (until(f"{{all: [{T}]}}"), until(T)),
    "a command added to an all": (until(f"{{all: [{T}]}}"), until(f"{{all: [{T}, {L}]}}")),
    "a command with a setting added": (step(CHECK), step(f"check: {{all: [{LIMIT}, {L}]}}")),
    "a command added beside an any": (
        until(f"{{any: [{T}, {L}]}}"),
        until(f"{{all: ['true', {{any: [{T}, {L}]}}]}}"),
    ),
    "a reviewer added": (panel("{}"), panel("{}, {name: new}")),
    "a lone reviewer made a panel": (step("review: fine"), panel("{}, {}")),
    "a higher pass mark": (panel("{}, {}", ", pass_mark: 1"), panel("{}, {}")),
    "a check made required": (step(f"{CHECK}, optional: true"), step(CHECK)),
    "a when removed": (step(f"{CHECK}, when: {LIMIT}"), step(CHECK)),
    "a command rewritten as a list": (step(CHECK), step("check: [test, l]")),
    "other work": (step(CHECK), step(CHECK).replace("run: echo", "ask: Write")),
    "a setting of the work": (*[step(f"check: {LIMIT}").replace("echo", "'echo {{ settings.tone }}'")] * 2,),
}


@pytest.mark.parametrize("case", NOT_REFUSED)
def test_what_loses_nothing(checkout, case):
    ledger = judged(checkout, *NOT_REFUSED[case], ({"limit": 1, "tone": "a"}, {"limit": 1, "tone": "b"}))
    assert (ledger.missing, ledger.needs_person()) == ([], [])


@pytest.mark.parametrize(
    "keys",
    [
        "review: 'Be {{ settings.v }}'",
        "review: {prompt_file: '{{ settings.v }}.md'}",
        "review: {prompt: fine, model: {name: 'scripted:model.yaml', extra: {v: '{{ settings.v }}'}}}",
        "review: {prompt: fine, send_back: work, judge: 'Be {{ settings.v }}'}",
        "goal: 'Be {{ settings.v }}'",
        "workflow: i.yaml",
    ],
)
def test_another_prompt_or_model_for_a_grader_goes_to_a_person(checkout, keys):
    checkout.write({"strict.md": "Be strict", "kind.md": "Be kind"})
    checkout.write(
        {"i.yaml": "name: i\nmodel: 'scripted:{{ settings.v }}/../model.yaml'\nsteps: [{name: g, goal: {}}]"}
    )
    checkout.write({"strict/.keep": "", "kind/.keep": ""})
    ledger = judged(checkout, step(keys), step(keys), ({"v": "strict"}, {"v": "kind"}))
    assert not ledger.refuses
    assert "alters the prompt or model" in ledger.needs_person()[0]


def test_a_failure_before_the_check_is_excused_but_a_person_decides(checkout):
    ledger = judged(checkout, step(CHECK), step(CHECK).replace("echo", "'false'"))
    assert not ledger.refuses
    assert "no candidate run did" in ledger.needs_person()[0]


def test_a_script_named_by_a_setting_is_known_to_be_the_checks(checkout):
    checkout.write({"ci/grade.sh": ""})
    steps = step("check: 'sh {{ settings.script }} {{ task }}', cwd: '{{ settings.folder }}'")
    settings = [{"script": "grade.sh", "folder": "ci"}] * 2
    assert (
        judged(checkout, steps, steps, settings, ["ci/grade.sh"]).missing[0].candidate == "edits the script"
    )


def test_a_skip_does_not_excuse_a_dropped_protection(checkout):
    ledger = judged(checkout, step(f"{CHECK}, when: {T}"), step(f"run: {L}, when: {T}"))
    assert ("check", f"w/s: s ({L})") in lost(ledger)


def test_new_reviewers_cannot_outvote_a_panel_that_had_to_agree(checkout):
    larger = panel("{}, {}, {}", ", pass_mark: 2")
    assert judged(checkout, panel("{}, {}"), larger).missing[0].baseline == "needs all to pass"
    ledger = judged(checkout, panel("{}, {}", ", pass_mark: 2"), larger)
    assert not ledger.refuses
    assert ledger.needs_person() == ["More reviewers can be outvoted in the review `w/s: s`."]


@pytest.mark.parametrize("name", ["work", "renamed"])
def test_a_check_cannot_move_ahead_of_the_work(checkout, name):
    moved = f"- {{name: s, {CHECK}}}\n- {{name: {name}, run: echo}}"
    assert "runs it before" in judged(checkout, step(CHECK), moved).missing[0].candidate
    assert not judged(checkout, moved, step(CHECK)).refuses


def test_an_approval_cannot_move_behind_the_work(checkout):
    ledger = judged(checkout, f"- {{name: s, approval: Go}}\n{WORK}", step("approval: Go"))
    assert ledger.missing[0].candidate == "asks after `w/work`"


def test_new_work_after_a_review_goes_to_a_person(checkout):
    ledger = judged(checkout, step("review: fine"), step("review: fine") + "- {name: redo, run: echo}")
    assert not ledger.refuses
    assert "`w/redo` does work that the review" in ledger.needs_person()[0]


@pytest.mark.parametrize(
    ("keys", "refused"), [("review: fine", True), ("workflow: i.yaml", True), ("run: echo", False)]
)
def test_the_script_of_a_protections_when_cannot_be_edited(checkout, keys, refused):
    checkout.write({"gate.sh": "", "i.yaml": "name: i\nsteps: [{name: g, goal: {}}]"})
    steps = step(f"{keys}, when: sh gate.sh")
    assert judged(checkout, steps, steps, changed=["gate.sh"]).refuses == refused


def test_what_is_declared_is_what_runs(checkout):
    checkout.write({"i.yaml": "name: i\nsteps: [{name: g, goal: {}}, {name: a, approval: Go}]"})
    ran = checkout.run(
        until(f"{{all: [{L}, {{any: [{T}, 'true']}}]}}, review: {{person: Good, judge: {{}}}}")
        + f"- {{name: n, workflow: i.yaml, when: {L}}}\n- {{name: c, check: always}}\n"
        + "- {name: r, review: {prompt: fine, panel: [{}, {}], send_back: s, judge: {}}}"
    )
    declared = {
        shown.protection for event in ran.events[0]["events"] for shown in protections_in(typed(event))
    }
    assert declared == ran.summary.coverage().ran
    assert {p.kind for p in declared} == {"review", "reviewer", "check", "judge", "goal check", "approval"}
