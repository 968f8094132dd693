"""Syntax colour, a line at a time. Finding a lexer is slow, so it is done off the screen's thread."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

from rich.text import Text

Colour = Callable[[Text], None]

_LONGEST = 2_000
_STYLES = {
    "Comment": "muted italic",
    "Keyword": "keyword",
    "Name.Tag": "accent",
    "Name.Function": "accent",
    "Name.Class": "accent",
    "Name.Builtin": "accent",
    "Literal.String": "string",
    "Literal.Number": "warn",
    "Generic.Heading": "accent",
    "Generic.Subheading": "accent",
}


def colour_for(name: str) -> Colour | None:
    """`name` is a file's extension, or its whole name if it has none."""
    from rich.syntax import Syntax

    if (lexer := Syntax("", "yaml" if name == "yml" else name).lexer) is None:
        return None

    def colour(line: Text) -> None:
        at = 0
        if len(line) <= _LONGEST:
            for _, token, text in lexer.get_tokens_unprocessed(line.plain + "\n"):
                for style in _styles(token):
                    line.stylize(style, at, at + len(text))
                at += len(text)

    return colour


@cache
def _styles(token: Any) -> list[str]:
    name = str(token).removeprefix("Token.")
    return next((style for kind, style in _STYLES.items() if name.startswith(kind)), "").split()
