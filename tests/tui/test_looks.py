import pytest
from msgspec.structs import replace

from climbtui.report.stored import read_report, save_report
from climbtui.tui.looks import THEMES, painter
from tests.tui.person import LARGE, SMALL, measured, reviewing


def kept(project):
    """A real climb. Its times alone are then fixed, as they differ from run to run."""
    work = "check tests; cost 0.02"
    climb = measured(project.versions(f"{work}; echo wrong", f"{work}; answer", rule="means", runs=2))
    report = read_report(climb)

    def timeless(row):
        sides = {side: replace(getattr(row, side), mean_seconds=2.0) for side in ("baseline", "candidate")}
        return replace(row, **sides)

    rows = {name: list(map(timeless, getattr(report, name))) for name in ("tasks", "sets")}
    # The engine's sentences and intervals have tests of their own.
    rows["sets"] = [
        replace(row, difference=replace(row.difference, low=0.4, label="IMPROVEMENT")) for row in rows["sets"]
    ]
    save_report(
        climb, replace(report, seconds=12.0, reason="The reason, in a sentence.", notes=["A note."], **rows)
    )
    return climb


def styles_on(person):
    return [segment.style for strip in person.app.screen._compositor.render_strips() for segment in strip]


@pytest.mark.parametrize("size", [SMALL, LARGE], ids=["small", "large"])
async def test_snapshots(project, size):
    climb = kept(project)
    async with reviewing(climb, size) as person:
        await person.sees("d Decide", "▌")
        await person.sees_snapshot(f"climb-{size[0]}", id=climb.id)
        await person.press("d")
        await person.sees_snapshot(f"prompt-{size[0]}", id=climb.id)


async def test_no_color_paints_no_colour_and_still_marks_the_focus(project, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with reviewing(kept(project)) as person:
        await person.sees("┏━ 2 Runs", "╭─ 1 Diff", "▌  2 + 3")
        colours = [colour for style in styles_on(person) if style for colour in (style.color, style.bgcolor)]
        assert all(colour is None or colour.is_default for colour in colours)


@pytest.mark.parametrize("setting", ["TEXTUAL_THEME=climb-light", "COLORFGBG=0;15"])
async def test_a_light_terminal_gets_the_light_theme(project, monkeypatch, setting):
    monkeypatch.setenv(*setting.split("="))
    async with reviewing(kept(project)) as person:
        await person.sees("d Decide")
        assert min(min(style.bgcolor.get_truecolor()) for style in styles_on(person) if style) > 180


@pytest.mark.parametrize("theme", THEMES)
def test_every_theme_tells_good_from_bad(theme):
    assert painter(theme).get_style("good") != painter(theme).get_style("bad")
