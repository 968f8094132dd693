import pytest

from climbtui.base.errors import BadInput
from climbtui.store.learnings import read_history


def history(tmp_path, text):
    (path := tmp_path / "learnings.yaml").write_text(text)
    return read_history(path)


def test_the_history_holds_only_runs_under_the_current_hash(tmp_path):
    found = history(
        tmp_path,
        """
        prompt_chain_hash: new
        eval_baseline: {mean_total: 3, stdev_total: 1.5e-1, established: 2026-03-01}
        eval_stats: {stability: STABLE, verdict: NOISE}
        run_history:
          - {run_id: 1, date: 2026-02-01, chain_hash: old, findings: {high: 9}}
          - {run_id: 2, date: 2026-03-01, chain_hash: new, findings: {high: 2, low: 1, total: 3}}
        """,
    )
    assert found.runs == [(3, "2026-03-01")]
    assert (found.baseline.mean_total, found.baseline.stdev_total) == (3, 0.15)
    assert (found.stability, found.verdict) == ("STABLE", "NOISE")


@pytest.mark.parametrize(
    "text", ["", "# Notes\n---\n", "run_history:\neval_baseline:\n  mean_total: null\n", "other: [1]"]
)
def test_a_file_with_nothing_of_ours_is_no_history(tmp_path, text):
    assert history(tmp_path, text) == read_history(tmp_path / "absent.yaml") == ([], None, None, None)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("- a list", "not a YAML mapping"),
        ("a: [", "not valid YAML"),
        ("schema_version: 4", "later climbtui"),
        ("eval_baseline: {mean_total: many, stdev_total: 1}", "mean_total"),
        ("eval_baseline: {mean_total: nan, stdev_total: 1}", "mean_total"),
    ],
)
def test_a_bad_file_is_bad_input(tmp_path, text, said):
    with pytest.raises(BadInput, match=said):
        history(tmp_path, text)
