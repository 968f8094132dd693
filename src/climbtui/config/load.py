"""Reads climb.yaml."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
from yaml import MappingNode, Node

from climbtui.config.auto import AutoPolicy
from climbtui.config.convert import convert
from climbtui.config.document import entries, node_of, read_document
from climbtui.config.settings import ConfigFile, Settings
from climbtui.config.task import Task
from climbtui.config.tasks import read_suite


@dataclass(frozen=True)
class Config:
    folder: Path
    settings: Settings
    tasks: list[Task]
    private: list[str]
    files: list[Path]  # climb.yaml, the task files and an `auto` file


def load_config(path: Path | None, folder: Path, keys: Mapping[str, Any]) -> Config:
    """The file at `path`, if any, with `keys` laid over its top-level keys."""
    node = read_document(path, path.name) if path else node_of({})
    written = convert(_overlaid(node, keys), ConfigFile)
    suite = read_suite(written.tasks, folder)
    files = [*([folder / path.name] if path else []), *suite.files]
    values = msgspec.structs.asdict(written)
    del values["tasks"]
    if isinstance(written.auto, str):
        files.append(folder / written.auto)
        values["auto"] = convert(read_document(files[-1], written.auto), AutoPolicy, "auto")
    return Config(folder, Settings(**values), suite.tasks, written.tasks.private, files)


def _overlaid(node: Node, keys: Mapping[str, Any]) -> Node:
    if not isinstance(node, MappingNode):
        return node
    given = {key: (node_of(key), node_of(value)) for key, value in keys.items()}
    return MappingNode(node.tag, list((entries(node) | given).values()), node.start_mark)
