"""Reads rows of task fields from CSV, JSON, JSON Lines and YAML."""

from __future__ import annotations

import csv
import json
from collections.abc import Iterator
from io import StringIO
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from yaml import MappingNode, Node, ScalarNode, SequenceNode

from climbtui.base.errors import BadInput
from climbtui.base.files import read_text
from climbtui.base.text import one_line
from climbtui.config.document import SIZE_LIMIT, entries, mistake, parse_document, plain
from climbtui.config.task import OWN_FIELDS, TEXT_FIELDS
from climbtui.config.values import parse_json

SUFFIXES = (".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".yaml", ".yml")
_TITLE_ROWS = 20  # a spreadsheet may have this many rows above its header


class Row(NamedTuple):
    where: str  # file and line, for messages
    value: str | dict[str, Any]  # a task's text, or its fields


class _Decimal(float):
    """A JSON number that remembers how it was typed, so that `expect: 1.10` is not `1.1`."""

    typed: str

    def __new__(cls, text: str) -> _Decimal:
        number = super().__new__(cls, text)
        number.typed = text
        return number


def read_rows(path: Path, name: str, column: str) -> list[Row]:
    text = read_text(path, SIZE_LIMIT)
    match path.suffix.lower():
        case ".csv" | ".tsv":
            return list(_table_rows(text, name, column))
        case ".jsonl" | ".ndjson":
            return [
                _json_row(parse_json(line, name, line=n, parse_float=_Decimal), f"{name}:{n}", column)
                for n, line in enumerate(text.split("\n"), 1)
                if line.strip()
            ]
        case ".json":
            items = parse_json(text, name, parse_float=_Decimal)
            if not isinstance(items, list):
                raise BadInput(f"{name} must hold a list of tasks: [{{...}}, {{...}}].")
            return [_json_row(item, f"{name}, task {n}", column) for n, item in enumerate(items, 1)]
    return node_rows(parse_document(text, name), column)


def node_rows(node: Node, column: str) -> list[Row]:
    if not isinstance(node, SequenceNode):
        raise mistake(node, "tasks must be a list. Start each with `- `.")
    rows = []
    for number, item in enumerate(node.value, 1):
        mark = item.start_mark
        where = f"{mark.name}:{mark.line + 1}" if mark else f"task {number}"
        if isinstance(item, MappingNode):
            named = _field_names(list(entries(item)), column, where)
            values = (value for _, value in entries(item).values())
            rows.append(Row(where, {k: _node_field(k, v) for k, v in zip(named, values, strict=True)}))
        elif isinstance(item, ScalarNode):
            rows.append(Row(where, item.value))
        else:
            raise mistake(item, "a task is text or a mapping. Put quotes round text that starts with `[`.")
    return rows


def _node_field(name: str, node: Node) -> Any:
    if name in OWN_FIELDS and isinstance(node, ScalarNode):
        if not node.value and not node.style:
            raise mistake(node, f"`{name}` is empty. Give it a value, or remove it.")
        if name != "expect_json":
            return node.value
    if name == "verify" and isinstance(node, SequenceNode):
        return [word.value for word in node.value]
    return plain(node, as_typed=name != "expect_json")


def _json_row(item: Any, where: str, column: str) -> Row:
    if not isinstance(item, dict):
        if not isinstance(item, str):
            raise BadInput(f"{where}: a task is text or an object, not `{one_line(json.dumps(item))}`.")
        return Row(where, item)
    fields = dict(zip(_field_names(list(item), column, where), item.values(), strict=True))
    for name in TEXT_FIELDS:
        if isinstance(value := fields.get(name), int | float):
            fields[name] = value.typed if isinstance(value, _Decimal) else json.dumps(value)
    given = {k: v for k, v in fields.items() if v is not None or k not in OWN_FIELDS}
    return Row(where, json.loads(json.dumps(given)))


def _table_rows(text: str, name: str, column: str) -> Iterator[Row]:
    csv.field_size_limit(SIZE_LIMIT)
    delimiter, above = _find_header(text, name, column)
    reader = csv.reader(StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        header = _field_names([cell.strip() for cell in next(islice(reader, above, None))], column, name)
        line = reader.line_num + 1
        for cells in reader:
            where, line = f"{name}:{line}", reader.line_num + 1
            cells = [cell.strip() for cell in cells]
            last_column = max(index for index, heading in enumerate(header) if heading)
            if any(cells[last_column + 1 :]):
                raise BadInput(
                    f"{where}: this row has more cells than the header. "
                    f"Put double quotes round a cell that holds `{delimiter}`."
                )
            if not any(cells):
                continue
            if len(cells) <= last_column:
                raise BadInput(f"{where}: this row has fewer cells than the header. Complete or remove it.")
            named = zip(header, cells, strict=False)
            yield Row(where, {k: cell for k, cell in named if k and (cell or k not in OWN_FIELDS)})
    except csv.Error as error:
        raise BadInput(f"{name}:{line}: not valid CSV: {error}. Check the row's double quotes.") from None


def _find_header(text: str, name: str, column: str) -> tuple[str, int]:
    """The delimiter and the row at which the task column appears: the widest such row, then the first."""
    found = []
    for delimiter in ",;\t|":
        rows = csv.reader(StringIO(text[:100_000]), delimiter=delimiter, skipinitialspace=True)
        for number, cells in enumerate(islice(rows, _TITLE_ROWS)):
            if _key(column) in map(_key, cells):
                found.append((-sum(map(bool, cells)), number, delimiter))
    if not found:
        first = one_line(text.strip().partition("\n")[0], 100)
        raise BadInput(
            f"{name} has no column `{column}`; it starts `{first}`. "
            "Add a header row, or name the column in `tasks.task_column`."
        )
    _, number, delimiter = min(found, key=lambda header: header[:2])
    return delimiter, number


def _field_names(names: list[str], column: str, where: str) -> list[str]:
    """The names, with `Expect ` read as `expect` and the task column as `task`."""
    known = {name: name for name in OWN_FIELDS} | {_key(column): "task"}
    fields = [known.get(_key(name), name) for name in names]
    if len(set(filled := list(filter(None, fields)))) < len(filled):
        twice = next(name for name in filled if filled.count(name) > 1)
        raise BadInput(f"{where}: `{twice}` appears twice. Rename or remove one.")
    return fields


def _key(name: str) -> str:
    return "_".join(name.lower().replace("-", " ").split())
