"""The report as JUnit XML: a case for the verdict, one for each lost protection, and one a task."""

from __future__ import annotations

from xml.etree import ElementTree

from climbtui.base.text import one_line, visible
from climbtui.report import figures
from climbtui.report.model import Report
from climbtui.report.text import format_report


def format_junit(report: Report) -> str:
    """The suite fails just when the verdict is not `keep`: under a keep, a lower task is noise."""
    suite = ElementTree.Element("testsuite", name=visible(f"climbtui {report.workflow}"))
    kept = report.verdict == "keep"
    result = None if kept else "error" if report.verdict in ("unfinished", None) else "failure"
    verdict = _case(suite, "verdict", "keep", result, figures.verdict_line(report), report.seconds)
    ElementTree.SubElement(verdict, "system-out").text = format_report(report)
    for lost in report.missing:
        name = f"{lost.kind} {lost.label} {one_line(lost.task)}".strip()
        _case(
            suite, "protections", name, "failure", f"baseline: {lost.baseline}; candidate: {lost.candidate}"
        )
    for number, row in enumerate(report.tasks, 1):
        name = f"{number}. {one_line(row.task, 100)}"
        if not row.candidate.runs:
            _case(suite, row.set, name, "skipped", "the verdict did not need this task")
            continue
        scores = f"score {row.baseline.mean_score:.2f} to {row.candidate.mean_score:.2f}"
        result = "failure" if "worse" in row.traits and not kept else None
        _case(suite, row.set, name, result, scores, row.candidate.mean_seconds or 0)
    for count, tag in (
        ("tests", "testcase"),
        ("failures", "failure"),
        ("errors", "error"),
        ("skipped", "skipped"),
    ):
        suite.set(count, str(sum(1 for _ in suite.iter(tag))))
    suites = ElementTree.Element("testsuites")
    suites.append(suite)
    ElementTree.indent(suites)
    xml: bytes = ElementTree.tostring(suites, encoding="us-ascii", xml_declaration=True)
    return xml.decode()


def _case(
    suite: ElementTree.Element, group: str, name: str, result: str | None, message: str, seconds: float = 0
) -> ElementTree.Element:
    case = ElementTree.SubElement(
        suite, "testcase", classname=group, name=visible(name), time=f"{seconds:.3f}"
    )
    if result:
        ElementTree.SubElement(case, result, message=visible(message))
    return case
