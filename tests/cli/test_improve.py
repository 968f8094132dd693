import json
import os
import signal

import pytest

from tests.engine.improve.loops import GOOD, lines_in, prepare, writes
from tests.support import wait_for


def fates(report):
    return [proposal["fate"] for round in report["rounds"] for proposal in round["proposals"]]


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL)])
def test_it_resumes_after_a_stop_or_a_kill_and_repeats_no_finished_work(number, status, project, outside):
    gate = 'case "$CLIMB_TASK" in 1*) [ -e "$OUT/go" ] || { touch "$OUT/waits"; sleep 60; };; esac'
    idea = 'echo call >> "$OUT/done"\n' + writes(f'{gate}; echo "$CLIMB_TASK" >> "$OUT/done"; answer')
    prepare(project, outside, [idea], jobs=1)
    with project.start("improve", "--json") as process:
        wait_for((outside / "waits").exists)
        assert "running in another process" in project.cli("resume", "last").stderr
        os.killpg(process.pid, number)
        printed, _ = process.communicate()
    assert process.returncode == status
    assert status != 130 or json.loads(printed)["ending"] == "interrupted"

    (outside / "go").touch()
    report = project.json("resume", "last", status=0)
    assert (fates(report), report["commits"]) == (["committed"], [project.head])
    assert sorted(lines_in(outside / "done")) == ["10 + 7", "2 + 3", "4 + 4", "call"]


def test_with_no_terminal_a_stray_proposal_is_printed_and_allowed_by_name(project, outside):
    prepare(
        project,
        outside,
        [GOOD + r"printf '\033[2J'"],
        mode="attended",
        auto=None,
        improve={"files": ["brief.sh"]},
    )
    asked = project.cli("improve")
    assert asked.returncode == 75
    assert "+answer" in asked.stdout
    assert "--allow 1.1" in asked.stdout
    assert "\033" not in asked.stdout + asked.stderr
    assert project.cli("resume", "last", "--allow", "1.9").returncode == 2
    assert fates(project.json("resume", asked.stdout.split()[1][:6], "--allow", "1.1", status=75)) == [
        "pending"
    ]
    assert project.cli("approve", "last").returncode == 0
    assert fates(project.json("resume", "last", status=0)) == ["committed"]


def test_with_no_proposer_it_says_how_to_name_one(project):
    done = project.versions().cli("improve")
    assert done.returncode == 2
    assert "improve: {agent: claude}" in done.stderr


def test_show_prints_a_loop_and_clean_keeps_its_climbs_until_it_has_ended(project, outside):
    prepare(project, outside, [writes("echo nope")], [GOOD], budget={"runs": 10})
    stopped = project.json("improve", status=4)
    assert fates(project.json("show", stopped["id"], status=0)) == fates(stopped)
    assert fates(stopped)[0] == "discarded"
    assert project.cli("clean").stdout.startswith("Removed 0 climbs")
    assert project.json("resume", "last", "--max-runs", 100, status=0)["spent"]["runs"] == 16
    assert project.cli("clean").stdout.startswith("Removed 2 climbs")
    assert not list(project.root.glob(".climb/*/*"))
