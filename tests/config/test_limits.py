import pytest

from climbtui.base.errors import BadInput

BOMB = "- &a0 [x, x]\n" + "".join(f"- &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
PAST_A_LIMIT = {
    "size.csv": (lambda: "task\n" + "x" * 20_000_000, "limit of 20 MB"),
    "text.csv": (lambda: "task\n" + "é" * 50_001, "limit of 100 kB"),
    "cells.csv": (lambda: "task\n" + ("," * 1000 + "\n") * 1000, "limit of 1,000,000 keys and values"),
    "values.json": (lambda: "[" + "{}," * 1_000_000, "limit of 1,000,000 keys and values"),
    "values.jsonl": (lambda: '"a"\n' * 1_000_001, "limit of 1,000,000 keys and values"),
    "depth.json": (lambda: "[" * 100_000, "limit of 50 levels"),
    "depth.yaml": (lambda: "- " * 100_000, "limit of 50 levels"),
    "aliases.yaml": (lambda: BOMB, "aliases expand past the limit"),
    "circle.yaml": (lambda: "&a [*a]", "aliases expand past the limit"),
    "count.csv": (lambda: "task\n" + "\n".join(map(str, range(100_001))), "limit of 100,000 tasks"),
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_a_file_past_a_limit_is_refused(read, name):
    content, message = PAST_A_LIMIT[name]
    with pytest.raises(BadInput, match=message):
        read(name, content())


def test_punctuation_inside_text_counts_toward_no_limit(read):
    assert read("t.json", '["\\"' + "[" * 100 + '"]') == [{"task": '"' + "[" * 100}]
