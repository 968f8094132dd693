"""A workflow's settings file: JSON or YAML, with a mapping at the top."""

from __future__ import annotations

import json
from typing import Any

from climbtui.config.document import parse_document, plain
from climbtui.workflow.source import Located, wrong


def read_settings(text: Located) -> dict[str, Any]:
    try:
        if text.file.endswith(".json"):
            settings = json.loads(text, object_pairs_hook=lambda pairs: _once_each(pairs, text))
        else:
            settings = plain(parse_document(str(text), text.file))
    except json.JSONDecodeError as error:
        raise wrong(
            text, f"not valid JSON: {error.msg}. Check its commas and quotes.", error.lineno
        ) from None
    except (RecursionError, ValueError):
        raise wrong(text, "a value is too large or nested too deeply. Simplify it.") from None
    if not isinstance(settings, dict):
        raise wrong(text, 'settings must be a mapping, such as {"model": "openai:gpt-5-mini"}.')
    return settings


def _once_each(pairs: list[tuple[str, Any]], text: Located) -> dict[str, Any]:
    mapping: dict[str, Any] = {}
    for key, value in pairs:
        if key in mapping:
            line = text.count("\n", 0, text.rfind(json.dumps(key, ensure_ascii=False))) + 1
            raise wrong(text, f"`{key}` appears twice. Keep one.", line)
        mapping[key] = value
    return mapping
