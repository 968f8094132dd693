"""Gathers the tuning and held-out tasks that `tasks:` names."""

from __future__ import annotations

import glob
import hashlib
import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NoReturn

import msgspec
from yaml import Node, ScalarNode

from climbtui.base.errors import BadInput
from climbtui.base.files import MEGABYTE, read_text
from climbtui.base.text import counted, one_line, suggestion
from climbtui.config.document import SIZE_LIMIT, mistake
from climbtui.config.settings import TaskSources
from climbtui.config.task import JSON_FIELDS, OWN_FIELDS, Task, check_fields
from climbtui.config.task_files import SUFFIXES, Row, RowReader
from climbtui.config.values import parse_json

TASK_LIMIT = 100_000
DEFAULT_HELD_OUT = 0.3
_WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")
_FILE_NAME = re.compile(r"[\w./*-]+\.(md|txt|csv|tsv|jsonl)")
_SHARE = re.compile(r"0?\.0*[1-9]\d*")
_LIST_START = re.compile(r"(?:\s|#.*|---)*+[\[-]")


@dataclass
class Suite:
    """The tasks, tuning first, and the files that they were read from."""

    folder: Path
    reader: RowReader
    tasks: list[Task] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)
    _places: dict[bytes, str] = field(default_factory=dict)

    def rows(self, source: Node) -> Iterator[Row]:
        if not isinstance(source, ScalarNode):
            for row in self.reader.of_node(source):
                yield from self._listed_rows(row)
        elif names := self._matching(source.value):
            for name in names:
                yield from self._file_rows(name)
        else:
            advice = "A share needs `from`" if _SHARE.fullmatch(source.value) else "Check the name"
            raise mistake(
                source, f"no task file matches `{source.value}`. {advice}, or write a list of tasks."
            )

    def add(self, row: Row, to: Literal["tuning", "held_out"] | float) -> None:
        """Add a task to a set, or split it off by its hash if `to` is the share to hold out."""
        fields = {"task": row.value} if isinstance(row.value, str) else row.value
        for name in JSON_FIELDS:
            if isinstance(fields.get(name), str):
                fields[name] = parse_json(fields[name], f"{row.where}: `{name}`")
        if "task" not in fields and len(fields) > 1:
            raise BadInput(
                f"{row.where}: this task has no text, only {one_line(', '.join(fields), 100)}. "
                "Fill in its `task`, or name the field that holds the text in `tasks.task_column`."
            )
        try:
            identity = hashlib.sha256(msgspec.json.encode(fields, order="sorted")).digest()
            check_fields(fields)
        except UnicodeEncodeError:
            raise BadInput(f"{row.where}: this task holds half of a `\\u` pair. Remove it.") from None
        except ValueError as error:
            raise BadInput(f"{row.where}: {error}.") from None
        if identity in self._places:
            raise BadInput(
                f"{row.where}: the task `{one_line(fields['task'])}` appears twice, also at "
                f"{self._places[identity]}. Remove one."
            )
        if len(self.tasks) == TASK_LIMIT:
            raise BadInput(f"{row.where}: over the limit of {TASK_LIMIT:,} tasks. Use fewer.")
        self._places[identity] = row.where
        if isinstance(to, float):
            to = "held_out" if _position(fields) < to else "tuning"
        self.tasks.append(Task(fields, to))

    def _matching(self, name: str) -> list[str]:
        if _is_file(self.folder / name):
            return [name]
        names = glob.glob(name, root_dir=self.folder, recursive=True)  # noqa: PTH207
        return sorted(name for name in names if _is_file(self.folder / name))

    def _listed_rows(self, row: Row) -> Iterator[Row]:
        """An item of a list in climb.yaml is a task, or else names a brief, a task file or a glob of them."""
        name = row.value
        if not isinstance(name, str) or not (_FILE_NAME.fullmatch(name) or _is_file(self.folder / name)):
            yield row
            return
        for each in self._matching(name) or self._no_file(row):
            path = self.folder / each
            is_data = path.suffix.lower() in (".json", ".yaml", ".yml")
            if is_data and not _LIST_START.match(read_text(path, SIZE_LIMIT)):
                yield self._brief(each)
            else:
                yield from self._file_rows(each)

    def _file_rows(self, name: str) -> Iterator[Row]:
        path = self.folder / name
        if path.suffix.lower() in _WORKBOOKS:
            raise BadInput(f"{name} is a workbook. Save its sheet as CSV (UTF-8).")
        if path.suffix.lower() not in SUFFIXES:
            yield self._brief(name)
            return
        self.files.append(path)
        row = None
        for row in self.reader.of_file(path, name):
            if isinstance(row.value, str) and _is_file(self.folder / row.value):
                row = self._brief(row.value)
            elif isinstance(row.value, str) and _FILE_NAME.fullmatch(row.value):
                self._no_file(row)
            yield row
        if row is None:
            raise BadInput(f"{name} holds no task. Add some, or leave the file out.")

    def _brief(self, name: str) -> Row:
        self.files.append(self.folder / name)
        return Row(name, read_text(self.folder / name, MEGABYTE).strip("\n"))

    def _no_file(self, row: Row) -> NoReturn:
        raise BadInput(
            f"{row.where}: there is no file `{row.value}`. Check the name or, "
            f"if that is the task's text, write {{task: {row.value}}}."
        )


def read_suite(sources: TaskSources, folder: Path) -> Suite:
    suite = Suite(folder, RowReader(sources.task_column, sources.private))
    held_out = sources.held_out
    none_held = isinstance(held_out, ScalarNode) and held_out.value.lower() == "none"
    if sources.from_ is not None:
        if sources.tuning is not None:
            raise mistake(sources.tuning, "`tasks` has both `from` and `tuning`. Keep one.")
        share = 0.0 if none_held else _share(held_out)
        for row in suite.rows(sources.from_):
            suite.add(row, share)
        suite.tasks.sort(key=lambda task: task.set == "held_out")
    else:
        for row in suite.rows(sources.tuning) if sources.tuning else ():
            suite.add(row, "tuning")
        for row in suite.rows(held_out) if held_out and not none_held else ():
            suite.add(row, "held_out")
    _check_sets(suite.tasks, split=sources.from_ is not None, none_held=none_held)
    _check_private(sources.private, suite.tasks)
    return suite


def _check_sets(tasks: list[Task], *, split: bool, none_held: bool) -> None:
    sets = {task.set for task in tasks}
    if sets == ({"tuning"} if none_held else {"tuning", "held_out"}):
        return
    empty = "held-out" if "tuning" in sets else "tuning"
    if split:
        texts = counted(len({task.text for task in tasks}), "different text")
        raise BadInput(
            f"There is no {empty} task: `tasks.from` is split by text, and has {texts}. "
            "Add rows, or list `tasks.tuning` and `tasks.held_out` yourself."
        )
    advice = "`tasks.tuning`" if empty == "tuning" else "`tasks.held_out`, or write `held_out: none`"
    raise BadInput(f"There is no {empty} task. Add one to {advice}.")


def _check_private(private: list[str], tasks: list[Task]) -> None:
    """A misspelt name would hand the real field to the runs."""
    names = sorted({name for task in tasks for name in task.fields})
    for name in private:
        if name == "task":
            raise BadInput("`tasks.private` names `task`, which every run needs. Remove it.")
        if name not in names and name not in OWN_FIELDS:
            raise BadInput(f"`tasks.private` names `{name}`, which no task has. {suggestion(name, names)}")


def _share(node: Node | None) -> float:
    if node is None:
        return DEFAULT_HELD_OUT
    if isinstance(node, ScalarNode) and _SHARE.fullmatch(node.value):
        return float(node.value)
    raise mistake(node, "with `from`, `tasks.held_out` is a share between 0 and 1, such as 0.3, or `none`.")


def _position(fields: dict[str, Any]) -> float:
    """From 0 to 1, by the text and the start alone: new rows, columns or answers move no task."""
    digest = hashlib.sha256(json.dumps([fields["task"].strip(), fields.get("start")]).encode()).digest()
    return int.from_bytes(digest[:8]) / 2**64


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113  (Path.is_file raises on a task too long for a name)
