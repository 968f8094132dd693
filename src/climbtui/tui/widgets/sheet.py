"""A pane that scrolls, searches and copies, at any length."""

from __future__ import annotations

from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.content import Content

from climbtui.base.text import visible
from climbtui.tui.widgets.ask import Ask
from climbtui.tui.widgets.canvas import Canvas
from climbtui.tui.widgets.search import Search
from climbtui.tui.widgets.typeset import fit
from climbtui.tui.widgets.window import Place, Window

_MARGINS = 3  # the cursor's mark at the left; a space and the scroll bar at the right
_KEPT_ITEMS = 2_000


class Sheet(Canvas, can_focus=True):
    """A subclass gives `count`, `draw` and `plain`, and calls `changed` when its items change."""

    TITLE = ""
    BINDINGS = [
        Binding("down,j", "move(1)", "Down", show=False),
        Binding("up,k", "move(-1)", "Up", show=False),
        Binding("pagedown,space", "page(1)", "Down a page", show=False),
        Binding("pageup", "page(-1)", "Up a page", show=False),
        Binding("g,home", "top", "Top", show=False),
        Binding("G,end", "bottom", "Bottom", show=False),
        Binding("slash", "search", "Search", show=False),
        Binding("n", "find(1)", "Next match"),
        Binding("N", "find(-1)", "Previous match", show=False),
        Binding("y", "copy", "Copy", show=False, tooltip="Copy the selected row, or the pane's whole text"),
    ]

    def __init__(self, title: str = "", *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.title = title or self.TITLE
        self.number = ""  # the key that reaches it
        self.cursor: int | None = None  # None in a pane that only scrolls
        self.window = Window(self._lines_of)
        self.search = Search()
        self._drawn: dict[int, list[Text]] = {}
        self._width = 80
        self._rows: list[Place | None] = []
        self._follow_cursor = False

    def count(self) -> int:
        raise NotImplementedError

    def draw(self, item: int, width: int) -> list[Text]:
        raise NotImplementedError

    def plain(self, item: int) -> str:
        """What is searched and copied."""
        raise NotImplementedError

    def heading(self, width: int) -> list[Text]:
        """Lines that stay in view above the items."""
        return []

    def summary(self) -> str:
        """A few words beside the title."""
        return ""

    def selectable(self, item: int) -> bool:
        return False

    def whole_text(self) -> str:
        return "\n".join(map(self.plain, range(self.count())))

    def cursor_moved(self) -> None:
        pass

    def changed(self) -> None:
        self._drawn.clear()
        self.window.count = self.count()
        if self.cursor is not None:
            self.cursor = self._next_selectable(min(self.cursor, self.count() - 1), 1)
        self.on_resize()
        self.repaint()

    def on_resize(self) -> None:
        gap = "" if self.gutter.left else " "  # Textual sets a title off only from a border with corners
        number, summary = self.number and f"{self.number} ", self.summary()
        title = Content.assemble(
            gap, number, (visible(self.title), "bold"), summary and f" · {visible(summary)}", gap
        )
        if title.markup != self.border_title:
            self.border_title = title

    def select(self, item: int | None) -> None:
        if item is not None:
            self._drawn.pop(self.cursor or 0, None)
            self._drawn.pop(item, None)
            self.cursor, self._follow_cursor = item, True
            self.cursor_moved()
        self.repaint()

    def paint(self, width: int, height: int) -> list[Text]:
        if width - _MARGINS != self._width:
            self._width = width - _MARGINS
            self._drawn.clear()
        heading = self.heading(self._width)[: height - self.has_focus]
        resized, self.window.height = self.window.height != height - len(heading), height - len(heading)
        if self.cursor is not None and (self._follow_cursor or (resized and self.has_focus)):
            self.window.reveal(self.cursor)
        self._follow_cursor = False
        places = self.window.places() if self.window.height else []
        thumb = self.window.thumb(places)
        self._rows = [*[None] * len(heading), *places]
        body = [self._framed(place, row in thumb) for row, place in enumerate(places)]
        return [Text(" ") + fit(line, self._width + 2) for line in heading] + body

    def _framed(self, place: Place, on_thumb: bool) -> Text:
        line = fit(self._lines_of(place[0])[place[1]], self._width) + " "
        if self.search.text:
            line.highlight_words([self.search.text], "found", case_sensitive=False)
        selected = place[0] == self.cursor and self.has_focus
        framed = Text.assemble(("▌", "accent") if selected else " ", line)
        if selected:
            framed.stylize_before("cursor")
        return framed.append("▐" if on_thumb else " ", "faint")

    def _lines_of(self, item: int) -> list[Text]:
        if item not in self._drawn:
            if len(self._drawn) > _KEPT_ITEMS:
                self._drawn.clear()
            self._drawn[item] = self.draw(item, self._width)
        return self._drawn[item]

    def _next_selectable(self, start: int, step: int) -> int | None:
        items = range(max(start, 0), self.count()) if step > 0 else range(start, -1, -1)
        return next(filter(self.selectable, items), None)

    def action_move(self, step: int) -> None:
        target = None if self.cursor is None else self._next_selectable(self.cursor + step, step)
        if target is None or self._cursor_runs_on(step):
            self._scroll(step)
        else:
            self.select(target)

    def _cursor_runs_on(self, step: int) -> bool:
        """Whether the selected item has more lines that way than are in view."""
        if self.cursor is None or self.window.top[0] != self.cursor or self._follow_cursor:
            return False
        return self.window.ends_below(self.cursor) if step > 0 else self.window.top[1] > 0

    def _scroll(self, lines: int) -> None:
        self.window.scroll(lines)
        self.window.places()
        self.repaint()

    def action_page(self, step: int) -> None:
        before = self.window.top
        self._scroll(step * max(1, self.window.height - 1))
        if self.window.top == before:
            self.action_bottom() if step > 0 else self.action_top()
        elif self.cursor is not None:
            self.select(self._next_selectable(self.window.top[0], 1))
            self._follow_cursor = False

    def action_top(self) -> None:
        self.window.top = (0, 0)
        self.select(None if self.cursor is None else self._next_selectable(0, 1))

    def action_bottom(self) -> None:
        self.window.top = (self.count(), 0)
        self.window.places()
        self.select(None if self.cursor is None else self._next_selectable(self.count() - 1, -1))

    def action_search(self) -> None:
        start = self.window.top[0] if self.cursor is None else self.cursor

        def seek(text: str | None) -> None:
            self.search.begin(text or "", start)
            self.action_find(1)
            self.refresh_bindings()

        def done(text: str | None) -> None:
            seek(text)
            if text and not self.search.found:
                self.notify(f"{self.title} does not contain “{visible(text)}”.", markup=False)

        self.app.push_screen(Ask(f"Search {self.title}", on_change=seek), done)

    def action_find(self, step: int) -> None:
        found = self.search.next(step, self.count(), self.plain)
        if found is None or self.selectable(found):
            self.select(found)
        else:
            self.window.top = (found, 0)
            self._scroll(self.search.first_line(self._lines_of(found)) - self.window.height // 3)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "find" or bool(self.search.text)

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(self.whole_text() if self.cursor is None else self.plain(self.cursor))
        self.notify("Copied.", timeout=2)

    def on_mount(self) -> None:
        self.changed()

    def watch_has_focus(self, _has_focus: bool) -> None:
        super().watch_has_focus(_has_focus)
        self._drawn.clear()
        self.repaint()

    def on_mouse_scroll_down(self) -> None:
        self._scroll(3)

    def on_mouse_scroll_up(self) -> None:
        self._scroll(-3)

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        place = self._rows[offset.y] if offset is not None and offset.y < len(self._rows) else None
        if place and self.cursor is not None and place[0] < self.count() and self.selectable(place[0]):
            self.select(place[0])
            if event.chain == 2:
                self.app.simulate_key("enter")
