import json
import os
import subprocess
import sys

from tests.support import WRONG

QUICK = {"rule": "means", "runs": 1}


def test_json_has_the_documented_shape_on_run_show_and_resume_alike(project):
    report = project.versions(**QUICK).json("run", status=75)
    assert (
        report
        == project.json("show", report["id"][:5], status=0)
        == project.json("resume", "last", status=75)
    )
    expected = {
        "schema_version": 1,
        "verdict": "keep",
        "outcome": "pending",
        "commit": None,
        "runs": 6,
        "runs_started": 6,
    }
    assert (
        report.items() >= (expected | {"usd": 0.0, "needs_person": [], "missing": [], "failed": None}).items()
    )
    stats = {
        "runs": 1,
        "pass_rate": 0.0,
        "mean_score": 0.0,
        "mean_rounds": 1.0,
        "mean_usd": 0.0,
        "unknown_cost_calls": 0,
    }
    assert report["tasks"][0]["baseline"].items() >= stats.items()


def test_without_a_terminal_progress_goes_to_stderr_and_the_report_to_stdout(project):
    done = project.versions("answer", WRONG, **QUICK).cli("run")
    assert done.returncode == 1
    assert done.stderr.startswith("Climb ")
    assert done.stdout == project.cli("show", "last").stdout
    assert "DISCARD: " in done.stdout


def test_a_refusal_exits_3(project):
    report = project.versions("check tests; answer", "answer", **QUICK).json("run", status=3)
    assert report["missing"][0].items() >= {"kind": "check", "label": "tests"}.items()


def test_options_override_the_file_and_config_names_it(project, outside):
    project.versions(auto={"files": ["brief.sh"]}, **QUICK)
    options = [
        "--config",
        project.root / "climb.yaml",
        "--mode",
        "auto",
        "--jobs",
        2,
        "--max-usd",
        3,
        "--max-runs",
        50,
    ]
    report = project.json("run", *options, cwd=outside, status=0)
    assert [report[key] for key in ("outcome", "jobs", "max_usd", "max_runs")] == ["committed", 2, 3, 50]


def test_list_shows_the_newest_first_and_one_damaged_climb_hides_no_other(project):
    ids = [project.versions(**QUICK).climb().id, project.climb().id]
    for file in project.last.folder.glob("*.json"):
        file.write_text("{")
    ids.append(project.climb().id)
    done = project.cli("list")
    assert [line.split()[0] for line in done.stdout.splitlines()] == ["ID", ids[2], ids[0]]
    assert f"Climb {ids[1]} is damaged" in done.stderr
    assert [climb["id"] for climb in json.loads(project.cli("list", "--json").stdout)] == [ids[2], ids[0]]


def test_clean_keeps_pending_and_unfinished_climbs(project):
    project.versions(**QUICK)
    kept = [project.climb().id, project.climb(budget={"runs": 1}).id]
    project.climb(approve=lambda request: False)
    project.climb(dry_run=True)
    assert project.cli("clean", "--older-than", 1).stdout.startswith("Removed 0 climbs")
    assert project.cli("clean", "--dry-run").stdout.startswith("Would remove 2 climbs")
    assert project.cli("clean").stdout.startswith("Removed 2 climbs")
    assert sorted(folder.name[-8:] for folder in project.last.folder.parent.iterdir()) == sorted(kept)


def test_the_shell_completes_commands_options_and_ids(project):
    climb = project.versions(**QUICK).climb()

    def completions(line):
        env = {"_CLIMBTUI_COMPLETE": "bash_complete", "COMP_WORDS": line, "COMP_CWORD": str(line.count(" "))}
        return [each.partition(",")[2] for each in project.cli(env=env).stdout.split()]

    assert completions("climbtui app") == ["approve"]
    assert completions("climbtui run --dr") == ["--dry-run"]
    assert completions("climbtui show ") == ["last", climb.id]
    assert "complete " in project.cli(env={"_CLIMBTUI_COMPLETE": "bash_source"}).stdout


def test_reading_past_climbs_loads_neither_the_app_nor_the_engine(project):
    project.versions(**QUICK).climb()
    script = (
        "import sys; from climbtui.cli.main import main; main(['show', "
        "'last'], standalone_mode=False); print(*sys.modules)"
    )
    loaded = subprocess.run(
        [sys.executable, "-c", script], cwd=project.root, capture_output=True, text=True
    ).stdout.split()
    assert "climbtui.report.text" in loaded
    assert not {"textual", "git", "yaml", "climbtui.engine"} & set(loaded)


def test_clean_removes_the_old_records_of_stability_and_keeps_its_baseline(project):
    project.versions().cli("stability", "--runs", 2)
    [sweeps] = project.root.glob(".climb/stability/*")
    project.cli("clean")
    assert sweeps.exists()
    os.utime(sweeps, (0, 0))
    project.cli("clean")
    assert (sweeps.exists(), (project.root / ".climb/learnings.yaml").exists()) == (False, True)
