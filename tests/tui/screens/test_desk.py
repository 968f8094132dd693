import json

from climbtui.engine.answer import approve
from climbtui.report.stored import read_report
from climbtui.tui.launch import desk_app
from tests.tui.person import GATE, QUICK, SMALL, at_desk, measured, using


async def test_with_no_config_it_says_what_to_do():
    async with using(desk_app(None), SMALL) as person:
        await person.sees("There is no climb.yaml", "climbtui init", "climbtui demo")
        await person.press("n")
        await person.is_told("climbtui init")


async def test_pending_climbs_come_first_and_are_answered_there(project):
    pending = measured(project.versions(**QUICK))
    base = project.head
    project.write({"brief.sh": "echo also wrong\n"})
    discarded, damaged = measured(project), measured(project)
    for file in damaged.folder.glob("*.json"):
        file.write_text("{")
    project.write({"brief.sh": "answer\n"})
    async with at_desk(project) as person:
        await person.sees("3 climbs, 1 pending", "No change is committed yet")
        assert person.order_of("✗ discard", "! damaged", "? keep") == ["? keep", "! damaged", "✗ discard"]
        await person.press("slash")
        await person.enters(discarded.id)
        await person.sees("1 of 3", "DISCARD")
        await person.press("slash", "escape", "f")
        await person.sees("1 of 3, pending", pending.id)
        await person.press("d")
        await person.answers("a")
        await person.sees("Committed as")
        await person.press("escape", "f")
        await person.sees("1 of 3, committed", "✓ committed", "1.00 ┤    ●", "0.00 ┤    ○")
    assert project.git("rev-parse", "HEAD~") == base


async def test_an_unfinished_climb_is_resumed_there(project):
    climb = measured(project.versions(budget={"runs": 4}, **QUICK))
    async with at_desk(project, SMALL) as person:
        await person.sees("… unfinished")
        await person.press("m")
        await person.sees("New budget, in runs")
        await person.press("enter")
        await person.sees("Commit this change")
    assert read_report(climb).runs_started == 6


async def test_a_climb_in_another_process_shows_live(project, outside):
    project.versions(GATE, f"{GATE}; answer", **QUICK)
    with project.start("run") as other:
        try:
            async with at_desk(project) as person:
                await person.sees("● running")
                await person.press("enter")
                await person.sees("In another process", "6 runs under way")
                await person.press("s")
                await person.is_told("Another process runs this climb")
                (outside / "go").touch()
                await person.sees("KEEP", "Press d to decide")
                await person.press("escape")
                approve(project.last)
                await person.sees("✓ committed")
        finally:
            (outside / "go").touch()
            other.communicate()


async def test_a_new_climb_starts_from_edits_a_branch_or_a_diff_file(project, tmp_path):
    project.versions(**QUICK)
    (tmp_path / "fix.diff").write_bytes(project.take_diff())
    project.git("switch", "-qc", "idea")
    project.commit({"brief.sh": "answer # from the branch\n"})
    project.git("switch", "-q", "main")

    async def kept(line):
        await person.sees("Commit this change", line)
        await person.press("escape", "escape", "n")
        await person.sees("Which change")

    async with at_desk(project) as person:
        await person.sees("No climbs yet")
        await person.press("n", "b")
        await person.enters("no-such-branch")
        await person.until(lambda: "no-such-branch" in person.screen and "esc cancel" not in person.screen)
        await person.press("b")
        await person.enters("idea")
        await kept("+ answer # from the branch")
        await person.press("f")
        await person.enters(str(tmp_path / "fix.diff"))
        await kept("+ answer")
        project.write({"brief.sh": "answer # from the edits\n"})
        await person.press("e")
        await kept("+ answer # from the edits")
        await person.press("escape")
        await person.sees("3 climbs, 3 pending")


async def test_the_stability_history_is_plotted_against_its_baseline(project):
    project.versions("answer")
    async with at_desk(project) as person:
        await person.sees("No climbs yet")
        runs = [
            {"date": f"2026-03-0{day}", "findings": {"high": total}}
            for day, total in enumerate([30, 31, 40], 1)
        ]
        history = {"eval_baseline": {"mean_total": 30, "stdev_total": 2}, "run_history": runs}
        project.write({".climb/learnings.yaml": json.dumps(history)})
        await person.sees("30.00 ± 2.00", "30.00 ┤────●───", "2026-03-01", "2026-03-03")
        assert "●" in person.line_with("40.00 ┤")
        project.write({".climb/learnings.yaml": "- a list"})
        await person.sees("Stability", "YAML")
