"""Finds the protections that a candidate loses, from what the runs of each pair recorded."""

from __future__ import annotations

import posixpath
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from functools import lru_cache

from msgspec.structs import replace

from climbtui.base.commands import executed_files, named_files
from climbtui.base.globs import within
from climbtui.base.text import counted
from climbtui.records.events import Terms
from climbtui.records.labels import Protection, command_line
from climbtui.records.summary import CheckCommand, Coverage, Skip
from climbtui.verdict.findings import Missing

Pair = tuple[Coverage, Coverage]


class Ledger:
    """Takes pairs in any order. Each task's are read by attempt, so finishing order changes nothing."""

    def __init__(self, tasks: Sequence[str], changed: Collection[str], folder: str) -> None:
        """`changed` and `folder`, where runs start, are paths from the repository's root."""
        self._tasks, self._changed, self._folder = tasks, changed, folder
        self._pairs: defaultdict[int, dict[int, Pair]] = defaultdict(dict)
        self._read: Counter[int] = Counter()  # attempts read so far, for each task
        self._shapes: defaultdict[int, dict[Pair, int]] = defaultdict(dict)  # each at its first attempt
        self._commands: set[CheckCommand] = set()
        self._named: dict[str, str] = {}  # a changed file, and the check's command that names it
        self._missing: dict[tuple[str, str, int], Missing] = {}

    @property
    def refuses(self) -> bool:
        return bool(self._missing)

    @property
    def missing(self) -> list[Missing]:
        return [self._missing[key] for key in sorted(self._missing, key=lambda key: (key[2], key))]

    def add(self, task: int, attempt: int, baseline: Coverage, candidate: Coverage) -> None:
        self._pairs[task][attempt] = baseline, candidate
        for command in baseline.commands - self._commands:
            self._read_command(command, task, attempt)
        while self._read[task] + 1 in self._pairs[task]:
            self._read_pair(task, self._read[task] + 1)

    def read_stragglers(self) -> None:
        """Once nothing more will run: read the pairs that finished after an earlier one was cancelled."""
        for task, pairs in self._pairs.items():
            for attempt in sorted(attempt for attempt in pairs if attempt > self._read[task]):
                self._read_pair(task, attempt)

    def count(self, task: int, attempts: int) -> None:
        """Once a task's runs are over: the candidate must account for as many as the baseline ran."""
        pairs = Counter(pair for attempt, pair in self._pairs[task].items() if attempt <= attempts)
        for protection in {protection for baseline, _ in pairs for protection in baseline.ran}:
            ran = sum(n for (baseline, _), n in pairs.items() if protection in baseline.ran)
            accounted = sum(n for (_, candidate), n in pairs.items() if _accounts(candidate, protection))
            if accounted < ran:
                first = min(self._shapes[task][p] for p in pairs if not _accounts(p[1], protection))
                of = f"of {counted(attempts, 'run')}"
                self._lose(protection, task, first, f"ran it in {ran} {of}", f"ran it in {accounted} {of}")

    def kept(self) -> list[Protection]:
        lost = {key[:2] for key in self._missing}
        held = {protection for baseline, _ in self._all_shapes() for protection, _ in baseline.held}
        return sorted(protection for protection in held if protection[:2] not in lost)

    def needs_person(self) -> list[str]:
        """What loses no protection for certain, but could."""
        shapes = self._all_shapes()
        never_ran = {p for baseline, _ in shapes for p in baseline.ran} - {
            p for _, c in shapes for p in c.ran
        }
        reasons = {f"The baseline ran the {p.kind} `{p.label}`; no candidate run did." for p in never_ran}
        known_skips = {skip for baseline, _ in shapes for skip in baseline.skips}
        for baseline, candidate in shapes:
            for protection, terms in baseline.held:
                name = f"the {protection.kind} `{protection.label}`"
                new_terms = _terms(candidate).get(protection, terms)
                if not set(terms.graders) <= set(new_terms.graders):
                    reasons.add(f"The change alters the prompt or model of {name}.")
                if new_terms.may_object > terms.may_object:
                    reasons.add(f"More reviewers can be outvoted in {name}.")
                if later := set(new_terms.before) - set(terms.before):
                    reasons.add(f"The new step `{min(later)}` does work that {name} never sees.")
                new_skips = _skips_of(candidate, protection) - known_skips
                if protection not in never_ran and any(not s.when or s.when != terms.when for s in new_skips):
                    reasons.add(
                        f"The candidate skipped {name} on a condition that the baseline never showed."
                    )
        named = (
            f"The change edits {path}, which the check `{line}` names." for path, line in self._named.items()
        )
        return sorted({*reasons, *named})

    def _all_shapes(self) -> set[Pair]:
        return {pair for shapes in self._shapes.values() for pair in shapes}

    def _read_pair(self, task: int, attempt: int) -> None:
        self._read[task] = attempt
        shapes = self._shapes[task]
        baseline, candidate = pair = self._pairs[task][attempt]
        if pair in shapes:
            return
        shapes[pair] = attempt
        for protection, terms in baseline.held:
            for new_terms in _terms_shown(candidate, protection, terms):
                if weakening := _weakening(terms, new_terms) or _moved(protection, terms, new_terms):
                    self._lose(protection, task, attempt, *weakening)
        for protection in {protection for baseline, _ in shapes for protection, _ in baseline.held}:
            lapses = [at for (_, candidate), at in shapes.items() if not _accounts(candidate, protection)]
            if lapses and all(_accounts(baseline, protection) for baseline, _ in shapes):
                had = "ran it" if any(protection in baseline.ran for baseline, _ in shapes) else "has it"
                self._lose(protection, task, lapses[0], had, "did not run it, and its record shows no reason")

    def _read_command(self, command: CheckCommand, task: int, attempt: int) -> None:
        self._commands.add(command)
        line = command_line(command.argv)
        cwd = self._resolve(command.cwd, self._folder)
        scripts = {self._resolve(name, cwd) for name in executed_files(command.argv)}
        # `ruff check .` names every file, and so says nothing about any.
        named = {self._resolve(name, cwd) for name in named_files(command.argv)}
        named = {path for path in named if path != "." and not within(cwd, [path])}
        for path in self._changed:
            if path in scripts:
                script = Protection("check", f"{path} (executed by `{line}`)", ())
                self._lose(script, task, attempt, "ran the committed script", "edits the script")
            elif within(path, named):
                self._named[path] = min(line, self._named.get(path, line))

    @staticmethod
    def _resolve(name: str, folder: str) -> str:
        if name.startswith("<worktree>"):
            name, folder = "." + name.removeprefix("<worktree>"), ""
        return posixpath.normpath(posixpath.join(folder, name))

    def _lose(self, protection: Protection, task: int, attempt: int, baseline: str, candidate: str) -> None:
        kind, label, _ = protection
        lost = Missing(kind, label, self._tasks[task], baseline, candidate, (task, attempt))
        self._missing.setdefault((kind, label, task), lost)


@lru_cache(maxsize=1024)
def _terms(run: Coverage) -> dict[Protection, Terms]:
    return dict(run.held)


def _skips_of(run: Coverage, protection: Protection) -> set[Skip]:
    if protection in _terms(run):
        return set()
    return {skip for skip in run.skips if protection.step[: len(skip.step)] == skip.step}


def _accounts(run: Coverage, protection: Protection) -> bool:
    return protection in _terms(run) or run.stopped_early or bool(_skips_of(run, protection))


def _terms_shown(run: Coverage, protection: Protection, old: Terms) -> list[Terms]:
    """The terms on which a run had a protection. A skip shows only its condition."""
    if protection in _terms(run):
        return [_terms(run)[protection]]
    return [replace(old, when=skip.when) for skip in _skips_of(run, protection)]


def _moved(protection: Protection, old: Terms, new: Terms) -> tuple[str, str] | None:
    """The same, if it now runs ahead of work that it saw, or asks leave for work that is already done."""
    if unseen := set(old.after) & set(new.before):
        return f"runs it after `{min(unseen)}`", f"runs it before `{min(unseen)}`"
    if old.after and new.before and not new.after:
        return "runs it after the work", "runs it before any work"
    if protection.kind == "approval" and (done := set(old.before) & set(new.after)):
        return f"asks before `{min(done)}`", f"asks after `{min(done)}`"
    return None


def _weakening(old: Terms, new: Terms) -> tuple[str, str] | None:
    """What the baseline and the candidate have, if the candidate's terms are weaker."""
    if new.optional and not old.optional:
        return "requires it", "makes it optional"
    if new.when and old.when is not None and new.when != old.when:
        return f"runs it when `{old.when}`" if old.when else "always runs it", f"runs it when `{new.when}`"
    if old.unanimous and new.may_object:
        return "needs all to pass", f"needs {new.pass_mark} to pass"
    if new.pass_mark < old.pass_mark:
        return f"needs {old.pass_mark} to pass", f"needs {new.pass_mark} to pass"
    for words, before, after in (
        ("runs it in", old.cwd, new.cwd),
        ("runs it with the environment", old.env, new.env),
        ("runs it with the settings", old.settings, new.settings),
    ):
        if before != after:
            return f"{words} `{before or '{}'}`", f"{words} `{after or '{}'}`"
    return None
