"""What all screens share: help, leaving, and moving between panes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, cast

from textual import events
from textual.binding import Binding
from textual.containers import Container
from textual.screen import Screen

from climbtui.tui.widgets.sheet import Sheet

if TYPE_CHECKING:
    from climbtui.tui.app import ClimbApp

_WIDE = 136  # columns, from which panes stand side by side


class Page(Screen[Any], inherit_bindings=False):
    """Its panes are the sheets in `#panes`. `why_not(action)` hides a key, and is said if it is pressed."""

    BINDINGS = [
        *(Binding(str(number), f"pane({number})", "Go to that pane", show=False) for number in range(1, 5)),
        Binding("tab", "next_pane(1)", "Next pane", show=False),
        Binding("shift+tab", "next_pane(-1)", "Previous pane", show=False),
        Binding("plus", "enlarge", "Enlarge", tooltip="Give the pane the whole screen, or give it back"),
        Binding("escape", "back", "Back"),
        Binding("question_mark,f1", "help", "Help", show=False, tooltip="Show the keys and the signs"),
        Binding(
            "q", "app.quit", "Quit", show=False, tooltip="Stop any runs, keep the finished ones, and quit"
        ),
    ]

    @property
    def desk(self) -> ClimbApp:
        return cast("ClimbApp", self.app)

    @property
    def panes(self) -> list[Sheet]:
        return list(self.query("#panes > Sheet").results(Sheet))

    def why_not(self, action: str) -> str | None:
        return None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "back":
            return self.has_class("-enlarged") or self.app.screen_stack[0] is not self
        return action != "enlarge" or len(self.panes) > 1

    def stacked(self, *panes: Sheet, current: Sheet) -> Container:
        """Side by side in a wide terminal; in a narrow one, stacked, with most room for the current one."""
        current.add_class("-current", update=False)
        return Container(*panes, id="panes", classes="stack")

    def on_mount(self) -> None:
        self._suit_width()  # Textual's own breakpoints apply only after a first frame without them
        if len(panes := self.panes) > 1:
            for number, pane in enumerate(panes, 1):
                pane.number = str(number)
                pane.changed()

    def on_resize(self) -> None:
        self._suit_width()

    def on_screen_resume(self) -> None:
        self._suit_width()

    def _suit_width(self) -> None:
        wide = self.app.size.width >= _WIDE
        self.update_classes({"-wide": wide, "-narrow": not wide})

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        self._make_current(event.widget)

    def _make_current(self, current: object) -> None:
        for pane in self.panes:
            pane.set_class(pane is current, "-current")

    def action_pane(self, number: int) -> None:
        if number <= len(self.panes):
            self._make_current(self.panes[number - 1])
            self.set_focus(self.panes[number - 1])

    def action_next_pane(self, step: int) -> None:
        if self.focused in (panes := self.panes):
            self.action_pane((panes.index(self.focused) + step) % len(panes) + 1)

    def action_enlarge(self) -> None:
        self.toggle_class("-enlarged")
        self.refresh_bindings()

    def action_back(self) -> None:
        if self.has_class("-enlarged"):
            self.action_enlarge()
        else:
            self.leave()

    def leave(self) -> None:
        if self.is_active:
            self.dismiss()

    def action_help(self) -> None:
        from climbtui.tui.screens.help import HelpScreen

        if not isinstance(self, HelpScreen):
            self.app.push_screen(HelpScreen(self))
        else:
            self.leave()


class Dialog(Page):
    """A page in a `#frame`, over the one that opened it."""

    DEFAULT_CLASSES = "dialog"
