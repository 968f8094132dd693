from tests.support import Project


def test_the_advice_to_read_the_tests_output_is_kept(tmp_path):
    project = Project.of_example("coding-loop", tmp_path / "coding")
    report = project.climb(change="change.diff", approve=lambda request: True)
    assert (report.verdict, report.outcome) == ("keep", "committed")
    for row in report.tasks:
        assert (row.baseline.pass_rate, row.candidate.pass_rate, row.candidate.mean_rounds) == (0, 1, 2)
    assert project.git("show", "--name-only", "--format=") == "AGENTS.md"
    assert project.git("status", "--porcelain") == ""
