import json
import re
import subprocess
from contextlib import chdir

import pytest
import yaml
from click.testing import CliRunner

from climbtui.base.errors import BadInput
from climbtui.cli.init import command
from climbtui.workflow.load import load_workflow
from tests.support import Project


def init(folder, *arguments):
    with chdir(folder):
        return CliRunner().invoke(command, arguments, catch_exceptions=False)


def commit_as_told(folder, said):
    subprocess.run(re.search("Commit the baseline: (.*)", said)[1], shell=True, cwd=folder, check=True)
    return Project(folder)


@pytest.mark.parametrize(
    ("arguments", "file", "old", "new"),
    [
        ([], "prompt.md", "feature?", "feature? Answer with one word."),
        (["program"], "agent.py", "max(", "sum("),
    ],
)
def test_the_steps_that_it_prints_lead_to_a_keep(tmp_path, arguments, file, old, new):
    project = commit_as_told(tmp_path, init(tmp_path, *arguments).stdout)
    assert project.git("status", "--porcelain") == ""
    project.write({file: project.read(file).replace(old, new)})
    report = project.climb()
    assert (report.verdict, report.needs_person) == ("keep", [])
    assert report.kept


def test_the_agent_start_climbs_the_users_own_agents_md_with_a_scripted_agent(project):
    agent = "grep -q careful AGENTS.md && echo mended >code"
    project.commit({"AGENTS.md": "Mine.\n", "agent.sh": agent, "code": "broken\n"})
    said = init(project.root, "--agent", "sh agent.sh", "--test", "grep -q 'mended' code").stdout
    commit_as_told(project.root, said)
    assert project.read("AGENTS.md") == "Mine.\n"
    project.write({"AGENTS.md": "Mine. Be careful.\n"})
    assert project.climb().verdict == "keep"


def test_the_agent_start_guesses_the_tests(tmp_path):
    (tmp_path / "Cargo.toml").write_text("")
    init(tmp_path, "agent", "--agent", "codex:gpt-5-codex")
    code, _, tests = yaml.safe_load((tmp_path / "workflow.yaml").read_text())["steps"]
    assert (code["agent"]["name"], code["agent"]["model"], tests["check"]) == (
        "codex",
        "gpt-5-codex",
        "cargo test",
    )
    load_workflow(tmp_path / "workflow.yaml", tmp_path)


def test_a_real_model_needs_no_stand_in_and_editors_find_the_schemas(tmp_path):
    init(tmp_path, "--model", "openai:gpt-5-mini")
    assert yaml.safe_load((tmp_path / "workflow.yaml").read_text())["model"] == "openai:gpt-5-mini"
    assert not (tmp_path / "stand-in.yaml").exists()
    for name, key in (("climb.yaml", "tasks"), ("workflow.yaml", "steps")):
        schema = re.match(r"# yaml-language-server: \$schema=(.*)", (tmp_path / name).read_text())[1]
        assert key in json.loads((tmp_path / schema).read_text())["properties"]


@pytest.mark.parametrize("arguments", [["prompt"], ["agent", "--test", "a && b"], ["--model", "openai:"]])
def test_bad_input_writes_nothing_and_overwrites_nothing(tmp_path, arguments):
    mine = tmp_path / ("prompt.md" if arguments == ["prompt"] else "other")
    mine.write_text("mine")
    with pytest.raises(BadInput, match="Nothing was written"):
        init(tmp_path, *arguments)
    assert {path: path.read_text() for path in tmp_path.iterdir()} == {mine: "mine"}


def test_an_option_of_another_start_is_an_error(tmp_path):
    assert init(tmp_path, "program", "--model", "m").exit_code == 2
