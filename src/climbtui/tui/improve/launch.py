"""The way into the app for an `improve`."""

from __future__ import annotations

from climbtui.report.improve import LoopReport, read_loop_report
from climbtui.store.improve import StoredLoop
from climbtui.tui.app import ClimbApp
from climbtui.tui.improve.following import LoopFollowing, LoopWork
from climbtui.tui.improve.screen import LoopScreen
from climbtui.tui.launch import run_app


def show_loop(loop: StoredLoop, work: LoopWork) -> LoopReport:
    """Run `work` and show it until the person quits. If `work` raised, so does this, once the app is shut."""
    app, following = loop_app(loop, work)
    try:
        run_app(app)
    finally:
        following.finish()
    if following.error:
        raise following.error
    return read_loop_report(loop)


def loop_app(loop: StoredLoop, work: LoopWork) -> tuple[ClimbApp, LoopFollowing]:
    app = ClimbApp(lambda _: LoopScreen(following, work))
    following = LoopFollowing(loop, app.follow(loop))
    return app, following
