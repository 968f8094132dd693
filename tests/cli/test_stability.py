import json
import os
import signal
from pathlib import Path

import psutil
import pytest
import yaml
from click.testing import CliRunner

from climbtui.cli.main import main
from tests.support import RIGHT, wait_for


@pytest.fixture(autouse=True)
def in_project(project, monkeypatch):
    monkeypatch.chdir(project.root)


def stability(*args, status=0):
    done = CliRunner().invoke(main, ["stability", *map(str, args)], catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done


def report(*args, status=0):
    return json.loads(stability("--json", *args, status=status).stdout)


def learnings(name=".climb/learnings.yaml"):
    return yaml.safe_load(Path(name).read_text())


def workflow(project, brief=RIGHT, **keys):
    project.versions(brief, brief, **{"jobs": 2} | keys)


class TestWorkflow:
    def test_a_code_change_is_compared_and_a_workflow_change_is_not(self, project):
        workflow(project)
        first = report("--runs", 3)
        assert (first["totals"], first["baseline_set"], first["noise_threshold"]) == ([1, 1, 1], True, 0.1)
        assert len(list(Path(first["suite"]["records"]).iterdir())) == 9

        project.commit({"brief.sh": "echo 5"})
        worse = report("--runs", 2, status=1)
        assert (worse["verdict"], worse["git_sha"]) == ("REGRESSION", project.head)
        assert worse["delta"] == pytest.approx(-2 / 3)

        project.write({"agent.sh": "echo 8"})
        before = project.state()
        text = stability("--runs", 2).stdout
        assert "What changed: agent.sh." in text
        assert "uncommitted edits to agent.sh" in text
        assert learnings()["eval_baseline"] is None
        assert project.state() == before

    def test_it_runs_what_it_hashed_though_the_disk_changes(self, project, monkeypatch):
        workflow(project, "echo wrong", jobs=1)
        monkeypatch.setenv("REAL", str(project.root))
        project.write({"brief.sh": 'echo "echo later" > "$REAL/brief.sh"; answer'})
        first = report("--runs", 2, "--hash", "brief.sh")
        assert first["totals"] == [1, 1]
        assert report("--runs", 2, "--hash", "brief.sh")["changed"] == ["brief.sh"]

    def test_prompts_and_tasks_are_in_the_hash(self, project):
        steps = "name: w\nsteps:\n  - {name: a, ask: {prompt_file: p.md, model: 'scripted:m.yaml'}}\n"
        project.configure(workflow="w.yaml", run=None, jobs=1)
        project.commit({"w.yaml": steps, "p.md": "{{ task }}", "m.yaml": "replies: [{say: '5'}]\n"})
        assert report("--runs", 2)["mean_total"] == pytest.approx(1 / 3)
        project.write(
            {"p.md": "Add: {{ task }}", "climb.yaml": project.read("climb.yaml").replace("17", "5")}
        )
        assert report("--runs", 2)["changed"] == ["climb.yaml", "p.md", "the evaluation hash"]

    def test_a_hashed_file_that_no_run_would_get_is_refused(self, project):
        workflow(project)
        project.git("update-index", "--assume-unchanged", "agent.sh")
        project.write({"new.md": ""})
        assert "does not track new.md" in stability("--hash", "new.md", status=2).stderr
        project.write({"agent.sh": "echo 5"})
        assert "overlook edits to agent.sh" in stability(status=2).stderr
        assert not Path(".climb").exists()

    def test_flaky_tasks_are_named_and_progress_is_shown(self, project):
        workflow(project, '[ "$CLIMB_TASK $CLIMB_ATTEMPT" = "4 + 4 2" ] || answer', files={"l.yaml": ""})
        options = ("--runs", 3, "--pin-commit", "--learnings", "l.yaml")
        done = stability(*options)
        assert "Flaky tasks:\n  - 4 + 4: 1, 0, 1\n\n" in done.stdout
        assert "UNSTABLE: the stdev is not under 0.1, so this result should not be compared." in done.stdout
        assert "0 of 9 runs" in done.stderr
        assert not report(*options)["hash_changed"]  # though git tracks the file that it has just written

    def test_jobs_run_at_once_each_in_a_checkout_of_its_own(self, project, outside):
        meet = 'touch "$OUT/$$"; until [ "$(ls "$OUT" | wc -l)" -ge 2 ]; do sleep 0.02; done'
        workflow(project, f"[ -e left ] && exit 1; touch left; {meet}; answer", timeout=20)
        assert report("--runs", 2)["totals"] == [1, 1]

    def test_a_run_that_could_not_run_is_tried_again_and_never_scored(self, project, outside):
        workflow(project, 'mkdir "$OUT/once" && exit 69; answer')
        result = report("--runs", 2)
        assert (result["totals"], result["suite"]["spent"]["runs"]) == ([1, 1], 7)

    def test_a_run_that_cannot_be_scored_stores_nothing_and_shows_no_secret(self, project, monkeypatch):
        monkeypatch.setenv("API_KEY", "sk-0123456789")
        workflow(project, 'echo "bad $API_KEY" >&2; exit 75')
        said = stability(status=4).stderr
        assert "could not be scored in sweep 1" in said
        assert "[secret API_KEY]" in said
        assert not any(b"sk-0123" in file.read_bytes() for file in Path(".climb").rglob("*.*"))
        assert not Path(".climb/learnings.yaml").exists()

    def test_the_budget_is_obeyed(self, project, outside):
        workflow(project, 'touch "$OUT/$$"; cost 1; answer', jobs=1)
        assert "15 runs, over the budget of 14" in stability("--max-runs", 14, status=2).stderr
        said = stability("--max-usd", 4, status=4).stderr
        assert "$4.00 is spent. Give fewer --runs, or a larger --max-usd." in said
        assert "Totals so far: 1." in said
        assert len(list(outside.iterdir())) == 4

    def test_too_many_runs_of_unknown_cost_stop_early(self, project, outside):
        workflow(project, 'touch "$OUT/$$"; answer', jobs=1)
        assert "--max-runs 300" in stability("--runs", 100, status=4).stderr
        assert len(list(outside.iterdir())) < 10


@pytest.mark.parametrize("source", [(), ("--", "sh", "brief.sh")], ids=["workflow", "command"])
def test_ctrl_c_ends_the_runs_and_stores_nothing(project, outside, source):
    workflow(project, 'touch "$OUT/$$"; exec sleep 60')
    process = project.start("stability", *source)
    wait_for(lambda: list(outside.iterdir()))
    os.killpg(process.pid, signal.SIGINT)
    assert "Stopped. Nothing was compared" in process.communicate()[1]
    assert process.returncode == 130
    assert not any(psutil.pid_exists(int(mark.name)) for mark in outside.iterdir())
    assert not Path(".climb/learnings.yaml").exists()


class TestCommand:
    def test_what_is_stored(self, project):
        project.commit({"p.md": "Audit."})
        stability("--runs", 3, "--hash", "p.md", "--", "sh", "-c", 'echo "{\\"high\\": $CLIMB_ATTEMPT}"')
        stored = learnings()
        files_hash = json.loads(CliRunner().invoke(main, ["hash", "p.md"]).stdout)["files_hash"]
        assert (stored["schema_version"], stored["prompt_chain_hash"]) == (3, files_hash)
        now = stored["prompt_chain_hash_updated"]
        expected = {
            "mean_total": 2,
            "stdev_total": 1,
            "n_runs": 3,
            "established": now,
            "chain_hash": files_hash,
        }
        assert stored["eval_baseline"].items() >= expected.items()
        assert stored["eval_stats"].items() >= {"stability": "STABLE", "computed": now}.items()
        run = {"run_id": 3, "date": now, "mode": "command", "chain_hash": files_hash, "findings": {"high": 3}}
        assert stored["run_history"][-1].items() >= (run | {"git_sha": project.head}).items()
        assert project.git("status", "--short") == ""

    def test_the_baseline_remembers_which_way_is_better(self):
        stability("--higher-is-better", "--", "echo", "0.9")
        assert "REGRESSION: the mean is 0.4 below" in stability("--", "echo", "0.5", status=1).stdout

    @pytest.mark.parametrize(
        ("script", "said"),
        [
            ('echo 0; echo "no $API_KEY" >&2; exit 3', "exited 3: no [secret API_KEY]"),
            ("echo $API_KEY", "printed `[secret API_KEY]`"),
            ("sleep 60", "timed out"),
            ("echo 1; echo more >> p.md", "changed while the command ran: p.md"),
        ],
    )
    def test_a_failed_run_is_never_scored(self, project, monkeypatch, script, said):
        monkeypatch.setenv("API_KEY", "sk-0123456789")
        project.write({"p.md": ""})
        timeout = 0.1 if "sleep" in script else 60
        done = stability("--hash", "p.md", "--timeout", timeout, "--", "sh", "-c", script, status=4)
        assert said in done.stderr
        assert not Path(".climb").exists()

    def test_a_first_hashed_file_is_named_and_the_learnings_are_never_one(self, project):
        project.write({"p.md": ""})
        stability("--", "echo", 1)
        assert "every call changes" in stability("--hash", ".", "--", "echo", 1, status=2).stderr
        assert report("--hash", "p.md", "--", "echo", 1)["changed"] == ["p.md (added)"]

    def test_a_bad_learnings_file_is_refused_before_any_run(self, project):
        project.write({"l.yaml": "a: ["})
        stability("--learnings", "l.yaml", "--", "touch", "ran", status=2)
        assert (project.read("l.yaml"), Path("ran").exists()) == ("a: [", False)


class TestHistory:
    def test_only_the_latest_hash_counts_and_runs_are_stored_once(self, project):
        runs = [
            {"run_id": n, "date": f"2026-03-0{n}", "chain_hash": chain, "findings": {"high": count}}
            for n, chain, count in [(4, "new", 5), (3, "new", 4), (2, "new", 3), (1, "old", 90)]
        ]
        project.write({"audit.json": json.dumps({"run_history": runs})})
        first = report("--history", "audit.json")
        assert (first["totals"], first["notes"]) == ([3, 4, 5], ["Left out 1 run under another chain hash."])
        assert report("--history", "audit.json", "--runs", 2)["totals"] == [4, 5]
        assert [run["run_id"] for run in learnings()["run_history"]] == [2, 3, 4]

    def test_the_latest_runs_are_not_guessed_from_unclear_dates(self, project):
        runs = [{"date": f"0{n}/02/2026", "findings": {"high": n}} for n in (1, 2, 3)]
        project.write({"audit.json": json.dumps({"run_history": runs})})
        assert report("--history", "audit.json")["totals"] == [1, 2, 3]
        assert "01/02/2026" in stability("--history", "audit.json", "--runs", 2, status=2).stderr

    def test_several_files_are_a_run_each(self, project):
        project.write({f"{n}.json": json.dumps({"summary": {"by_severity": {"low": n}}}) for n in (1, 2, 3)})
        assert report("--history", "1.json", "2.json", "3.json", "./3.json")["totals"] == [1, 2, 3]
        assert "name several result files" in stability("--history", "1.json", status=2).stderr
