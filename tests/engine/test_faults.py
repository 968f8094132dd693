"""Signals, kills, a full disk, neighbours and secrets."""

import os
import signal
import subprocess
import sys
from collections import Counter
from pathlib import Path

import psutil
import pytest

from climbtui.base.errors import BadInput
from climbtui.repo.area import sweep_areas
from tests.support import CLIMBTUI, WRONG, wait_for

# From its second attempt on, a run hangs until $OUT/go exists.
HANGS = (
    'echo "{} $CLIMB_TASK $CLIMB_ATTEMPT" >> $OUT/ran; if [ $CLIMB_ATTEMPT -gt 1 ] && [ ! -e $OUT/go ]; '
    "then pwd > $OUT/.$$; mv $OUT/.$$ $OUT/$$.pid; sleep 600; fi; {}"
)


def alive(pid):
    try:
        return psutil.Process(pid).status() != "zombie"
    except psutil.NoSuchProcess:
        return False


@pytest.fixture
def hanging(project, outside):
    """A climb in another process, with four runs finished and two that hang."""
    process = project.versions(HANGS.format("old", WRONG), HANGS.format("new", "answer"), jobs=2).start("run")
    wait_for(lambda: len(list(outside.glob("*.pid"))) == 2)
    yield process
    process.kill()
    process.communicate()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_a_signal_leaves_no_process_and_resume_repeats_no_finished_run(project, outside, hanging, number):
    before = project.state()
    os.killpg(hanging.pid, number)
    assert hanging.wait() == (-9 if number == signal.SIGKILL else 130)
    for file in outside.glob("*.pid"):
        wait_for(lambda file=file: not alive(int(file.stem)) and not Path(file.read_text().strip()).exists())
    report = project.json("show", "last", status=0)
    assert (report["verdict"], report["runs"], report["runs_started"]) == ("unfinished", 4, 6)
    (outside / "go").touch()
    report = project.resume()
    assert (report.verdict, report.runs, report.runs_started) == ("keep", 18, 20)
    starts = Counter((outside / "ran").read_text().splitlines())
    assert sorted(starts.values()) == [1] * 16 + [2] * 2
    assert {starts[run] for run in starts if run.endswith(" 1")} == {1}
    assert project.state() == before


@pytest.mark.parametrize("ending", ["kill -TERM $$", "exit 143"])
def test_a_run_that_the_same_signal_ends_is_not_scored(project, outside, ending):
    project.versions(candidate=f"if mkdir $OUT/once; then kill -TERM $PPID; {ending}; fi; answer", jobs=1)
    stopped = project.json("run", status=130)
    assert [cell[2:4] for cell in stopped["cells"]] == [["baseline", "fail"], ["candidate", "cancelled"]]
    assert project.resume().sets[0].candidate.pass_rate == 1


def test_a_running_climb_is_shown_live_and_can_be_neither_resumed_nor_answered_nor_cleaned(project, hanging):
    assert "Removed 0 climbs" in project.cli("clean").stdout
    assert " running " in project.cli("list").stdout
    assert [project.cli(command, "last").returncode for command in ("resume", "approve")] == [2, 2]
    assert hanging.poll() is None


def test_what_outlives_both_climbtui_and_its_warden_is_swept(project, outside, hanging):
    [warden] = [
        child for child in psutil.Process(hanging.pid).children() if "climbtui-warden" in child.cmdline()
    ]
    warden.kill()
    hanging.kill()
    hanging.wait()
    assert "1 folder of stale checkouts" in project.cli("clean").stdout
    assert not [
        file
        for file in outside.glob("*.pid")
        if alive(int(file.stem)) or Path(file.read_text().strip()).exists()
    ]
    assert sweep_areas() == 0


def test_resume_goes_on_with_its_own_yardstick_and_says_that_the_files_have_changed(project):
    project.versions(
        files={"score.sh": "grep -c '\"passed\": true'; true"}, score="sh score.sh", budget={"runs": 4}
    )
    first = project.climb()
    project.write({"score.sh": "echo 0", "brief.sh": WRONG})
    project.configure(tasks={"tuning": ["other"], "held_out": ["tasks"]})
    report = project.resume(max_runs=18)
    assert (report.verdict, report.evaluation_hash) == ("keep", first.evaluation_hash)
    assert report.notes[0].startswith("Changed on disk since the climb began: climb.yaml, score.sh.")


def test_resume_refuses_a_stored_yardstick_that_was_edited(project):
    project.versions(files={"score.sh": "echo 1"}, score="sh score.sh", budget={"runs": 2}).climb()
    (project.last.yardstick_folder / "score.sh").write_text("echo 0")
    with pytest.raises(BadInput, match=r"its copy of score\.sh has changed"):
        project.resume(max_runs=18)


def test_a_record_that_cannot_be_written_is_never_scored_and_resume_goes_on(project):
    """A limit on the size of a file fails a write part way, as a full disk does."""
    big = '[ $CLIMB_ATTEMPT = 2 ] && head -c 90000 /dev/zero | tr "\\0" " "; answer'
    project.versions(WRONG, big, jobs=1)
    done = subprocess.run(
        ["sh", "-c", 'ulimit -f 80; exec "$@"', "sh", *CLIMBTUI, "run"],
        cwd=project.root,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 4
    assert "UNFINISHED: [Errno 27] File too large" in done.stdout
    report = project.resume()
    assert (report.verdict, report.runs, report.runs_started, report.sets[0].candidate.pass_rate) == (
        "keep",
        18,
        19,
        1,
    )


def test_two_climbs_at_once_in_one_repository(project):
    project.versions(mode="auto", auto={"files": ["brief.sh"]}).hook("pre-commit", "sleep 0.5")
    project.write({"x.diff": project.take_diff()})
    both = [project.start("run", "x.diff", "--dry-run"), project.start("run", "x.diff", "--mode", "attended")]
    assert [process.communicate() and process.returncode for process in both] == [0, 75]
    assert project.cli("list").stdout.count(" keep ") == 2


SECRETS = {"MY_API_KEY": "sk-live-0123456789", "DATABASE_URL": "postgres://me:hunter2hunter2@localhost/db"}


def test_no_secret_reaches_a_record_a_report_or_a_commit(project):
    leak = 'env >&2; env > leaked; check "$FILE_TOKEN"; event "{\\"kind\\":\\"log\\",\\"$MY_API_KEY\\":1}"'
    files = {".gitignore": ".env\n"}
    project.versions(
        f"{leak}; env; echo $MY_API_KEY >&2; exit 1",
        f"{leak}; answer",
        files,
        env_file=".env",
        rule="means",
        runs=1,
    )
    project.write({".env": 'export FILE_TOKEN="from-the-file-42"\n'})
    project.hook("pre-commit", "env; exit 1")
    shown = [
        project.cli(*args, env=SECRETS)
        for args in (["run"], ["approve", "last"], ["approve", "last", "--no-verify"])
    ]
    assert [done.returncode for done in shown] == [75, 4, 0]
    stored = "".join(
        file.read_text(errors="replace") for file in project.last.folder.rglob("*") if file.is_file()
    )
    everything = stored + project.git("log", "-p") + "".join(done.stdout + done.stderr for done in shown)
    assert "[secret FILE_TOKEN]" in stored
    assert not [secret for secret in ("0123456789", "hunter2", "from-the-file") if secret in everything]


def test_a_change_that_holds_a_secret_is_bad_input(project):
    done = project.versions(candidate=f"KEY={SECRETS['MY_API_KEY']}; answer").cli("run", env=SECRETS)
    assert (done.returncode, "MY_API_KEY" in done.stderr, "0123456789" in done.stderr) == (2, True, False)


def test_a_climb_opens_no_socket(project):
    project.versions(mode="auto", auto={"files": ["brief.sh"]})
    script = """
import sys
opened = []
def watch(event, args):
    if event.startswith("socket.") and event != "socket.gethostname":
        opened.append(event)
sys.addaudithook(watch)
import climbtui
print(climbtui.climb().outcome, opened)
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=project.root, capture_output=True, text=True)
    assert done.stdout == "committed []\n"


def test_events_past_the_limit_end_the_run_at_once(project):
    report = project.versions("head -c 51000000 /dev/zero >> $CLIMB_EVENTS; sleep 600", jobs=1).climb()
    assert "over the limit of 50 MB" in report.failed.error
