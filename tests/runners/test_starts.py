from collections import Counter

import pytest

from climbtui.base.errors import BadInput
from tests.support import AGENT, Project, events_of

ONCE = {"rule": "means", "runs": 1}
# All that a run can read: its files, every git object, its environment and its task.
SEARCH = (
    "{ find . -path ./.git -prune -o -type f -exec cat {} +; git cat-file --batch-all-objects --batch;"
    ' git log --all -p; git reflog; env; cat "$CLIMB_TASK_FILE"; } >> $OUT/found'
)
FILES = "git ls-files --full-name :/ | xargs"


def suite(*tasks, **more):
    return {
        "tuning": [{"task": f"task {n}", **task} for n, task in enumerate(tasks)],
        "held_out": "none",
        **more,
    }


def outputs(report):
    """Each run's output, by task and version."""
    return {
        (cell.task, cell.version): event["output"].strip()
        for cell in report.cells
        for event in events_of(report, cell)
        if event["kind"] == "run:output"
    }


def states(report):
    return {(cell.task, cell.version): cell.state for cell in report.cells}


@pytest.mark.parametrize("folder", ["", "evals/"])
def test_a_folder_start_holds_its_files_the_workflow_the_change_and_carry(project, folder):
    files = {"case/a.txt": "", "case/.gitignore": "*.txt", "rules/one.md": "", "other.txt": "", "gone.md": ""}
    project.commit(
        {folder + name: text for name, text in (files | {"agent.sh": AGENT, "brief.sh": FILES}).items()}
    )
    inner = Project.__new__(Project)
    inner.root = project.root / folder
    inner.configure(tasks=suite({"start": "case/", "expect": "x"}), carry=["rules/*.md", "brief.sh"], **ONCE)
    inner.git("mv", "gone.md", "new.md")
    found = outputs(inner.climb())
    for version, own in (("baseline", "gone.md"), ("candidate", "new.md")):
        names = [".gitignore", "a.txt", "agent.sh", "brief.sh", own, "rules/one.md"]
        assert found[0, version].split() == [folder + name for name in names]


@pytest.mark.parametrize(("history", "commits"), [(False, 1), (True, 3)])
def test_a_revision_start_has_the_old_code_and_each_versions_own_rules(project, history, commits):
    project.commit()
    old = project.commit({"lib": "bug", "AGENTS.md": "ancient"})
    show = "echo $(cat lib) $(cat AGENTS.md) $(git rev-list --count --all) $(git status --porcelain)"
    keys = {"tasks": suite({"start": old, "expect": "x"}), "carry": ["AGENTS.md"], "history": history}
    project.versions(f"{show} before", f"{show} after", {"lib": "fix", "AGENTS.md": "today"}, **keys, **ONCE)
    assert outputs(project.climb()) == {
        (0, "baseline"): f"bug today {commits} before",
        (0, "candidate"): f"bug today {commits} after",
    }


def test_a_workflow_files_prompts_and_settings_come_along(project):
    workflow = "name: w\nsettings: s.json\nsteps: [{name: a, agent: {command: cat, prompt_file: p.md}}]"
    project.configure(workflow="w.yaml", run=None, tasks=suite({"start": "case", "expect": "hello!"}), **ONCE)
    project.commit(
        {"w.yaml": workflow, "s.json": '{"word": "hello"}', "p.md": "{{ settings.word }}", "case/a": ""}
    )
    project.write({"p.md": "{{ settings.word }}!"})
    assert outputs(project.climb()) == {(0, "baseline"): "hello", (0, "candidate"): "hello!"}


def test_a_run_that_searches_everywhere_finds_no_answer(project, outside):
    old = project.commit({"lib": "visible-old", "hidden/check.sh": "# ANSWER in an early draft"})
    project.commit({"lib": "ANSWER: the later fix"}, message="ANSWER in a message")
    project.git("tag", "ANSWER")
    project.commit({"lib": "visible-head"})
    hidden = {"verify": "sh check.sh ANSWER", "verify_files": "hidden", "reference": "ANSWER"}
    inside = {"start": "case", "verify_files": "case/tests"}
    tasks = suite(
        hidden | {"start": old}, hidden | inside, hidden, {"expect": "ANSWER"}, private=["reference"]
    )
    files = {
        "hidden/check.sh": "# ANSWER",
        "case/lib": "visible-case",
        "case/tests/check.sh": "# ANSWER",
        "case/solution.patch": "ANSWER",
        "solutions/a": "ANSWER",
    }
    keys = {"hide": ["*/solution.patch", "solutions"], "carry": ["*.yaml", "hidden"], "jobs": 1}
    report = project.versions(SEARCH, f"{SEARCH} #", files, tasks=tasks, rule="means", runs=2, **keys).climb()
    found = (outside / "found").read_bytes()
    assert all(word in found for word in (b"visible-old", b"visible-case", b"visible-head", b"task 3"))
    assert b"ANSWER" not in found
    assert Counter(cell.state for cell in report.cells) == {"pass": 12, "fail": 4}


def test_a_start_may_be_empty_or_lie_outside_the_repository(project, outside):
    Project(outside / "clone").commit({"a": ""})
    (outside / "clone/b").symlink_to("a")
    (project.root / "empty").mkdir()
    tasks = suite({"start": "empty", "expect": "x"}, {"start": "../outside/clone", "expect": "x"})
    found = outputs(project.versions(FILES, FILES + " #", tasks=tasks, **ONCE).climb())
    assert (found[0, "baseline"], found[1, "baseline"]) == ("agent.sh brief.sh", "a agent.sh b brief.sh")


def test_hiding_all_the_cases_does_not_empty_a_start(project):
    tasks = suite({"start": "cases/a", "expect": "here"})
    project.versions("cat x", "cat ./x", {"cases/a/x": "here"}, tasks=tasks, hide=["cases/**"], **ONCE)
    assert set(states(project.climb()).values()) == {"pass"}


def test_setup_runs_once_for_each_start_and_version_and_what_it_made_stays(project, outside):
    old = project.commit({"name": "old"})
    tasks = suite(*({"start": start, "expect": "ready"} for start in (old, "a", "b")))
    setup = "sh -c 'echo $(cat name brief.sh) >> $OUT/setups; echo ready > made'"
    files = {"a/name": "a", "b/name": "b"}
    project.versions(
        "cat made; rm made", "cat made; rm ./made", files, tasks=tasks, setup=setup, rule="means"
    )
    report = project.climb()
    assert [cell.state for cell in report.cells] == ["pass"] * 18
    assert list(Counter((outside / "setups").read_text().splitlines()).values()) == [1] * 6


def test_tasks_that_spell_one_start_differently_share_its_setup(project, outside):
    tasks = suite({"start": "a", "expect": "x"}, {"start": "./a/", "expect": "x"})
    project.versions(
        files={"a/x": ""}, tasks=tasks, setup="sh -c 'echo >> $OUT/setups'", jobs=1, **ONCE
    ).climb()
    assert (outside / "setups").read_text() == "\n\n"


def test_a_start_is_fixed_when_the_climb_begins(project):
    project.git("branch", "case", project.commit({"x": "first"}))
    tasks = suite({"start": "case", "expect": "first"}, {"start": "folder", "expect": "first"})
    project.versions(
        "cat x", "cat ./x", {"folder/x": "first"}, tasks=tasks, budget={"runs": 1}, **ONCE
    ).climb()
    project.git("branch", "-f", "case", project.commit({"x": "second", "folder/x": "second"}))
    assert [cell.state for cell in project.resume(max_runs=4).cells] == ["pass"] * 4


@pytest.mark.parametrize(
    ("task", "message"),
    [
        ({"start": "v9"}, "`task 0` has `start: v9`, but there is no such folder or revision"),
        ({"start": "x" * 300}, "no such folder or revision"),
        ({"start": "."}, "holds the workflow file"),
        ({"verify_files": "gone"}, "`verify_files: gone`, but there is no such folder"),
        ({"verify_files": "empty"}, "which is empty"),
        ({"verify_files": "linked"}, "whose link `shared` leads out of it"),
        ({"start": "case", "verify_files": "case/"}, "hides nothing"),
    ],
)
def test_a_place_that_cannot_be_used_is_bad_input(project, outside, task, message):
    project.versions(
        "touch $OUT/ran", "touch $OUT/also", {"case/a": ""}, tasks=suite(task | {"verify": "true"})
    )
    (project.root / "empty").mkdir()
    (project.root / "linked").mkdir()
    (project.root / "linked/shared").symlink_to("../case/a")
    with pytest.raises(BadInput, match=message):
        project.climb()
    assert not any(outside.iterdir())


def test_a_change_to_a_start_folder_is_refused(project):
    project.versions(files={"case/a": "bug"}, tasks=suite({"start": "case", "expect": "x"}))
    project.write({"case/a": "fix"})
    report = project.climb(change=project.take_diff())
    assert (report.verdict, report.runs_started, report.missing[0].label) == ("refused", 0, "case/a")


def test_instructions_that_no_start_would_get_are_pointed_out(project):
    tasks = suite({"start": "case", "expect": "x"})
    project.versions(files={"case/a": "", "AGENTS.md": ""}, tasks=tasks, carry=["AGENT.md"], **ONCE)
    assert project.climb().notes[:2] == [
        "`carry` names AGENT.md, which matches no tracked file.",
        "Tasks with a `start` do not get your AGENTS.md. If they should, add it to `carry`.",
    ]
