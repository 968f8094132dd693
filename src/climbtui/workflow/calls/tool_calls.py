"""An agent's tool calls, in one shape for every CLI, and the run's transcript of them."""

from __future__ import annotations

import json
import os
import re
import shlex
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import msgspec
from msgspec import Struct

from climbtui.base.files import write_whole
from climbtui.base.processes import Processes
from climbtui.base.text import clip
from climbtui.workflow.calls.call import Caller

TEXT_LIMIT = 4000  # characters of each text in a call's input, such as a file that it wrote
CALLS_PER_EVENT = 100

_SHELL = re.compile(r"(\S*/)?(ba|z|da)?sh -l?c ")
_PRINTERS = {"cat", "head", "tail", "nl", "sed", "bat", "less", "more"}

_transcripts: WeakKeyDictionary[Processes, list[Any]] = WeakKeyDictionary()
_writing = threading.Lock()


class ToolCall(Struct, frozen=True, omit_defaults=True):
    tool: str  # the CLI's own name for it
    input: Any
    read: list[str] = []
    wrote: list[str] = []
    command: str | None = None


def shell_call(tool: str, given: Any, command: str) -> ToolCall:
    """Codex reads files only through the shell, so what `cat` and its kin print counts as read."""
    words = _words(command)
    if _SHELL.match(command) and len(words) == 3:
        command = words[2]
    return ToolCall(tool, given, read=list(_printed_files(command)), command=command)


def record_calls(calls: list[ToolCall], agent: str, cwd: Path, caller: Caller) -> None:
    """Emit the calls, and add them to the file that CLIMB_TRANSCRIPT names."""
    processes, checkout = caller.context.processes, caller.context.checkout

    roots = checkout, checkout.resolve()  # a CLI may give either

    def relative(names: list[str]) -> list[str]:
        paths = (Path(os.path.normpath(cwd / name)) for name in names if name)
        return [str(next((p.relative_to(r) for r in roots if p.is_relative_to(r)), p)) for p in paths]

    plain = [
        msgspec.to_builtins(
            ToolCall(call.tool, _clipped(call.input), relative(call.read), relative(call.wrote), call.command)
        )
        for call in calls
    ]
    for start in range(0, len(plain) or 1, CALLS_PER_EVENT):
        caller.emit("agent:tools", agent=agent, calls=plain[start : start + CALLS_PER_EVENT])
    if file := processes.env.get("CLIMB_TRANSCRIPT"):
        with _writing:  # from memory, so that an agent cannot edit its own transcript
            so_far = _transcripts.setdefault(processes, [])
            so_far += plain
            write_whole(Path(file), json.dumps(so_far).encode())


def _clipped(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _clipped(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_clipped(item) for item in value]
    return clip(value, TEXT_LIMIT) if isinstance(value, str) else value


def _printed_files(script: str) -> Iterator[str]:
    folder = Path()
    commands: list[list[str]] = [[]]
    for word in _words(script.partition("<<")[0].replace("\n", " ; ")):
        if word and not word.strip("|&;()"):
            commands.append([])
        else:
            commands[-1].append(word)
    for program, *arguments in filter(None, commands):
        if program == "cd" and arguments:
            folder /= arguments[0]
        elif program in _PRINTERS and "-i" not in arguments:
            end = next((index for index, word in enumerate(arguments) if ">" in word), None)
            names = [word for word in arguments[:end] if word and not re.fullmatch(r"-.*|\+?\d+|<", word)]
            yield from (str(folder / name) for name in names[program == "sed" :])  # past sed's script


def _words(script: str) -> list[str]:
    words = shlex.shlex(script, posix=True, punctuation_chars=True)
    words.whitespace_split = True
    try:
        return list(words)
    except ValueError:
        return []
