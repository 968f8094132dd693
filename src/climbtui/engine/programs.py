"""Finds the programs that a climb's runs would start, without loading the workflow."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from climbtui.base.commands import simple_commands, split_command
from climbtui.base.errors import BadInput
from climbtui.config.document import parse_document, plain
from climbtui.config.settings import Settings
from climbtui.config.task import Task
from climbtui.repo.git import Git, GitError

_COMMAND_KEYS = {"run", "check", "when", "until", "not", "agent", "command"}


def programs_of(settings: Settings, tasks: list[Task], git: Git, base: str, workflow: str) -> list[str]:
    steps = [] if settings.run else written_steps(git, base, workflow)
    verifiers = (task.fields.get("verify") for task in tasks)
    programs = set()
    for command in filter(None, [settings.run, settings.setup, *verifiers, *_commands_in(steps)]):
        with suppress(ValueError):  # loading the workflow reports it
            programs |= {words[0] for words in simple_commands(split_command(command)) if words[0]}
    return sorted(programs)


def written_steps(git: Git, base: str, workflow: str) -> list[Any]:
    """A workflow file's steps as plain data, unchecked."""
    with suppress(BadInput, GitError, KeyError, TypeError, UnicodeError):  # loading it reports what is wrong
        text = git("cat-file", "blob", f"{base}:{workflow}").decode("utf-8-sig")
        return list(plain(parse_document(text, workflow))["steps"])
    return []


def _commands_in(value: Any, key: str = "") -> Iterator[str | list[str]]:
    if isinstance(value, dict):
        for name, item in value.items():
            yield from _commands_in(item, name)
    elif isinstance(value, str | list) and key in _COMMAND_KEYS:
        yield value if isinstance(value, str) else list(map(str, value))
    elif isinstance(value, list):
        for item in value:
            yield from _commands_in(item, "check" if key in ("all", "any") else "")
