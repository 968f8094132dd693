"""Where a step stands, with all that it inherits from the loops and workflows round it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Any

import msgspec

from climbtui.base.errors import COULD_NOT_RUN, PAUSED, CannotRun
from climbtui.base.processes import Finished
from climbtui.base.text import last_words, one_line
from climbtui.records.events import Terms
from climbtui.records.labels import command_line
from climbtui.workflow.command import CommandTemplate
from climbtui.workflow.source import where
from climbtui.workflow.state import Paused, Run, StepPath
from climbtui.workflow.templates import Template, settings_in


@dataclass(frozen=True)
class Place:
    path: StepPath = ()
    optional: bool = False
    when: tuple[str, ...] = ()  # each condition on the way here, as written
    cwd: tuple[Template, ...] = ()  # each is relative to the one before
    env: Mapping[str, Template] = field(default_factory=dict)

    @property
    def surroundings(self) -> list[Template]:
        """The templates that decide where commands run."""
        return [*self.cwd, *(self.env[name] for name in sorted(self.env))]

    @property
    def cwd_written(self) -> str:
        return str(PurePosixPath(*(part.with_settings() for part in self.cwd)))

    @property
    def env_written(self) -> str:
        return command_line([f"{name}={self.env[name].source}" for name in sorted(self.env)])

    def under(self, condition: str, templates: Iterable[Template]) -> Place:
        """With one more `when`. In another folder, environment or settings it is another condition."""
        settings = settings_in([*templates, *self.surroundings])
        details = {"in": self.cwd_written, "with": self.env_written, "where": settings}
        said = [f"{word} {detail}" for word, detail in details.items() if detail not in ("", ".")]
        return replace(self, when=(*self.when, " ".join([condition, *said])))

    def terms(
        self,
        templates: Iterable[Template] = (),
        *,
        runs_commands: bool = False,
        graders: Iterable[tuple[str, str]] = (),
    ) -> dict[str, Any]:
        """The terms of a protection here, whose own text is `templates`."""
        terms = Terms(
            optional=self.optional,
            when=" and ".join(self.when),
            cwd=self.cwd_written if runs_commands else ".",
            env=self.env_written if runs_commands else "",
            settings=settings_in([*(self.surroundings if runs_commands else ()), *templates]),
            graders=tuple(graders),
        )
        return dict(msgspec.to_builtins(terms))

    def folder(self, run: Run) -> Path:
        folder = run.context.folder
        for part in self.cwd:
            name = part.fill(run.values())
            folder = (folder / name).resolve()
            if not folder.is_relative_to(run.context.checkout.resolve()):
                raise CannotRun(
                    f"{where(part.source)}`{name}` is outside the repository. Name a folder in it"
                )
            if not folder.is_dir():
                raise CannotRun(f"{where(part.source)}there is no folder `{name}`. Check `cwd`")
        return folder

    def variables(self, run: Run) -> dict[str, str]:
        return {name: value.fill(run.values()) for name, value in self.env.items()}

    def execute(self, command: CommandTemplate, run: Run, stdin: str | None = None) -> Finished:
        """Run a command here. Raises for the statuses that are neither a pass nor a failure."""
        argv = command.fill(run.values(), run.context.mapped)
        folder, env = self.folder(run), self.variables(run)
        try:
            done = run.context.processes.run(argv, folder, env=env, stdin=stdin)
        except CannotRun as error:
            raise CannotRun(f"{where(command.arguments[0].source)}{error}") from None
        if done.status == COULD_NOT_RUN:
            raise CannotRun(f"step `{self.path[-1]}` could not run: {ended(command, done)}", passing=True)
        if done.status == PAUSED:
            raise Paused(ended(command, done))
        return done


def ended(command: CommandTemplate, done: Finished) -> str:
    """One line on how a command ended, with the last thing that it complained of."""
    how = f"exited {done.status}" if done.status >= 0 else f"was ended by signal {-done.status}"
    said = last_words(done.stderr) if done.status else ""
    return f"`{one_line(command_line(command.written), 80)}` {how}{said}"
