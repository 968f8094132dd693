import pytest

from climbtui.workflow.context import Question, Reply


@pytest.mark.parametrize(
    ("answer", "status", "output"),
    [(Reply(True), "pass", "sent\n"), (Reply(False), "fail", "draft\n"), (None, "paused", "draft\n")],
)
def test_only_a_yes_goes_on_and_the_question_is_always_recorded(checkout, answer, status, output):
    steps = """
        - {name: write, run: echo draft}
        - {name: ok, approval: "Send {{ task }}?"}
        - {name: send, run: echo sent}
    """
    ran = checkout.run(steps, answer=answer)
    assert (ran.ending.status, ran.ending.output) == (status, output)
    assert ran.questions == [Question("ok", "Send {{ task }}?", "Send the task?", "draft\n")]
    assert ran.labels() == {("approval", "w/ok: ok: Send {{ task }}?")}


def test_the_same_work_reads_the_same_in_every_checkout(checkout):
    ran = checkout.run("- {name: where, run: pwd}\n- {name: ok, approval: Go}")
    assert ran.questions[0].about == "<worktree>\n"
