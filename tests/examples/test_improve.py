"""examples/improve, whose model and proposer are scripted."""

from tests.support import Project


def test_only_the_good_proposals_are_committed(tmp_path):
    project = Project.of_example("improve", tmp_path / "improve")
    start = project.commit({"stand-in.yaml": project.read("stand-in.yaml").replace("[0.1, 0.3]", "0")})
    report = project.json("improve", status=0)
    assert [proposal["fate"] for round in report["rounds"] for proposal in round["proposals"]] == [
        *["discarded", "overfitted", "empty", "committed"],
        *["unseen", "repeated", "broken", "committed"],
    ]
    allowed = project.json("resume", "last", "--allow", "3.1", status=0)
    assert allowed["rounds"][-1]["proposals"][0]["fate"] == "refused"
    assert project.git("rev-list", "--reverse", f"{start}..").split() == report["commits"]
    assert project.git("diff", "-U0", start).split("\n")[5:] == [
        "+Reply with the team's name alone, in lower case.",
        "+Anything about the health of a plant goes to care.",
    ]
