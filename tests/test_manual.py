"""The manual's examples run, its links lead somewhere, and its tables leave nothing out."""

import os
import re
import subprocess
from xml.etree import ElementTree

import pytest
import yaml

from climbtui.cli.main import COMMANDS
from climbtui.config.convert import convert
from climbtui.config.document import node_of
from climbtui.config.settings import ConfigFile
from climbtui.records.lines import parse_record
from climbtui.records.summary import RunSummary
from climbtui.workflow.load import load_workflow
from tests.support import ROOT, Project

PAGES = sorted([ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("examples/*/README.md")])
KEYS = set(ConfigFile.__struct_fields__)


def text_of(page):
    return (ROOT / "docs" / page).read_text("utf-8")


def blocks(page, language=r"\w+"):
    return re.findall(rf"^```{language}\n(.*?)^```", text_of(page), re.DOTALL | re.MULTILINE)


def shell(project, script, **variables):
    return subprocess.run(
        ["sh", "-c", script], cwd=project.root, env=os.environ | variables, capture_output=True, text=True
    )


def follow(page, project):
    """Write each block that starts with a file's name, then run the `sh` blocks. Gives their statuses."""
    named = filter(None, (re.match(r"# (\w+\.\w+)\n.*", block, re.DOTALL) for block in blocks(page)))
    project.write({block[1]: block[0] for block in named})
    return [shell(project, f"set -e\n{script}").returncode for script in blocks(page, "sh")]


def test_a_first_climb(project):
    assert follow("first-climb.md", project) == [0, 75, 0]
    assert project.git("show", "--name-only", "--format=") == "prompt.md"
    assert project.json("show", "last", status=0)["runs"] == 18


def test_your_own_program_in_python_and_in_the_shell(project):
    assert follow("own-program.md", project) == [0]
    assert [kept["label"] for kept in project.json("show", "last", status=0)["kept"]] == ["is a number"]
    done = shell(project, "sh agent.sh", CLIMB_TASK="2 + 3", CLIMB_EVENTS="events")
    events = parse_record((project.root / "events").read_bytes()).events
    assert (done.stdout, [event["kind"] for event in events]) == ("5\n", ["engine:usage", "dag:node"])


def test_the_python_api(project):
    assert follow("python.md", project) == [0]
    assert project.git("log", "-1", "--format=%s").endswith("improve flow.py, tuning score 0.00 to 1.00")


def test_the_ci_recipe(tmp_path):
    project = Project.of_example("sums", tmp_path / "sums")
    project.git("update-ref", "refs/remotes/origin/main", "HEAD")
    project.git("apply", "change.diff")
    head = project.commit()
    [recipe] = blocks("ci.md", "yaml")
    steps = [step.get("run", "") for step in yaml.safe_load(recipe)["jobs"]["climb"]["steps"]]
    script = "\n".join(["set -e", *(step for step in steps if step.startswith("climbtui"))])
    done = shell(project, script, GITHUB_BASE_REF="main", GITHUB_STEP_SUMMARY="summary.md")
    assert (done.returncode, project.head) == (0, head), done.stderr
    assert project.read("summary.md").startswith("## climbtui: keep")
    assert ElementTree.fromstring(project.read("climb.xml"))[0].get("failures") == "0"


def test_the_events():
    [events] = blocks("records.md", "json")
    run = RunSummary(parse_record(events.encode()).events)
    assert run.usd == 0.002
    assert {check.label for check in run.coverage().ran} == {
        "tests (pytest -q)",
        "tests requires (pytest -q)",
    }


def yaml_examples(is_one):
    found = [
        (page, yaml.safe_load(block)) for page in ROOT.glob("docs/*.md") for block in blocks(page, "yaml")
    ]
    chosen = [
        (page.name, data) for page, data in sorted(found, key=str) if isinstance(data, dict) and is_one(data)
    ]
    assert chosen
    return [pytest.param(data, id=name) for name, data in chosen]


@pytest.mark.parametrize("keys", yaml_examples(lambda data: data.keys() & KEYS - {"jobs", "seed"}))
def test_each_piece_of_climb_yaml_is_valid(keys):
    whole = {"workflow": "w.yaml", "tasks": {}} | keys
    assert convert(node_of(whole), ConfigFile).workflow == whole["workflow"]


@pytest.mark.parametrize("keys", yaml_examples(lambda data: data.keys() & {"steps", "model"}))
def test_each_piece_of_a_workflow_loads(keys, project):
    whole = {"name": "w", "steps": [{"name": "a", "ask": "Why?"}]} | keys
    project.write({"w.yaml": yaml.safe_dump(whole)})
    steps = load_workflow(project.root / "w.yaml", project.root).steps.inner_steps
    assert [step.name for step in steps] == [step["name"] for step in whole["steps"]]


def test_every_key_command_and_page_is_listed():
    assert not [key for key in KEYS if f"`{key}`" not in text_of("climb-yaml.md")]
    assert not [name for name in COMMANDS if f"`climbtui {name}" not in text_of("commands.md")]
    readme = text_of(ROOT / "README.md")
    assert not [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)#?([\w-]*)\)", text_of(page)):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", text_of(target))
            assert anchor in [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]
