import pytest

from climbtui.engine.answer import approve, reject
from climbtui.engine.improve.loop import answer_proposals
from climbtui.store.climbs import Store
from tests.engine.improve.loops import (
    GOOD,
    USELESS,
    fates,
    improved,
    last_loop,
    lines_in,
    prepare,
    resumed,
    writes,
)

TWO_FILES = {
    "baseline": '. ./a.sh; . ./b.sh; case "$CLIMB_TASK" in 2*) $A;; 4*) $B;; *) answer;; esac',
    "files": {"a.sh": "A=echo\n", "b.sh": "B=echo\n"},
    "auto": {"files": ["a.sh", "b.sh"]},
}
MEND_A, MEND_B = writes("A=answer", "a.sh"), writes("B=answer", "b.sh")
STRAY = "echo 'touch \"$OUT/ran\"' >> agent.sh\n" + GOOD


def climb_of(project, report, label):
    return Store(project.root).find(next(p.climb.id for p in report.proposals if p.label == label))


def test_a_second_winner_is_measured_again_on_the_first_and_can_be_reverted_alone(project, outside):
    start = prepare(project, outside, [MEND_A, MEND_B], ["", ""], **TWO_FILES)
    report = improved(project)
    assert fates(report) == {
        "1.1": "committed",
        "1.2": "outdone",
        "2.1": "committed",
        "2.2": "empty",
        "2.3": "empty",
    }
    assert project.git("rev-list", "--reverse", f"{start}..").split() == report.commits
    assert climb_of(project, report, "2.1").manifest().base == report.commits[0]
    project.git("revert", "--no-edit", report.commits[0])
    assert (project.read("a.sh"), project.read("b.sh")) == ("A=echo\n", "B=answer\n")


def test_the_greater_gain_is_the_one_committed(project, outside):
    prepare(project, outside, [writes('[ "${CLIMB_TASK%4}" = "$CLIMB_TASK" ] && answer'), GOOD])
    assert fates(improved(project)) == {"1.1": "outdone", "1.2": "committed"}
    assert project.read("brief.sh") == "answer\n"


SLOW_TO_PROVE = writes("sleep 0.2; [ $((CLIMB_ATTEMPT % 3)) != 0 ] && answer")


def test_a_rival_runs_no_longer_than_the_winner_did(project, outside):
    prepare(project, outside, [SLOW_TO_PROVE, GOOD], rule="evidence", runs=None, jobs=2)
    report = improved(project)
    assert fates(report) == {"1.1": "outdone", "1.2": "committed"}
    assert report.proposals[0].climb.verdict == "unfinished"


def test_it_goes_on_if_a_person_rejects_the_winner(project, outside):
    prepare(project, outside, [SLOW_TO_PROVE, GOOD], rule="evidence", runs=None, jobs=4, mode="attended")
    waiting = improved(project)
    assert fates(waiting) == {"1.1": "unfinished", "1.2": "pending"}
    assert resumed(project).spent == waiting.spent
    project.cli("reject", waiting.proposals[1].climb.id)
    assert fates(resumed(project)) == {"1.1": "pending", "1.2": "rejected"}


def test_rounds_without_a_commit_end_it_and_more_rounds_keep_the_risk_within_one(project, outside):
    ideas = [[writes(f"echo no{number}")] for number in range(4)]
    start = prepare(project, outside, *ideas, improve={"rounds": 3})
    report = improved(project)
    assert (report.ending, len(report.rounds), report.exit_status) == ("patience", 2, 1)
    assert resumed(project).spent == report.spent
    assert resumed(project, rounds=3).ending == "rounds"
    report = resumed(project, rounds=4)
    shares = [climb.manifest().risk_share for climb in Store(project.root).climbs()]
    assert len(shares) == 4
    assert 0.9 < sum(shares) <= 1
    assert project.head == start


def test_nothing_is_proposed_when_no_run_fails(project, outside):
    prepare(project, outside, [USELESS], baseline="answer")
    report = improved(project)
    assert (report.ending, report.spent.proposer_calls, report.spent.runs) == ("solved", 0, 6)


def test_a_proposal_outside_auto_runs_only_once_allowed_and_is_never_committed_unasked(project, outside):
    start = prepare(project, outside, [STRAY])
    report = improved(project)
    assert (fates(report), report.exit_status) == ({"1.1": "unseen"}, 75)
    assert fates(resumed(project)) == {"1.1": "unseen"}
    assert not (outside / "ran").exists()
    assert Store(project.root).climbs() == []

    answer_proposals(last_loop(project), ["1.1"], [])
    report = resumed(project)
    assert (fates(report), report.exit_status) == ({"1.1": "deferred", "2.1": "pending"}, 75)
    assert (outside / "ran").exists()
    assert project.head == start


def test_in_attended_mode_a_person_sees_each_stray_and_each_keep(project, outside):
    start = prepare(project, outside, [STRAY, GOOD, writes("answer # too")], mode="attended")
    assert (improved(project).ending, Store(project.root).climbs()) == ("waiting", [])
    answer_proposals(last_loop(project), [], ["1.1"])
    report = resumed(project)
    assert (fates(report), report.exit_status) == ({"1.1": "skipped", "1.2": "pending", "1.3": "pending"}, 75)
    reject(climb_of(project, report, "1.2"))
    assert (resumed(project).ending, project.head) == ("waiting", start)
    approve(climb_of(project, report, "1.3"))
    report = resumed(project)
    assert (fates(report), report.exit_status) == (
        {"1.1": "skipped", "1.2": "rejected", "1.3": "committed"},
        0,
    )
    assert not (outside / "ran").exists()


def test_a_dry_run_commits_nothing(project, outside):
    prepare(project, outside, [GOOD])
    before = project.state()
    report = improved(project, dry_run=True)
    assert (fates(report), report.exit_status) == ({"1.1": "kept"}, 0)
    assert project.state() == before


def test_a_commit_that_a_hook_refuses_is_tried_again_with_no_new_run(project, outside):
    prepare(project, outside, [GOOD])
    project.hook("pre-commit", '[ -e "$OUT/mended" ]')
    failed = improved(project)
    assert (failed.ending, failed.exit_status) == ("failed", 4)
    (outside / "mended").touch()
    report = resumed(project)
    assert (report.commits, report.spent.runs) == ([project.head], failed.spent.runs)


def test_a_keep_is_measured_again_if_head_moves_and_never_lands_on_another_branch(project, outside):
    prepare(project, outside, [GOOD], [""], mode="attended")
    improved(project)
    project.git("switch", "-qc", "other")
    assert "Switch back" in resumed(project, mode="auto").reason
    project.git("switch", "-q", "main")
    moved = project.commit({"notes.txt": "mine"})
    assert fates(resumed(project)) == {"1.1": "deferred", "2.1": "committed", "2.2": "empty"}
    assert project.git("rev-parse", "HEAD^") == moved


@pytest.mark.parametrize("otherwise", ["echo 17", "echo 0"])
def test_learning_the_tuning_tasks_by_heart_is_not_committed(otherwise, project, outside):
    by_heart = f'case "$CLIMB_TASK" in "2 + 3") echo 5;; "4 + 4") echo 8;; *) {otherwise};; esac'
    start = prepare(project, outside, [writes(by_heart)], baseline=otherwise)
    report = improved(project)
    assert (fates(report), report.proposals[0].climb.verdict) == ({"1.1": "overfitted"}, "keep")
    assert (project.head, report.exit_status) == (start, 1)


def test_a_proposal_that_drops_a_check_is_refused(project, outside):
    prepare(project, outside, [GOOD], baseline="check lint; echo wrong")
    assert fates(improved(project)) == {"1.1": "refused"}


def test_a_proposal_whose_runs_cannot_be_made_does_not_hold_up_the_loop(project, outside):
    prepare(project, outside, [writes('event "not json"; answer')], [GOOD])
    assert fates(improved(project)) == {"1.1": "broken", "2.1": "committed"}


def test_a_failing_baseline_leaves_it_unfinished_before_the_proposer_is_paid(project, outside):
    baseline = 'echo run >> "$OUT/runs"; [ -e "$OUT/up" ] || event oops; echo wrong'
    prepare(project, outside, [GOOD], baseline=baseline)
    report = improved(project)
    assert (report.ending, report.spent.proposer_calls) == ("failed", 0)
    assert report.spent.runs == len(lines_in(outside / "runs"))
    (outside / "up").touch()
    assert fates(resumed(project)) == {"1.1": "committed"}
