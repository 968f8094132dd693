"""The keys of the screen beneath, and what its signs mean."""

from __future__ import annotations

from collections.abc import Iterator

from textual.dom import DOMNode

from climbtui.tui.keys import key_groups, keys_of
from climbtui.tui.panes.marks import PARTIAL_SCORES, RUN_MARKS
from climbtui.tui.panes.tasks import TaskSheet
from climbtui.tui.screens.base import Page
from climbtui.tui.screens.reading import Reading
from climbtui.tui.widgets.document import Paragraph
from climbtui.tui.widgets.typeset import fit

_SIGNS = [
    *(mark for state, mark in RUN_MARKS.items()),
    (PARTIAL_SCORES, "string", "a score between 0 and 1"),
    ("✓✗", "muted", "ended, but not judged yet"),
    ("◇", "keyword", "a held-out task"),
    ("├─●─┤", "good", "the difference in score and its interval; ┊ is no difference"),
]


class HelpScreen(Reading):
    def __init__(self, page: Page) -> None:
        super().__init__("Help", list(_content(page))[1:], small=True)


def _content(page: Page) -> Iterator[Paragraph]:
    groups = list(key_groups())
    titles = {kind: (title, kinds) for title, kinds in groups[2:] for kind in kinds}
    nodes: list[DOMNode] = [page, *sorted(page.panes, key=lambda pane: pane is not page.focused)]
    own = [
        titles.get(type(node), (getattr(node, "title", "") or "This screen", (type(node),))) for node in nodes
    ]
    for title, kinds in [*dict.fromkeys(own), *groups[:2]]:
        if keys := keys_of(*kinds):
            yield from _group(title, [(" ".join(names), "key", meaning) for names, meaning in keys])
    if page.query(TaskSheet):
        yield from _group("Signs", _SIGNS)


def _group(title: str, rows: list[tuple[str, str, str]]) -> Iterator[Paragraph]:
    yield Paragraph()
    yield Paragraph(title, "bold")
    for sign, style, meaning in rows:
        yield Paragraph(meaning, lead=fit("", 2) + fit(sign, 15, style))
