"""A command whose arguments are templates. A value stays in its one argument, and never becomes code."""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from climbtui.base.commands import Command, split_command
from climbtui.workflow import inline_code
from climbtui.workflow.source import beside, wrong
from climbtui.workflow.templates import TAG, Template

_PASS_IT_IN = 'Pass it as an argument after the code, or in `env`; the task is in "$CLIMB_TASK" too.'


class CommandTemplate:
    def __init__(self, words: Sequence[str], template: Callable[[str], Template]) -> None:
        self._template = template
        self.arguments = [template(word) for word in words]
        self.written = [str(argument.source) for argument in self.arguments]
        self.with_settings = [argument.with_settings() for argument in self.arguments]
        self._scripts: dict[int, tuple[list[Template], str]] = {}
        for index, is_shell in inline_code.code_arguments(self.with_settings):
            code = self.arguments[index]
            if is_shell and TAG.search(code.source):
                self._scripts[index] = self._script(code.source)
            elif not code.is_settled:
                raise wrong(code.source, f"a value in this argument would be run as code. {_PASS_IT_IN}")

    def fill(self, values: Mapping[str, Any], mapped: Callable[[str], str]) -> list[str]:
        """`mapped` is applied to the workflow's own words, and never to a run's text."""
        argv = [mapped(word.fill({})) if word.is_settled else word.fill(values) for word in self.arguments]
        for index, (tags, script) in self._scripts.items():
            settings = (
                f"{inline_code.variable(n)}={shlex.quote(tag.fill(values))}" for n, tag in enumerate(tags)
            )
            argv[index] = f"{' '.join(settings)}; {script}"
        return argv

    def _script(self, source: str) -> tuple[list[Template], str]:
        """The script's tags, and the script with a shell variable in place of each."""
        marked, tags = _marked(source)
        if any(tag.startswith("{%") for tag in tags):
            raise wrong(source, "a shell script cannot hold `{% %}`. Use the shell's own `if` or `for`.")
        try:
            script = inline_code.with_variables(marked)
        except ValueError as error:
            raise wrong(source, f"a value cannot be kept as text {error}. {_PASS_IT_IN}") from None
        return [self._template(beside(source, tag)) for tag in tags], script


def _marked(text: str) -> tuple[str, list[str]]:
    tags: list[str] = []

    def take(tag: re.Match[str]) -> str:
        tags.append(tag[0])
        return inline_code.mark(len(tags) - 1)

    return TAG.sub(take, text), tags


def split_template(command: Command, owner: str) -> Sequence[str]:
    """The arguments, with each tag whole. A mistake in a list is placed at `owner`."""
    origin = command if isinstance(command, str) else owner
    marked, tags = _marked(command) if isinstance(command, str) else (command, [])

    def restored(text: str) -> str:
        return inline_code.MARK.sub(lambda mark: tags[int(mark[1])], text)

    try:
        words = split_command(marked)
    except ValueError as error:
        raise wrong(origin, restored(str(error))) from None
    return [beside(command, restored(word)) for word in words] if isinstance(command, str) else words
