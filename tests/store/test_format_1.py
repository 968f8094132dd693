"""A `.climb` as format 1 stored it. Never make it again: every later release must open these very files."""

import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support import Project

FIXTURE = Path(__file__).with_name("format-1")
PENDING, UNFINISHED, REFUSED, PROPOSAL, IMPROVE = "54abd2cc", "20576249", "be98e189", "b54cf3ca", "b3f52069"


@pytest.fixture
def stored(tmp_path):
    root = tmp_path / "project"
    subprocess.run(["git", "clone", "-q", "-b", "main", FIXTURE / "repository.bundle", root], check=True)
    shutil.copytree(FIXTURE / "stored", root / ".climb")
    return Project(root)


@pytest.mark.parametrize("from_records_alone", [False, True])
def test_each_climb_opens_whole(stored, from_records_alone):
    for name in ("report.json", "headline.json") if from_records_alone else ():
        for path in stored.root.glob(f".climb/climbs/*/{name}"):
            path.unlink()
    listed = [(each["id"], each["verdict"], each["runs_started"]) for each in stored.json("list", status=0)]
    assert listed == [
        (PENDING, "keep", 6),
        (UNFINISHED, "unfinished", 3),
        (REFUSED, "refused", 2),
        (PROPOSAL, "discard", 6),
    ]
    report = stored.json("show", PENDING, status=0)
    assert (report["outcome"], report["usd"], len(report["kept"])) == ("pending", 0.06, 4)
    scores = [
        (task["task"], task["baseline"]["mean_score"], task["candidate"]["mean_score"])
        for task in report["tasks"]
    ]
    assert scores == [("2 + 3", 0, 1), ("4 + 4", 0, 1), ("10 + 7", 0, 1)]
    assert stored.json("show", REFUSED, status=0)["missing"][0]["label"] == "sums/said: said (grep -q .)"


def test_the_unfinished_climb_goes_on_and_the_pending_one_is_committed(stored):
    resumed = stored.json("resume", UNFINISHED, "--max-runs", 6, status=75)
    assert (resumed["verdict"], resumed["runs_started"]) == ("keep", 6)
    assert stored.json("approve", PENDING, status=0)["commit"] == stored.head
    assert stored.read("brief.sh") == "answer\n"


def test_the_improve_goes_on(stored):
    rounds = stored.json("resume", IMPROVE, "--rounds", 2, status=1)["rounds"]
    assert [proposal["fate"] for each in rounds for proposal in each["proposals"]] == [
        "discarded",
        "repeated",
    ]


def test_the_stability_baseline_still_counts(stored):
    report = stored.json("stability", "--runs", 3, status=0)
    assert (report["hash_changed"], report["verdict"]) == (False, "NOISE")
