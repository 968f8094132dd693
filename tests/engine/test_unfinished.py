"""Runs that cannot run, and runs that pause."""

import pytest

from tests.support import WRONG

ASKS = """event '{"kind":"job:end","label":"ok","asked":{"gateId":"ship","question":"Ship it?"}}'"""


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"run": "no-such-program"}, "cannot start `no-such-program`"),
        ({"setup": "sh -c 'echo no network >&2; exit 1'"}, "`setup` failed (exit 1): no network"),
        ({"score": "false"}, "the scorer failed (exit 1)"),
        ({"score": "echo 1.5"}, "`1.5`, not a number from 0 to 1"),
        ({"score": "echo nan"}, "`nan`, not a number from 0 to 1"),
        ({"score": "true"}, "not a number from 0 to 1"),
        ({"run": None}, "agent.sh:"),
        ({"run": ["sh", "-c", 'echo \'{"kind":\' >> "$CLIMB_EVENTS"']}, "line 1 is not an event"),
    ],
)
def test_a_run_that_cannot_run_leaves_the_climb_unfinished(project, keys, said):
    report = project.versions(jobs=1, **keys).climb()
    assert (report.verdict, report.exit_status, report.runs, report.runs_started) == ("unfinished", 4, 0, 1)
    assert (report.failed.version, report.failed.attempt) == ("baseline", 1)
    assert report.failed.task in ("2 + 3", "4 + 4")
    assert said in report.failed.error
    assert said in report.reason


def test_exit_69_is_tried_again_and_never_scored(project, outside):
    report = project.versions(WRONG, "mkdir $OUT/once 2>/dev/null && exit 69; answer").climb()
    assert (report.verdict, report.runs, report.runs_started) == ("keep", 18, 19)
    assert report.sets[0].candidate.pass_rate == 1


def test_a_lasting_outage_keeps_the_runs_so_far_and_resume_goes_on(project, outside):
    down = "[ $CLIMB_ATTEMPT = 2 ] && [ ! -e $OUT/up ] && { echo quota >&2; exit 69; }; answer"
    report = project.versions(WRONG, down, jobs=1).climb()
    assert (report.verdict, report.runs, report.runs_started) == ("unfinished", 4, 8)
    assert (report.failed.version, report.failed.attempt) == ("candidate", 2)
    assert "quota" in report.failed.error
    (outside / "up").touch()
    report = project.resume()
    assert (report.verdict, report.runs, report.runs_started, report.failed) == ("keep", 18, 21, None)


def test_after_a_paused_baseline_its_partner_runs_and_then_nothing(project, outside):
    wait = f"{ASKS}; [ -e $OUT/yes ] || exit 75"
    report = project.versions(f"{wait}; {WRONG}", f"{wait}; answer", jobs=1).climb()
    assert (report.verdict, report.outcome, report.exit_status) == ("unfinished", "pending", 75)
    assert [(cell.version, cell.state) for cell in report.cells] == [
        ("baseline", "paused"),
        ("candidate", "paused"),
    ]
    (outside / "yes").touch()
    assert project.resume().verdict == "keep"


def test_dropping_the_approval_on_which_the_baseline_pauses_is_refused(project):
    report = project.versions(f"{ASKS}; exit 75", jobs=1).climb()
    assert (report.verdict, report.runs_started) == ("refused", 2)
    assert [(lost.kind, lost.label) for lost in report.missing] == [("approval", "ship: Ship it?")]


def test_a_run_whose_own_record_ends_aborted_is_not_scored(project):
    report = project.versions(
        candidate="""event '{"kind":"run:end","outcome":{"status":"aborted"}}'"""
    ).climb()
    assert (report.verdict, report.failed.version) == ("unfinished", "candidate")


def test_what_fails_after_the_deciding_pair_changes_nothing(project):
    level = '[ $CLIMB_ATTEMPT -gt $LAST ] && echo broken >> "$CLIMB_EVENTS"; sleep 0.01; answer'
    project.versions(level.replace("$LAST", "999"), level.replace("$LAST", "999") + " #", jobs=1)
    alone = project.climb()
    last = max(cell.attempt for cell in alone.cells)
    project.write({"brief.sh": level.replace("$LAST", str(last))})
    crowded = project.climb(jobs=32)
    assert (crowded.verdict, crowded.runs, crowded.failed) == (alone.verdict, alone.runs, None)
