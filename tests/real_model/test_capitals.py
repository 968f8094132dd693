"""examples/capitals, climbed as its README says, against SmolLM2-135M-Instruct."""

import pytest

from tests.support import Project

pytestmark = pytest.mark.real_model


@pytest.mark.parametrize(("api", "path"), [("openai", "/v1"), ("anthropic", "")])
def test_three_examples_are_kept_and_their_removal_is_discarded(api, path, model_url, tmp_path):
    project = Project.of_example("capitals", tmp_path / "capitals")
    workflow = project.read("capitals.yaml").replace("http://127.0.0.1:8080/v1", model_url + path)
    project.commit({"capitals.yaml": workflow.replace("openai:", f"{api}:")})

    added = project.json("run", "add-examples.diff", status=75)
    assert added["verdict"] == "keep"
    assert all(
        task["candidate"]["unknown_cost_calls"] == task["candidate"]["runs"] for task in added["tasks"]
    )
    assert project.cli("approve", "last").returncode == 0

    removed = project.json("run", "remove-examples.diff", status=1)
    assert removed["verdict"] == "discard"
    assert "Nairobi" in project.git("show", "HEAD:capitals.yaml")
