import asyncio

from climbtui.engine.climb import run_climb
from climbtui.report.stored import read_report
from climbtui.tui.launch import climb_app
from tests.tui.person import GATE, LARGE, QUICK, SMALL, begun, measured, reviewing, using, watching

STEP = """event '{"kind":"job:start","label":"thinking"}'"""
HOSTILE = r"[/a/b] list[int] \x1b[2J \r \u202e"


async def test_four_panes_fill_live(project, outside):
    held_back = f'if [ "$CLIMB_TASK" = "10 + 7" ]; then {STEP}; {GATE}; fi'
    project.versions(
        f"check tests; cost 0.25; {held_back}", f"check tests; cost 0.25; {held_back}; answer", **QUICK
    )
    async with watching(project) as person:
        await person.sees("4 of 6 runs", "2 runs under way: thinking ×2", "$1.50 of $25.00", "✓ check tests")
        assert person.line_with("◇ 10 + 7").split("│")[-2].split()[4:] == ["●", "●", "thinking", "×2"]
        assert person.line_with(" 4 + 4").split("│")[-2].split()[3:5] == ["✗", "✓"]
        assert "0.00 → 1.00  +1.00" in person.line_with("all tuning")
        assert "not run yet" in person.line_with("all held out")
        assert "brief.sh +1 −1" in person.screen
        (outside / "go").touch()
        await person.sees("Commit this change")


async def test_a_rate_limit_wait_shows(project, outside):
    waits = f"""event '{{"kind":"limit:wait","waitMs":9000}}'; {GATE}"""
    async with watching(project.versions(waits, f"{waits}; answer", jobs=2, **QUICK), SMALL) as person:
        await person.sees("◔ 2 runs waiting on a rate limit", "◔          rate limit")


async def test_pause_holds_new_runs_and_a_stopped_climb_runs_more(project, outside):
    waits = f'touch "$OUT/$$"; {GATE}'
    async with watching(project.versions(waits, f"{waits}; answer", jobs=2, **QUICK)) as person:
        await person.until(lambda: len(list(outside.iterdir())) == 2)
        await person.press("p")
        (outside / "go").touch()
        await person.sees("PAUSED", "2 of 6 runs")
        await asyncio.sleep(0.3)
        assert read_report(project.last).runs_started == 2
        await person.press("s")
        await person.sees("UNFINISHED", "Press m to run more")
        await person.press("m")
        await person.sees("Commit this change")
    assert read_report(project.last).runs_started == 6


async def test_run_more_asks_for_a_larger_budget(project):
    climb = measured(project.versions("cost 1", "cost 1; answer", budget={"usd": 2}, jobs=1, **QUICK))
    async with reviewing(climb) as person:
        await person.press("m")
        await person.sees("New budget, in dollars", "$2.00 of $2")
        await person.enters("lots")
        await person.sees("Give a number above 2.")
        await person.press("ctrl+u")
        await person.enters("20")
        await person.sees("Commit this change")
    assert read_report(climb).max_usd == 20


async def test_a_lost_check_comes_first_and_opens_its_pair(project):
    climb = measured(project.versions("check lint; check tests", "check lint; answer", **QUICK))
    lost = read_report(climb).missing[0]
    async with reviewing(climb, SMALL) as person:
        await person.sees("REFUSED", f"task       {lost.task}", f"candidate  {lost.candidate}")
        await person.sees("▌✗ missing check tests", "No score can keep")
        await person.press("G")
        await person.sees("✓ check lint")
        await person.press("g")
        await person.press("d")
        await person.is_told("Only a change that is kept can be committed")
        await person.press("enter")
        await person.sees(f"▲ {lost.task}", "Baseline", "check tests")
        assert person.screen.count("check tests") == 1


async def test_an_engine_error_is_shown_and_loses_no_run(project):
    climb = begun(project.versions(**QUICK))

    def work(observer, controls):
        run_climb(climb, observer, controls)
        raise RuntimeError("the [/engine] broke")

    async with using(climb_app(climb, work)) as person:
        await person.sees("ERROR", "RuntimeError: the [/engine] broke", "6 runs judged")
        await person.press("v")
        await person.sees("Traceback", "KEEP")


async def test_the_prompt_waits_until_the_person_is_back(project, outside):
    async with watching(project.versions(GATE, f"{GATE}; answer", **QUICK)) as person:
        await person.sees("under way")
        await person.press("slash")
        await person.sees("Search Runs")
        (outside / "go").touch()
        await person.is_told("waits for your answer")
        await person.press("a")
        await person.until(lambda: person.app.focused.value == "a")
        await person.press("escape")
        await person.sees("Commit this change")


async def test_text_from_users_and_models_stays_text(project):
    text = HOSTILE.encode().decode("unicode_escape")
    tasks = {"tuning": [{"task": f"a {text} z", "expect": "ok"}], "held_out": [{"task": "b", "expect": "ok"}]}
    project.versions('printf "%s" "$CLIMB_TASK"', "echo ok", files={"[b].md": "one\n"}, tasks=tasks, **QUICK)
    project.write({"[b].md": f"shown {text} end\n"})
    async with watching(project, (200, 50)) as person:
        await person.sees("Commit this change", f"+ shown {HOSTILE} end", "[b].md +1 −1")
        await person.press("escape")
        await person.sees(f"a {HOSTILE} z")
        await person.press("enter")
        await person.sees(f"▲ a {HOSTILE} z", f"│ a {HOSTILE} z")
        assert not set("\x1b\r\u202e") & set(person.screen)


async def test_panes_are_reached_enlarged_and_explained(project):
    async with reviewing(measured(project.versions(**QUICK))) as person:
        await person.press("tab", "plus")
        await person.no_longer_sees("2 Runs")
        await person.sees("3 Comparison", "rounds")
        await person.press("1")
        await person.sees("1 Diff")
        await person.press("escape")
        await person.sees("1 Diff", "2 Runs", "3 Comparison", "4 Protections")
        await person.pilot.resize_terminal(100, 30)
        await person.sees("\n─ 2 Runs")
        await person.pilot.resize_terminal(*LARGE)
        await person.sees("╮╭─ 2 Runs")
        await person.press("question_mark")
        await person.sees("Answer the question that waits", "Go to the next file")
        await person.press("G")
        await person.sees("waits on a rate limit")
        await person.press("escape", "ctrl+p")
        await person.until(lambda: hasattr(person.app.focused, "value"))
        person.app.focused.value = "decide"
        await person.sees("Answer the question that waits (d)")
        await person.press("enter")
        await person.sees("Commit this change")


async def test_the_mouse_opens_a_pair_and_presses_keys(project):
    async def click(text, times=1):
        await person.sees(text)
        line = person.line_with(text)
        await person.pilot.click(
            offset=(line.index(text), person.screen.split("\n").index(line)), times=times
        )

    async with reviewing(measured(project.versions(**QUICK))) as person:
        await click("10 + 7", times=2)
        await person.sees("▲ 10 + 7")
        await click("esc back")
        await click("d Decide")
        await person.sees("Commit this change")
