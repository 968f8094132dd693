"""The checks that climbtui makes itself, once a run's work is over."""

from __future__ import annotations

import json
import os
import posixpath
import re
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from climbtui.base.commands import named_files, split_command
from climbtui.base.errors import CannotRun, TimedOut
from climbtui.base.files import lay_over
from climbtui.base.globs import within
from climbtui.base.text import clip, last_words, one_line
from climbtui.config.task import Task
from climbtui.config.values import same_value
from climbtui.workflow.context import RunContext

MATCH_SECONDS = 5.0  # of processor time, so that a busy machine fails no run

_FENCED = re.compile(r"```(?:json)?[ \t]*\n(.*)\n```", re.DOTALL | re.IGNORECASE)
_REPETITION = re.compile(r"[*+{]|(?<!\()\?")
_SEARCH = """
import re, signal, sys
text, length = sys.stdin.buffer.read().decode(errors="surrogatepass"), int(sys.argv[1])
signal.setitimer(signal.ITIMER_VIRTUAL, float(sys.argv[2]))
print(bool(re.search(text[:length], text[length:])))
"""


def output_miss(task: Task, output: str) -> str | None:
    """Why the output fails the task's `expect`, `match` or `expect_json`, if it does."""
    fields, output = task.fields, output.replace("\r\n", "\n").strip()
    got = f"got `{one_line(output)}`"
    if "expect" in fields and output != fields["expect"].strip():
        return _difference(fields["expect"].strip(), output)
    if "match" in fields and not (matched := _search(fields["match"], output)):
        late = f" within {MATCH_SECONDS:g} s of searching" if matched is None else ""
        return f"expected a match for `{one_line(fields['match'])}`{late}, {got}"
    if "expect_json" in fields:
        try:
            found = json.loads(fenced[1] if (fenced := _FENCED.fullmatch(output)) else output)
        except (ValueError, RecursionError):
            return f"expected JSON, {got}"
        if not _contains(found, fields["expect_json"]):
            return f"expected JSON with `{one_line(json.dumps(fields['expect_json']))}`, {got}"
    return None


def verify_miss(task: Task, hidden_files: Path | None, output: str, context: RunContext) -> str | None:
    """Copy in the task's hidden files and run its `verify` command. Why it fails, if it does."""
    argv = split_command(task.fields["verify"])
    context.emit({"kind": "job:start", "label": "verify"})
    if context.folder.resolve() != context.folder or not context.folder.is_dir():
        return "the run removed its own folder"
    if hidden_files:
        staged = Path(tempfile.mkdtemp(dir=context.scratch))  # so that no link on the way is followed
        lay_over(hidden_files, staged / _destination(task.fields["verify_files"], hidden_files, argv))
        lay_over(staged, context.folder)
    try:
        done = context.processes.run(argv, context.folder, stdin=output)
    except TimedOut:
        return "`verify` timed out"
    except CannotRun as error:
        if "/" in argv[0] and not argv[0].startswith("/"):  # a program that the run was to leave
            return str(error)
        raise
    said = done.stdout + done.stderr
    context.emit(
        {"kind": "run:verify", "command": argv, "exitCode": done.status, "output": clip(said, 20_000)}
    )
    return f"`verify` failed (exit {done.status}){last_words(said)}" if done.status else None


def _difference(wanted: str, output: str) -> str:
    if one_line(wanted) != one_line(output):
        return f"expected `{one_line(wanted)}`, got `{one_line(output)}`"
    # They look alike, as a no-break space and a space do.
    same = len(os.path.commonprefix([wanted, output]))  # noqa: RUF071
    return (
        f"after {same:,} characters, expected {wanted[same : same + 30]!a}, got {output[same : same + 30]!a}"
    )


def _destination(name: str, source: Path, argv: list[str]) -> str:
    """Hidden files go straight into the run's folder, unless the command looks for them at their own path."""
    own = posixpath.normpath(name)
    if not own.startswith(("/", "../")) and any(
        within(word, {own}) and not os.path.exists(source / word)  # noqa: PTH110  (any word may be too long)
        for word in named_files(argv)
    ):
        return own
    return "" if source.is_dir() else source.name


def _search(pattern: str, output: str) -> bool | None:
    """None if it takes too long. A search can only be stopped, and the app go on, in another process."""
    if not _REPETITION.search(pattern):
        return bool(re.search(pattern, output))
    done = subprocess.run(
        [sys.executable, "-I", "-S", "-c", _SEARCH, str(len(pattern)), str(MATCH_SECONDS)],
        input=(pattern + output).encode(errors="surrogatepass"),
        capture_output=True,
        start_new_session=True,
        check=False,
    )
    if done.returncode == -signal.SIGVTALRM:
        return None
    if done.returncode:
        raise CannotRun(f"the search for `match` failed (exit {done.returncode})", passing=True)
    return done.stdout.strip() == b"True"


def _contains(found: Any, wanted: Any) -> bool:
    """An object may hold more keys than wanted; a list must match item for item."""
    if isinstance(wanted, dict):
        return isinstance(found, dict) and all(k in found and _contains(found[k], wanted[k]) for k in wanted)
    if isinstance(wanted, list):
        return isinstance(found, list) and len(found) == len(wanted) and all(map(_contains, found, wanted))
    return same_value(found, wanted)
