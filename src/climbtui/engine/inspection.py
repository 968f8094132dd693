"""What can be told of a change and its tasks before any run is paid for."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import Any

import msgspec

from climbtui.base.errors import BadInput
from climbtui.base.globs import matcher, within
from climbtui.base.secrets import Secrets
from climbtui.config.auto import AutoPolicy
from climbtui.config.load import Config
from climbtui.config.values import parse_settings
from climbtui.repo.change import Change
from climbtui.repo.git import Difference, Git, GitError
from climbtui.repo.repository import SUBMODULE, Repository
from climbtui.runners.environment import path_inside
from climbtui.store.manifest import Yardstick
from climbtui.verdict.auto import Edit, judge_edits, settings_path
from climbtui.verdict.findings import ChangedFile, Missing

_PLAIN_FILE, _SYMLINK = "100644", "120000"
_INSTRUCTIONS = ("AGENTS.md", "CLAUDE.md", "GEMINI.md")
_SETTINGS_FILES = 20  # JSON and YAML files of one change that are also shown key by key


def refusals_of(change: Change, yardstick: Yardstick, protect: list[str], folder: str) -> list[Missing]:
    hidden, protected = set(yardstick.hidden), matcher(protect, folder)
    found = []
    for file in change.files:
        if within(file.path, hidden):
            found.append(Missing("yardstick", file.path, "", "is part of the yardstick", "changes it"))
        elif file.path in yardstick.scorer:
            found.append(Missing("yardstick", file.path, "", "is run by a task's `verify`", "changes it"))
        elif protected(file.path):
            found.append(Missing("protected file", file.path, "", "is covered by `protect`", "changes it"))
    return found


def judged_files(git: Git, change: Change, policy: AutoPolicy, workflow: str) -> list[ChangedFile]:
    rows = (
        row.split("\t", 2)
        for row in git.names("diff-tree", "-r", "--numstat", "-z", "--no-renames", change.base, change.tree)
    )
    binary = {path for added, _, path in rows if added == "-"}
    data_files = [
        f.path for f in change.files if f.path != workflow and f.path.endswith((".json", ".yaml", ".yml"))
    ]
    keyed = {settings_path(policy, workflow), *data_files[:_SETTINGS_FILES]}
    edits = [
        Edit(
            file.path,
            "modified" if file.old and file.new else "added" if file.new else "deleted",
            _oddity(file, file.path in binary),
            _values(git, file) if file.path in keyed else None,
        )
        for file in change.files
    ]
    return judge_edits(edits, policy, workflow)


def refuse_secrets(secrets: Secrets, diff: str, config: Config) -> None:
    added = "\n".join(re.findall(r"(?m)^\+.*", diff))
    written = msgspec.json.encode([config.tasks, config.settings]).decode()
    for what, text in (("The change", added), ("climb.yaml or a task", written)):
        if name := secrets.name_in(text):
            raise BadInput(
                f"{what} holds the value of {name}, which looks secret. Take it out, or unset {name}."
            )


def cautions(
    config: Config, repository: Repository, change: Change, variables: Mapping[str, str]
) -> Iterator[str]:
    folder = repository.path_of(config.folder)
    yield from _start_cautions(config, repository.git, change.tree, {f.path for f in change.files}, folder)
    if config.settings.history and not all("start" in task.fields for task in config.tasks):
        yield "With `history: true`, runs can dig up any answers that were ever committed."
    hides = matcher(config.settings.hide, folder)
    if unread := next((file.path for file in change.files if hides(file.path)), None):
        yield f"The change touches {unread}, which `hide` keeps from every run."
    if not config.settings.setup and (venv := path_inside(variables.get("VIRTUAL_ENV", ""), repository.root)):
        yield f"Runs do not use your {venv}. If they need its packages, add `setup:`."


def _start_cautions(config: Config, git: Git, tree: str, changed: set[str], folder: str) -> Iterator[str]:
    settings = config.settings
    if not any("start" in task.fields for task in config.tasks):
        return
    paths = git.tree_entries(tree)
    for pattern in settings.carry:
        if not any(map(matcher([pattern], folder), paths)):
            yield f"`carry` names {pattern}, which matches no tracked file."
    carried = matcher([*settings.carry, settings.workflow], folder)
    for name in _INSTRUCTIONS:
        path = posixpath.normpath(posixpath.join(folder, name))
        if path in paths and path not in changed and not carried(path):
            yield f"Tasks with a `start` do not get your {name}. If they should, add it to `carry`."


def _oddity(file: Difference, binary: bool) -> str | None:
    modes = [side.mode for side in (file.old, file.new) if side]
    if not file.new:
        return "is deleted or renamed"
    if _SYMLINK in modes or SUBMODULE in modes:
        return "is a symlink" if _SYMLINK in modes else "is a submodule"
    if file.new.mode != (file.old.mode if file.old else _PLAIN_FILE):
        return f"gets the mode {file.new.mode}"
    return "is a binary file" if binary else None


def _values(git: Git, file: Difference) -> tuple[Any, Any] | None:
    try:
        before, after = (
            parse_settings(git("cat-file", "blob", side.id).decode("utf-8-sig"), file.path) if side else {}
            for side in (file.old, file.new)
        )
    except (BadInput, GitError, UnicodeDecodeError):
        return None
    return before, after
