import csv
import json
import re
import threading

import pytest

from tests.runners.test_starts import SEARCH
from tests.support import Project
from tests.workflow.calls.harness import MockServer, Say

KEY = "sk-test-4f7a1c9e2b6d8035"


@pytest.fixture
def example(tmp_path):
    example = Project.of_example("support", tmp_path / "support")
    example.write({".env": f"SUPPORT_API_KEY={KEY}\n"})
    return example


def references(example):
    return {row["reference"] for row in csv.DictReader(example.read("tickets.csv").splitlines())}


def test_the_small_model_is_kept_for_its_cost(example):
    report = example.climb(change="good.diff", approve=lambda request: True)
    assert (report.verdict, report.outcome, len(report.tasks)) == ("keep", "committed", 300)
    tuning = report.sets[0]
    assert (tuning.baseline.mean_usd, tuning.candidate.mean_usd) == pytest.approx((0.004, 0.0008))
    assert tuning.candidate.mean_score > 0.9
    assert ".env" not in example.git("ls-files").split()


def test_the_tiny_model_is_not(example):
    report = example.climb(change="bad.diff")
    assert (report.verdict, report.outcome) == ("discard", "not_applied")


def test_a_program_that_searches_finds_no_reference(example, outside):
    example.climb(change="good.diff", run=["sh", "-c", SEARCH], budget={"runs": 2}, jobs=1)
    found = (outside / "found").read_text(errors="replace")
    assert "Fernhill Outdoor" in found
    assert not [reference for reference in references(example) if reference in found]


def test_the_key_reaches_both_models_and_the_reference_only_the_grader(example):
    with MockServer() as server:  # a scripted server on loopback
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        marks = json.dumps({"1": {"met": True}, "2": {"met": False}})
        server.script = [lambda body: Say(marks if body["model"] == "grader" else f"My key is {KEY}")]
        served = {"base_url": server.base_url("openai"), "key_env": "SUPPORT_API_KEY"}
        workflow = re.sub(
            r"scripted:\S+", json.dumps({"name": "large"} | served), example.read("workflow.yaml")
        )
        example.commit({"workflow.yaml": workflow})
        example.write({"workflow.yaml": workflow.replace("large", "small")})
        score = {"rubric": "rubric.yaml", "model": {"name": "grader"} | served}
        report = example.climb(score=score, budget={"runs": 2})
        server.shutdown()
    assert [cell.score for cell in report.cells] == [0.75, 0.75]
    assert all(f"Bearer {KEY}" in request.headers.values() for request in server.requests)
    shown = {
        (r.body["model"], any(text in str(r.body) for text in references(example))) for r in server.requests
    }
    assert shown == {("large", False), ("small", False), ("grader", True)}
    stored = [path for path in (example.root / ".climb").rglob("*") if path.is_file()]
    assert not [path for path in stored if KEY.encode() in path.read_bytes()]
