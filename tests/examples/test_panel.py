from tests.support import Project, events_of


def test_the_plainer_prompt_is_kept(tmp_path):
    project = Project.of_example("panel", tmp_path / "panel")
    report = project.climb(change="change.diff", approve=lambda request: True)
    assert (report.verdict, report.outcome) == ("keep", "committed")
    assert "Claim only what the commit does" in project.git("show", "HEAD:write.md")
    assert {kept.kind for kept in report.kept} == {"review", "reviewer", "judge", "goal check"}
    kickbacks = {
        (cell.version, event["accepted"])
        for cell in report.cells
        for event in events_of(report, cell)
        if event["kind"] == "dag:kickback"
    }
    assert {("baseline", False), ("candidate", True)} <= kickbacks


def test_dropping_a_reviewer_is_refused(tmp_path):
    project = Project.of_example("panel", tmp_path / "panel")
    lines = project.read("notes.yaml").splitlines(keepends=True)
    project.write({"notes.yaml": "".join(line for line in lines if "name: accuracy" not in line)})
    report = project.climb()
    assert report.verdict == "refused"
    assert "release notes/panel: panel/accuracy" in {missing.label for missing in report.missing}
