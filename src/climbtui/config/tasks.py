"""Gathers the tuning and held-out tasks that `tasks:` names."""

from __future__ import annotations

import glob
import hashlib
import json
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from yaml import Node, ScalarNode

from climbtui.base.errors import BadInput
from climbtui.base.files import MEGABYTE, read_text
from climbtui.base.text import one_line, suggestion
from climbtui.config.document import mistake
from climbtui.config.settings import TaskSources
from climbtui.config.task import OWN_FIELDS, Task, check_fields
from climbtui.config.task_files import SUFFIXES, Row, node_rows, read_rows
from climbtui.config.values import parse_json

TASK_LIMIT = 100_000
DEFAULT_HELD_OUT = 0.3
_BRIEF_NAME = re.compile(r"[\w./-]+\.(md|txt)")


@dataclass
class Suite:
    """The tasks, tuning first, and the files that they were read from."""

    folder: Path
    sources: TaskSources
    tasks: list[Task] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)
    _places: dict[str, str] = field(default_factory=dict)

    def rows(self, source: Node) -> list[Row]:
        if not isinstance(source, ScalarNode):
            return [self._brief_or_text(row) for row in node_rows(source, self.sources.task_column)]
        name = source.value
        names = (
            [name] if _is_file(self.folder / name) else glob.glob(name, root_dir=self.folder, recursive=True)  # noqa: PTH207
        )
        if not (names := sorted(name for name in names if _is_file(self.folder / name))):
            raise mistake(source, f"no task file matches `{name}`. Check the name, or write a list of tasks.")
        return [row for name in names for row in self._file_rows(name)]

    def add(self, row: Row, to: Literal["tuning", "held_out"] | float) -> None:
        """Add a task to a set, or split it off by its hash if `to` is the share to hold out."""
        fields = {"task": row.value} if isinstance(row.value, str) else row.value
        if isinstance(fields.get("expect_json"), str):
            fields["expect_json"] = parse_json(fields["expect_json"], f"{row.where}: `expect_json`")
        try:
            check_fields(fields)
        except ValueError as error:
            raise BadInput(f"{row.where}: {error}.") from None
        if (identity := json.dumps(fields, sort_keys=True)) in self._places:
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

    def _file_rows(self, name: str) -> list[Row]:
        path = self.folder / name
        if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
            raise BadInput(f"{name} is a workbook. Save its sheet as CSV (UTF-8).")
        if path.suffix.lower() not in SUFFIXES:
            return [self._brief(name)]
        self.files.append(path)
        return [self._brief_or_text(row) for row in read_rows(path, name, self.sources.task_column)]

    def _brief_or_text(self, row: Row) -> Row:
        if isinstance(row.value, str):
            if _is_file(self.folder / row.value):
                return self._brief(row.value)
            if _BRIEF_NAME.fullmatch(row.value):
                raise BadInput(
                    f"{row.where}: there is no file `{row.value}`. Check the name or, "
                    f"if that is the task's text, write {{task: {row.value}}}."
                )
        return row

    def _brief(self, name: str) -> Row:
        self.files.append(self.folder / name)
        return Row(name, read_text(self.folder / name, MEGABYTE).strip("\n"))


def read_suite(sources: TaskSources, folder: Path) -> Suite:
    suite = Suite(folder, sources)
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
    sets = {task.set for task in suite.tasks}
    if "tuning" not in sets:
        raise BadInput("There is no tuning task. Add one under `tasks.tuning`, or more rows to `tasks.from`.")
    if "held_out" not in sets and not none_held:
        raise BadInput("There is no held-out task. Add one to `tasks.held_out`, or write `held_out: none`.")
    _check_private(sources.private, suite.tasks)
    return suite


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
    if isinstance(node, ScalarNode) and re.fullmatch(r"0?\.\d*[1-9]\d*", node.value):
        return float(node.value)
    raise mistake(node, "with `from`, `tasks.held_out` is a share between 0 and 1, such as 0.3, or `none`.")


def _position(fields: dict[str, Any]) -> float:
    """From 0 to 1, by the text and the start alone: new rows, columns or answers move no task."""
    digest = hashlib.sha256(json.dumps([fields["task"], fields.get("start")]).encode()).digest()
    return int.from_bytes(digest[:8]) / 2**64


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113  (Path.is_file raises on a task too long for a name)
