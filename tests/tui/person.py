"""A person at the real app: they press keys and read the screen."""

import asyncio
import os
import time
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

from textual import events
from textual.keys import key_to_character

from climbtui.engine.begin import begin_climb
from climbtui.engine.climb import run_climb
from climbtui.engine.request import ClimbRequest
from climbtui.engine.watch import Controls, Observer
from climbtui.tui.launch import climb_app, desk_app

SMALL, LARGE = (80, 24), (160, 44)
QUICK = {"rule": "means", "runs": 1}  # six runs
GATE = 'until [ -e "$OUT/go" ]; do sleep 0.05; done'


class Person:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def screen(self):
        return "\n".join(strip.text.rstrip() for strip in self.app.screen._compositor.render_strips())

    def line_with(self, text):
        return next(line for line in self.screen.split("\n") if text in line)

    def order_of(self, *texts):
        return sorted(texts, key=self.screen.index)

    async def until(self, condition, what="it"):
        deadline = time.monotonic() + 60
        while not condition():
            assert self.app.is_running, "the app has ended"
            assert time.monotonic() < deadline, f"{what} never came:\n{self.screen}"
            await asyncio.sleep(0.02)

    async def sees(self, *texts):
        await self.until(lambda: all(map(self.screen.__contains__, texts)), texts)

    async def no_longer_sees(self, text):
        await self.until(lambda: text not in self.screen, f"the end of {text!r}")

    async def is_told(self, text):
        await self.until(lambda: any(text in note.message for note in self.app._notifications), text)

    async def press(self, *keys):
        """Pilot's own `press` waits for the process to idle, which a live climb's never does."""
        for key in keys:
            self.app.post_message(events.Key(key, key_to_character(key)))
            await self.pilot.pause(0)
            await self.pilot.pause(0)

    async def enters(self, text):
        await self.sees("esc cancel")
        self.app.post_message(events.Paste(text))
        await self.until(lambda: self.app.focused.value == text)
        await self.press("enter")

    async def answers(self, key):
        await self.until(lambda: getattr(self.app.screen, "listening", False), "the prompt")
        await self.press(key)

    async def sees_snapshot(self, name, **changing):
        """`UPDATE_SNAPSHOTS=1` rewrites it. `changing` names texts that differ from run to run."""
        path = Path(__file__).parent / "snapshots" / f"{name}.txt"

        def steady():
            screen = self.screen + "\n"
            for stand_in, text in changing.items():
                screen = screen.replace(text, stand_in.ljust(len(text), "_"))
            return screen

        if os.environ.get("UPDATE_SNAPSHOTS"):
            await asyncio.sleep(1)
            path.write_text(steady(), "utf-8")
        await self.until(lambda: steady() == path.read_text("utf-8"), f"{path.name} (see UPDATE_SNAPSHOTS)")


@asynccontextmanager
async def using(app, size=LARGE):
    try:
        async with app.run_test(size=size) as pilot:
            yield Person(pilot)
    finally:
        app.stop_climbs()
        for following in app.followed.values():
            following.join()


def begun(project):
    return begin_climb(ClimbRequest(project.root / "climb.yaml"))


def measured(project):
    run_climb(climb := begun(project), Observer(), Controls())
    return climb


def watching(project, size=LARGE):
    climb = begun(project)
    return using(climb_app(climb, partial(run_climb, climb)), size)


def reviewing(climb, size=LARGE):
    return using(climb_app(climb), size)


def at_desk(project, size=LARGE):
    return using(desk_app(project.root / "climb.yaml"), size)
