"""Marks each changed file and settings key as inside or outside `auto`."""

from __future__ import annotations

import json
import posixpath
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from climbtui.base.globs import matcher
from climbtui.base.text import one_line
from climbtui.config.auto import AutoPolicy, SettingsPolicy, ValueRule
from climbtui.config.values import same_value
from climbtui.verdict.findings import ChangedFile, ChangedKey

Key = tuple[str, ...]
_ABSENT: Any = object()


@dataclass(frozen=True)
class Edit:
    """One file of the change."""

    path: str
    status: Literal["added", "modified", "deleted"]
    oddity: str | None = None  # what makes it more than new or edited text, such as "is a symlink"
    values: tuple[Any, Any] | None = None  # a settings file's data before and after, if both parse


def settings_path(policy: AutoPolicy, workflow: str) -> str | None:
    folder = posixpath.dirname(workflow)
    return posixpath.normpath(posixpath.join(folder, policy.settings.file)) if policy.settings else None


def judge_edits(edits: list[Edit], policy: AutoPolicy, workflow: str) -> list[ChangedFile]:
    listed = matcher(policy.files, posixpath.dirname(workflow), contents=False)
    globs = _json(policy.files) if policy.files else "none is listed"
    files = []
    for edit in edits:
        keyed = policy.settings if edit.path == settings_path(policy, workflow) else None
        keys = list(judge_keys(*edit.values, keyed, edit.path)) if edit.values else []
        outside: str | None
        if edit.path == workflow:
            outside = "is the workflow file, which `auto` never covers"
        elif edit.oddity:
            outside = f"{edit.oddity}; `auto` allows only new and edited text files"
        elif keyed:
            outside = None if edit.values else "does not parse as settings, so its keys cannot be judged"
        else:
            outside = None if listed(edit.path) else f"is not in `auto.files` ({globs})"
        files.append(ChangedFile(edit.path, edit.status, outside and f"{edit.path} {outside}.", keys))
    return files


def judge_keys(before: Any, after: Any, policy: SettingsPolicy | None, path: str) -> Iterator[ChangedKey]:
    for key in _changed_keys(before, after, ()):
        old, new = _at(before, key), _at(after, key)
        name = ".".join(key)
        broken = policy and _broken_rule(key, before, after, policy)
        change = "is removed" if new is _ABSENT else f"is set to {one_line(_json(new), 200)}"
        yield ChangedKey(
            name,
            None if old is _ABSENT else _json(old),
            None if new is _ABSENT else _json(new),
            f"{path}: `{name}` {change}, but {broken}." if broken else None,
        )


def _changed_keys(old: Any, new: Any, key: Key) -> Iterator[Key]:
    if isinstance(old, dict) and isinstance(new, dict):
        for name in old | new:
            yield from _changed_keys(old.get(name, _ABSENT), new.get(name, _ABSENT), (*key, name))
    elif not same_value(old, new):
        yield key


def _broken_rule(key: Key, before: Any, after: Any, policy: SettingsPolicy) -> str | None:
    # A changed key changes the entire value of each key above it, and all the keys inside it.
    above = [key[:length] for length in range(1, len(key) + 1)]
    inside = [*_keys_inside(_at(before, key), key), *_keys_inside(_at(after, key), key)]
    for pattern in policy.never:
        replaces_ancestor = tuple(pattern.split(".")[: len(key)]) == key
        if replaces_ancestor or any(_matches(pattern, changed) for changed in above + inside):
            return f"`never` lists `{pattern}`"
    if not any(_matches(pattern, changed) for pattern in policy.may for changed in above):
        return "no rule in `may` lists it"
    for pattern, rule in policy.may.items():
        for changed in above + inside:
            if _matches(pattern, changed) and (limit := _broken_limit(rule, _at(after, changed))):
                return f"`{pattern}` allows only {limit}"
    return None


def _broken_limit(rule: ValueRule | bool, value: Any) -> str | None:
    if isinstance(rule, bool):
        return None
    if rule.one_of is not None and not any(same_value(value, allowed) for allowed in rule.one_of):
        return f"oneOf {_json(rule.one_of)}"
    number = isinstance(value, int | float) and not isinstance(value, bool)
    if rule.min is not None and not (number and value >= rule.min):
        return f"numbers with min {rule.min:g}"
    if rule.max is not None and not (number and value <= rule.max):
        return f"numbers with max {rule.max:g}"
    return None


def _keys_inside(value: Any, key: Key) -> Iterator[Key]:
    for name, inner in value.items() if isinstance(value, dict) else ():
        yield (*key, name)
        yield from _keys_inside(inner, (*key, name))


def _matches(pattern: str, key: Key) -> bool:
    parts = pattern.split(".")
    return len(parts) == len(key) and all(part in ("*", name) for part, name in zip(parts, key, strict=True))


def _at(data: Any, key: Key) -> Any:
    for name in key:
        data = data.get(name, _ABSENT) if isinstance(data, dict) else _ABSENT
    return data


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
