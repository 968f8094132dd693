import pytest

from climbtui.tui.widgets.typeset import at_most, fit, safe, wrap


@pytest.mark.parametrize("text", ["word " * 40, "x" * 30_000, "漢字" * 50, "漢" * 11_000, "a\nb c\n\nd"])
def test_wrapping_loses_no_character_and_fits(text):
    lines = wrap(safe(text), 21, "> ")
    assert max(line.cell_len for line in lines) <= 21
    assert "".join("".join(line.plain[2:].split()) for line in lines) == "".join(text.split())


@pytest.mark.parametrize("text", ["", "short", "漢字" * 20, "two\nlines\tand a tab " * 3])
def test_a_cell_has_exactly_its_width(text):
    assert fit(text, 11).cell_len == fit(text, 11, right=True).cell_len == 11
    assert "\n" not in fit(text, 11).plain


def test_cut_lines_say_how_to_read_on():
    lines = at_most(wrap(safe("word " * 40), 30), 2, 30, "v reads on")
    assert len(lines) == 2
    assert lines[1].plain.endswith("…  v reads on")
