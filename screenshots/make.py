"""Makes the screenshots here from the real app, on the demo's repository: python screenshots/make.py"""

import asyncio
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from climbtui.engine.begin import begin_climb
from climbtui.engine.climb import run_climb
from climbtui.engine.request import ClimbRequest
from climbtui.starters.demo import make_demo
from climbtui.store.climbs import Store
from climbtui.tui.app import ClimbApp
from climbtui.tui.launch import climb_app, desk_app

HERE = Path(__file__).parent
WIDE, NARROW = (150, 36), (80, 24)


async def until(condition: Callable[[], object]) -> None:
    async with asyncio.timeout(120):
        while not condition():
            await asyncio.sleep(0.02)


def save(app: ClimbApp, name: str) -> None:
    svg = app.export_screenshot(title="climbtui", simplify=True)
    svg = re.sub(r"@font-face \{.*?\}\s*", "", svg, flags=re.DOTALL)  # it would fetch a font
    svg = svg.replace("Fira Code, monospace", "'DejaVu Sans Mono', Menlo, Consolas, monospace")
    svg = re.sub(r"terminal-\d+", "terminal", svg)
    (HERE / f"{name}.svg").write_text(
        "".join(f"{line.strip()}\n" for line in svg.splitlines() if line.strip()), "utf-8"
    )


async def whole_climb(config: Path) -> None:
    climb = begin_climb(ClimbRequest(config))
    app = climb_app(climb, partial(run_climb, climb))
    following = app.follow(climb)
    async with app.run_test(size=WIDE) as pilot:
        await until(
            lambda: following.report and following.report.stage == "held_out" and following.report.runs > 30
        )
        await pilot.pause()
        save(app, "climb")
        await until(lambda: getattr(app.screen, "listening", False))
        save(app, "prompt")
        await pilot.press("2", "G", "enter")
        await pilot.pause(0.5)
        save(app, "pair")
        await pilot.press("escape", "a")
        await until(lambda: following.report and following.report.outcome == "committed")


async def look(app: ClimbApp, name: str, size: tuple[int, int], *keys: str) -> None:
    async with app.run_test(size=size) as pilot:
        await pilot.press(*keys)
        await pilot.pause(1.5)
        save(app, name)


def main(folder: Path) -> None:
    def command(*words: str) -> None:
        subprocess.run(
            [sys.executable, "-m", "climbtui", *words], cwd=folder, capture_output=True, check=False
        )

    def try_edit(name: str, edit: Callable[[str], str], *options: str) -> None:
        text = (folder / name).read_text()
        (folder / name).write_text(edit(text))
        command("run", "--jobs", "12", *options)
        (folder / name).write_text(text)

    for setting in ("NO_COLOR", "COLORFGBG", "TEXTUAL_THEME"):
        os.environ.pop(setting, None)
    config, store = make_demo(folder), Store(folder)
    try_edit("reply.md", lambda text: text.replace("warm and brief", "kind and brief"))
    asyncio.run(look(climb_app(store.find("last")), "prompt-80x24", NARROW, "d"))
    asyncio.run(whole_climb(config))
    asyncio.run(look(climb_app(store.find("last")), "climb-80x24", NARROW, "j", "j"))
    command("stability", "--runs", "8", "--jobs", "12")
    try_edit("reply.md", lambda text: text.replace("Quote the order number", "Mention the order"))
    try_edit("reply.md", lambda text: text.replace("Be warm", "Be cheerful"), "--max-usd", "0.05")
    try_edit("support.yaml", lambda text: text[: text.index("  - name: order number")])
    asyncio.run(look(desk_app(config), "desk", WIDE))
    os.environ["TEXTUAL_THEME"] = "climb-light"
    asyncio.run(look(climb_app(store.find("last")), "refused-light", WIDE))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary) / "fernleaf")
