"""The change: its files, its changed keys and its lines."""

from __future__ import annotations

import asyncio
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from pathlib import PurePosixPath

from rich.text import Text
from textual.binding import Binding

from climbtui.base.text import counted, visible
from climbtui.report.model import Report
from climbtui.tui.panes.patch import FilePatch, changed_words, file_patches
from climbtui.tui.panes.syntax import Colour, colour_for
from climbtui.tui.widgets.document import Paragraph
from climbtui.tui.widgets.sheet import Sheet
from climbtui.tui.widgets.typeset import fit, safe, spread, wrap
from climbtui.verdict.findings import ChangedFile

_SIDES = {"+": ("added", "good"), "-": ("removed", "bad")}


class DiffPane(Sheet):
    """Its items are the list of files, if there are several, then each file's heading and lines."""

    TITLE = "Diff"
    BINDINGS = [
        Binding("right_square_bracket", "file(1)", "Next file", tooltip="Go to the next file"),
        Binding("left_square_bracket", "file(-1)", "Previous file", show=False),
    ]

    def __init__(self, diff: str, title: str = "") -> None:
        super().__init__(title, id="diff")
        self._diff = diff
        self._files = file_patches(diff)
        listed = len(self._files) if len(self._files) > 1 else 0
        self._starts = list(accumulate((1 + len(file.lines) for file in self._files), initial=listed))
        self._judged: dict[str, ChangedFile] = {}
        self._auto = False
        self._colours: dict[str, Colour | None] = {}

    def show(self, report: Report) -> None:
        judged = {file.path: file for file in report.files}
        if judged != self._judged:
            self._judged = judged
            # In attended mode with no `auto`, all is outside it, and to say so would tell nothing.
            self._auto = report.mode == "auto" or any(
                not file.objections or any(not key.outside for key in file.keys) for file in report.files
            )
            self.changed()

    def summary(self) -> str:
        added, removed = sum(file.added for file in self._files), sum(file.removed for file in self._files)
        return f"{counted(len(self._files), 'file')} +{added:,} −{removed:,}"

    def count(self) -> int:
        return self._starts[-1]

    def whole_text(self) -> str:
        return self._diff

    def plain(self, item: int) -> str:
        file, line = self._find_line(item)
        return file.lines[line] if line >= 0 else file.path

    def draw(self, item: int, width: int) -> list[Text]:
        file, line = self._find_line(item)
        if line >= 0:
            return self._line(file, line, width)
        if item < self._starts[0]:
            return [spread(self._title(file, ""), self._mark(file), width)]
        name, mark = self._title(file, "bold"), self._mark(file)
        fits = name.cell_len + mark.cell_len + 2 <= width
        title = [spread(name, mark, width)] if fits else wrap(name + "  " + mark, width)
        details = [line for paragraph in self._details(file) for line in paragraph.lines(width)]
        return [*([Text()] if item else []), *title, *details]

    def paint(self, width: int, height: int) -> list[Text]:
        """With only a few rows for one file, they show where it first changes."""
        if height > 4 or self.has_focus or len(self._files) != 1 or self.window.top != (0, 0):
            return super().paint(width, height)
        lines = enumerate(self._files[0].lines, 1)
        self.window.top = (next((item for item, line in lines if line[:1] in _SIDES), 0), 0)
        frame, self.window.top = super().paint(width, height), (0, 0)
        return frame

    def action_file(self, step: int) -> None:
        top, headings = self.window.top[0], self._starts[:-1]
        ahead = [start for start in headings if (start - top) * step > 0]
        if ahead or step < 0:
            self.window.top = (ahead[0 if step > 0 else -1] if ahead else 0, 0)
        self.repaint()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return len(self._files) > 1 if action == "file" else super().check_action(action, parameters)

    def _find_line(self, item: int) -> tuple[FilePatch, int]:
        """The file, and the line in it: -1 for its name."""
        if item < self._starts[0]:
            return self._files[item], -1
        place = bisect_right(self._starts, item) - 1
        return self._files[place], item - self._starts[place] - 1

    def _title(self, file: FilePatch, style: str) -> Text:
        name = safe(file.path.replace("\n", "\\n"), style)
        name.append(f" +{file.added}" if file.added else "", "good")
        return name.append(f" −{file.removed}" if file.removed else "", "bad")

    def _findings(self, file: FilePatch) -> list[ChangedFile]:
        return [self._judged[path] for path in (file.path, file.renamed_from) if path in self._judged]

    def _mark(self, file: FilePatch) -> Text:
        found = self._findings(file)
        return self._side(any(each.objections for each in found)) if found else Text()

    def _side(self, outside: bool) -> Text:
        if not self._auto:
            return Text()
        return safe("! outside auto", "warn") if outside else safe("✓ inside auto", "good")

    def _details(self, file: FilePatch) -> Iterator[Paragraph]:
        yield from (Paragraph(remark, "warn" if "mode" in remark else "muted") for remark in file.remarks)
        for found in self._findings(file):
            if self._auto and found.outside:
                yield Paragraph(found.outside, "warn", safe("! ", "warn"))
            for key in found.keys:
                before, after = safe(key.before or "absent", "bad"), safe(key.after or "absent", "good")
                side = self._side(bool(key.outside))
                change = Text.assemble(
                    safe(key.key, "accent"), " ", before, " → ", after, side and Text("  ") + side
                )
                yield Paragraph(change, lead=safe("• ", "muted"))
                if self._auto and key.outside:
                    yield Paragraph(key.outside, "warn", "  ")

    def _line(self, file: FilePatch, line: int, width: int) -> list[Text]:
        raw = file.lines[line]
        sign, digits = raw[:1], file.digits
        if line == 0:  # the first hunk's header: the line numbers say as much
            return []
        if sign not in ("+", "-", " "):
            return wrap(safe(raw, "muted"), width)
        old, new, partner = file.numbered(line)
        text = safe(raw[1:])
        if colour := self._colour(file):
            colour(text)
        ground, tone = _SIDES.get(sign, ("", ""))
        if partner is not None:
            for start, end in changed_words(text.plain, safe(partner).plain):
                text.stylize(f"{ground}.word", start, end)
        if visible(raw) != raw:
            text.highlight_regex(r"\\(r|x\w{2}|u\w{4}|U\w{8})", "found")
        numbers = [old, new] if width >= 60 else [new or old]
        gutter = "".join(f"{number or '':>{digits}} " for number in numbers)
        lead = Text.assemble((gutter, "muted"), (f"{sign} ", tone))
        hang = Text.assemble(" " * len(gutter), ("┆ " if ground else "  ", tone))
        lines = [fit(part, width) for part in wrap(text, width, lead, hang)]
        for part in lines:
            part.stylize_before(ground)
        return lines

    def _colour(self, file: FilePatch) -> Colour | None:
        path = PurePosixPath(file.path)
        name = path.suffix[1:] or path.name
        if name not in self._colours:
            self._colours[name] = None
            self.call_after_refresh(self._load_colour, name)
        return self._colours[name]

    def _load_colour(self, name: str) -> None:
        async def load() -> None:
            self._colours[name] = await asyncio.to_thread(colour_for, name)
            self.changed()

        self.run_worker(load())
