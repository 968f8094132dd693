"""Templates, checked when a workflow loads. Whatever fills one is a value, and never template source."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from climbtui.base.errors import CannotRun
from climbtui.base.text import suggestion
from climbtui.workflow.source import beside, where, wrong

NAMES = ["task", "fields", "settings", "output", "steps", "findings", "round"]

# Atomic groups, since Python before 3.11.5 gets a possessive repeat with a lookahead wrong.
_STRING = r"""(?:"(?>(?:\\.|[^"\\])*)"|'(?>(?:\\.|[^'\\])*)')"""
TAG = re.compile(
    rf"\{{\{{(?>(?:{_STRING}|(?!\}}\}}).)*)\}}\}}|\{{%(?>(?:{_STRING}|(?!%\}}).)*)%\}}", re.DOTALL
)


def is_template(text: str) -> bool:
    return "{{" in text or "{%" in text


def is_expression(text: str) -> bool:
    return text.startswith("{{") and bool(TAG.fullmatch(text))


class Template:
    def __init__(self, source: str, settings: Mapping[str, Any] | None) -> None:
        self.source = source
        self.names: set[str] = set()
        self.steps: dict[str, int] = {}  # the steps whose output it reads, each with its line
        self.settings_used: list[str] = []  # each as `key=value`
        self._settings = settings
        self._render: Callable[[dict[str, Any]], str] = lambda _: str(source)
        if is_template(source):
            self._compile()

    @property
    def is_settled(self) -> bool:
        """Whether it is the same in every run of this version."""
        return self.names <= {"settings"}

    def fill(self, values: Mapping[str, Any]) -> str:
        try:
            return self._render({**values, "settings": self._settings})
        except Exception as error:  # a template can raise whatever its expressions do
            raise CannotRun(where(self.source) + self._failure(error)) from None

    def value(self) -> Any:
        """What the settings alone make of it. A lone `{{ … }}` keeps its type, so it can be a mapping."""
        if not self.is_settled:
            name = min(self.names - {"settings"})
            raise wrong(
                self.source, f"this is fixed before any run, so it cannot use `{name}`. Use `settings`."
            )
        try:
            if is_expression(self.source):
                from climbtui.workflow.jinja import evaluate

                return evaluate(self.source[2:-2].strip("-"), {"settings": self._settings})
            return self._render({"settings": self._settings})
        except Exception as error:
            raise wrong(self.source, self._failure(error)) from None

    def with_settings(self) -> str:
        """The source, with each part that needs only the settings filled in."""
        if self.is_settled:
            return self.fill({})
        if "settings" not in self.names or "{%" in self.source:
            return str(self.source)
        parts = {tag: Template(beside(self.source, tag), self._settings) for tag in TAG.findall(self.source)}
        return TAG.sub(
            lambda tag: parts[tag[0]].fill({}) if parts[tag[0]].is_settled else tag[0], self.source
        )

    def _failure(self, error: Exception) -> str:
        problem = re.sub(r"'dict object' has no attribute '(.*)'", r"there is no `\1`", str(error))
        return f"cannot fill the template: {problem}. Supply the value, or use `| default(…)`"

    def _compile(self) -> None:
        from climbtui.workflow.jinja import compile_template

        compiled = compile_template(self.source)
        self._render = compiled.template.render
        for (name, *keys), line in compiled.reads:
            if name not in NAMES:
                raise wrong(self.source, f"a template has no `{name}`. {self._advice(name)}", line)
            self.names.add(name)
            if name == "settings":
                self._note_setting(keys, line, may_be_missing=compiled.has_fallback)
            elif name == "steps" and keys:
                self.steps[str(keys[0])] = line
            elif name == "task" and keys and isinstance(keys[0], str):
                raise wrong(self.source, f"`task` is the task's text. Write `fields.{keys[0]}`.", line)

    def _advice(self, name: str) -> str:
        if name in (self._settings or {}):
            return f"Write `settings.{name}`."
        return f"{suggestion(name, NAMES)} For a field of the task, write `fields.{name}`."

    def _note_setting(self, keys: list[Any], line: int, *, may_be_missing: bool) -> None:
        if self._settings is None:
            raise wrong(
                self.source, "the workflow names no settings file. Add `settings: settings.json`.", line
            )
        value: Any = self._settings
        name = "settings"
        for key in keys:
            if not isinstance(value, dict):
                break
            if key not in value:
                if may_be_missing:
                    return
                advice = suggestion(str(key), list(value)) if value else "Add it."
                raise wrong(self.source, f"the settings file has no `{name}.{key}`. {advice}", line)
            value, name = value[key], f"{name}.{key}"
        self.settings_used.append(f"{name}={json.dumps(value, sort_keys=True, ensure_ascii=False)}")


def settings_in(templates: Iterable[Template]) -> str:
    """The settings that fill `templates`, with their values."""
    return ", ".join(dict.fromkeys(used for template in templates for used in template.settings_used))
