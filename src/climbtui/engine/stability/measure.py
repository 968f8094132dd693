"""One `climbtui stability`: collect the runs, compare them, and store the result."""

from __future__ import annotations

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from climbtui.base.errors import BadInput
from climbtui.config.find import CONFIG_NAME, find_config
from climbtui.engine.request import Overrides
from climbtui.engine.stability.chain import Chain, chain_of_files, changed_parts
from climbtui.engine.stability.command import Repeated, sample_command
from climbtui.engine.stability.compare import compare
from climbtui.engine.stability.history import sample_history
from climbtui.engine.stability.sample import OnProgress, Sample, Unfinished, timestamp
from climbtui.engine.watch import Controls
from climbtui.report.stability import StabilityReport
from climbtui.store.climbs import FOLDER, Store
from climbtui.store.learnings import LEARNINGS_NAME, Learnings
from climbtui.store.learnings_writer import check_learnings, update_learnings
from climbtui.verdict.stability import Criteria

DEFAULT_RUNS = 5
_FOR_SCORES = Criteria(noise_threshold=0.1, higher_is_better=True)


@dataclass(frozen=True)
class StabilityRequest:
    """With neither `argv` nor `history`, the source is the configured workflow. None takes the default."""

    argv: Sequence[str] = ()
    history: Sequence[Path] = ()
    config: Path | None = None
    runs: int | None = None
    hash_files: Sequence[Path] = ()
    pin_commit: bool = False
    learnings: Path | None = None
    set_baseline: bool = False
    noise_threshold: float | None = None
    sigma: float = 1.0
    higher_is_better: bool | None = None
    timeout: float | None = None
    jobs: int | None = None
    max_runs: int | None = None
    max_usd: float | None = None


def measure_stability(
    request: StabilityRequest, controls: Controls, on_progress: OnProgress
) -> StabilityReport:
    store = Store(_home(request))
    path = request.learnings or store.folder / LEARNINGS_NAME
    if holder := next((f for f in request.hash_files if path.resolve().is_relative_to(f.resolve())), None):
        raise BadInput(f"--hash {holder} covers {path}, which every call changes. Name the files themselves.")
    check_learnings(path)
    sample = _collect(request, path, controls, on_progress)

    def judge(stored: Learnings) -> tuple[StabilityReport, Learnings]:
        criteria = _criteria(request, sample, stored)
        return compare(stored, sample, criteria, timestamp(time.time()), set_baseline=request.set_baseline)

    try:
        if not request.learnings:
            store.prepare()
        return replace(update_learnings(path, judge), learnings=str(path))
    except (BadInput, OSError) as error:
        raise Unfinished(str(error), sample.totals) from None


def _home(request: StabilityRequest) -> Path:
    """The folder that holds `.climb`. A command or a history needs no climb.yaml."""
    if request.config:
        return request.config.absolute().parent
    here = Path.cwd()
    marks = (CONFIG_NAME, f"{FOLDER}/{LEARNINGS_NAME}") if request.argv or request.history else (CONFIG_NAME,)
    return next((each for each in (here, *here.parents) if any((each / m).is_file() for m in marks)), here)


def _collect(
    request: StabilityRequest, learnings: Path, controls: Controls, on_progress: OnProgress
) -> Sample:
    runs = request.runs or DEFAULT_RUNS
    if not (request.argv or request.history):
        from climbtui.engine.stability.sweeps import Sweeps, sample_workflow

        config = request.config.absolute() if request.config else find_config(Path.cwd())
        overrides = Overrides(
            jobs=request.jobs, max_runs=request.max_runs, max_usd=request.max_usd, cluster="none"
        )
        sweeps = Sweeps(config, runs, overrides, request.hash_files, request.pin_commit, learnings)
        return sample_workflow(sweeps, controls, on_progress)

    def chain() -> Chain:
        return chain_of_files(request.hash_files, Path.cwd(), pinned=request.pin_commit)

    if request.history:
        return sample_history(request.history, chain(), request.runs)
    command = Repeated(request.argv, runs, request.jobs or 1, request.timeout or 1800)
    sample = sample_command(command, chain(), controls.stop, on_progress)
    after: dict[str, str] = {}
    with suppress(BadInput):
        after = chain().described
    if changed := changed_parts(sample.chain.described, after):
        raise Unfinished(f"The chain changed while the command ran: {', '.join(changed)}")
    return sample


def _criteria(request: StabilityRequest, sample: Sample, stored: Learnings) -> Criteria:
    usual = _FOR_SCORES if sample.source == "workflow" else Criteria()
    # The baseline remembers which way is better, lest a forgotten option turn a regression into a gain.
    baseline = stored.eval_baseline
    remembered = baseline.higher_is_better if baseline and baseline.chain_hash == sample.chain.hash else None
    ways = (request.higher_is_better, remembered, usual.higher_is_better)
    higher = next(way for way in ways if way is not None)
    return Criteria(request.noise_threshold or usual.noise_threshold, request.sigma, higher)
