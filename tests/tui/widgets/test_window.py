import random

import pytest

from climbtui.tui.widgets.window import Window


def window_over(heights, height):
    drawn = set()

    def lines_of(item):
        drawn.add(item)
        return [""] * heights[item]

    window = Window(lines_of)
    window.count, window.height = len(heights), height
    return window, drawn


@pytest.mark.parametrize("seed", range(40))
def test_it_scrolls_as_a_flat_list_of_lines_would(seed):
    chance = random.Random(seed)
    heights = [chance.choice([1, 1, 2, 9]) for _ in range(chance.randrange(30))]
    window, _ = window_over(heights, chance.randint(1, 12))
    flat = [(item, line) for item, height in enumerate(heights) for line in range(height)]
    top = 0
    for _ in range(50):
        step = chance.randint(-15, 15)
        window.scroll(step)
        top = max(0, min(top + step, len(flat) - window.height))
        assert window.places() == flat[top : top + window.height]
        assert bool(window.thumb(window.places())) == (len(flat) > window.height)


@pytest.mark.parametrize("item", range(6))
def test_a_revealed_item_shows_from_its_first_line(item):
    heights = [1, 3, 9, 1, 2, 1]
    window, _ = window_over(heights, 4)
    window.scroll(6)
    window.reveal(item)
    assert {(item, line) for line in range(min(heights[item], 4))} <= set(window.places())


def test_only_the_items_in_view_are_drawn():
    window, drawn = window_over([1] * 100_000, 10)
    window.reveal(50_000)
    window.thumb(window.places())
    assert drawn == set(range(49_991, 50_001))
