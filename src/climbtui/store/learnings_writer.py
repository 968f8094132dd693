"""Rewrites our keys of the learnings file, and leaves every other line as it was."""

from __future__ import annotations

import fcntl
import os
import re
from collections.abc import Callable
from contextlib import ExitStack, suppress
from io import StringIO
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap
from ruamel.yaml.error import YAMLError

from climbtui.base.errors import BadInput
from climbtui.base.files import read_bytes, read_text, write_whole
from climbtui.store.learnings import SIZE_LIMIT, Learnings, parse_learnings

T = TypeVar("T")

_COMMENT = re.compile(r"(?<!\S)#.*")
_QUOTED = re.compile(r"""(?m)^[^#\n]*?(?<!\S)('[^'\n]*'|"[^"\n]*")""")  # where a # starts no comment
_FILLER = re.compile(r"\s*(#.*)?\n?|\.\.\.\s*")


def check_learnings(path: Path) -> Learnings:
    """What the file holds, once it is known that it can be rewritten: before any run is paid for."""
    folder = path.resolve().parent
    while not folder.exists():
        folder = folder.parent
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise BadInput(f"Cannot write {path}. Name another file with --learnings.")
    text = _text(path)
    stored = parse_learnings(text, str(path))
    _document(text, str(path))
    return stored


def update_learnings(path: Path, change: Callable[[Learnings], tuple[T, Learnings]]) -> T:
    """Read, change and replace the file in one step, so that two processes lose none of each other's runs."""
    path = path.resolve()  # a link stays a link
    path.parent.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        # The folder is locked, since the file is replaced and a lock file would litter the user's tree.
        stack.callback(os.close, folder := os.open(path.parent, os.O_RDONLY))
        fcntl.flock(folder, fcntl.LOCK_EX)
        text = _text(path)
        result, learnings = change(before := parse_learnings(text, str(path)))
        text = _rewritten(text, str(path), before, learnings)
        if path.exists() and b"\r\n" in read_bytes(path, SIZE_LIMIT):
            text = text.replace("\n", "\r\n")
        mode = path.stat().st_mode if path.exists() else None
        write_whole(path, text.encode())
        if mode is not None:
            path.chmod(mode)
    return result


def _text(path: Path) -> str:
    return read_text(path, SIZE_LIMIT) if path.exists() else ""


def _rewritten(text: str, name: str, before: Learnings, after: Learnings) -> str:
    """ruamel.yaml keeps comments but not all of a layout, so it gets only the lines of one key at a time."""
    old, new = _data(before), _data(after)
    document = _document(text, name)
    changed = [key for key in new if key not in document or old[key] != new[key]]
    whole = _with_comments_of(text, _dumped(document, changed, old, new))
    lines = [f"{line}\n" for line in text.removesuffix("\n").split("\n") if text]
    starts = {key: place[0] for key, place in (document.lc.data or {}).items()}
    ends = dict(zip(starts, [*list(starts.values())[1:], len(lines)], strict=False))
    with suppress(BadInput):
        lines.append(_dumped(CommentedMap(), [key for key in changed if key not in starts], old, new))
        for key in reversed([key for key in starts if key in changed]):
            start, end = starts[key], ends[key]
            while end > start and _FILLER.fullmatch(lines[end - 1]):
                end -= 1
            block = "".join(lines[start:end])
            lines[start:end] = [_with_comments_of(block, _dumped(_document(block, name), [key], old, new))]
        if _document("".join(lines), name) == _document(whole, name):
            return "".join(lines)
    return whole  # keys share a line, or an anchor


def _with_comments_of(old: str, new: str) -> str:
    """A comment whose value is gone, such as an old run's, moves up above the key."""
    comments = _COMMENT.findall(_QUOTED.sub("", old))
    kept = set(_COMMENT.findall(_QUOTED.sub("", new)))
    return "".join(f"{comment}\n" for comment in comments if comment not in kept) + new


def _data(learnings: Learnings) -> dict[str, Any]:
    data: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(learnings))
    for findings in filter(None, (run.get("findings") for run in data["run_history"])):
        findings |= {name: int(count) for name, count in findings.items() if count.is_integer()}
    return data


def _dumped(document: CommentedMap, keys: list[str], old: dict[str, Any], new: dict[str, Any]) -> str:
    for key in keys:
        document[key] = _merged(document.get(key), old[key], new[key])
    if not document:
        return ""
    _yaml().dump(document, text := StringIO())
    return text.getvalue()


def _merged(node: Any, old: Any, new: Any) -> Any:
    """`new`, keeping the comments and the further keys that someone has put in `node`."""
    if getattr(getattr(node, "anchor", None), "value", None):  # another key may share it
        return new
    if isinstance(node, list) and isinstance(new, list) and len(node) == len(old):
        for place in reversed(range(len(old))):
            if old[place] not in new:
                del node[place]
        kept = [item for item in old if item in new]
        if node and kept == new[: len(kept)]:
            node.extend(new[len(kept) :])
            return node
    elif isinstance(node, dict) and node and isinstance(new, dict):
        for key in (old or {}).keys() - new.keys():
            node.pop(key, None)
        node.update(new)
        return node
    return new


def _document(text: str, name: str) -> CommentedMap:
    try:
        document = _yaml().load(text)
    except (YAMLError, ValueError, TypeError, KeyError) as error:  # the last three: a date or a tag that lies
        problem = " ".join(str(getattr(error, "problem", None) or error).split())
        raise BadInput(f"{name} is not valid YAML: {problem}. Correct it.") from None
    return document if isinstance(document, CommentedMap) else CommentedMap()


def _yaml() -> YAML:
    yaml = YAML()
    yaml.preserve_quotes = True
    yaml.width = SIZE_LIMIT
    yaml.indent(mapping=2, sequence=4, offset=2)
    return yaml
