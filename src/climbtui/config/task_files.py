"""Reads rows of task fields from CSV, JSON, JSON Lines and YAML."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from io import StringIO
from itertools import starmap
from pathlib import Path
from typing import Any, NamedTuple

from yaml import MappingNode, Node, ScalarNode, SequenceNode

from climbtui.base.errors import BadInput
from climbtui.base.files import read_text
from climbtui.base.text import one_line
from climbtui.config.document import SIZE_LIMIT, entries, is_blank, mistake, parse_document, plain
from climbtui.config.tables import heading_key, table_rows
from climbtui.config.task import CHECK_FIELDS, OWN_FIELDS, TEXT_FIELDS
from climbtui.config.values import check_json_limits, parse_json

SUFFIXES = (".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".yaml", ".yml")
_TOTALS = ("total", "totals", "grand total")


class Row(NamedTuple):
    where: str  # file and line, for messages
    value: str | dict[str, Any]  # a task's text, or its fields


class _Decimal(float):
    """A JSON number that remembers how it was typed, so that `expect: 1.10` is not `1.1`."""

    __slots__ = ("typed",)
    typed: str

    def __new__(cls, text: str) -> _Decimal:
        number = super().__new__(cls, text)
        number.typed = text
        return number


class RowReader:
    def __init__(self, column: str, private: Iterable[str]) -> None:
        """`Expect ` is read as `expect`, and likewise the task column and each private field."""
        self._column = column
        self._known = {heading_key(name): name for name in (*private, *OWN_FIELDS)}
        self._known[heading_key(column)] = "task"

    def of_file(self, path: Path, name: str) -> Iterator[Row]:
        text = read_text(path, SIZE_LIMIT)
        match path.suffix.lower():
            case ".csv" | ".tsv":
                yield from starmap(_table_row, table_rows(text, name, self._column, self._field_names))
            case ".jsonl" | ".ndjson":
                check_json_limits(text, name)
                for number, line in enumerate(StringIO(text), 1):
                    if line.strip():
                        item = parse_json(line, name, line=number, parse_float=_Decimal)
                        yield self._json_row(item, f"{name}:{number}")
            case ".json":
                items = parse_json(text, name, parse_float=_Decimal)
                if not isinstance(items, list):
                    raise BadInput(f"{name} must hold a list of tasks: [{{...}}, {{...}}].")
                for number, item in enumerate(items, 1):
                    yield self._json_row(item, f"{name}, task {number}")
            case _:
                yield from self.of_node(parse_document(text, name))

    def of_node(self, node: Node) -> Iterator[Row]:
        if not isinstance(node, SequenceNode):
            raise mistake(node, "tasks must be a list. Start each with `- `.")
        for number, item in enumerate(node.value, 1):
            mark = item.start_mark
            where = f"{mark.name}:{mark.line + 1}" if mark else f"task {number}"
            if isinstance(item, MappingNode):
                written = entries(item)
                named = zip(self._field_names(list(written), where), written.values(), strict=True)
                yield Row(where, _filled({name: _node_field(name, value) for name, (_, value) in named}))
            elif isinstance(item, ScalarNode):
                yield Row(where, item.value)
            else:
                raise mistake(
                    item, "a task is text or a mapping. Put quotes round text that starts with `[`."
                )

    def _json_row(self, item: Any, where: str) -> Row:
        if isinstance(item, str):
            return Row(where, item)
        if not isinstance(item, dict):
            raise BadInput(f"{where}: a task is text or an object, not `{one_line(json.dumps(item))}`.")
        fields = dict(zip(self._field_names(list(item), where), item.values(), strict=True))
        for name in fields.keys() & TEXT_FIELDS:
            fields[name] = _as_typed(fields[name])
        if isinstance(fields.get("verify"), list):
            fields["verify"] = list(map(_as_typed, fields["verify"]))
        return Row(where, json.loads(json.dumps(_filled(fields))))  # with plain floats again

    def _field_names(self, names: list[str], where: str) -> list[str]:
        fields = [self._known.get(heading_key(name), name) for name in names]
        if len(set(filled := list(filter(None, fields)))) < len(filled):
            [(twice, _)] = Counter(filled).most_common(1)
            raise BadInput(f"{where}: `{twice}` appears twice. Rename or remove one.")
        return fields


def _table_row(where: str, cells: dict[str, str]) -> Row:
    fields = {name: cell for name, cell in cells.items() if cell or name not in OWN_FIELDS}
    if (
        cells["task"].lower() in _TOTALS
        and not all(cells.values())
        and fields.keys().isdisjoint(CHECK_FIELDS)
    ):
        raise BadInput(f"{where}: this looks like a row of totals, not a task. Remove it.")
    return Row(where, fields)


def _node_field(name: str, node: Node) -> Any:
    if name in OWN_FIELDS and isinstance(node, ScalarNode):
        if is_blank(node):
            raise mistake(node, f"`{name}` is empty. Give it a value, in quotes if it starts with `#`.")
        if name != "expect_json":
            return node.value
    if name == "verify" and isinstance(node, SequenceNode):
        return [word.value for word in node.value]
    return plain(node, as_typed=name != "expect_json")


def _as_typed(value: Any) -> Any:
    if isinstance(value, _Decimal):
        return value.typed
    return json.dumps(value) if isinstance(value, int) else value


def _filled(fields: dict[str, Any]) -> dict[str, Any]:
    """Less those of our own fields that an export left blank. An output can be expected to be empty."""
    return {
        name: value
        for name, value in fields.items()
        if name not in OWN_FIELDS or not (value is None or (value == "" and name != "expect"))
    }
