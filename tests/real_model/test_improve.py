"""The whole loop with SmolLM2-135M-Instruct as both the workflow's model and the proposer."""

import pytest
import yaml

from tests.support import Project

pytestmark = pytest.mark.real_model


def test_the_loop_ends_in_good_order_whatever_the_model_proposes(model_url, tmp_path):
    project = Project.of_example("capitals", tmp_path / "capitals")
    model = {"name": "openai:smol", "base_url": f"{model_url}/v1", "temperature": 0.3, "max_tokens": 8}
    ask = {"system_file": "system.md", "prompt": "What is the capital of {{ task }}?"}
    config = yaml.safe_load(project.read("climb.yaml")) | {
        "mode": "auto",
        "auto": {"files": ["system.md"]},
        "improve": {"model": model | {"temperature": 0.7, "max_tokens": 250}, "proposals": 1, "rounds": 1},
        "runs": 3,  # so that a close call ends soon
    }
    config["tasks"]["tuning"][3:] = []
    start = project.commit(
        {
            "capitals.yaml": yaml.safe_dump(
                {"name": "capitals", "model": model, "steps": [{"name": "answer", "ask": ask}]}
            ),
            "system.md": "Answer the question.\n",
            "climb.yaml": yaml.safe_dump(config),
        }
    )

    done = project.cli("improve")
    print(done.stdout)
    report = project.json("resume", "last", status=done.returncode)
    [round] = report["rounds"]
    assert report["ending"] == "rounds"
    assert (round["failed"] > 0, len(round["proposals"]), report["spent"]["proposer_calls"]) == (True, 1, 1)
    assert project.git("rev-list", f"{start}..").split() == report["commits"]
    assert project.git("status", "--porcelain") == ""
