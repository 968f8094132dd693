from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml
from msgspec.structs import replace

from climbtui.base.errors import BadInput
from climbtui.store.learnings import StoredBaseline, StoredRun, read_learnings
from climbtui.store.learnings_writer import check_learnings, update_learnings

ABOVE = """\
# What we have learnt
---
project:    'Audit'   # aligned by hand
flags: [ a,   b ]
nothing: ~
enabled: True
"""
BETWEEN = """\

# Findings that we accept
suppressions:
-   id: 007
    why: >
        A long reason,
        folded.
    since: 2026-01-02T03:04:05Z
"""
OURS = """\
eval_baseline:
    mean_total: 30.0  # from March
    stdev_total: 1.5
    owner: platform
"""
RUNS = "run_history:\n- run_id: 1\n- run_id: 2  # a slow day\n  model: large\n"
BELOW = "\n# The end\n"


def add_run(path):
    def change(stored):
        run = StoredRun(
            1 + max((run.run_id for run in stored.run_history), default=0), findings={"high": 1.0}
        )
        baseline = StoredBaseline(20, 1e-7, 3)
        return None, replace(stored, eval_baseline=baseline, run_history=[*stored.run_history, run][-2:])

    update_learnings(path, change)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_other_lines_stay_byte_for_byte(tmp_path, line_end):
    (path := tmp_path / "l.yaml").write_text(ABOVE + OURS + BETWEEN + RUNS + BELOW, newline=line_end)
    add_run(path)
    text = path.read_bytes().decode()
    for kept in (ABOVE, BETWEEN, BELOW, "# from March\n", "owner: platform\n", "# a slow day\n"):
        assert text.count(kept.replace("\n", line_end)) == 1
    data = yaml.safe_load(text)
    assert data["run_history"] == [{"run_id": 2, "model": "large"}, {"run_id": 3, "findings": {"high": 1}}]
    assert read_learnings(path).eval_baseline == StoredBaseline(20, 1e-7, 3)


@pytest.mark.parametrize(
    "text",
    [
        "# mine\n",
        "---\n# mine",
        "a: 1 # mine",
        "a: 1 # mine\n...\n",
        "  a: 1 # mine\n  run_history: []\n",
        '# mine\n{"a": 1, "run_history": []}',
        "# mine\neval_baseline: &b {mean_total: 1, stdev_total: 1}\na: *b\n",
        "# mine\na: &b {mean_total: 1, stdev_total: 1}\neval_baseline: *b\n",
        "# mine\na: |\n  text",
        "# mine\na: |+\n  text\n\n",
        "eval_baseline:  # mine\nrun_history: []\n",
        "run_history: []  # mine\n",
        "run_history:\n  # mine\n  - run_id: 1\n  - run_id: 2\na: 1\n",
        "run_history:\n  - run_id: 1\n  # mine\n  - run_id: 2\na: 1\n",
    ],
)
def test_any_layout_keeps_its_comments_and_data(tmp_path, text):
    (path := tmp_path / "l.yaml").write_text(text)
    for _ in range(3):
        add_run(path)
    assert "# mine" in path.read_text()
    assert yaml.safe_load(path.read_text()).get("a") == (yaml.safe_load(text) or {}).get("a")
    stored = read_learnings(path)
    assert (len(stored.run_history), stored.eval_baseline.mean_total) == (2, 20)


def test_a_reset_baseline_keeps_its_comments(tmp_path):
    (path := tmp_path / "l.yaml").write_text(OURS)
    update_learnings(path, lambda stored: (None, replace(stored, eval_baseline=None)))
    assert "# from March" in path.read_text()
    assert read_learnings(path).eval_baseline is None


def test_a_link_and_a_mode_stay(tmp_path):
    (real := tmp_path / "real.yaml").touch(0o600)
    (link := tmp_path / "link.yaml").symlink_to(real)
    add_run(link)
    assert link.is_symlink()
    assert real.stat().st_mode & 0o777 == 0o600
    assert sorted(tmp_path.iterdir()) == [link, real]


def test_writers_at_once_lose_no_run(tmp_path):
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(add_run, [tmp_path / "new/l.yaml"] * 8))
    assert read_learnings(tmp_path / "new/l.yaml").run_history[-1].run_id == 8


@pytest.mark.parametrize("text", ["a: {b: 1, b: 2}", "a: 2026-13-45", "a: 1\n---\nb: 2"])
def test_a_file_that_cannot_be_rewritten_is_refused_first(tmp_path, text):
    (path := tmp_path / "l.yaml").write_text(text)
    with pytest.raises(BadInput, match="not valid YAML"):
        check_learnings(path)
