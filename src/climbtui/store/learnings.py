"""The learnings file: the stability baseline and the latest runs, among keys that are not ours."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from climbtui.base.errors import BadInput
from climbtui.base.files import MEGABYTE, read_text
from climbtui.verdict.stability import Baseline, Number, total_of

LEARNINGS_NAME = "learnings.yaml"  # in `.climb`
SCHEMA_VERSION = 3
HISTORY_LENGTH = 10
SIZE_LIMIT = 2 * MEGABYTE
_CONTENT = re.compile(r"(?m)^(?!---\s|\.\.\.\s)[ \t]*[^#\s]")


class StoredBaseline(Baseline, frozen=True):
    established: str | None = None
    chain_hash: str | None = None
    git_sha: str | None = None
    higher_is_better: bool | None = None
    allowance: Number = 0  # for luck, if it became the baseline by an IMPROVEMENT


class StoredRun(Struct, frozen=True, omit_defaults=True):
    run_id: int | str | None = None
    date: str | None = None
    mode: str | None = None
    chain_hash: str | None = None
    git_sha: str | None = None
    batch: int | None = None  # the same for runs that were judged together
    findings: dict[str, Number] | None = None


class Learnings(Struct, frozen=True):
    schema_version: int = SCHEMA_VERSION
    prompt_chain_hash: str | None = None
    prompt_chain_hash_updated: str | None = None
    prompt_chain_parts: dict[str, str] = {}  # the digest of each, to say which has changed
    eval_baseline: StoredBaseline | None = None
    eval_stats: dict[str, Any] = {}
    run_history: list[StoredRun] = []


class PastRun(NamedTuple):
    total: float
    date: str  # ISO 8601, unless another tool wrote it


class History(NamedTuple):
    runs: list[PastRun]  # oldest first
    baseline: StoredBaseline | None
    stability: str | None  # of the latest result: STABLE or UNSTABLE
    verdict: str | None  # likewise: NOISE, REGRESSION or IMPROVEMENT


def read_history(path: Path) -> History:
    """The runs under the current hash, and their baseline. No file is no history; a bad one is BadInput."""
    found = read_learnings(path)
    runs = [
        PastRun(total_of(run.findings), run.date or "")
        for run in found.run_history
        if run.findings is not None and run.chain_hash == found.prompt_chain_hash
    ]
    stability, verdict = (found.eval_stats.get(key) for key in ("stability", "verdict"))
    return History(runs, found.eval_baseline, stability and str(stability), verdict and str(verdict))


def read_learnings(path: Path) -> Learnings:
    return parse_learnings(read_text(path, SIZE_LIMIT) if path.exists() else "", str(path))


def parse_learnings(text: str, name: str) -> Learnings:
    if not _CONTENT.search(text + "\n"):
        return Learnings()
    from yaml import MappingNode

    from climbtui.config.document import entries, parse_document, plain

    if not isinstance(root := parse_document(text, name), MappingNode):
        raise BadInput(f"{name} is not a YAML mapping. Name another file with --learnings.")
    ours = {
        key: plain(node) for key, (_, node) in entries(root).items() if key in Learnings.__struct_fields__
    }
    if isinstance(version := ours.get("schema_version"), int) and version > SCHEMA_VERSION:
        raise BadInput(f"{name} has schema_version {version}, from a later climbtui. Upgrade to use it.")
    if isinstance(baseline := ours.get("eval_baseline"), dict) and baseline.get("mean_total") is None:
        del ours["eval_baseline"]  # a form that is yet to be filled in
    try:
        return msgspec.convert({key: value for key, value in ours.items() if value}, Learnings, strict=False)
    except msgspec.ValidationError as error:
        raise BadInput(f"{name}: {error}. Correct that key, or remove it.") from None
