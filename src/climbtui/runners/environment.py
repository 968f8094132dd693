"""The environment of a run: the user's, with every way back into their repository led to the checkout."""

from __future__ import annotations

import os
import shlex
import sys
from collections.abc import Mapping, Sequence
from functools import lru_cache
from io import StringIO
from pathlib import Path

from climbtui.base.errors import BadInput
from climbtui.base.files import MEGABYTE, read_text
from climbtui.base.processes import MARK
from climbtui.repo.git import REPOSITORY_VARIABLES

PACKAGE = Path(__file__).resolve().parents[1]
PATH_LISTS = ("PATH", "PYTHONPATH", "VIRTUAL_ENV", "UV_PROJECT_ENVIRONMENT", "CONDA_PREFIX", "NODE_PATH")
_DROPPED = {*REPOSITORY_VARIABLES, "OLDPWD", "CLIMB_EVENTS", "CLIMB_TRANSCRIPT"}


def user_environment(config_folder: Path, env_file: str | None) -> dict[str, str]:
    """This process's variables, with those of `env_file` laid over them."""
    variables = dict(os.environ)
    if env_file:
        from dotenv import dotenv_values
        from dotenv.parser import parse_stream

        text = read_text(config_folder / env_file, MEGABYTE)
        if wrong := next((binding for binding in parse_stream(StringIO(text)) if binding.error), None):
            raise BadInput(f"{env_file}:{wrong.original.line}: cannot read this line. Write NAME=value.")
        values = dotenv_values(stream=StringIO(text), interpolate=False)
        variables |= {name: value for name, value in values.items() if value is not None}
    return variables


@lru_cache(maxsize=4096)
def path_inside(path: str, root: Path) -> str | None:
    """An absolute path's place in the repository, if it has one, by whichever link it is reached."""
    if not path.startswith("/") or "\n" in path or len(path) > 1024:
        return None
    for folder in (*reversed(Path(path).parents), Path(path)):
        if (real := folder.resolve()).is_relative_to(root):
            inside = Path(os.path.normpath(real / Path(path).relative_to(folder)))
            return inside.relative_to(root).as_posix() if inside.is_relative_to(root) else None
    return None


class Environment:
    def __init__(self, variables: Mapping[str, str], root: Path, area: Path) -> None:
        self._root = root
        self._variables = {name: value for name, value in variables.items() if name not in _DROPPED}
        self._variables |= {MARK: area.name, "GIT_CEILING_DIRECTORIES": str(area)}
        self._git_config = _git_config(variables)
        # So that a program finds the recording helpers however climbtui was installed.
        self._tools = area / "tools"
        (self._tools / "bin").mkdir(parents=True)
        (self._tools / "climbtui").symlink_to(PACKAGE)
        command = self._tools / "bin/climbtui"
        command.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -P -m climbtui "$@"\n')
        command.chmod(0o755)

    def of(self, checkout: Path, scratch: Path) -> dict[str, str]:
        variables = self._variables.copy()
        for name in PATH_LISTS:
            if value := variables.get(name):
                variables[name] = os.pathsep.join(self.mapped(value.split(os.pathsep), checkout))
        variables["PATH"] = os.pathsep.join([variables.get("PATH", os.defpath), f"{self._tools}/bin"])
        variables["PYTHONPATH"] = os.pathsep.join(
            filter(None, [variables.get("PYTHONPATH"), str(self._tools)])
        )
        # `git config --global` then writes to a file of the run's own.
        (own_config := scratch / "gitconfig").write_text(self._git_config)
        variables["GIT_CONFIG_GLOBAL"] = str(own_config)
        return variables

    def mapped(self, paths: Sequence[str], checkout: Path) -> list[str]:
        places = ((path, path_inside(path, self._root)) for path in paths)
        return [path if inside is None else str(checkout / inside) for path, inside in places]


def _git_config(variables: Mapping[str, str]) -> str:
    """Reads the user's global settings, such as a proxy, but not their hooks."""
    home = Path(variables.get("HOME", "/"))
    usual = [Path(variables.get("XDG_CONFIG_HOME") or home / ".config", "git/config"), home / ".gitconfig"]
    files = [Path(variables["GIT_CONFIG_GLOBAL"])] if variables.get("GIT_CONFIG_GLOBAL") else usual
    found = [file for file in files if file.is_file()]
    quoted = (str(file).replace("\\", "\\\\").replace('"', '\\"') for file in found)
    text = "".join(f'[include]\n\tpath = "{path}"\n' for path in quoted)
    if any(b"hookspath" in file.read_bytes().lower() for file in found):
        text += "[core]\n\thooksPath = .git/hooks\n"
    return text
