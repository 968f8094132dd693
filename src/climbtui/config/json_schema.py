"""JSON Schemas for editors, made from the structs that read the files."""

from __future__ import annotations

import json
from typing import Any

import msgspec

from climbtui.config.settings import ConfigFile
from climbtui.config.workflow import WorkflowFile

FILES = {"climb": ConfigFile, "workflow": WorkflowFile}

_TASKS = {"description": "A list of tasks, a task file, or a glob of briefs."}  # each field that is a Node
_TEMPLATE = {"type": "string", "pattern": r"\{[{%]"}


def schema_text(file: str) -> str:
    """The schema of `climb` or `workflow`."""
    made = msgspec.json.schema(FILES[file], schema_hook=lambda _: _TASKS)
    definitions = made["$defs"]
    for definition in definitions.values():
        definition["properties"].pop("line", None)
        definition["additionalProperties"] = False
        for key in definition["properties"].values():
            _widen(key, templates=file == "workflow")
    top = definitions.pop(FILES[file].__name__) | {"title": f"climbtui {file} file"}
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **top, "$defs": definitions}
    return json.dumps(schema, indent=2, ensure_ascii=False) + "\n"


def _widen(schema: dict[str, Any], *, templates: bool) -> None:
    """Accept what the reader accepts: any scalar as text and, in a workflow, a template for a number."""
    for inner in (*schema.get("anyOf", ()), schema.get("items"), schema.get("additionalProperties")):
        if isinstance(inner, dict):
            _widen(inner, templates=templates)
    if schema.get("type") == "string":
        schema["type"] = ["string", "number", "boolean"]
    elif templates and schema.get("type") in ("integer", "number"):
        number = dict(schema)
        schema.clear()
        schema["anyOf"] = [number, _TEMPLATE]
