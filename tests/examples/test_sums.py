import pytest

from tests.support import Project


@pytest.fixture
def sums(tmp_path):
    return Project.of_example("sums", tmp_path / "sums")


@pytest.mark.parametrize("rule", ["evidence", "means"])
def test_it_is_kept_in_18_runs_and_committed_without_asking(sums, rule):
    base = sums.commit({"climb.yaml": sums.read("climb.yaml") + f"rule: {rule}\n"})
    report = sums.json("run", "change.diff", status=0)
    assert (report["verdict"], report["outcome"], report["commit"]) == ("keep", "committed", sums.head)
    assert (report["runs"], report["runs_started"], report["needs_person"]) == (18, 18, [])
    assert [(t["task"], t["set"]) for t in report["tasks"]] == [
        ("2 + 3", "tuning"),
        ("4 + 4", "tuning"),
        ("10 + 7", "held_out"),
    ]
    assert {(t["baseline"]["pass_rate"], t["candidate"]["pass_rate"]) for t in report["tasks"]} == {(0, 1)}
    assert sums.git("diff", "--name-only", base, "HEAD") == "settings.json"
    assert sums.git("status", "--porcelain") == ""


def test_a_rule_that_allows_only_the_old_brief_asks_a_person(sums):
    base = sums.commit({"climb.yaml": sums.read("climb.yaml").replace(", briefs/number.md", "")})
    report = sums.json("run", "change.diff", status=75)
    assert report["needs_person"] == [
        'settings.json: `answer.brief` is set to "briefs/number.md", '
        'but `answer.brief` allows only oneOf ["briefs/sentence.md"].'
    ]
    assert sums.head == base
