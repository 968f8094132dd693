"""The app: it holds the climbs that are followed, and starts on any screen."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from textual.app import App, SystemCommand
from textual.binding import Binding
from textual.dom import DOMNode
from textual.message import Message
from textual.screen import Screen
from textual.signal import Signal

from climbtui.base.text import visible
from climbtui.store.climbs import StoredClimb
from climbtui.tui.following import Following
from climbtui.tui.looks import DARK, LIGHT, first_theme
from climbtui.tui.widgets.keybar import key_name, usable, why_not

if TYPE_CHECKING:
    from textual.actions import ActionParseResult


class ClimbChanged(Message):
    def __init__(self, following: Following) -> None:
        super().__init__()
        self.following = following


class ClimbApp(App[None], inherit_bindings=False):
    TITLE = "climbtui"
    CSS_PATH = "app.tcss"
    BINDINGS = [
        Binding(
            "ctrl+c,ctrl+q", "quit", "Quit", show=False, priority=True, tooltip="Quit, even while typing"
        ),
        Binding(
            "ctrl+p", "command_palette", "Commands", show=False, priority=True, tooltip="Commands and themes"
        ),
    ]

    def __init__(self, first_screen: Callable[[ClimbApp], Screen[Any]]) -> None:
        # Without `ansi_color`, Textual answers NO_COLOR by painting in greys.
        super().__init__(ansi_color=True if "NO_COLOR" in os.environ else None)
        self._first_screen = first_screen
        self.followed: dict[str, Following] = {}
        self.climb_changed: Signal[Following] = Signal(self, "climb-changed")
        self._announced: dict[str, object] = {}
        self.animation_level = "none"
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        self.theme = first_theme()
        self.stylesheet.set_variables(self.get_css_variables())  # they were read before our themes existed

    def get_default_screen(self) -> Screen[Any]:
        return self._first_screen(self)

    def follow(self, climb: StoredClimb) -> Following:
        if climb.id not in self.followed:
            self.followed[climb.id] = Following(climb, self._post_change)
        return self.followed[climb.id]

    def _post_change(self, following: Following) -> None:
        with suppress(RuntimeError):  # the app's loop closed while the engine was stopping
            self.post_message(ClimbChanged(following))

    def on_climb_changed(self, message: ClimbChanged) -> None:
        following = message.following
        self.climb_changed.publish(following)
        waiting = following.waiting
        if waiting and waiting != self._announced.get(following.climb.id):
            self._announced[following.climb.id] = waiting
            self.bell()
            if getattr(self.screen, "following", None) is not following:
                self.tell(f"Climb {following.climb.id} waits for your answer.")

    def tell(self, message: str, *, bad: bool = False) -> None:
        self.notify(visible(message), severity="error" if bad else "information", markup=False)

    def stop_climbs(self) -> None:
        for following in self.followed.values():
            following.stop()

    async def action_quit(self) -> None:
        self.stop_climbs()
        self.exit()

    def on_unmount(self) -> None:
        self.stop_climbs()

    async def run_action(
        self,
        action: str | ActionParseResult,
        default_namespace: DOMNode | None = None,
        namespaces: Mapping[str, DOMNode] | None = None,
    ) -> bool:
        """An action that does not apply now says why."""
        if isinstance(action, str) and (reason := why_not(default_namespace, action)):
            self.clear_notifications()
            self.tell(reason)
            return True
        return await super().run_action(action, default_namespace, namespaces)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        # The palette's first entry is chosen by Enter, and a prompt has no default answer.
        left_out = {"ctrl+p", *getattr(screen, "ANSWER_KEYS", ())}
        for node, binding in usable(screen):
            if binding.tooltip and binding.key not in left_out:
                run = partial(self.run_action, binding.action, node)
                yield SystemCommand(binding.description, f"{binding.tooltip} ({key_name(binding.key)})", run)
        yield SystemCommand("Theme", "Change the colours", self.action_change_theme)
