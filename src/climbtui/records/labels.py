"""Names the protections that an event shows."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import msgspec

from climbtui.records import events as ev

Kind = Literal["review", "reviewer", "check", "judge", "goal check", "approval"]


class Protection(NamedTuple):
    kind: Kind
    label: str
    step: tuple[str, ...]  # the path of the step that it belongs to


class Shown(NamedTuple):
    protection: Protection
    terms: ev.Terms
    ran: bool = True  # False for a command that its check holds but did not reach


class _Seat(msgspec.Struct):
    name: str
    kind: Literal["verdict", "engine-error"] = "verdict"


class _Panel(msgspec.Struct):
    results: list[_Seat]
    required: int


def protections_in(event: ev.Known) -> Iterator[Shown]:
    place = "/".join(event.path)

    def shown(kind: Kind, name: str, step: str, terms: ev.Terms = event.terms, ran: bool = True) -> Shown:
        return Shown(Protection(kind, f"{place}: {name}" if place else name, (*event.path, step)), terms, ran)

    match event:
        case ev.LoopReview():
            yield Shown(Protection("review", place, event.path), event.terms)
        case ev.DagStart():
            yield from (shown("judge", step, step) for step in event.judged)
        case ev.GoalCheck():
            yield shown("goal check", event.label, event.label)
        case ev.ConditionResult(label=name) | ev.LoopCondition(which=name):
            for label, ran in _check_names(name, event.result).items():
                yield shown("check", label, name, ran=ran)
        case ev.JobEnd():
            if event.asked:
                yield shown("approval", f"{event.asked.gate_id}: {event.asked.question}", event.label)
            if panel := _panel(event.outcome.data):
                spare = len(panel.results) - panel.required
                terms = msgspec.structs.replace(event.terms, pass_mark=panel.required, may_object=spare)
                yield shown("review", event.label, event.label, terms)
                for seat in panel.results:
                    yield shown("reviewer", f"{event.label}/{seat.name}", event.label)


def commands_in(result: ev.CheckResult) -> list[list[str]]:
    """The arguments of each command that a check ran or holds."""
    ran = [command.filled or [command.command, *command.args] for command in _commands_run(result)]
    return ran + ([list(argv) for argv in _leaves(result.requires)] if result.requires else [])


def command_line(argv: Sequence[str]) -> str:
    return " ".join(
        json.dumps(word, ensure_ascii=False) if not word or re.search(r"""[\s"']""", word) else word
        for word in argv
    )


def _panel(data: object) -> _Panel | None:
    try:
        return msgspec.convert(data, _Panel) if isinstance(data, dict) else None
    except msgspec.ValidationError:  # any job may put data of its own in its outcome
        return None


def _commands_run(result: ev.CheckResult) -> list[ev.CommandLine]:
    return result.commands or ([result.command] if result.command else [])


def _check_names(name: str, result: ev.CheckResult) -> dict[str, bool]:
    """Each of a check's names, and whether it ran."""
    ran = _commands_run(result)
    tree = result.requires or ev.Requires(all=[ev.Requires(c.command, c.args) for c in ran])
    names = {f"{name} ({command_line(argv)})": False for argv in _leaves(tree)}
    names |= {f"{name} ({command_line([c.command, *c.args])})": True for c in ran}
    if not names:
        return {name: True}
    required = _required(tree)
    names |= {f"{name} requires ({command_line(argv)})": True for argv in sorted(required)}
    # One name for each part of an `all`, so that adding another part loses none.
    loose = (part for part in _parts(tree) if set(_leaves(part)) - _required(part))
    return names | {f"{name} requires {_written(part)}": True for part in loose}


def _branches(tree: ev.Requires) -> list[ev.Requires]:
    return tree.all or tree.any or tree.of or ([tree.not_] if tree.not_ else [])


def _leaves(tree: ev.Requires) -> list[tuple[str, ...]]:
    if tree.command is not None:
        return [(tree.command, *tree.args)]
    return [leaf for branch in _branches(tree) for leaf in _leaves(branch)]


def _parts(tree: ev.Requires) -> list[ev.Requires]:
    return [tree] if tree.all is None else [part for branch in tree.all for part in _parts(branch)]


def _required(tree: ev.Requires) -> set[tuple[str, ...]]:
    """The commands whose failure alone fails the tree."""
    if tree.command is not None:
        return set(_leaves(tree))
    if tree.not_:
        return set()
    branches = _branches(tree)
    needed = len(branches) if tree.all else 1 if tree.any else tree.quorum or 0
    failing = Counter(argv for branch in branches for argv in _required(branch))
    return {argv for argv, count in failing.items() if len(branches) - count < needed}


def _written(tree: ev.Requires) -> str:
    if tree.command is not None:
        return f"({command_line([tree.command, *tree.args])})"
    inside = ", ".join(map(_written, _branches(tree)))
    if tree.quorum is not None:
        return f"quorum({tree.quorum}, {inside})"
    joins = {"all": tree.all, "any": tree.any, "not": tree.not_}
    return next((f"{word}({inside})" for word, part in joins.items() if part is not None), "other")
