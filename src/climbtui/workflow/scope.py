"""What the steps of one workflow file are built with."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from climbtui.base.commands import Command
from climbtui.base.errors import BadInput
from climbtui.config.models import Model, ModelRef, as_model
from climbtui.config.workflow import Prompted
from climbtui.workflow.command import CommandTemplate, split_template
from climbtui.workflow.source import Files, unlocated, wrong
from climbtui.workflow.templates import Template


@dataclass(frozen=True)
class Scope:
    files: Files
    settings: Mapping[str, Any] | None = None
    default_model: ModelRef | None = None
    opened: tuple[str, ...] = ()  # the workflow files that lead here, this one last
    templates: list[Template] = field(default_factory=list)  # of the whole workflow

    def template(self, source: str) -> Template:
        self.templates.append(template := Template(source, self.settings))
        return template

    def command(self, command: Command, step: str, more: Sequence[str] = ()) -> CommandTemplate:
        return CommandTemplate([*split_template(command, step), *more], self.template)

    def prompt(self, text: str | None, file: str | None) -> Template | None:
        source = text if file is None else self.files.read(file)
        return None if source is None else self.template(source)

    def model(self, step: str, *choices: ModelRef | None) -> Model:
        """The first of `choices` that is given, or else the workflow's model."""
        model = next((choice for choice in (*choices, self.default_model) if choice is not None), None)
        if model is None:
            raise wrong(step, f"step `{step}` needs a model. Add `model:` to it, or to the top of the file.")
        try:
            return unlocated(as_model(model))
        except ValueError as error:
            raise wrong(model if isinstance(model, str) else step, f"`model`: {error}.") from None

    def wrong_at(self, mapping: Prompted, message: str) -> BadInput:
        return BadInput(f"{self.opened[-1]}:{mapping.line}: {message}")
