"""The app's two themes, and the named styles that panes draw with in any theme."""

from __future__ import annotations

import os
from functools import cache

from rich.console import Console
from rich.theme import Theme as Styles
from textual.color import Color
from textual.theme import BUILTIN_THEMES, Theme

DARK = Theme(
    "climb-dark",
    primary="#7fb0ea",
    secondary="#6fc3c0",
    accent="#c3a2e8",
    success="#8ccf8a",
    warning="#e6bf73",
    error="#f08a86",
    foreground="#d7dce4",
    background="#14171d",
    surface="#1a1e26",
    panel="#232834",
)
LIGHT = Theme(
    "climb-light",
    primary="#1f62b4",
    secondary="#0e7672",
    accent="#7a45b5",
    success="#1d7a37",
    warning="#916000",
    error="#c22f34",
    foreground="#262b33",
    background="#fbfaf7",
    surface="#f6f4ef",
    panel="#e9e6df",
    dark=False,
)
THEMES = {**BUILTIN_THEMES, DARK.name: DARK, LIGHT.name: LIGHT}

# For themes that use the terminal's own colours, which cannot be blended.
_PLAIN = {
    "good": "green",
    "bad": "red",
    "warn": "yellow",
    "accent": "blue",
    "keyword": "magenta",
    "string": "cyan",
    "muted": "dim",
    "faint": "dim",
    "added": "green",
    "removed": "red",
    "added.word": "bold underline",
    "removed.word": "bold underline",
    "cursor": "bold",
}


def first_theme() -> str:
    if "NO_COLOR" in os.environ:
        return "ansi-dark"  # the terminal's own text and background
    if (chosen := os.environ.get("TEXTUAL_THEME", "")) in THEMES:
        return chosen
    light_terminal = os.environ.get("COLORFGBG", "").endswith((";7", ";15"))
    return LIGHT.name if light_terminal else DARK.name


@cache
def painter(theme_name: str) -> Console:
    """A console that knows the styles `good`, `bad`, `warn`, `muted` and so on, for one theme."""
    theme = THEMES[theme_name]
    styles = _PLAIN if theme.ansi else _blended(theme)
    badges = {f"{tone}.badge": f"{styles[tone]} bold reverse" for tone in ("good", "bad", "warn", "accent")}
    marks = {"key": f"{styles['accent']} bold", "found": f"{styles['warn']} reverse"}
    return Console(theme=Styles(styles | badges | marks | {"muted.badge": "bold reverse"}, inherit=False))


def _blended(theme: Theme) -> dict[str, str]:
    colours = theme.to_color_system().generate()
    ground = Color.parse(colours["background"])

    def tint(name: str, share: float = 1) -> str:
        return ground.blend(Color.parse(colours[name]), share, alpha=1).hex6

    return {
        "good": tint("success"),
        "bad": tint("error"),
        "warn": tint("warning"),
        "accent": tint("primary"),
        "keyword": tint("accent"),
        "string": tint("secondary"),
        "muted": tint("foreground", 0.62 if theme.dark else 0.7),
        "faint": tint("foreground", 0.28),
        "added": f"on {tint('success', 0.11)}",
        "removed": f"on {tint('error', 0.11)}",
        "added.word": f"bold on {tint('success', 0.28)}",
        "removed.word": f"bold on {tint('error', 0.28)}",
        "cursor": f"on {tint('primary', 0.15)}",
    }
