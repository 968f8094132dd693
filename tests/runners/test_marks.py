import pytest

from climbtui.config.task import Task, expected_calls
from climbtui.runners import marks
from climbtui.runners.conduct import calls_miss
from climbtui.runners.marks import output_miss
from tests.runners.test_starts import ONCE, states, suite


@pytest.mark.parametrize(
    ("fields", "output", "passes"),
    [
        ({"expect": "a\nb"}, " a\r\nb\r\n", True),
        ({"expect": "007"}, "7", False),
        ({"expect": ""}, "something", False),
        ({"match": "yes|no"}, "Well, no.", True),
        ({"match": r"^é\d+$"}, "é42\n", True),
        ({"match": r"^é\d+$"}, "é42 or so", False),
        ({"expect": "a", "match": "b"}, "a", False),
        ({"expect_json": {"a": {"b": 1}}}, '{"a": {"b": 1.0, "c": 2}, "d": 3}', True),
        ({"expect_json": {"a": 1}}, '```json\n{"a": 1}\n```', True),
        ({"expect_json": {"a": 1}}, 'Sure: {"a": 1}', False),
        ({"expect_json": {"a": 1}}, '{"a": true}', False),
        ({"expect_json": {"a": None}}, "{}", False),
        ({"expect_json": [{"a": 1}]}, '[{"a": 1, "b": 2}]', True),
        ({"expect_json": [1]}, "[1, 2]", False),
        ({"expect_json": []}, "[" * 100_000, False),
        ({"expect_json": []}, "```" + "\n" * 1_000_000 + "x", False),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_an_output_is_held_to_its_task(fields, output, passes):
    assert (output_miss(Task(fields, "tuning"), output) is None) == passes


def test_a_difference_that_does_not_show_is_spelt_out():
    miss = output_miss(Task({"expect": "5\xa0km"}, "tuning"), "5 km")
    assert miss == r"after 1 characters, expected '\xa0km', got ' km'"


@pytest.mark.parametrize("pattern", [r"^(\w+\s?)+$", ".*done", "a?" * 40 + "a" * 40 + "b"])
def test_a_search_that_would_never_end_fails_the_run(monkeypatch, pattern):
    monkeypatch.setattr(marks, "MATCH_SECONDS", 0.1)
    assert "within 0.1 s" in output_miss(Task({"match": pattern}, "tuning"), "a" * 2_000_000 + "!")


CALLS = [
    {"tool": "Read", "read": ["app/docs/api.md"]},
    {"tool": "Bash", "command": "cd src &&  git   push --force-with-lease; format"},
    "whatever a program recorded",
]


@pytest.mark.parametrize(
    ("expected", "miss"),
    [
        ({"read": "docs/*.md", "ran": "git push", "used": ["Read", "Bash"], "wrote": "../log"}, None),
        ({"never": {"read": "*.md", "ran": ["rm", "--force"], "used": "Web", "wrote": "**"}}, None),
        ({"read": ["docs/api.md", "README.md"]}, "it never read `README.md`"),
        ({"ran": "pytest"}, "it never ran `pytest`"),
        ({"never": {"read": "docs"}}, "it read `app/docs/api.md`, which `expect_calls.never` forbids"),
        ({"never": {"wrote": "../**"}}, "it wrote `log`, which `expect_calls.never` forbids"),
    ],
)
def test_tool_calls_are_held_to_their_task(expected, miss):
    assert calls_miss(expected_calls({"expect_calls": expected}), CALLS, ["log"], "app") == miss


def test_hidden_files_go_where_the_command_looks_for_them(project):
    tasks = suite(
        {"verify": "sh check.sh", "verify_files": "hidden/a"},
        {"verify": "sh hidden/a/check.sh", "verify_files": "hidden/a"},
        {"verify": "sh check.sh", "verify_files": "hidden/a/check.sh"},
        {"verify": "sh hidden/a/check.sh", "verify_files": "hidden/a/check.sh"},
    )
    project.versions("true", "touch done", {"hidden/a/check.sh": "test -e done"}, tasks=tasks, **ONCE)
    found = states(project.climb())
    assert [(found[n, "baseline"], found[n, "candidate"]) for n in range(4)] == [("fail", "pass")] * 4


def test_hidden_files_replace_what_a_run_put_in_their_way(project, outside):
    (outside / "check.sh").write_text("true")
    tasks = suite({"verify": "sh hidden/a/check.sh", "verify_files": "hidden/a"})
    cheats = "mkdir -p hidden/a; echo true > hidden/a/check.sh", "ln -s $OUT hidden"
    report = project.versions(
        *cheats, {"hidden/a/check.sh": "echo No >&2; false"}, tasks=tasks, **ONCE
    ).climb()
    assert [cell.detail for cell in report.cells] == ["`verify` failed (exit 1): No"] * 2
    assert [path.name for path in outside.iterdir()] == ["check.sh"]


def test_verify_gets_the_output_and_the_private_fields(project):
    verify = """sh -c 'grep -qF "$(cat)" "$CLIMB_TASK_FILE"'"""
    tasks = suite({"verify": verify, "reference": "plum"}, private=["reference"])
    report = project.versions("echo pear", "echo plum", tasks=tasks, **ONCE).climb()
    assert states(report) == {(0, "baseline"): "fail", (0, "candidate"): "pass"}


def test_a_verify_that_hangs_fails_the_run(project):
    report = project.versions("true", ":", tasks=suite({"verify": "sleep 600"}), timeout=2, **ONCE).climb()
    assert [(cell.score, cell.detail) for cell in report.cells] == [(0, "`verify` timed out")] * 2


def test_a_verify_program_that_is_not_installed_is_no_score(project):
    report = project.versions("true", ":", tasks=suite({"verify": "no-such-tester"}), **ONCE).climb()
    assert (report.verdict, report.runs) == ("unfinished", 0)
    assert "cannot start `no-such-tester`" in report.failed.error


def test_a_change_to_the_script_that_verify_runs_is_refused(project):
    project.versions("true", ":", {"check.sh": "false"}, tasks=suite({"verify": "sh check.sh"}))
    project.write({"check.sh": "true"})
    report = project.climb()
    assert (report.verdict, report.runs_started, report.missing[0].label) == ("refused", 0, "check.sh")
