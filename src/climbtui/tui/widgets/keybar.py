"""The line of keys at the foot of a screen: those that apply now, as many as fit."""

from __future__ import annotations

from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.dom import DOMNode
from textual.keys import key_to_character
from textual.screen import Screen

from climbtui.tui.widgets.canvas import Canvas

_NAMES = {
    "escape": "esc",
    "left": "←",
    "right": "→",
    "up": "↑",
    "down": "↓",
    "pageup": "pgup",
    "pagedown": "pgdn",
    "plus": "+",
    "slash": "/",
    "space": "space",
    "enter": "enter",
    "tab": "tab",
}
_ALWAYS = [Binding("question_mark", "", "Help"), Binding("q", "", "Quit")]


def key_name(key: str) -> str:
    return _NAMES.get(key) or key_to_character(key) or key


def why_not(node: object, action: str) -> str | None:
    """Why an action does not apply now, if `node` has a `why_not` method that says so."""
    explain = getattr(node, "why_not", None)
    return explain(action) if explain else None


def usable(screen: Screen[object]) -> list[tuple[DOMNode, Binding]]:
    """One binding for each action that applies now: the screen's own, then its pane's."""
    found: dict[str, tuple[DOMNode, Binding]] = {}
    for node, binding, _, _ in screen.active_bindings.values():
        if not why_not(node, binding.action):
            found.setdefault(binding.action, (node, binding))
    return sorted(found.values(), key=lambda pair: (pair[1].action == "enlarge", pair[0] is not screen))


class KeyBar(Canvas):
    DEFAULT_CSS = "KeyBar { dock: bottom; height: 1; padding: 0 1; }"

    def __init__(self) -> None:
        super().__init__()
        self._spots: list[tuple[range, str]] = []

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.repaint())

    def paint(self, width: int, height: int) -> list[Text]:
        self._spots.clear()
        line = Text()
        bindings = [binding for _, binding in usable(self.screen) if binding.show]
        ways_out = [*(binding for binding in bindings if binding.action == "back"), *_ALWAYS]
        room = width - sum(_label(binding).cell_len for binding in ways_out) + 2
        for binding in bindings:
            if binding not in ways_out and line.cell_len + _label(binding).cell_len <= room:
                self._add(line, binding)
        line.pad_right(max(0, room - line.cell_len))
        for binding in ways_out:
            self._add(line, binding)
        return [line]

    def _add(self, line: Text, binding: Binding) -> None:
        start = line.cell_len
        line.append(_label(binding))
        self._spots.append((range(start, line.cell_len - 2), binding.key))

    def on_click(self, event: events.Click) -> None:
        for spot, key in self._spots:
            if event.x - self.gutter.left in spot:
                self.app.simulate_key(key)


def _label(binding: Binding) -> Text:
    """A binding whose id is a tone, such as `good.approve`, is drawn as a button."""
    key, words = binding.key_display or key_name(binding.key), binding.description
    if binding.id:
        return Text.assemble((f" {key} {words} ", f"{binding.id.partition('.')[0]}.badge"), "  ")
    return Text.assemble((key, "key"), (f" {words.lower()}  ", "muted"))
