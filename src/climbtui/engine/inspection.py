"""What can be told of a change and its tasks before any run is paid for."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import msgspec

from climbtui.base.errors import BadInput
from climbtui.base.globs import matcher, within
from climbtui.base.secrets import Secrets
from climbtui.base.text import counted, one_line
from climbtui.config.auto import AutoPolicy
from climbtui.config.document import parse_document, plain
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
_SETTINGS_FILES = 20  # JSON and YAML files of one change that are also shown key by key


def refusals_of(change: Change, yardstick: Yardstick, protect: list[str], folder: str) -> list[Missing]:
    hidden, protected = set(yardstick.hidden), matcher(protect, folder)
    found = []
    for file in change.files:
        if within(file.path, hidden):
            found.append(Missing("yardstick", file.path, "", "is part of the yardstick", "changes it"))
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


def unchecked_tasks(config: Config, git: Git, base: str, workflow: str, callbacks: list[str]) -> list[str]:
    """Refuses a task that no run could fail; returns a note where only an exit status could."""
    unchecked = [task for task in config.tasks if not task.checked]
    if config.settings.score or "score" in callbacks or not unchecked:
        return []
    first = f"`{one_line(unchecked[0].text, 40)}`"
    if not (config.settings.run or callbacks) and _only_asks(git, base, workflow):
        raise BadInput(
            f"Nothing could fail the task {first}: it has no `expect`, `match`, `expect_json` or `verify`, "
            "the workflow has no check or review, and there is no `score`. Add one of these."
        )
    lookalike = next(
        (name for name in unchecked[0].fields if re.match(r"(?i)expec|answer|reference", name)), None
    )
    if lookalike and lookalike not in config.private:
        return [
            f"The tasks' `{lookalike}` is not checked, and runs can read it. "
            "Name it `expect`, or make it `private`."
        ]
    if len(unchecked) < len(config.tasks):
        return [
            f"No `expect`, `match` or `verify` checks {counted(len(unchecked), 'task')}, such as {first}."
        ]
    return []


def cautions(
    config: Config, repository: Repository, change: Change, variables: Mapping[str, str]
) -> Iterator[str]:
    hides = matcher(config.settings.hide, repository.path_of(config.folder))
    if unread := next((file.path for file in change.files if hides(file.path)), None):
        yield f"The change touches {unread}, which `hide` keeps from every run."
    if not config.settings.setup and (venv := path_inside(variables.get("VIRTUAL_ENV", ""), repository.root)):
        yield f"Runs do not use your {venv}. If they need its packages, add `setup:`."


def _only_asks(git: Git, base: str, workflow: str) -> bool:
    with suppress(BadInput, GitError, KeyError, TypeError):  # a broken file is reported when it is loaded
        steps = plain(parse_document(git.text("cat-file", "blob", f"{base}:{workflow}"), workflow))["steps"]
        return bool(steps) and all(
            isinstance(step, dict) and step.keys() & {"ask", "agent"} for step in steps
        )
    return False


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
