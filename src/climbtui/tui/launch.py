"""The ways into the app."""

from __future__ import annotations

import asyncio
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from textual.screen import Screen

from climbtui.report.model import Report
from climbtui.report.stored import read_report
from climbtui.store.climbs import StoredClimb
from climbtui.tui.app import ClimbApp
from climbtui.tui.following import Work
from climbtui.tui.terminal import held_terminal


def watch_climb(climb: StoredClimb, work: Work) -> Report:
    """Run `work` and show it until the person quits. If `work` raised, so does this, once the app is shut."""
    app = climb_app(climb, work)
    run_app(app)
    following = app.follow(climb)
    if following.error and following.failed_at == "measuring":
        raise following.error
    return following.report or read_report(climb)


def open_desk(config: Path | None) -> None:
    run_app(desk_app(config))


def open_record(path: Path) -> None:
    from climbtui.records.lines import read_record
    from climbtui.tui.screens.record import RecordScreen

    record = read_record(path)
    run_app(ClimbApp(lambda app: RecordScreen(path, record)))


def climb_app(climb: StoredClimb, work: Work | None = None) -> ClimbApp:
    from climbtui.tui.screens.climb import ClimbScreen

    def first_screen(app: ClimbApp) -> Screen[Any]:
        return ClimbScreen(app.follow(climb), work=work, ask=work is not None)

    return ClimbApp(first_screen)


def desk_app(config: Path | None) -> ClimbApp:
    from climbtui.tui.screens.desk import DeskScreen

    return ClimbApp(lambda app: DeskScreen(config))


def run_app(app: ClimbApp) -> None:
    """However the app ends, its climbs are stopped and their threads have ended when this returns."""
    told_to_end: list[bool] = []
    with held_terminal(lambda: told_to_end.append(True)):
        had_terminal = os.isatty(0)
        try:
            asyncio.run(_run_until(app, lambda: bool(told_to_end) or os.isatty(0) != had_terminal))
        finally:
            _finish_work(app)


async def _run_until(app: ClimbApp, must_end: Callable[[], bool]) -> None:
    async def guard() -> None:
        while not must_end():
            await asyncio.sleep(0.1)
        await app.action_quit()

    guarding = asyncio.create_task(guard())
    try:
        await app.run_async()
    finally:
        guarding.cancel()


def _finish_work(app: ClimbApp) -> None:
    app.stop_climbs()
    for following in app.followed.values():
        following.join(1)
        if following.doing == "committing" and os.isatty(2):
            print("Waiting for the commit's hooks to finish.", file=sys.stderr)
        following.join()
