import pytest

BODY = "steps: [{name: count, run: 'echo {{ round }}'}]"


@pytest.mark.parametrize(
    ("keys", "status", "rounds"),
    [
        ("until: always", "pass", 1),
        ("until: grep -q 3", "pass", 3),
        ("until: grep -q 3, max: 2", "exhausted", 2),
        ("until: 'false', max: 1", "exhausted", 1),
        ("review: WANT TWO", "pass", 2),
        ("until: grep -q 2, review: REFUSE", "exhausted", 3),
        ("review: {prompt: WANT TWO, judge: GO ON}", "pass", 2),
        ("review: {prompt: WANT TWO, judge: {}}", "fail", 1),
    ],
)
def test_each_iteration_after_the_first_is_a_round(checkout, keys, status, rounds):
    ran = checkout.run(f"- {{name: l, loop: {{{BODY}, {keys}}}}}")
    assert (ran.ending.status, ran.summary.rounds, ran.ending.output) == (status, rounds, f"{rounds}\n")
    assert ran.of("loop:end")[0]["outcome"]["status"] == status


def test_a_loop_entered_again_adds_no_round_for_its_first_iteration(checkout):
    ran = checkout.run(f"""
        - name: outer
          loop:
            steps: [{{name: inner, loop: {{{BODY}, until: "grep -q [24]"}}}}]
            until: grep -q 4
    """)
    assert (ran.ending.status, ran.summary.rounds, ran.ending.output) == ("pass", 4, "4\n")


def test_send_backs_and_iterations_add_up(checkout):
    ran = checkout.run(f"""
        - {{name: l, loop: {{{BODY}, until: "grep -q [24]"}}}}
        - {{name: r, review: {{prompt: REFUSE, send_back: l, max: 2}}}}
    """)
    assert (ran.summary.rounds, ran.ending.output) == (4, "4\n")


def test_the_next_round_gets_the_checks_output(checkout):
    ran = checkout.run("""
        - name: l
          loop:
            steps: [{name: code, agent: cat}]
            until: sh -c 'grep -q [F]AILED || { echo FAIL""ED test_sum; exit 1; }'
    """)
    assert (ran.ending.status, ran.summary.rounds) == ("pass", 2)
    assert ran.ending.output.endswith("FAILED test_sum")


def test_a_required_failure_in_the_body_ends_the_loop(checkout):
    ran = checkout.run("- {name: l, loop: {steps: [{name: c, check: 'false'}], until: always}}")
    assert (ran.ending.status, ran.ending.summary) == ("fail", "l: c: `false` exited 1")


def test_the_labels_of_a_loop(checkout):
    ran = checkout.run(
        f"- {{name: l, loop: {{{BODY}, until: 'true', review: {{prompt: fine, judge: {{}}}}}}}}"
    )
    assert ran.labels() == {
        ("check", "w/l: until (true)"),
        ("check", "w/l: until requires (true)"),
        ("review", "w/l"),
        ("review", "w/l: l"),
        ("reviewer", "w/l: l/reviewer-1"),
        ("judge", "w: l"),
    }
