import json

import pytest

from climbtui.base.errors import BadInput
from climbtui.engine.stability.inputs import printed_findings, read_score_input

RUNS = [{"findings": {"high": 1, "low": "2"}}, {"findings": {}}]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_is_read_as_windows_saves_it(encoding):
    data = json.dumps({"runs": RUNS, "baseline": None}, indent=1).replace("\n", "\r\n").encode(encoding)
    assert read_score_input(data, "it") == ([3, 0], None)


@pytest.mark.parametrize(
    "count", ["null", "true", "-1", "NaN", "1e999", '"many"', '"1,234"', "[1]", "9" * 400]
)
def test_what_is_no_count_is_named(count):
    data = f'{{"runs": [{{"findings": {{}}}}, {{"findings": {{"high": {count}}}}}]}}'
    with pytest.raises(BadInput, match="run 2: `high` is"):
        read_score_input(data.encode(), "it")


@pytest.mark.parametrize(
    ("document", "said"),
    [
        (b" ", "is empty"),
        (b"// runs\n{}", "line 1, at `// runs`"),
        (b"[]", "no `runs`"),
        (b"\xff{}", "not UTF-8"),
        (b"[" * 100_000, "not valid JSON"),
        (b'{"runs": [{"findings": {"high": 1, "high": 2}}]}', "`high` appears twice"),
        ({"runs": RUNS[:1]}, "has 1 run"),
        ({"runs": [*RUNS, {"run_id": 3}]}, "run 3 has no counts"),
        ({"runs": RUNS, "baseline": {"mean_total": 1}}, "stdev_total"),
        ({"runs": RUNS, "baseline": {"mean_total": 1, "stdev_total": -1}}, "stdev_total"),
        ({"runs": RUNS, "baseline": {"mean_total": 1, "stdev_total": 0, "n_runs": 1}}, "n_runs"),
        ({"runs": RUNS, "Baseline": {"mean_total": 1, "stdev_total": 1}}, "mean `baseline`"),
        ({"runs": RUNS, "baseline": {"mean_total": 1, "stdev_total": 1, "nRuns": 3}}, "mean `n_runs`"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_names_its_cause(document, said):
    with pytest.raises(BadInput, match=said):
        read_score_input(document if isinstance(document, bytes) else json.dumps(document).encode(), "it")


@pytest.mark.parametrize(
    ("stdout", "findings"),
    [
        ("Working\r\n  -.5\r\n\r\n", {"value": -0.5}),
        ('Here:\n```json\n{\n  "high": 2\n}\n```\n', {"high": 2}),
        ('{"log": "a"}\n{"high": 2}\n', {"high": 2}),
        ('\ufeff{\n "run_id": 7,\n "findings": {"high": 2}\n}', {"high": 2}),
        ('{"summary": {"by_severity": {"high": 2}}, "findings": [{}, {}]}', {"high": 2}),
    ],
)
def test_a_command_prints_a_number_or_findings(stdout, findings):
    assert printed_findings(stdout) == findings


@pytest.mark.parametrize("stdout", ["", "3\nDone", "nan", "1,5", "1e999", '{"run_id": 7, "high": 2}'])
def test_other_output_is_never_guessed_at(stdout):
    with pytest.raises(BadInput):
        printed_findings(stdout)
