"""Whole climbs on a real scheduler."""

import json
import re
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from climbtui.engine.begin import begin_climb
from climbtui.engine.climb import resume_climb, run_climb
from climbtui.engine.request import ClimbRequest, Overrides
from climbtui.engine.watch import Controls, Observer
from climbtui.workflow.context import Reply
from tests.runners.cluster.clusters import Dask, fence
from tests.support import wait_for

ONE_RUN = {"rule": "means", "runs": 1}  # six runs in all
# Notes its worker and a detached child, then waits for the test.
HANGS = 'setsid sleep 300 & echo $PPID $! > "$OUT/run-$$"; until [ -e "$OUT/go" ]; do sleep 0.05; done'


def on(dask, *names, **keys):
    return {"cluster": {"address": dask.address, "env": list(names), **keys}}


def climb(project, observer=None, controls=None):
    stored = begin_climb(ClimbRequest(project.root / "climb.yaml"))
    return run_climb(stored, observer or Observer(), controls or Controls())


@pytest.fixture
def meanwhile(project, outside):
    """Starts the climb on a thread."""
    controls = Controls()
    with ThreadPoolExecutor(1) as thread:
        yield lambda observer=None: (thread.submit(climb, project, observer, controls), controls)
        controls.stop.set()


def records(project):
    """The events of each try so far, by its file's name."""
    files = sorted(project.root.glob(".climb/**/runs/*.jsonl"))
    return {file.name: [json.loads(line) for line in file.read_text().split("\n")[:-1]] for file in files}


def kinds(events):
    return [event["kind"] for event in events]


def hanging(outside, count):
    """The worker and the child of each run, once `count` runs hang."""

    def found():
        notes = [tuple(map(int, file.read_text().split())) for file in outside.glob("run-*")]
        return len(notes) >= count and all(notes) and notes

    return wait_for(found)


def gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_seeded_workflow_gets_the_same_verdict_and_scores_as_here(project, dask):
    noisy = '[ $(echo "$CLIMB_TASK $CLIMB_ATTEMPT {0}" | cksum | cut -c3) -lt {0} ] && answer || echo no'
    project.versions(noisy.format(2), noisy.format(9), jobs=4)
    here = climb(project)
    project.configure(jobs=4, **on(dask))
    there = climb(project)

    def scores(report):
        tasks = json.loads(project.cli("show", report.id, "--json").stdout)["tasks"]
        return [(t[v]["runs"], t[v]["mean_score"]) for t in tasks for v in ("baseline", "candidate")]

    assert (there.verdict, there.reason, there.runs) == ("keep", here.reason, here.runs)
    assert scores(there) == scores(here)
    assert any(0 < score < 1 for _, score in scores(there))
    wait_for(lambda: not dask.areas)


def test_events_arrive_while_the_run_goes_on_in_order_and_once(project, dask, outside, meanwhile):
    burst = "for n in $(seq {}); do check c$n; done"
    script = f"{burst.format('1 100')}; {HANGS}; {burst.format('101 200')}; answer"
    project.versions(script, f"{script} # changed", **ONE_RUN, **on(dask, "OUT"))
    done, _ = meanwhile()
    wait_for(lambda: sum(len(events) == 101 for events in records(project).values()) == 4)
    (outside / "go").touch()
    done.result()
    whole = [events for events in records(project).values() if events[-1]["kind"] == "run:end"]
    assert len(whole) >= 4
    for events in whole:
        assert [event["label"] for event in events[1:201]] == [f"c{n}" for n in range(1, 201)]
        assert kinds(events[:1] + events[201:]) == ["run:start", "run:files", "run:output", "run:end"]


def test_only_named_variables_travel_and_secrets_stay_out_of_records(project, dask, monkeypatch):
    monkeypatch.setenv("NOT_NAMED", "stays-here")
    project.write({".gitignore": ".env\n", ".env": "API_KEY=sk-0123456789abcdef\nOTHER=stays-here\n"})
    show = 'echo "$ON_A_WORKER/$NOT_NAMED/$OTHER/${#API_KEY}/$API_KEY"'
    project.versions(show, f"{show} # changed", env_file=".env", **ONE_RUN, **on(dask, "API_KEY"))
    climb(project)
    outputs = {e["output"] for events in records(project).values() for e in events if "output" in e}
    assert outputs == {"yes///19/[secret API_KEY]\n"}
    stored = b"".join(file.read_bytes() for file in project.root.glob(".climb/**/*") if file.is_file())
    assert b"sk-0123" not in stored
    assert "sk-0123" not in dask.log


def test_a_question_reaches_the_person_and_the_answer_the_run(project, dask):
    workflow = "name: w\nsteps:\n- {name: ok, approval: 'Do {{ task }}?'}\n- {name: say, run: sh say.sh}\n"
    project.configure(workflow="w.yaml", run=None, **ONE_RUN, **on(dask))
    project.commit({"w.yaml": workflow, "say.sh": "echo wrong"})
    project.write({"say.sh": "echo $(($CLIMB_TASK))"})
    asked = []

    class Person(Observer):
        def ask_person(self, question):
            asked.append(question.text)
            return Reply(question.text != "Do 4 + 4?")

    climb(project, Person())
    assert sorted(asked) == ["Do 10 + 7?", "Do 2 + 3?", "Do 4 + 4?"]
    ends = [(events[0]["task"], events[-1]["score"]) for events in records(project).values()]
    assert sorted(task for task, score in ends if score) == ["10 + 7", "2 + 3"]


def test_stopping_ends_the_runs_their_children_and_the_wait_for_a_slot(project, dask, outside, meanwhile):
    project.versions(f"cost 0.25; {HANGS}", f"cost 0.25; {HANGS} # changed", **ONE_RUN, **on(dask, "OUT"))
    done, controls = meanwhile()
    runs = hanging(outside, 4)
    controls.stop.set()
    report = done.result()
    assert (report.verdict, report.resumable, report.usd) == ("unfinished", True, 1.0)
    assert [events[-1]["kind"] for events in records(project).values()] == ["run:cancel"] * 6
    wait_for(lambda: all(gone(child) for _, child in runs) and not dask.areas)


def test_a_killed_worker_loses_no_result_and_counts_none_twice(project, dask, outside, meanwhile):
    project.versions(f"{HANGS}; echo wrong", f"{HANGS}; answer", **ONE_RUN, **on(dask, "OUT"))
    done, _ = meanwhile()
    runs = hanging(outside, 4)
    victim = dask.workers.pop(0)
    victim.kill()
    victim.wait()
    orphans = [child for worker, child in runs if worker == victim.pid]
    try:
        wait_for(lambda: all(map(gone, orphans)))
        (outside / "go").touch()
        report = done.result()
    finally:
        dask.add_workers(1)
    ends = sorted(events[-1]["kind"] for events in records(project).values())
    assert (report.verdict, report.runs, len(orphans)) == ("keep", 6, 2)
    assert ends == ["run:end"] * 6 + ["run:error"] * 2
    assert report.runs_started == len(list(outside.glob("run-*"))) == 8
    wait_for(lambda: not dask.areas)


def test_a_run_whose_worker_dies_while_grading_is_not_made_again(project, dask, outside, meanwhile):
    work = 'echo >> "$OUT/work"; '
    scorer = {"score.sh": f"{HANGS}; grep -q wrong && echo 0 || echo 1"}
    keys = {"score": "sh score.sh", **ONE_RUN, **on(dask, "OUT")}
    project.versions(f"{work}echo wrong", f"{work}answer", scorer, **keys)
    done, _ = meanwhile()
    hanging(outside, 4)
    wait_for(lambda: sum("job:start" in kinds(events) for events in records(project).values()) == 4)
    dask.workers.pop(0).kill()
    try:
        wait_for(lambda: sum("run:error" in kinds(events) for events in records(project).values()) == 2)
        (outside / "go").touch()
        report = done.result()
    finally:
        dask.add_workers(1)
    assert (report.verdict, report.runs_started, (outside / "work").read_text()) == ("keep", 6, "\n" * 6)


def test_workers_clear_up_after_a_climb_that_is_killed(project, dask, outside):
    project.versions(HANGS, f"{HANGS} # changed", **ONE_RUN, cluster={"env": ["OUT"]})
    with project.start("run", "--cluster", dask.address) as process:
        try:
            runs = hanging(outside, 4)
            assert dask.areas
        finally:
            process.send_signal(signal.SIGKILL)
    wait_for(lambda: all(gone(child) for _, child in runs))
    wait_for(lambda: not dask.areas)


def test_a_lost_scheduler_leaves_a_climb_that_resumes(project, dask, outside, meanwhile, tmp_path):
    slow = f'[ "$CLIMB_TASK" != "10 + 7" ] || {{ {HANGS}; }}'
    with Dask(tmp_path / "doomed") as doomed:
        doomed.add_workers(1, slots=6)
        project.versions(f"{slow}; echo no", f"{slow}; answer", **ONE_RUN, **on(doomed, "OUT"))
        done, _ = meanwhile()
        runs = hanging(outside, 2)
        wait_for(lambda: sum("run:end" in kinds(events) for events in records(project).values()) == 4)
        doomed.scheduler.kill()
        report = done.result()
        assert (report.verdict, report.resumable) == ("unfinished", True)
        assert f"the scheduler at {doomed.address} was lost" in report.failed.error
        wait_for(lambda: all(gone(child) for _, child in runs) and not doomed.areas)
    (outside / "go").touch()
    resumed = resume_climb(project.last, Observer(), Controls(), Overrides(cluster=dask.address))
    assert (resumed.verdict, resumed.runs) == ("keep", 6)
    assert sum("run:end" in kinds(events) for events in records(project).values()) == 6


def test_a_cluster_that_cannot_serve_says_why(project, tmp_path):
    with Dask(tmp_path / "unfit") as unfit:
        project.versions(**on(unfit, wait=0.1))
        assert "had no worker for 0.1 s" in climb(project).failed.error
        project.configure(**on(unfit.add_workers(1, PATH="/nowhere")))
        assert re.search("the worker tcp://127.0.0.1:.* has no git", climb(project).failed.error)
        unfit.workers[0].kill()
        (tmp_path / "climbtui.py").write_text("raise ImportError")
        unfit.add_workers(1, PYTHONPATH=f"{tmp_path}:{unfit.breaches.parent}")
        assert "a worker cannot load climbtui" in climb(project).failed.error
        assert unfit.workers[1].poll() is None


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is not installed")
def test_a_local_cluster_stays_on_loopback_and_leaves_nothing(project, outside, tmp_path):
    breaches, temporary = fence(tmp_path / "fence"), tmp_path / "tmp"
    temporary.mkdir()
    project.versions(candidate='echo $PPID > "$OUT/worker$NOT_NAMED"; answer', cluster={"env": ["OUT"]})
    env = {"PYTHONPATH": str(breaches.parent), "TMPDIR": str(temporary), "NOT_NAMED": "leaked"}
    done = project.cli("run", "--cluster", "local", "--dry-run", "--json", "--jobs", "4", env=env)
    assert (done.returncode, json.loads(done.stdout)["verdict"]) == (0, "keep"), done.stderr
    assert "distributed" not in done.stderr
    assert breaches.read_text() == ""
    wait_for(lambda: gone(int((outside / "worker").read_text())) and not list(temporary.glob("climbtui-*")))
