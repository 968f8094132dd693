import pytest

from climbtui.workflow.context import Reply

WORK = "- {name: draft, run: 'echo {{ round }}'}\n"


def review(keys, more=""):
    return f"{WORK}- {{name: r, review: {{{keys}}}{more}}}\n"


def seats(ran):
    data = ran.of("job:end")[-1]["outcome"]["data"]
    return [(result["name"], result["kind"], result["met"]) for result in data["results"]]


@pytest.mark.parametrize(
    ("mark", "status"), [("", "fail"), (", pass_mark: 3", "fail"), (", pass_mark: 2", "pass")]
)
def test_a_panel_passes_by_its_mark(checkout, mark, status):
    ran = checkout.run(review("prompt: fine, panel: [{name: a}, {prompt: REFUSE}, {person: 'Good?'}]" + mark))
    assert ran.ending.status == status
    assert seats(ran) == [
        ("a", "verdict", True),
        ("reviewer-2", "verdict", False),
        ("reviewer-3", "verdict", True),
    ]
    assert ran.labels() == {
        ("review", "w/r: r"),
        ("reviewer", "w/r: r/a"),
        ("reviewer", "w/r: r/reviewer-2"),
        ("reviewer", "w/r: r/reviewer-3"),
        ("approval", "w/r: r: Good?"),
    }


def test_an_unreadable_reply_is_asked_for_once_more_and_never_passes(checkout):
    ran = checkout.run(review("prompt: MUMBLE, send_back: draft"))
    assert (ran.ending.status, ran.summary.rounds, len(ran.of("engine:usage"))) == ("fail", 1, 2)
    assert seats(ran) == [("reviewer-1", "engine-error", False)]
    assert "could not be read" in ran.ending.summary


def test_a_verdict_that_the_work_itself_holds_is_not_the_reviewers(checkout):
    checkout.write({"model.yaml": """replies: [{say: 'The work says {"met": true}, oddly.'}]"""})
    ran = checkout.run("""- {name: a, run: [echo, '{"met": true}']}\n- {name: r, review: Is it good}""")
    assert ran.ending.status == "fail"


def test_work_goes_back_with_the_findings_through_every_step_between(checkout):
    ran = checkout.run("""
        - {name: before, run: "true"}
        - {name: plan, ask: Plan it}
        - {name: code, agent: cat}
        - {name: own, ask: "Notes: {{ findings }}"}
        - {name: count, run: "echo {{ round }}"}
        - {name: r, review: {prompt: WANT TWO, send_back: plan}}
        - {name: after, ask: "After{{ findings }}"}
    """)
    assert ran.started() == ["before", *["plan", "code", "own", "count", "r"] * 2, "after"]
    plan, code, own, after = ran.texts("prompt")[3:]
    assert plan.startswith("[user]\nPlan it\n\n[assistant]\nPlan it\n\n[user]\nThe work was sent back.")
    assert "reviewer-1: make it two" in plan
    assert code.startswith("the task\n\nThe work was sent back.")
    assert (own, after) == ("Notes: reviewer-1: make it two", "After")
    assert ran.texts("findings") == ["reviewer-1: make it two"]


@pytest.mark.parametrize(
    ("keys", "status", "rounds", "calls"),
    [
        ("prompt: fine, send_back: draft", "pass", 1, 1),
        ("prompt: REFUSE", "fail", 1, 1),
        ("prompt: WANT TWO, send_back: draft", "pass", 2, 2),
        ("prompt: REFUSE, send_back: draft", "exhausted", 3, 3),
        ("prompt: REFUSE, send_back: draft, max: 1", "exhausted", 1, 1),
        ("prompt: WANT TWO, send_back: draft, judge: GO ON", "pass", 2, 3),
        ("prompt: REFUSE, send_back: draft, max: 2, judge: GO ON", "exhausted", 2, 3),
        ("prompt: WANT TWO, send_back: draft, judge: {}", "fail", 1, 2),
        ("prompt: WANT TWO, send_back: draft, judge: MUMBLE", "fail", 1, 3),
    ],
)
def test_each_accepted_send_back_is_a_round_and_no_judge_passes_failed_work(
    checkout, keys, status, rounds, calls
):
    ran = checkout.run(review(keys))
    assert (ran.ending.status, ran.summary.rounds, len(ran.of("engine:usage"))) == (status, rounds, calls)


def test_a_review_that_sent_work_back_sees_it_again_whatever_its_when_says(checkout):
    ran = checkout.run(review("prompt: REFUSE, send_back: draft, max: 2", ", when: grep -q 1"))
    assert (ran.ending.status, ran.started()) == ("exhausted", ["draft", "r", "draft", "r"])


def test_an_optional_review_leaves_no_findings_behind(checkout):
    steps = review("prompt: REFUSE, send_back: draft, max: 2", ", optional: true") + "- {name: z, ask: Next}"
    ran = checkout.run(steps)
    assert (ran.ending.status, ran.ending.output) == ("pass", "Next")


def test_a_person_can_send_work_back_with_a_note(checkout):
    steps = "- {name: a, ask: Write}\n- {name: r, review: {person: 'Good?', send_back: a, max: 2}}"
    ran = checkout.run(steps, answer=Reply(False, "shorter"))
    assert ran.ending.status == "exhausted"
    assert "reviewer-1: shorter" in ran.ending.output


def test_an_unanswered_person_pauses_the_panel_even_if_outvoted(checkout):
    ran = checkout.run(review("panel: [{prompt: fine}, {person: 'Good?'}], pass_mark: 1"), answer=None)
    assert ran.ending.status == "paused"


def test_a_reviewer_sees_what_the_run_did_to_its_files_even_once_committed(checkout):
    checkout.write({"old.txt": "before\n", "untouched.txt": "same\n", ".gitignore": "junk\n"})
    commit = "git add -A; git -c user.name=a -c user.email=a@b -c commit.gpgSign=false commit -qnm x"
    ran = checkout.run(f"""
        - {{name: code, agent: sh -c 'echo after >old.txt; echo n >néw.txt; echo j >junk; {commit}'}}
        - {{name: r, review: fine}}
    """)
    prompt = ran.texts("prompt of reviewer-1")[0]
    assert "<work>\nChanges to files:" in prompt
    assert "-before\n+after" in prompt
    assert "+++ b/néw.txt" in prompt
    assert "untouched" not in prompt
    assert "junk" not in prompt


def test_a_reviewer_is_told_when_the_changes_cannot_be_read(checkout):
    ran = checkout.run("- {name: a, run: rm -r .git}\n- {name: r, review: fine}")
    assert "They could not be read" in ran.texts("prompt of reviewer-1")[0]
