"""What `climbtui init` writes: a start that runs as written, and no file that was there before."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import NamedTuple

import yaml

from climbtui.base.commands import split_command
from climbtui.base.errors import BadInput
from climbtui.config.json_schema import schema_text
from climbtui.config.models import as_agent, as_model
from climbtui.repo.repository import Repository
from climbtui.starters.texts import starter_texts
from climbtui.store.climbs import Store

STAND_IN = "scripted:stand-in.yaml"

_TESTS = {
    "Cargo.toml": "cargo test",
    "go.mod": "go test ./...",
    "package.json": "npm test",
    "uv.lock": "uv run pytest -q",
    "pyproject.toml": "pytest -q",
    "Makefile": "make test",
}
_FIRST_EDITS = {
    "prompt": 'Edit prompt.md. Try adding "Answer with one word."',
    "agent": "Put your own tasks in climb.yaml, and edit AGENTS.md. Each run costs what the agent does.",
    "program": "Edit agent.py. Try `sum` in place of `max`.",
}


class Start(NamedTuple):
    written: list[str]
    next_steps: list[str]


def write_start(
    folder: Path, kind: str, *, model: str = STAND_IN, agent: str = "claude", test: str | None = None
) -> Start:
    texts = starter_texts(kind)
    baseline = [name for name in texts if model == STAND_IN or name != "stand-in.yaml"]
    new = [name for name in baseline if not (name == "AGENTS.md" and os.path.lexists(folder / name))]
    if taken := [name for name in new if os.path.lexists(folder / name)]:
        raise BadInput(f"Nothing was written, because of {', '.join(taken)}. Move it, or use another folder.")
    blanks = _blanks(model, agent, _guess_tests(folder) if test is None else test)
    try:
        for name in new:
            text = re.sub(r"@(\w+)@", lambda blank: blanks[blank[1]], texts[name])
            if name in ("climb.yaml", "workflow.yaml"):
                text = _schema_line(folder, name.removesuffix(".yaml")) + text
            with (folder / name).open("x", encoding="utf-8") as file:
                file.write(text)
    except OSError as error:
        raise BadInput(f"Cannot write {error.filename}: {error.strerror}. Use another folder.") from None
    commit = f'{_git_init(folder)}git add {" ".join(baseline)} && git commit -m "Add a baseline"'
    steps = [f"Commit the baseline: {commit}", _FIRST_EDITS[kind], "Measure the edit: climbtui run"]
    if kind == "prompt" and model == STAND_IN:
        steps.append("The model is a scripted stand-in. Name a real one in workflow.yaml, and commit that.")
    return Start(new, steps)


def _blanks(model: str, agent: str, test: str) -> dict[str, str]:
    try:
        as_model(model)
        chosen = as_agent(agent)
        split_command(chosen.command or agent)
        split_command(test)
    except ValueError as error:
        raise BadInput(f"Nothing was written: {error}") from None
    keys = {key: value for key in ("name", "model", "command") if (value := getattr(chosen, key))}
    agent_lines = "\n      ".join(f"{key}: {_scalar(value)}" for key, value in keys.items())
    return {"model": _scalar(model), "agent": agent_lines, "test": _scalar(test)}


def _scalar(text: str) -> str:
    style = '"' if "\n" in text else None
    return yaml.safe_dump(text, default_style=style, width=2**30, allow_unicode=True).partition("\n")[0]


def _guess_tests(folder: Path) -> str:
    return next((command for name, command in _TESTS.items() if (folder / name).exists()), "pytest -q")


def _schema_line(folder: Path, file: str) -> str:
    """Writes the file's schema where git ignores it, and returns the line by which editors find it."""
    records = Store(folder).prepare()
    (records / f"{file}.schema.json").write_text(schema_text(file), "utf-8")
    return f"# yaml-language-server: $schema={records.name}/{file}.schema.json\n"


def _git_init(folder: Path) -> str:
    try:
        Repository.around(folder)
    except BadInput:
        return "git init && "
    return ""
