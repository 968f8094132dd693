from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from climbtui import format_report
from climbtui.report.figures import money
from climbtui.report.junit import format_junit
from climbtui.report.markdown import format_markdown
from climbtui.report.model import Stats
from climbtui.report.table import over_tasks
from climbtui.report.text import sections
from tests.support import WRONG

QUICK = {"rule": "means", "runs": 2}
HOSTILE = "[b]<i>|`x\x1b[2J\r\u202e![a](b)"


def test_the_text_has_a_row_for_each_task_and_version_then_all_the_rest(project):
    report = project.versions(f"cost 0.02; {WRONG}", "cost 0.04; answer").climb()
    lines = format_report(report).splitlines()
    assert lines[2].split() == [
        "Task",
        "Set",
        "Version",
        "Runs",
        "Pass",
        "Score",
        "Rounds",
        "Cost",
        "No",
        "cost",
        "Time",
    ]
    assert lines[3].split()[:-1] == [
        "2",
        "+",
        "3",
        "tuning",
        "baseline",
        "3",
        "0%",
        "0.00",
        "1.0",
        "$0.0200",
        "0",
    ]
    assert lines[10].split()[:-1] == ["candidate", "6", "100%", "1.00", "1.0", "$0.0400", "0"]
    starts = [
        "Tuning: 0.00 to 1.00, +1.00 (interval",
        "KEEP: ",
        "A person must decide:",
        "Spent $0.54 on 18 runs",
        "Records: /",
    ]
    places = [next(n for n, line in enumerate(lines) if line.startswith(start)) for start in starts]
    assert places == sorted(places)
    assert lines[places[0]].endswith("IMPROVEMENT")


def test_a_sets_means_are_means_of_its_tasks_means():
    total = over_tasks([Stats(runs=9, mean_score=1), Stats(runs=1, mean_score=0), Stats()])
    assert (total.runs, total.mean_score) == (10, 0.5)


def test_an_unknown_cost_is_never_shown_as_nothing():
    assert [money(0, 0, 3), money(0, 0, 0), money(0, 2, 0), money(1, 2, 1)] == [
        "unknown",
        "-",
        "$0.00",
        "$1.00+",
    ]


NOTES = [
    "Nothing checks the output",
    "Both versions always gave the same output",
    "Every repeat was identical",
]


@pytest.mark.parametrize(
    ("baseline", "candidate", "noted"),
    [
        ("pwd", "pwd #", NOTES),
        ("check c; echo a", "check c; echo b", NOTES[2:]),
        ("check c; echo $$", "check c; echo $$ #", []),
    ],
)
def test_the_report_says_when_the_numbers_may_mean_nothing(project, baseline, candidate, noted):
    report = project.versions(
        baseline, candidate, tasks={"tuning": ["a"], "held_out": ["b"]}, **QUICK
    ).climb()
    assert [start for start in NOTES if any(note.startswith(start) for note in report.notes)] == noted


def test_the_report_names_flaky_worse_and_uninformative_tasks(project):
    tasks = {
        "tuning": [{"task": name, "expect": "y"} for name in ("easy", "hard", "flaky")],
        "held_out": [{"task": "lost", "expect": "y"}],
    }
    script = "case $CLIMB_TASK$CLIMB_ATTEMPT in easy*|flaky1{}) echo y;; esac"
    report = project.versions(script.format("|lost*"), script.format(""), tasks=tasks, **QUICK).climb()
    assert report.notes == [
        "Scored lower with the change: `lost`.",
        "Flaky: `flaky`.",
        "Telling nothing, as both versions always passed: `easy`.",
        "Telling nothing, as both versions always failed: `hard`.",
    ]


@pytest.fixture
def hostile(project):
    """Brackets, escapes, returns and bidirectional marks in a task, a check's name and an error."""
    tasks = {"tuning": [HOSTILE], "held_out": "none"}
    baseline = r"""check 'a\u001b[8m\nKEEP: <b>'; printf 'x\033[1A\r' >&2; exit 1"""
    return project.versions(baseline, "true", tasks=tasks, **QUICK).climb()


@pytest.mark.parametrize("render", [format_report, format_markdown, format_junit])
def test_no_text_can_act_on_a_terminal_or_pose_as_a_line(hostile, render):
    text = render(hostile)
    assert r"x1b" in text
    assert "u202e" in text
    assert not set(text) & set("\x1b\r\u202e")
    assert "\nKEEP" not in text


def test_markdown_renders_users_text_as_text(hostile):
    html = MarkdownIt("commonmark").enable("table").render(format_markdown(hostile))
    assert r"<td>[b]&lt;i&gt;|`x\x1b[2J\r\u202e![a](b)</td>" in html
    assert not [tag for tag in ("<i>", "<b>", "<img", "<a ", "<code>") if tag in html]
    assert html.count("<td") == 4 * 10


def test_junit_fails_just_when_the_verdict_is_not_keep(project, hostile):
    refused = ElementTree.fromstring(format_junit(hostile))[0]
    assert [case.get("classname") for case in refused if case.find("failure") is not None] == [
        "verdict",
        "protections",
    ]
    project.versions(**QUICK).climb()
    kept = ElementTree.fromstring(project.cli("show", "last", "--junit").stdout)[0]
    assert [kept.get(count) for count in ("tests", "failures", "errors")] == ["4", "0", "0"]
    assert project.cli("show", "last", "--markdown").stdout.startswith("## climbtui: keep\n")


def test_in_a_narrow_terminal_each_task_gets_a_line_of_its_own(project):
    report = project.versions(rule="means", runs=1).climb()
    table = format_report(report, 72).split("\n\n")[1].splitlines()
    assert max(map(len, table)) <= 72
    assert [line.split()[:3] for line in table[1:4]] == [
        ["2", "+", "3"],
        ["baseline", "1", "0%"],
        ["candidate", "1", "100%"],
    ]
    assert format_report(report, 200) == format_report(report)


@pytest.mark.parametrize(
    ("check", "said"), [("always", "a: a (true)"), ("{any: [true, always]}", "a: a requires (true)")]
)
def test_one_lost_check_is_told_once(project, check, said):
    flow = "name: f\nsteps: [{name: a, check: %s}]\n"
    project.versions(files={"f.yaml": flow % "true"}, workflow="f.yaml", run=None, **QUICK)
    project.write({"f.yaml": flow % check})
    report = project.climb()
    [line] = dict(sections(report))["Missing"]
    assert line.startswith(f"check `f/{said}`")
    assert "more" not in report.reason


def test_a_large_suite_lists_only_the_tasks_that_ran(project):
    tasks = {"tuning": [{"task": f"{n} + 0", "expect": str(n)} for n in range(40)], "held_out": "none"}
    report = project.versions(tasks=tasks).climb()
    assert (len(report.tasks), report.runs) == (40, 60)
    assert "Not listed: 10 tasks with no judged run." in format_report(report)
    assert format_report(report).count(" + 0 ") == format_markdown(report).count(" + 0 |") == 30
