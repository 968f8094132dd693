from pathlib import Path

from climbtui.report.stored import read_report
from tests.tui.person import QUICK, SMALL, measured, reviewing, watching

WORKFLOW = """\
name: sums
steps:
  - name: work
    run: sh agent.sh
  - name: send
    approval: Send the answer to {{ task }}?
"""


def asking(project):
    return project.versions(files={"sums.yaml": WORKFLOW}, workflow="sums.yaml", run=None, jobs=1, **QUICK)


async def test_a_person_answers_one_run_and_then_the_whole_climb(project):
    async with watching(asking(project), SMALL) as person:
        await person.sees("The step send asks", "Send the answer to", "yes to all")
        first = person.app.screen
        await person.answers("r")
        await person.enters("not this one")
        await person.until(lambda: person.app.screen is not first and "The step send asks" in person.screen)
        await person.answers("A")
        await person.until(lambda: read_report(project.last).verdict)
    report = read_report(project.last)
    refused = [
        cell for cell in report.cells if "not this one" in (Path(report.records) / cell.record).read_text()
    ]
    assert (len(refused), report.runs) == (1, 6)


async def test_esc_leaves_the_run_waiting_and_quitting_lets_it_go(project):
    async with watching(asking(project)) as person:
        await person.sees("The step send asks")
        await person.press("escape")
        await person.sees("A run waits for your answer")
        await person.press("d")
        await person.sees("The step send asks")
        await person.press("q")
    assert read_report(project.last).verdict == "unfinished"


async def test_a_paused_climb_is_answered_and_then_goes_on(project):
    climb = measured(asking(project))
    async with reviewing(climb) as person:
        await person.press("d")
        await person.sees("The climb paused here")
        await person.answers("a")
        await person.sees("Press m to run more")
        await person.press("m")
        await person.sees("Commit this change")
    assert read_report(climb).verdict == "keep"
