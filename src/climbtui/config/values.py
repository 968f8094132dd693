"""Parses the JSON and the settings files that people write."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from typing import Any

from climbtui.base.errors import BadInput
from climbtui.base.text import one_line
from climbtui.config.document import (
    DEPTH_LIMIT,
    VALUE_LIMIT,
    parse_document,
    plain,
    too_deep,
    too_many_values,
)

_STRING = re.compile(r'"(?:[^"\\\n]++|\\.)*+"?')
_BRACKET = re.compile(r"[\[\]{}]")
_FIXES = {  # by the character at which the parser gives up
    "": "It ends too soon, or is empty",
    "`": "Remove the code fence",
    "'": "Use double quotes",
    **dict.fromkeys("/#", "Remove the comment"),
    **dict.fromkeys("]}", "Remove any comma before the bracket"),
}


class RepeatedKey(ValueError):
    def __init__(self, key: str) -> None:
        super().__init__(f"`{one_line(key)}` appears twice")
        self.key = key


def parse_json(text: str, name: str, *, line: int = 0, parse_float: Callable[[str], Any] = float) -> Any:
    """A repeated key is an error. `line` is where `text` stands, if it is one line of its file."""
    check_json_limits(text, name)
    try:
        return json.loads(
            text, object_pairs_hook=unique_keys, parse_float=parse_float, parse_constant=_refuse
        )
    except json.JSONDecodeError as error:
        problem = error.msg.removesuffix(" at").removesuffix(" starting")
        fix = _FIXES.get(text[error.pos : error.pos + 1], "Correct it")
        raise BadInput(f"{name}:{line or error.lineno}: not valid JSON: {problem}. {fix}.") from None
    except RepeatedKey as error:
        line = line or text.count("\n", 0, max(0, text.rfind(json.dumps(error.key, ensure_ascii=False)))) + 1
        raise BadInput(f"{name}:{line}: {error}. Keep one.") from None
    except ValueError as error:
        raise BadInput(f"{name}{f':{line}' if line else ''}: {error}. Correct it.") from None


def check_json_limits(text: str, name: str) -> None:
    """Refuse too many values or deep nesting from the punctuation alone, before any is built."""
    bare, strings = _STRING.subn("", text, VALUE_LIMIT + 1)
    if max(strings, sum(map(bare.count, ",:[{"))) > VALUE_LIMIT:
        raise too_many_values(name)
    depth = 0
    for bracket in _BRACKET.finditer(bare):
        depth += 1 if bracket[0] in "[{" else -1
        if depth > DEPTH_LIMIT:
            raise too_deep(name)
        if depth < 0:  # the parser will say what is wrong
            return


def parse_settings(text: str, name: str) -> dict[str, Any]:
    """A workflow's settings: JSON or YAML, with a mapping at the top."""
    settings = parse_json(text, name) if name.lower().endswith(".json") else plain(parse_document(text, name))
    if not isinstance(settings, dict):
        raise BadInput(f'{name}:1: settings must be a mapping, such as {{"model": "openai:gpt-5-mini"}}.')
    return settings


def same_value(one: Any, other: Any) -> bool:
    """Equality of JSON values: `true` is not `1`."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(same_value(one[key], other[key]) for key in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(same_value, one, other))
    return isinstance(one, bool) == isinstance(other, bool) and bool(one == other)


def unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping: dict[str, Any] = {}
    for key, value in pairs:
        if key in mapping:
            raise RepeatedKey(key)
        mapping[key] = value
    return mapping


def _refuse(constant: str) -> None:
    raise ValueError(f"`{constant}` is not JSON")
