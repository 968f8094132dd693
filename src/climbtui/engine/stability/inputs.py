"""Reads the JSON in which other programs give their findings."""

from __future__ import annotations

import json
import re
from difflib import get_close_matches
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct

from climbtui.base.errors import BadInput
from climbtui.base.files import MEGABYTE
from climbtui.base.text import counted, one_line
from climbtui.config.values import unique_keys
from climbtui.verdict.stability import FEWEST_RUNS, LARGEST, Baseline, Number, total_of

T = TypeVar("T")

INPUT_LIMIT = 50 * MEGABYTE
_Count = Annotated[float, Meta(ge=0, le=LARGEST)]
_EXAMPLE = '{"runs": [{"findings": {"high": 6, "low": 5}}, ...]}'


class _ScoreInput(Struct):
    runs: list[dict[str, Any]]
    baseline: dict[str, Any] | None = None


def read_score_input(data: bytes, name: str) -> tuple[list[float], Baseline | None]:
    """Each run's total, and the baseline."""
    if not isinstance(document := decode(data, name), dict) or "runs" not in document:
        raise BadInput(f"{name} has no `runs`. Give it as {_EXAMPLE}.")
    _refuse_misspelt(document, "baseline", name)
    given = _converted(document, _ScoreInput, name)
    _refuse_misspelt(given.baseline or {}, "n_runs", name)
    totals = [total_of(findings_of(run, f"{name}, run {n}")) for n, run in enumerate(given.runs, 1)]
    check_enough(len(totals), f"{name} has")
    return totals, _converted(given.baseline, Baseline, f"{name}, `baseline`") if given.baseline else None


def decode(data: bytes, name: str) -> Any:
    if len(data) > INPUT_LIMIT:
        raise BadInput(f"{name} is over the limit of {INPUT_LIMIT // MEGABYTE} MB. Give fewer runs.")
    if not data.strip():
        raise BadInput(f"{name} is empty. Give it JSON.")
    try:
        return json.loads(data, object_pairs_hook=unique_keys)
    except UnicodeDecodeError:
        raise BadInput(f"{name} is not UTF-8. Save it as UTF-8.") from None
    except json.JSONDecodeError as error:
        found = one_line(error.doc[error.pos : error.pos + 200].partition("\n")[0], 30)
        where = f"line {error.lineno}, at `{found}`" if found else f"the end of line {error.lineno}"
        raise BadInput(f"{name} is not valid JSON: {error.msg} ({where}). Correct it.") from None
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{name} is not valid JSON: {error}. Correct it.") from None


def findings_of(run: dict[str, Any], where: str) -> dict[str, float]:
    """A run's counts by severity, under any of the keys that hold them."""
    summary = run["summary"] if isinstance(run.get("summary"), dict) else {}
    places = (run.get("findings"), run.get("by_severity"), summary.get("by_severity"))
    if (counts := next((place for place in places if isinstance(place, dict)), None)) is None:
        raise BadInput(
            f'{where} has no counts. Give them as "findings": {{"high": 6, "low": 5}}, '
            "or as `summary.by_severity`."
        )
    return counts_of(counts, where)


def counts_of(counts: dict[str, Any], where: str) -> dict[str, float]:
    found = {}
    for severity, count in counts.items():
        if severity == "run_id":
            raise BadInput(f"{where}: `run_id` would be added to the counts. Put those alone in `findings`.")
        try:
            found[one_line(severity, 200)] = msgspec.convert(count, _Count, strict=False)
        except msgspec.ValidationError:
            what = f"`{one_line(severity)}` is {one_line(json.dumps(count))}"
            raise BadInput(f"{where}: {what}. A count is a number from 0 to {LARGEST:g}.") from None
    if total_of(found) > LARGEST:
        raise BadInput(f"{where}: the total is over the limit of {LARGEST:g}. Use a larger unit.")
    return found


def printed_findings(stdout: str) -> dict[str, float]:
    """The number or the findings that a command's output ends with."""
    where = "its output"
    text = stdout.lstrip("\ufeff").strip().removesuffix("```").rstrip()  # a model fences its JSON
    last = text.rpartition("\n")[2].strip()
    if re.fullmatch(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?", last):
        return {"value": _converted(float(last), Number, where)}
    start = f"\n{text}".rfind("\n{")
    if start < 0 or not last.endswith("}"):
        what = f"it printed `{one_line(last)}` last" if last else "it printed nothing"
        raise BadInput(f'{what}. End its output with a number, or with findings such as {{"high": 6}}.')
    printed = decode(text[start:].encode(), where)
    wrapped = printed.keys() & {"findings", "by_severity", "summary"}
    return findings_of(printed, where) if wrapped else counts_of(printed, where)


def check_enough(runs: int, subject: str) -> None:
    if runs < FEWEST_RUNS:
        raise BadInput(f"{subject} {counted(runs, 'run')}. Noise shows only in {FEWEST_RUNS} or more.")


def _refuse_misspelt(given: dict[str, Any], optional: str, name: str) -> None:
    """Other keys are free, but a verdict must not silently lack this one."""
    for key in given if optional not in given else ():
        if get_close_matches(key.lower(), [optional], cutoff=0.85):
            raise BadInput(f"{name} has the key `{key}`. Did you mean `{optional}`?")


def _converted(value: object, schema: type[T], where: str) -> T:
    try:
        return msgspec.convert(value, schema, strict=False)
    except msgspec.ValidationError as error:
        raise BadInput(f"{where}: {error}. Correct it.") from None
