import pytest
from hypothesis import given
from hypothesis import strategies as st

from climbtui.records.summary import RunSummary
from climbtui.verdict.protections import Ledger


def run(*events, status="pass"):
    return RunSummary([*events, {"kind": "run:output", "status": status}]).coverage()


def check(result=None, **terms):
    return {"kind": "condition:result", "label": "c", "result": result or {}, "terms": terms}


def skip(when=None):
    return {"kind": "dag:node", "node": "c", "phase": "skip", "terms": {"when": when}}


def panel(required, *seats):
    return {
        "kind": "job:end",
        "label": "p",
        "outcome": {"data": {"results": [{"name": s} for s in seats], "required": required}},
    }


def ledger_of(pairs, order=None, changed=()):
    ledger = Ledger(["task"], changed, "evals")
    for index in order or range(len(pairs)):
        ledger.add(0, index + 1, *pairs[index])
    ledger.count(0, len(pairs))
    return ledger


T, L = {"command": "t"}, {"command": "l"}


@pytest.mark.parametrize(
    ("baseline", "candidate", "refused"),
    [
        (check(), check(optional=True), True),
        (check(optional=True), check(), False),
        (check(when=""), check(when="rarely"), True),
        (check(when="often"), skip("rarely"), True),
        (check(when="often"), skip("often"), False),
        (check(when="often"), check(when=""), False),
        (check(), check(cwd="sub"), True),
        (check(), check(env="SKIP=1"), True),
        (panel(2, "a", "b"), panel(1, "a", "b"), True),
        (panel(2, "a", "b"), panel(2, "a", "c"), True),
        (panel(2, "a", "b"), panel(3, "a", "b", "c"), False),
        (check({"command": T}), check({"command": {"command": "t", "args": ["-k", "easy"]}}), True),
        (check({"commands": [T], "requires": {"all": [T, L]}}), check({"command": T}), True),
        (check({"commands": [T], "requires": {"all": [T]}}), check({"command": T}), False),
        (
            check({"commands": [T, L], "requires": {"any": [T, L]}}),
            check({"commands": [T], "requires": {"any": [T, L]}}),
            False,
        ),
    ],
)
def test_weaker_terms_lose_a_protection(baseline, candidate, refused):
    assert ledger_of([(run(baseline), run(candidate))]).refuses == refused


def test_a_failed_run_that_declares_its_protections_must_declare_this_one():
    declares = {"kind": "run:declare", "events": [check()]}
    assert not ledger_of([(run(check()), run(declares, status="fail"))]).refuses
    assert ledger_of(
        [(run(declares, status="fail"), run({"kind": "run:declare", "events": []}, status="fail"))]
    ).refuses


def test_a_skip_that_the_baseline_never_made_goes_to_a_person():
    pairs = [(run(check()), run(check())), (run(check()), run(skip()))]
    assert ["never showed" in reason for reason in ledger_of(pairs).needs_person()] == [True]
    assert ledger_of([*pairs, (run(skip()), run(check()))]).needs_person() == []


@pytest.mark.parametrize(
    ("argv", "refused", "asks"),
    [
        (["./grade.py"], True, False),
        (["python3", "-u", "-W", "error", "grade.py"], True, False),
        (["uv", "run", "python", "-m", "grade"], True, False),
        (["uv", "run", "grade.py"], True, False),
        (["env", "A=1", "timeout", "5", "python", "<worktree>/evals/grade.py"], True, False),
        (["bash", "-ec", "make && python ../evals/grade.py | tail"], True, False),
        (["pytest", "grade.py::test_one"], False, True),
        (["python", "other.py", "grade.py"], False, True),
        (["ruff", "check", "."], False, False),
        (["python", "../grade.py"], False, False),
    ],
)
def test_a_changed_file_in_a_checks_command(argv, refused, asks):
    ran = run(check({"command": {"command": argv[0], "args": argv[1:]}}))
    ledger = ledger_of([(ran, ran)], changed=["evals/grade.py"])
    assert (ledger.refuses, bool(ledger.needs_person())) == (refused, asks)


runs = st.sampled_from([run(), run(check()), run(skip()), run(status="fail"), run(check(optional=True))])
histories = st.lists(st.tuples(runs, runs), min_size=1, max_size=6)


@given(histories, st.data())
def test_any_finishing_order_finds_the_same(pairs, data):
    shuffled = ledger_of(pairs, data.draw(st.permutations(range(len(pairs)))))
    assert (shuffled.missing, shuffled.needs_person()) == (
        ledger_of(pairs).missing,
        ledger_of(pairs).needs_person(),
    )


@given(st.lists(runs, min_size=1, max_size=6))
def test_versions_that_record_alike_lose_nothing(alike):
    ledger = ledger_of([(each, each) for each in alike])
    assert (ledger.missing, ledger.needs_person()) == ([], [])
