import time

from textual import events

from climbtui.engine.answer import reject
from climbtui.report.stored import read_report
from tests.tui.person import QUICK, SMALL, measured, reviewing, watching

PROMPT = "Commit this change to main?"


async def test_one_key_makes_one_commit(project):
    base = project.versions().head
    async with watching(project, SMALL) as person:
        rung = []
        person.app.bell = lambda: rung.append(True)
        await person.sees(PROMPT, "KEEP", "- echo wrong", "+ answer", "0.00 → 1.00", "What could go wrong")
        assert project.head == base
        await person.answers("a")
        await person.sees("Committed as")
        assert project.head[:10] in person.screen
        assert rung == [True]
    assert project.git("rev-parse", "HEAD~") == base
    assert project.git("show", "--name-only", "--format=") == "brief.sh"
    assert project.git("status", "--porcelain") == ""


async def test_neither_enter_nor_an_early_key_answers_and_esc_leaves_it_pending(project):
    climb = measured(project.versions(**QUICK))
    before = project.state()
    async with reviewing(climb) as person:
        await person.sees("Press d to decide")
        typed_ahead = [events.Key(key, key) for key in "arb"]
        await person.press("d")
        await person.until(lambda: getattr(person.app.screen, "listening", False))
        for key in typed_ahead:  # they waited in a queue until now
            person.app.post_message(key)
        await person.press("enter", "space", "y")
        assert PROMPT in person.screen
        await person.press("ctrl+p")
        await person.sees("Copy the selected row")
        assert "Make the change one commit" not in person.screen
        await person.press("escape")
        await person.no_longer_sees("Copy the selected row")
        await person.press("escape")
        await person.no_longer_sees(PROMPT)
    assert read_report(climb).outcome == "pending"
    assert project.state() == before


async def test_a_key_held_down_as_the_prompt_opens_never_answers(project):
    climb = measured(project.versions(**QUICK))
    async with reviewing(climb) as person:
        await person.sees("Press d to decide")
        pressed = time.monotonic()
        await person.press("d")
        await person.sees(PROMPT)
        await person.until(lambda: person.app.screen.listening)
        for repeat in range(int((time.monotonic() - pressed + 1) / 0.1)):
            key = events.Key("a", "a")
            key.time = pressed + repeat * 0.1
            person.app.post_message(key)
        await person.press("2", "plus")
        await person.no_longer_sees("What changed")
        assert PROMPT in person.screen
    assert read_report(climb).outcome == "pending"


async def test_a_rejection_carries_its_note(project):
    project.versions(**QUICK)
    before = project.state()
    async with watching(project) as person:
        await person.answers("r")
        await person.enters("too [bold]terse")
        await person.sees("Rejected: too [bold]terse")
    assert read_report(project.last).answer_note == "too [bold]terse"
    assert project.state() == before


async def test_a_failed_commit_asks_again_and_a_new_branch_takes_it(project):
    climb = measured(project.versions(**QUICK))
    base = project.head
    project.git("commit", "--allow-empty", "-qm", "Meanwhile")
    moved = project.head
    async with reviewing(climb) as person:
        await person.press("d")
        await person.answers("a")
        await person.sees(PROMPT, "NOT COMMITTED", "has moved")
        await person.answers("b")
        await person.enters("better")
        await person.sees("Committed as", "on better")
    assert (project.head, project.git("rev-parse", "better~")) == (moved, base)
    assert project.git("show", "better:brief.sh") == "answer"


async def test_the_prompt_closes_when_another_process_answers(project):
    climb = measured(project.versions(**QUICK))
    async with reviewing(climb) as person:
        await person.press("d")
        await person.sees(PROMPT)
        reject(climb, "elsewhere")
        await person.sees("Rejected: elsewhere")
        assert PROMPT not in person.screen


async def test_automatic_mode_commits_without_asking(project):
    base = project.versions(mode="auto", auto={"files": ["brief.sh"]}, **QUICK).head
    async with watching(project) as person:
        await person.sees("Committed as", "✓ inside auto")
    assert project.git("rev-parse", "HEAD~") == base


async def test_the_prompt_names_the_key_that_is_outside_auto(project):
    auto = {"files": ["brief.sh"], "settings": {"file": "s.json", "may": {"heat": {"max": 1}, "tone": True}}}
    project.versions(files={"s.json": '{"heat": 0, "tone": "dry"}\n'}, mode="auto", auto=auto, **QUICK)
    project.write({"s.json": '{"heat": 2, "tone": "warm"}\n'})
    async with watching(project) as person:
        await person.sees(
            PROMPT, "heat 0 → 2  ! outside auto", 'tone "dry" → "warm"  ✓ inside auto', "1 to weigh"
        )
        assert "✓ inside auto" in person.line_with("brief.sh +1 −1")
        assert "! outside auto" in person.line_with("s.json +1 −1")
