from contextlib import asynccontextmanager
from functools import partial

from climbtui.engine.improve.loop import run_loop
from climbtui.tui.improve.launch import loop_app
from tests.engine.improve.loops import GOOD, USELESS, begun, fates, prepare, writes
from tests.tui.person import GATE, LARGE, SMALL, using


@asynccontextmanager
async def improving(project, size=LARGE):
    loop = begun(project)
    app, following = loop_app(loop, partial(run_loop, loop))
    try:
        async with using(app, size) as person:
            person.loop = following
            yield person
    finally:
        following.finish()
    assert following.error is None


async def test_a_person_skips_a_stray_then_commits_a_keep_with_its_reasons_in_view(project, outside):
    stray = "echo '# [bold]stray' >> agent.sh; echo Tidy"
    prepare(project, outside, [stray, USELESS, GOOD], mode="attended")
    async with improving(project) as person:
        await person.sees("Run proposal 1.1?", "[bold]stray", "is the workflow file")
        await person.answers("r")
        await person.enters("Leave that file alone")
        await person.sees("Commit this change to main?", "R1 guesses.", "got `wrong`")
        await person.answers("a")
        await person.sees("DONE", "Committed 1 of 3 proposals", "skipped", "discarded", "0.00 → 1.00")
        assert person.loop.report.commits == [project.head]
        assert "Leave that file alone" in person.loop.report.proposals[0].reason


async def test_it_shows_a_live_climb_stops_and_goes_on_in_a_small_terminal(project, outside):
    prepare(project, outside, [writes(f"{GATE}; answer", says="Wait")])
    async with improving(project, SMALL) as person:
        await person.sees("ROUND 1 OF 1", "● running")
        await person.press("enter")
        await person.sees("Wait (proposal 1.1)", "RUNNING")
        await person.press("escape", "s")
        await person.sees("STOPPED")
        (outside / "go").touch()
        await person.press("m")
        await person.sees("DONE", "✓ committed")


async def test_a_spent_budget_is_raised_from_the_screen(project, outside):
    prepare(project, outside, [GOOD], budget={"runs": 5})
    async with improving(project) as person:
        await person.sees("BUDGET SPENT", "5 of 5 runs")
        await person.press("m")
        await person.sees("New budget, in runs")
        await person.press("enter")
        await person.sees("DONE", "8 of 10 runs")
        assert fates(person.loop.report) == {"1.1": "committed"}


async def test_one_answer_to_the_workflows_question_serves_the_survey_and_every_rival(project, outside):
    flow = "name: f\nsteps:\n- {name: work, run: sh agent.sh}\n- {name: gate, approval: Ship it}\n"
    prepare(project, outside, [USELESS, GOOD], files={"flow.yaml": flow}, workflow="flow.yaml", run=None)
    async with improving(project) as person:
        await person.sees("Ship it")
        await person.answers("A")
        await person.sees("DONE")
        assert fates(person.loop.report) == {"1.1": "discarded", "1.2": "committed"}
