"""Runs a Python `load` function and its job in a process of their own.

That keeps the two versions' modules apart, and lets a time-out end the job.
"""

from __future__ import annotations

import json
import os
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from climbtui.base.errors import COULD_NOT_RUN, BadInput
from climbtui.records.recorder import Recorder


def pack(load: Callable[..., Any], root: Path) -> bytes:
    """`load` itself travels whole, since the script that defines it need not be committed."""
    import inspect

    import cloudpickle

    module = inspect.getmodule(load)
    whole = (
        module is not None and module.__name__ != "__main__" and sys.modules.get(module.__name__) is module
    )
    try:
        if whole:
            cloudpickle.register_pickle_by_value(module)
        return pickle.dumps((str(root), list(map(os.path.realpath, sys.path)), cloudpickle.dumps(load)))
    except (pickle.PicklingError, TypeError) as error:
        raise BadInput(
            f"`load` runs in a process of its own, and cannot be sent there: {error}. "
            "Make clients, locks and open files inside it."
        ) from None
    finally:
        if whole:
            cloudpickle.unregister_pickle_by_value(module)


def main(packed: Path, checkout: Path, file: Path) -> None:
    root, path, function = pickle.loads(packed.read_bytes())
    sys.path[:] = [str(file.parent), *(_mapped(entry, Path(root), checkout) for entry in path)]
    task = json.loads(Path(os.environ["CLIMB_TASK_FILE"]).read_bytes())
    try:
        job = pickle.loads(function)(file, task)
        _check_imports(Path(root))
        if not callable(job):
            from climbtui.base.commands import split_command

            argv = split_command(job if isinstance(job, str) else list(map(os.fspath, job)))
            os.execvp(argv[0], argv)
    except Exception as error:
        print(f"`load` failed: {type(error).__name__}: {error}", file=sys.stderr)
        sys.exit(COULD_NOT_RUN)
    output = job(Path.cwd(), Recorder())
    try:
        _check_imports(Path(root))
    except ImportError as error:
        print(error, file=sys.stderr)
        sys.exit(COULD_NOT_RUN)
    if output is False:
        sys.exit(1)
    if output is not None and output is not True:
        print(output if isinstance(output, str) else json.dumps(output))


def _is_users(path: Path, root: Path) -> bool:
    """In the user's tree, and neither an installed library nor climbtui."""
    libraries = (Path(sys.prefix).resolve(), Path(__file__).resolve().parents[1])
    return path.is_relative_to(root) and not any(
        path.is_relative_to(folder) and folder.is_relative_to(root) for folder in libraries
    )


def _mapped(entry: str, root: Path, checkout: Path) -> str:
    return str(checkout / Path(entry).relative_to(root)) if _is_users(Path(entry), root) else entry


def _check_imports(root: Path) -> None:
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__dict__", {}).get("__file__")
        if isinstance(file, str) and file.startswith(str(root)) and _is_users(Path(file), root):
            raise ImportError(f"`{name}` came from your working copy, by an editable install. Remove that")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
