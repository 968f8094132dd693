import json

import pytest
from click.testing import CliRunner

from climbtui.cli.main import main

INPUT = {
    "runs": [{"run_id": n, "findings": {"high": 6, "low": 18 + n, "total": 0}} for n in (1, 2, 3)],
    "baseline": {"mean_total": 30.0, "stdev_total": 1.5},
}


def score(*options, stdin=json.dumps(INPUT)):  # noqa: B008
    done = CliRunner().invoke(main, ["score", *map(str, options)], input=stdin)
    assert done.exit_code == 0, done.output
    return json.loads(done.stdout), done.stderr


def test_it_prints_the_figures_and_the_verdict(tmp_path):
    (path := tmp_path / "runs.json").write_text(json.dumps(INPUT))
    expected = {
        "n_runs": 3,
        "mean_total": 26,
        "stdev_total": 1,
        "ci_95": pytest.approx([23.5159, 28.4841], abs=1e-4),
        "stability": "STABLE",
        "verdict": "IMPROVEMENT",
        "delta": -4,
        "welch_p": None,
        "protocol": "score_audit_v1",
    }
    assert score() == score("--input", path, stdin="") == (expected, "")


def test_its_options():
    assert score("--higher-is-better")[0]["verdict"] == "REGRESSION"
    assert score("--sigma", 3)[0]["verdict"] == "NOISE"
    assert score("--noise-threshold", 1)[0]["stability"] == "UNSTABLE"


@pytest.mark.parametrize(
    ("options", "said"),
    [([], "not valid JSON"), (["--input", "gone"], "gone"), (["--sigma", "nan"], "--sigma"), (["-x"], "-x")],
)
def test_bad_input_is_a_verdict_and_exits_0(options, said):
    result, stderr = score(*options, stdin="{")
    assert (result["verdict"], result["protocol"]) == ("ERROR", "score_audit_v1")
    assert said in stderr
