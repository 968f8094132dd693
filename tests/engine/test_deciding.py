"""Who decides on a keep."""

import pytest

from tests.support import WRONG

QUICK = {"rule": "means", "runs": 1}
AUTO = {"mode": "auto", "auto": {"files": ["*.sh", "notes/*"]}, **QUICK}


def test_attended_mode_asks_even_about_a_change_inside_auto(project):
    base = project.versions(**AUTO).head
    report = project.json("run", "--mode", "attended", status=75)
    assert (report["outcome"], project.head) == ("pending", base)
    assert project.cli("approve", report["id"][:4]).returncode == 0
    assert project.json("show", "last", status=0)["commit"] == project.head != base
    again = project.cli("approve", "last")
    assert (again.returncode, "no pending question" in again.stderr) == (2, True)


def test_a_rejection_keeps_its_note_and_the_users_edits(project):
    before = project.versions(**QUICK).state()
    project.climb()
    assert project.cli("reject", "last", "--note", "too wordy").returncode == 1
    assert "Rejected: too wordy" in project.cli("show", "last").stdout
    assert project.cli("approve", "last").returncode == 2
    assert project.state() == before


def test_only_a_keep_can_be_committed(project):
    base = project.versions("answer", WRONG, **QUICK).head
    project.climb()
    assert (project.cli("approve", "last").returncode, project.head) == (2, base)


def test_a_dry_run_neither_asks_nor_commits(project):
    before = project.versions(**AUTO).state()
    assert project.json("run", "--dry-run", status=0)["outcome"] == "not_applied"
    assert project.cli("approve", "last").returncode == 2
    assert project.state() == before


def test_with_no_auto_nothing_is_allowed(project):
    report = project.versions(mode="auto", **QUICK).climb()
    assert (report.outcome, report.needs_person) == (
        "pending",
        ["brief.sh is not in `auto.files` (none is listed)."],
    )


def test_each_file_outside_auto_gets_a_line(project):
    old = {f"notes/{name}": f"{name}\n" * 9 for name in ("gone", "moved", "mode", "edited")}
    project.versions(files=old, **AUTO)
    project.write({"agent.sh": project.read("agent.sh") + "#", "notes/new": "x", "notes/edited": "y"})
    project.write({"notes/blob": b"\0\1", "notes/deep/x": "x"})
    project.git("rm", "-q", "notes/gone")
    project.git("mv", "notes/moved", "notes/there")
    (project.root / "notes/mode").chmod(0o755)
    (project.root / "notes/link").symlink_to("new")
    project.git("add", "-A")
    report = project.climb()
    assert report.outcome == "pending"
    assert [reason.partition(";")[0] for reason in report.needs_person] == [
        "agent.sh is the workflow file, which `auto` never covers.",
        "notes/blob is a binary file",
        'notes/deep/x is not in `auto.files` (["*.sh", "notes/*"]).',
        "notes/gone is deleted or renamed",
        "notes/link is a symlink",
        "notes/mode gets the mode 100755",
        "notes/moved is deleted or renamed",
    ]


@pytest.mark.parametrize(
    ("text", "reasons"),
    [
        ('{\n  "b": 1, "a": 2\n}', []),
        ('{"a": 1, "b": 2}', ["flows/s.json: `b` is set to 2, but no rule in `may` lists it."]),
        ('{"a": 1, "b": 1', ["flows/s.json does not parse as settings, so its keys cannot be judged."]),
        (
            '{"a": 1, "b": 2, "b": 1}',
            ["flows/s.json does not parse as settings, so its keys cannot be judged."],
        ),
    ],
)
def test_the_settings_file_lies_by_the_workflow_and_is_judged_by_key_never_by_glob(project, text, reasons):
    auto = {"files": ["*.json", "../brief.sh"], "settings": {"file": "s.json", "may": {"a": True}}}
    files = {"flows/w": "", "flows/s.json": '{"a": 1, "b": 1}'}
    project.versions(files=files, workflow="flows/w", mode="auto", auto=auto, **QUICK)
    project.write({"flows/s.json": text})
    assert project.climb().needs_person == reasons


@pytest.mark.parametrize(
    ("cost", "outcome"),
    [
        ("cost 0.15", "committed"),
        ("cost 0.16", "pending"),
        ("""event '{"kind":"engine:usage"}'""", "pending"),
    ],
)
def test_a_much_dearer_candidate_goes_to_a_person(project, cost, outcome):
    report = project.versions(f"cost 0.1; {WRONG}", f"{cost}; answer", **AUTO).climb()
    assert report.outcome == outcome
    assert ["max_cost_ratio" in reason for reason in report.needs_person] == [True] * (outcome == "pending")


def test_a_keep_whose_held_out_runs_all_scored_0_goes_to_a_person(project):
    report = project.versions(WRONG, '[ "$CLIMB_TASK" = "10 + 7" ] || answer', **AUTO).climb()
    assert (report.verdict, report.outcome) == ("keep", "pending")
    assert "Every held-out run scored 0" in report.needs_person[0]
