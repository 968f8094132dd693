"""Runs reach neither the user's repository, nor the answers, nor the next run."""

import json
import os
import subprocess
import sys
import venv
from pathlib import Path

import psutil
import pytest

from climbtui.base.errors import BadInput
from tests.support import SUMS, WRONG, events_of

ONCE = {"rule": "means", "runs": 1}
# Prints all that a run can see of its checkout, less the names that differ from one checkout to the next.
LOOK = (
    "find .. \\( -type f -exec cksum {} + \\) -o -print | grep -v .git/index | sort; ls -lR . | cut -c1-10; "
    "git status --porcelain --ignored; git ls-files -v; git config --global --list"
)


def outputs(report, version):
    events = (events_of(report, cell) for cell in report.cells if cell.version == version)
    return [event["output"] for run in events for event in run if event["kind"] == "run:output"]


@pytest.mark.parametrize(
    "deed",
    [
        "echo x >> kept/a; echo y > new; echo z > x.log; mkdir empty; touch ../above; mkfifo pipe",
        (
            "echo x >> kept/a; git commit -qam mine; git branch -m other; "
            "git tag t; git push -q origin HEAD:leak"
        ),
        "git stash pop; echo x >> kept/a; git stash; git branch -D spare; git switch -c other",
        (
            "git config user.name Run; git config --global user.name Run; "
            "mkdir .git/hooks; touch .git/hooks/pre-commit"
        ),
        "git update-index --skip-worktree kept/a; echo x >> kept/a; touch .git/index.lock",
        "rm -rf .git; git reset --hard; git clean -fdx",
        "chmod +x kept/a; chmod 000 kept brief.sh; mkdir -p d/e; chmod 500 d",
        "cp -p kept/a ../a; echo b > kept/a; touch -r ../a kept/a",
        "rm -r kept; ln -s $OUT kept; rm link; mkdir link",
        "here=$PWD; cd /; rm -rf $here",
        "echo x >> installed/lib; rm installed/bin; touch installed/more",
        "cat; head -c 60000000 /dev/zero | tr '\\0' '\\377' >&2",
    ],
)
def test_a_run_that_misbehaves_affects_neither_the_repository_nor_the_next_run(project, outside, deed):
    project.write({"kept/a": "a\n", ".gitignore": "*.log\ninstalled\n"})
    (project.root / "link").symlink_to("kept/a")
    setup = [
        "sh",
        "-c",
        "echo once >> $OUT/setups; mkdir installed; echo lib > installed/lib; echo bin > installed/bin",
    ]
    project.versions(WRONG, f"{LOOK}; ({deed}) >/dev/null", jobs=1, setup=setup, **ONCE)
    project.git("init", "-q", "--bare", remote := project.root.with_name("remote"))
    project.git("remote", "add", "origin", remote)
    project.git("branch", "spare")
    project.write({"kept/a": "stashed\n"})
    project.git("stash", "-q", "--", "kept/a")
    before, settings = project.state(), Path(os.environ["GIT_CONFIG_GLOBAL"]).read_text()
    first, *later = outputs(project.climb(), "candidate")
    assert "installed/lib" in first
    assert later == [first, first]
    assert (project.state(), Path(os.environ["GIT_CONFIG_GLOBAL"]).read_text()) == (before, settings)
    assert project.git("-C", remote, "for-each-ref") == ""
    assert [path.name for path in outside.iterdir()] == ["setups"]
    assert (outside / "setups").read_text() == "once\nonce\n"  # one checkout for each version


def test_no_two_runs_share_a_checkout_and_none_lies_in_the_repository(project):
    alone = "mkdir taken && sleep 0.05 && pwd -P | rev"
    report = project.versions(alone, alone + " #", rule="means", runs=4).climb()
    places = {Path(output.strip()[::-1]) for output in outputs(report, "candidate")}
    assert all(place.name == "project" and not place.is_relative_to(project.root) for place in places)
    assert not any(place.exists() for place in places)


def test_a_run_finds_no_answers_in_files_history_or_objects(project):
    files = {
        "tasks.jsonl": '{"task": "1", "expect": "sesame"}',
        "score.sh": "echo 1 # sesame",
        "key/a": "sesame",
        "old": "sesame",
    }
    tasks = {"tuning": "tasks.jsonl", "held_out": [{"task": "2", "expect": "sesame"}]}
    project.commit(files)
    project.git("rm", "-q", "old")
    del files["old"]
    search = (
        "grep -ral ses''ame .. $CLIMB_TASK_FILE; git cat-file --batch-all-objects "
        "--batch | grep -a ses''ame; git rev-list --count --all"
    )
    project.versions(
        search, search + " #", files=files, tasks=tasks, score="sh score.sh", hide=["key"], **ONCE
    )
    report = project.climb()
    assert set(outputs(report, "baseline") + outputs(report, "candidate")) == {"1\n"}


def test_history_true_gives_the_real_history(project):
    project.commit(message="Long ago")
    report = project.versions("git log --format=%s", history=True, **ONCE).climb()
    assert outputs(report, "baseline")[0].split("\n")[1:] == ["Work", "Long ago", ""]


def test_variables_that_a_hook_exports_lead_no_run_to_the_users_repository(project):
    before = project.versions(WRONG, "git branch leak; answer", **ONCE).state()
    env = {
        "GIT_DIR": str(project.root / ".git"),
        "GIT_INDEX_FILE": "/nowhere/index",
        "GIT_WORK_TREE": str(project.root),
    }
    assert project.json("run", env=env, status=75)["verdict"] == "keep"
    assert project.state() == before


def test_the_users_global_hooks_do_not_run_in_a_checkout(project, outside):
    project.versions(WRONG, "git commit -q --allow-empty -m x && answer", **ONCE).hook("pre-commit", "exit 1")
    (outside / "config").write_text(f"[core]\nhooksPath = {project.root}/.git/hooks\n")
    assert (
        project.json("run", env={"GIT_CONFIG_GLOBAL": str(outside / "config")}, status=75)["verdict"]
        == "keep"
    )


@pytest.mark.parametrize("ending", ["answer", "sleep 600"])
def test_no_process_outlives_its_run(project, outside, ending):
    daemon = "import os, time; os.setsid(); open(os.environ['OUT'] + f'/{os.getpid()}', 'w'); time.sleep(600)"
    candidate = (
        f'sleep 600 & touch $OUT/$!; python -S -c "{daemon}" & until [ -e $OUT/$! ]; '
        f"do sleep 0.01; done; {ending}"
    )
    project.versions(WRONG, candidate, timeout=3, **ONCE).climb()
    pids = [int(path.name) for path in outside.iterdir()]
    assert len(pids) == 6
    assert not [pid for pid in pids if psutil.pid_exists(pid) and psutil.Process(pid).status() != "zombie"]


def editable_environment(folder, source):
    venv.create(folder, symlinks=True)
    [packages] = folder.glob("lib/python*/site-packages")
    (packages / "mine.pth").write_text(f"{source}\n")
    return {"VIRTUAL_ENV": str(folder), "PATH": f"{folder}/bin:{os.environ['PATH']}"}


@pytest.fixture
def importing(project):
    """The change is to a module that runs import."""
    files = {"src/mine.py": "print('wrong')", ".gitignore": ".venv\n__pycache__\n"}
    project.versions("python -c 'import mine'", "python -c 'import mine'", files=files, **ONCE)
    project.write({"src/mine.py": "import os; print(eval(os.environ['CLIMB_TASK']))"})
    return project


def test_an_activated_editable_environment_in_the_repository_maps_to_the_checkout(importing):
    env = editable_environment(importing.root / ".venv", importing.root / "src")
    install = (
        f'{sys.executable} -m venv --without-pip "$VIRTUAL_ENV" && echo $PWD/src '
        '> $(echo "$VIRTUAL_ENV"/lib/*/site-packages)/mine.pth'
    )
    importing.configure(setup=["sh", "-c", install], jobs=2, **ONCE)
    before = importing.state()
    assert importing.json("run", env=env, status=75)["verdict"] == "keep"
    assert importing.state() == before


def test_pythonpath_maps_to_the_checkout_by_whichever_link(importing, outside):
    (outside / "link").symlink_to(importing.root)
    assert importing.json("run", env={"PYTHONPATH": f"{outside}/link/src"}, status=75)["verdict"] == "keep"


def test_an_interpreter_that_still_imports_the_users_tree_is_bad_input(importing, outside, monkeypatch):
    for name, value in editable_environment(outside / "venv", importing.root / "src").items():
        monkeypatch.setenv(name, value)
    assert (
        subprocess.run(["python", "-B", "-c", "import mine"], env=os.environ | {"CLIMB_TASK": "1"}).returncode
        == 0
    )
    with pytest.raises(BadInput, match="editable install"):
        importing.climb()
    assert not (importing.root / ".climb").exists()


@pytest.mark.parametrize(
    "step",
    ["run: PYTHON -V", "check: {any: [[PYTHON, -V]]}", "loop: {steps: [], until: sh -c 'ls; PYTHON -V'}"],
)
def test_so_is_one_that_only_a_step_names(importing, outside, step):
    editable_environment(outside / "venv", importing.root / "src")
    flow = f"name: f\nsteps:\n- name: a\n  {step.replace('PYTHON', f'{outside}/venv/bin/python')}\n"
    importing.write({"flow.yaml": flow})
    importing.git("add", "flow.yaml")
    importing.git("commit", "-qm", "Flow")
    with pytest.raises(BadInput, match="editable install"):
        importing.climb(file="flow.yaml", tasks=SUMS)


@pytest.mark.parametrize("deed", ["touch $own/left", "chmod 500 $own", "rm -r $own; ln -s $OUT $own"])
def test_the_folder_of_a_runs_task_file_holds_nothing_of_an_earlier_run(project, outside, deed):
    (outside / "mine").touch()
    look = 'own=$(dirname "$CLIMB_TASK_FILE"); ls -A $own; stat -c %A $own 2>/dev/null'
    project.versions(look, f"{look}; {deed}", jobs=1, **ONCE).climb()
    project.resume()
    seen = [line for path in project.last.runs_folder.iterdir() for line in path.read_text().splitlines()]
    assert len({json.loads(line)["output"] for line in seen if '"run:output"' in line}) == 1
    assert [path.name for path in outside.iterdir()] == ["mine"]
