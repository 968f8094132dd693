"""The demo's repository: support replies on the scripted stand-in, with an edit to the prompt."""

from __future__ import annotations

import os
from pathlib import Path

from climbtui.base.errors import BadInput
from climbtui.repo.git import Git
from climbtui.starters.texts import starter_texts

# Set in the repository itself, so that the climb's own commit is free of the user's settings too.
_GIT_SETTINGS = {
    "user.name": "climbtui demo",
    "user.email": "demo@example.invalid",
    "commit.gpgSign": "false",
    "core.hooksPath": os.devnull,
    "core.excludesFile": os.devnull,
    "core.attributesFile": os.devnull,
    "core.autocrlf": "false",
    "core.fsmonitor": "false",
}


def make_demo(folder: Path) -> Path:
    """Fill an empty folder, leaving the change as uncommitted edits. Returns the path of climb.yaml."""
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.iterdir()):
        raise BadInput(f"{folder} is not empty. Give the demo an empty folder.")
    git = Git(folder)
    git("init", "--quiet", "--template=", "--initial-branch=main")
    for key, value in _GIT_SETTINGS.items():
        git("config", key, value)
    _write("demo", folder)
    git("add", "--all")
    git("commit", "--quiet", "--message", "Answer support tickets")
    _write("demo-change", folder)
    return folder / "climb.yaml"


def _write(starter: str, folder: Path) -> None:
    for name, text in starter_texts(starter).items():
        (folder / name).write_text(text, "utf-8")
