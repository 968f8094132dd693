"""One `improve`: its rounds, each proposal's fate, and the score as it rises."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from functools import partial

from textual.app import ComposeResult
from textual.binding import Binding
from textual.message import Message

from climbtui.base.errors import ClimbError
from climbtui.engine.improve.choosing import rank
from climbtui.engine.improve.loop import resume_loop
from climbtui.report.improve import ProposalRow
from climbtui.report.improve_text import format_loop
from climbtui.tui.following import Following
from climbtui.tui.improve.banner import loop_banner
from climbtui.tui.improve.following import LoopFollowing, LoopWork
from climbtui.tui.improve.more import go_on
from climbtui.tui.improve.panes import RoundsPane, details, score_points
from climbtui.tui.improve.prompts import ProposalPrompt, RunPrompt
from climbtui.tui.panes.plot import Plot
from climbtui.tui.screens.climb import ClimbScreen
from climbtui.tui.screens.followed import FollowedPage
from climbtui.tui.screens.question import QuestionPrompt
from climbtui.tui.screens.reading import Reading
from climbtui.tui.widgets.canvas import Caption
from climbtui.tui.widgets.document import Document, paragraphs
from climbtui.tui.widgets.keybar import KeyBar

_POLL_SECONDS = 0.3


class LoopChanged(Message):
    def __init__(self, following: Following) -> None:
        super().__init__()
        self.following = following


class LoopScreen(FollowedPage):
    AUTO_FOCUS = "#rounds"
    DEFAULT_CSS = """
    LoopScreen.-wide #panes { grid-size: 2 2; grid-columns: 4fr 3fr; grid-rows: 1fr 14; }
    LoopScreen.-wide #proposal { row-span: 2; }
    LoopScreen.-narrow #panes.stack > Plot { max-height: 2; }
    LoopScreen.-narrow #panes.stack > Plot.-current { max-height: 100%; }
    """
    BINDINGS = [
        Binding("d", "decide", "Decide", id="warn.decide", tooltip="Answer the question that waits"),
        Binding("p", "pause", "Pause", tooltip="Start no new run or call, or go on again"),
        Binding("s", "stop", "Stop", tooltip="End the runs under way; the loop can be resumed"),
        Binding("m", "more", "Go on", tooltip="Go on, with more rounds or budget if it needs them"),
    ]

    def __init__(self, loop: LoopFollowing, work: LoopWork) -> None:
        super().__init__(loop.own)
        self._loop, self._work = loop, work
        self._rounds, self._proposal = RoundsPane(), Document("Proposal", id="proposal")
        self._score = Plot("Tuning score", id="score")
        self._banner = Caption(partial(loop_banner, loop))
        self._put: set[object] = set()  # questions that were put once; after that, `d` puts them
        self._asked: object = None  # likewise, the workflow's latest
        self._waited_in = -1  # the sitting that ended with a question about a proposal
        self._shown: ProposalRow | None = None
        self._state: object = None

    def compose(self) -> ComposeResult:
        yield self._banner
        yield self.stacked(self._rounds, self._proposal, self._score, current=self._rounds)
        yield KeyBar()

    def on_mount(self) -> None:
        self._loop.changed = self._post_change
        self._loop.start(self._work)
        self.run_worker(self._poll())

    def _post_change(self, following: Following) -> None:
        with suppress(RuntimeError):  # the app's loop closed while the engine was stopping
            self.post_message(LoopChanged(following))

    def on_loop_changed(self, message: LoopChanged) -> None:
        self.desk.climb_changed.publish(message.following)

    async def _poll(self) -> None:
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            await asyncio.to_thread(self._loop.look_again)

    def catch_up(self) -> None:
        loop, report = self._loop, self._loop.report
        self._rounds.show(report)
        self._score.show(score_points(report), "○ before ● after each round", "No run has ended yet.")
        self.on_rounds_pane_moved()
        self._banner.update()
        if (state := (loop.running, loop.own.asked, report.ending, self._waiting())) != self._state:
            self._state = state
            self.refresh_bindings()
        if self.is_active and loop.own.asked and loop.own.asked is not self._asked:
            self.action_decide()
        elif self.is_active and report.ending == "waiting" and not (loop.running or loop.answering):
            self._ask_or_go_on()

    def _ask_or_go_on(self) -> None:
        """Put each of the round's questions, and go on by itself once they are settled."""
        loop, proposals = self._loop, self._loop.report.rounds[-1].proposals
        won = any(proposal.fate == "committed" for proposal in proposals)
        waiting = [] if won else [row for row in self._waiting() if row in proposals]
        if waiting:
            self._waited_in = loop.sittings
            if self._question(waiting[0]) not in self._put:
                self.app.bell()
                self._ask_about(waiting[0])
        elif self._waited_in == loop.sittings:
            loop.start(partial(resume_loop, loop.loop))

    def on_rounds_pane_moved(self) -> None:
        if (row := self._rounds.chosen) and row != self._shown:
            if not self._shown or row.label != self._shown.label:
                self._proposal.action_top()
            self._shown = row
            self._proposal.set_content(list(details(row, self._loop.loop.patch(row.label))))

    def _waiting(self) -> list[ProposalRow]:
        """Best first. While a round is measured its keeps do not wait: the loop has yet to choose."""
        rows = [
            row
            for round in self._loop.report.rounds
            for row in round.proposals
            if row.waits and (round.closed or not self._loop.running or row.fate == "unseen")
        ]
        return sorted(rows, key=lambda row: rank(row.climb) if row.climb else ())

    def _question(self, row: ProposalRow) -> object:
        return row.label, row.fate, row.climb and row.climb.commit_error

    def _ask_about(self, row: ProposalRow) -> None:
        self._put.add(self._question(row))
        if row.climb is None:
            self.app.push_screen(RunPrompt(self._loop, row))
        elif (following := self._climb_of(row)) and following.report and following.report.answerable:
            keep = following.report.verdict == "keep"
            self.app.push_screen(ProposalPrompt(following, row) if keep else QuestionPrompt(following))

    def _climb_of(self, row: ProposalRow) -> Following | None:
        try:
            following = self._loop.climb(row.climb.id if row.climb else "")
        except ClimbError as error:
            self.desk.tell(str(error), bad=True)
            return None
        following.look_again()
        return following

    def why_not(self, action: str) -> str | None:
        loop, chosen = self._loop, self._rounds.chosen
        if action in ("pause", "stop") and not loop.running:
            return "No run is under way."
        if action == "decide" and not (loop.own.asked or self._waiting()):
            return "No question waits."
        if action == "more" and loop.running:
            return "The loop is still running."
        if action == "more" and loop.report.ending == "solved" and not self._queued():
            return "No tuning run fails, so there is nothing to propose."
        if action == "open" and not (chosen and chosen.climb):
            return "This proposal was not run, so it has no climb."
        return super().why_not(action)

    def _queued(self) -> bool:
        return any(proposal.fate == "queued" for proposal in self._loop.report.proposals)

    def action_open(self) -> None:
        if (row := self._rounds.chosen) and row.climb and (following := self._climb_of(row)):
            self.app.push_screen(ClimbScreen(following))

    def action_decide(self) -> None:
        if asked := self.following.asked:
            self._asked = asked
            self.app.push_screen(QuestionPrompt(self.following))
        elif waiting := self._waiting():
            self._ask_about(next((row for row in waiting if row == self._rounds.chosen), waiting[0]))

    def action_pause(self) -> None:
        self.following.controls.toggle_hold()
        self.catch_up()

    def action_stop(self) -> None:
        self.following.stop()
        self.catch_up()

    def action_more(self) -> None:
        go_on(self.app, self._loop)

    def action_report(self) -> None:
        text = format_loop(self._loop.report, self._loop.loop.patch)
        error = paragraphs(str(self._loop.error), "bad") if self._loop.error else []
        self.app.push_screen(Reading("Report", [*error, *paragraphs(text)]))
