import os
import random

import pytest

from tests.tui.person import QUICK, at_desk, measured

KEYS = """1 2 3 4 tab shift+tab plus escape escape enter enter enter j k g G pagedown pageup left right
slash n N y f o p s t v d m question_mark left_square_bracket right_square_bracket x"""
SIZES = [(80, 24), (200, 50), (136, 12), (40, 10), (12, 4)]


@pytest.mark.parametrize("seed", range(int(os.environ.get("MONKEYS", 1))))
async def test_no_run_of_keys_at_any_size_crashes_it_or_commits(project, seed):
    chance = random.Random(seed)
    measured(project.versions("check tests", "answer", **QUICK))
    project.write({"brief.sh": "check tests; answer\n"})
    measured(project)
    before = project.state()
    async with at_desk(project) as person:
        await person.sees("2 climbs")
        for turn in range(90):
            if turn % 15 == 0:
                await person.pilot.resize_terminal(*chance.choice(SIZES))
            await person.press(chance.choice(KEYS.split()))
            await person.until(lambda: person.screen.strip(), "a frame")
    assert project.state() == before
