"""Decides, before any run is paid for, whether a proposal is worth measuring and may be."""

from __future__ import annotations

import ast
import hashlib
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from climbtui.base.errors import BadInput
from climbtui.base.globs import matcher, within
from climbtui.config.document import parse_document
from climbtui.config.values import parse_json
from climbtui.engine.begin import shown_diff
from climbtui.engine.improve.sitting import Sitting
from climbtui.engine.inspection import judged_files
from climbtui.repo.change import Change, change_of_diff
from climbtui.repo.run_files import RunFiles
from climbtui.store.improve import Proposal, Round, Step

_QUOTED = 60  # characters of a task's text that show it was copied
_PARSERS: dict[str, Callable[[str, str], object]] = {
    ".py": ast.parse,
    ".json": parse_json,
    ".yaml": parse_document,
    ".yml": parse_document,
}


def screen(sitting: Sitting, round: Round, proposal: Proposal, edited: RunFiles) -> None:
    """Store the proposal's diff, and set the step at which it stands."""
    sitting.loop.save_patch(proposal.label, sitting.secrets.hide(edited.patch))
    if found := _barred(sitting, edited) or (proposal.step == "queued" and _unusable(sitting, edited)):
        proposal.step, proposal.reason = found
    if proposal.step != "queued":
        return
    try:
        change = change_of(sitting, round, proposal)
        diff = shown_diff(sitting.repository, change)
    except BadInput:
        proposal.step, proposal.reason = "broken", "Its edits do not apply to the committed files."
        return
    manifest, lines = sitting.manifest, re.findall(r"(?m)^[-+].*", diff)
    proposal.tree, proposal.edits = change.tree, hashlib.sha256("\n".join(lines).encode()).hexdigest()
    if repeated := _repeated(sitting, round, proposal):
        proposal.step, proposal.reason = "repeated", repeated
        return
    files = judged_files(sitting.repository.git, change, manifest.auto, manifest.workflow)
    proposal.outside = [sitting.secrets.hide(reason) for file in files for reason in file.objections]
    proposal.quotes = [
        task.text for task in manifest.tasks[: manifest.tuning_count] if _adds(lines, task.text)
    ]
    if proposal.outside and not proposal.allowed:
        proposal.step, proposal.reason = "unseen", "It is outside `auto`, so a person must see it first."


def change_of(sitting: Sitting, round: Round, proposal: Proposal) -> Change:
    patch = sitting.loop.patch(proposal.label).encode()
    return change_of_diff(sitting.repository, round.base, patch, f"Proposal {proposal.label}", [])


def check_syntax(paths: Iterable[str], before: Path, after: Path) -> None:
    """Raises BadInput for a file that could be parsed, and no longer can."""
    for path in paths:
        if (fault := _syntax_fault(after, path)) and not _syntax_fault(before, path):
            raise BadInput(fault)


def _syntax_fault(root: Path, path: str) -> str | None:
    if (parse := _PARSERS.get(Path(path).suffix)) is None or (root / path).is_symlink():
        return None
    try:
        parse((root / path).read_text("utf-8-sig"), path)
    except (BadInput, SyntaxError, ValueError, RecursionError) as error:
        return f"{path} no longer parses: {error}"
    return None


def _barred(sitting: Sitting, edited: RunFiles) -> tuple[Step, str] | None:
    manifest = sitting.manifest
    hidden, protected = {*manifest.yardstick.hidden}, matcher(manifest.settings.protect, manifest.folder)
    for path in edited.paths:
        if within(path, hidden):
            return "refused", f"It touches {path}, which is part of the yardstick."
        if protected(path):
            return "refused", f"It touches {path}, which is covered by `protect`."
    return None


def _unusable(sitting: Sitting, edited: RunFiles) -> tuple[Step, str] | None:
    if not edited.patch:
        too_much = "Its diff is over 1 MB, or is not UTF-8."
        return (
            ("broken", too_much) if edited.paths and not edited.complete else ("empty", "It changes no file.")
        )
    if name := sitting.secrets.name_in(edited.patch):
        return "broken", f"It holds the value of {name}, which looks secret."
    return None


def _repeated(sitting: Sitting, round: Round, proposal: Proposal) -> str | None:
    """On one commit the same lines may stand in another place, so there only the tree tells."""
    for earlier_round in sitting.course.rounds:
        moved = earlier_round.base != round.base
        if moved and sitting.manifest_of(earlier_round).tree == proposal.tree:
            return f"It goes back to the files of round {earlier_round.number}."
        for earlier in earlier_round.proposals:
            same = earlier.tree == proposal.tree or (moved and earlier.edits == proposal.edits)
            if same and earlier.step not in ("outdone", "deferred", "repeated"):
                return f"It is the same change as {earlier.label}."
    return None


def _adds(lines: list[str], task: str) -> bool:
    """Whether a diff's lines hold the start of a task's text more often than before."""
    words = task[:_QUOTED].split()
    words = words[:-1] if len(task) > _QUOTED and len(words) > 1 else words
    quote = re.compile(r"(?<!\w)" + r"\s+".join(map(re.escape, words)) + r"(?!\w)")
    added, removed = ("\n".join(line[1:] for line in lines if line[0] == sign) for sign in "+-")
    return len(quote.findall(added)) > len(quote.findall(removed))
