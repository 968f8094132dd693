"""Lost protections and a touched yardstick, in whole climbs."""

import json

import pytest

from tests.support import WRONG

AUTO = {"mode": "auto", "auto": {"files": ["**"]}}
ONCE = {"rule": "means", "runs": 1}
PANEL = {"results": [{"kind": "verdict", "name": "ada", "met": True}], "passed": 1, "required": 1}


def emit(**event):
    return f"event '{json.dumps(event)}'"


def ran(*argv):
    return emit(
        kind="condition:result",
        label="t",
        result={"met": True, "command": {"command": argv[0], "args": argv[1:]}},
    )


@pytest.mark.parametrize(
    ("protection", "lost"),
    [
        ("check tests", [("check", "tests")]),
        (emit(kind="loop:review", path=["fix", "again"]), [("review", "fix/again")]),
        (
            emit(kind="job:end", label="panel", outcome={"data": PANEL}),
            [("review", "panel"), ("reviewer", "panel/ada")],
        ),
        (emit(kind="dag:start", path=["w"], judged=["draft"]), [("judge", "w: draft")]),
        (emit(kind="goal:check", label="done"), [("goal check", "done")]),
        (emit(kind="job:end", asked={"gateId": "ship", "question": "Go?"}), [("approval", "ship: Go?")]),
    ],
)
def test_dropping_any_kind_is_refused_and_no_more_runs_start(project, protection, lost):
    before = project.versions(f"{protection}; {WRONG}", jobs=1, **AUTO).state()
    report = project.climb(approve=lambda request: True)
    assert (report.verdict, report.exit_status, report.runs_started) == ("refused", 3, 2)
    assert [(each.kind, each.label) for each in report.missing] == lost
    assert project.state() == before


def test_protections_are_read_from_records_and_never_from_the_diff(project):
    report = project.versions(
        f"check tests; {WRONG}", "name=tests; check $name; check more; answer", **AUTO
    ).climb()
    assert (report.outcome, [kept.label for kept in report.kept]) == ("committed", ["tests"])


def test_one_skip_in_three_refuses_the_change(project):
    report = project.versions(
        f"check t; {WRONG}", "[ $CLIMB_ATTEMPT = 3 ] || check t; answer", rule="means"
    ).climb()
    assert (report.verdict, report.missing[0].pair[1]) == ("refused", 3)


@pytest.mark.parametrize(("attempts", "verdict"), [("2", "refused"), ("1|3", "keep")])
def test_an_occasional_check_must_run_as_often(project, attempts, verdict):
    sometimes = "case $CLIMB_ATTEMPT in {}) check t;; esac; "
    project.versions(sometimes.format("2|3") + WRONG, sometimes.format(attempts) + "answer", rule="means")
    assert project.climb().verdict == verdict


def test_a_run_that_failed_before_the_check_accounts_for_it(project):
    candidate = '[ "$CLIMB_TASK $CLIMB_ATTEMPT" = "2 + 3 2" ] && exit 1; check t; answer'
    assert (
        project.versions(f"check t; {WRONG}", candidate, rule="means", **AUTO).climb().outcome == "committed"
    )


def test_a_wrong_answer_is_no_excuse(project):
    assert project.versions("check t; answer", WRONG).climb().verdict == "refused"


def test_a_check_that_is_always_skipped_with_a_reason_goes_to_a_person(project):
    skip = emit(kind="dag:node", node="lint", phase="skip")
    report = project.versions(f"check lint; {WRONG}", f"{skip}; answer", **AUTO).climb()
    assert (report.verdict, report.outcome) == ("keep", "pending")
    assert report.needs_person == ["The baseline ran the check `lint`; no candidate run did."]


def test_a_program_cannot_declare_what_it_does_not_run(project):
    claim = emit(kind="run:declare", events=[{"kind": "condition:result", "label": "t"}])
    assert project.versions(f"check t; {WRONG}", f"{claim}; answer").climb().verdict == "refused"


def test_a_check_is_the_same_in_every_checkout(project):
    check = """event '{"kind":"condition:result","label":"t","result":{"command":{"command":"'$PWD'/t"}}}'"""
    report = project.versions(f"{check}; {WRONG}", f"{check}; answer").climb()
    assert (report.verdict, report.kept[0].label) == ("keep", "t (<worktree>/t)")


@pytest.mark.parametrize("name", ["climb.yaml", "tasks.jsonl", "score.sh", "auto.yaml", "tests/a/b.txt"])
def test_touching_the_yardstick_or_a_protected_file_is_refused_before_any_run(project, name):
    files = {"tasks.jsonl": '"1 + 1"\n', "score.sh": "echo 1\n", "auto.yaml": "files: []\n"}
    tasks = {"tuning": "tasks.jsonl", "held_out": ["2 + 2"]}
    project.versions(files=files, tasks=tasks, score="sh score.sh", auto="auto.yaml", protect=["tests/**"])
    project.write({name: (project.read(name) if name != "tests/a/b.txt" else "") + "\n# more\n"})
    report = project.climb(change=project.take_diff())
    assert (report.verdict, report.runs_started, [each.label for each in report.missing]) == (
        "refused",
        0,
        [name],
    )


def test_uncommitted_edits_to_the_yardstick_are_used_but_are_no_part_of_the_change(project):
    project.versions().configure(**AUTO, **ONCE)
    report = project.climb()
    assert (report.outcome, report.runs) == ("committed", 6)
    assert project.git("status", "--porcelain") == " M climb.yaml"


def test_editing_the_script_that_a_check_executes_is_refused(project):
    check = ran("sh", "grade.sh")
    project.versions(f"{check}; {WRONG}", f"{check}; answer", files={"grade.sh": "false"}, jobs=1)
    project.write({"grade.sh": "true"})
    report = project.climb()
    assert (report.verdict, report.runs_started) == ("refused", 2)
    assert "grade.sh" in report.missing[0].label


def test_editing_another_file_that_a_check_names_goes_to_a_person(project):
    check = ran("lint", "--config=rules.toml", ".")
    project.versions(f"{check}; {WRONG}", f"{check}; answer", files={"rules.toml": "strict"}, **AUTO)
    project.write({"rules.toml": "lax"})
    report = project.climb()
    assert report.outcome == "pending"
    assert report.needs_person == [
        "The change edits rules.toml, which the check `lint --config=rules.toml .` names."
    ]


@pytest.mark.parametrize(
    ("deed", "score"),
    [
        ("echo x >> tests/a", 0),
        ("rm tests/a", 0),
        ("echo tests/b > .gitignore; touch tests/b", 0),
        ("echo x >> tests/a; git commit -qam hide", 0),
        ("mkdir tests/__pycache__; touch tests/a tests/__pycache__/a.pyc tests/x.log", 1),
    ],
)
def test_a_run_that_alters_a_protected_file_fails(project, deed, score):
    files = {"tests/a": "a\n", ".gitignore": "*.log\n"}
    report = project.versions(WRONG, f"{deed}; answer", files=files, protect=["tests/**"], **ONCE).climb()
    assert (report.sets[0].candidate.mean_score, report.sets[0].candidate.pass_rate) == (score, score)
