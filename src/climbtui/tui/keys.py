"""The keys, read from the bindings, for the help screen and for docs/keys.md.

python -m climbtui.tui.keys > docs/keys.md
"""

from __future__ import annotations

from collections.abc import Iterator

from textual.binding import Binding
from textual.dom import DOMNode

from climbtui.tui.widgets.keybar import key_name


def keys_of(*kinds: type[DOMNode]) -> list[tuple[list[str], str]]:
    """The keys that these classes bind themselves, and what each does."""
    keys: dict[str, list[str]] = {}
    for kind in kinds:
        for binding in Binding.make_bindings(vars(kind).get("BINDINGS", [])):
            names = keys.setdefault(binding.tooltip or binding.description, [])
            if key_name(binding.key) not in names:
                names.append(key_name(binding.key))
    return [(names, meaning) for meaning, names in keys.items()]


def key_groups() -> Iterator[tuple[str, tuple[type[DOMNode], ...]]]:
    from climbtui.tui.app import ClimbApp
    from climbtui.tui.panes.climbs import ClimbsPane
    from climbtui.tui.panes.comparison import ComparisonPane
    from climbtui.tui.panes.diff import DiffPane
    from climbtui.tui.panes.protections import ProtectionsPane
    from climbtui.tui.panes.runs import RunsPane
    from climbtui.tui.panes.tasks import TaskSheet
    from climbtui.tui.screens.base import Page
    from climbtui.tui.screens.climb import ClimbScreen
    from climbtui.tui.screens.desk import DeskScreen
    from climbtui.tui.screens.followed import FollowedPage
    from climbtui.tui.screens.pair import PairScreen
    from climbtui.tui.screens.prompt import KeepPrompt
    from climbtui.tui.screens.question import QuestionPrompt
    from climbtui.tui.widgets.sheet import Sheet

    yield "Everywhere", (Page, ClimbApp)
    yield "In any pane", (Sheet,)
    yield "A climb", (ClimbScreen, FollowedPage)
    yield "Diff", (DiffPane,)
    yield "Runs", (TaskSheet, RunsPane)
    yield "Comparison", (TaskSheet, ComparisonPane)
    yield "Protections", (ProtectionsPane,)
    yield "A pair", (PairScreen,)
    yield "The prompt", (KeepPrompt, FollowedPage)
    yield "A workflow's question", (QuestionPrompt,)
    yield "Past climbs", (DeskScreen, ClimbsPane)


def keys_page() -> str:
    lines = [
        "# Keys",
        "",
        "<!-- Written by `python -m climbtui.tui.keys > docs/keys.md`. -->",
        "",
        "`?` shows these in the app. A key that does not apply at the moment says why. The mouse scrolls,",
        "selects rows and presses the keys in the bottom line. [The app](app.md) describes the screens.",
    ]
    for title, kinds in key_groups():
        lines += ["", f"## {title}", "", "| Keys | Action |", "|---|---|"]
        lines += [f"| `{'` `'.join(names)}` | {meaning} |" for names, meaning in keys_of(*kinds)]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    print(keys_page(), end="")
