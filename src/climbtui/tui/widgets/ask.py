"""Asks for one line of text, at the foot of the screen."""

from __future__ import annotations

from collections.abc import Callable

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input

from climbtui.base.text import visible
from climbtui.tui.widgets.canvas import Caption
from climbtui.tui.widgets.typeset import safe, wrap


class Ask(ModalScreen[str | None]):
    """Gives the text, or None on Esc. `problem` says what is wrong with a text, and keeps the field open."""

    BINDINGS = [Binding("escape", "dismiss", "Cancel")]

    def __init__(
        self,
        title: str,
        *,
        value: str = "",
        hint: str = "",
        enter: str = "done",
        problem: Callable[[str], str | None] = lambda text: None,
        on_change: Callable[[str], None] = lambda text: None,
    ) -> None:
        super().__init__()
        self._title, self._value, self._enter = title, value, enter
        self._problem, self._on_change = problem, on_change
        self._hint = safe(hint, "muted")

    def compose(self) -> ComposeResult:
        with Vertical() as box:
            box.border_title = Content(visible(self._title))
            box.border_subtitle = f"enter {self._enter} · esc cancel"
            yield Caption(self._hint_lines)
            yield Input(self._value, compact=True)

    def _hint_lines(self, width: int) -> list[Text]:
        return wrap(self._hint, width) if self._hint else []

    def on_input_changed(self, event: Input.Changed) -> None:
        self._on_change(event.value)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if problem := self._problem(event.value):
            self._hint = safe(problem, "bad")
            self.query_one(Caption).update()
        elif self.is_active:
            self.dismiss(event.value)
