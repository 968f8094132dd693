"""Refuses a Python that would import the user's tree in place of the checkout's."""

from __future__ import annotations

import os
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from climbtui.base.errors import BadInput
from climbtui.runners.environment import PACKAGE, path_inside

# Prints its import path, and the source folder of each editable install (PEP 610).
_PROBE = """
import os, sys
for entry in filter(os.path.isdir, sys.path):
    print(entry)
    for name in os.listdir(entry):
        origin = os.path.join(entry, name, "direct_url.json")
        if name.endswith(".dist-info") and os.path.exists(origin):
            import json, urllib.parse
            origin = json.load(open(origin))
            if origin.get("dir_info", {}).get("editable"):
                print(urllib.parse.unquote(urllib.parse.urlparse(origin["url"]).path))
"""
_OUR_OWN = {str(PACKAGE.parent), str(PACKAGE.parents[1])}  # climbtui itself, installed from a clone


def check_interpreters(variables: Mapping[str, str], root: Path, programs: Sequence[str]) -> None:
    """Try the Pythons that a run would reach: on PATH, activated, or behind one of `programs`."""
    outside = [entry for entry in variables.get("PATH", "").split(os.pathsep) if not path_inside(entry, root)]
    path = os.pathsep.join(filter(os.path.isabs, outside))
    names = ["python3", "python", f"{variables.get('VIRTUAL_ENV', '/nowhere')}/bin/python", *programs]
    found = filter(None, (_python_behind(name, path) for name in names if name[0] == "/" or "/" not in name))
    pythons = {Path(python).parent: python for python in found if not path_inside(python, root)}
    env = {name: value for name, value in variables.items() if name != "PYTHONPATH"}
    for python in pythons.values():
        with suppress(OSError, subprocess.TimeoutExpired):
            asked = subprocess.run(
                [python, "-c", _PROBE],
                cwd=root,
                env=env | {"PYTHONSAFEPATH": "1"},
                capture_output=True,
                timeout=20,
                check=False,
            )
            for entry in os.fsdecode(asked.stdout).splitlines():
                if path_inside(entry, root) and entry not in _OUR_OWN:
                    raise BadInput(
                        f"{python} imports from {entry}, through an editable install, so both versions would "
                        "run your working copy. Deactivate that environment, and let `setup:` make one in "
                        "each checkout, as `uv sync` does."
                    )


def _python_behind(name: str, path: str) -> str | None:
    """The program itself if it is a Python, or the one that its first line names."""
    program = shutil.which(name, path=path)
    if not program or Path(program).name.startswith("python"):
        return program
    with suppress(OSError), Path(program).open("rb") as script:
        first = os.fsdecode(script.readline(300)).strip()
        if first.startswith("#!/") and Path(first).name.startswith("python"):
            return first[2:]
    return None
