"""Tells a run's events as lines to read. Any program may have written them, so no field is trusted."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from rich.text import Text

from climbtui.base.text import clip, counted
from climbtui.records.events import Event
from climbtui.records.labels import command_line
from climbtui.report.figures import duration, money
from climbtui.tui.widgets.document import Paragraph, paragraphs
from climbtui.tui.widgets.typeset import joined, safe

_ENVELOPE = ("kind", "ts", "path", "terms")
_TOLD_ELSEWHERE = {
    "run:start",
    "run:declare",
    "run:output",
    "run:files",
    "run:end",
    "run:error",
    "run:cancel",
}
_SILENT = {"dag:start", "dag:end", "loop:start", "limit:end"}
_LONGEST = 400_000  # characters of one field
_SHORT_PROMPT = 12  # lines
_STATUS = {"pass": ("✓", "good"), "fail": ("✗", "bad"), "exhausted": ("✗", "bad"), "paused": ("?", "warn")}
_BAR = Text.assemble(("  │ ", "faint"))


def story(events: list[Event], folded: bool = False) -> Iterator[Paragraph]:
    step = ended = None  # a node and its job both announce one step, and both give its outcome
    said: list[object] = []  # one reason is handed on from a check to its step, its loop and a send-back
    for event in events:
        match event:
            case {"kind": "dag:node", "phase": "done", "node": name} if name == ended:
                pass
            case {"kind": "job:start", "label": name} | {"kind": "dag:node", "phase": "start", "node": name}:
                if name != step:
                    yield Paragraph(str(name), "bold", safe("▸ ", "accent"))
                step, said = name, []
                yield from _fields(event, "label", "node", "phase")
            case {"kind": "job:text", "what": "findings"}:  # the panel's end gives them seat by seat
                pass
            case {"kind": "job:text", "what": str(what), "text": text}:
                lines = quoted(text, what)
                if folded and what.startswith("prompt") and len(lines) > _SHORT_PROMPT:
                    lines[3:] = [Paragraph(f"… {len(lines) - 3:,} more lines: press p", "muted", _BAR)]
                yield from lines
            case {"kind": kind} if kind not in _TOLD_ELSEWHERE | _SILENT:
                step, ended = None, event.get("label") if kind == "job:end" else None
                yield from _told(event)
                reason = event.get("reason") if kind.startswith("dag:") else None
                if (reason := reason or _mapping(event.get("outcome")).get("summary")) not in said:
                    yield from quoted(reason)
                said += [reason, _mapping(event.get("result")).get("reason")]


def quoted(text: object, name: str = "") -> list[Paragraph]:
    if not text:
        return []
    body = text if isinstance(text, str) else json.dumps(text, ensure_ascii=False, indent=1)
    title = [Paragraph(name, "muted", "  ")] if name else []
    return [*title, *paragraphs(clip(body, _LONGEST), lead=_BAR)]


def _told(event: Event) -> Iterator[Paragraph]:
    match event:
        case {"kind": "dag:node", "phase": "skip"}:
            yield Paragraph(f"{event['node']} was skipped", "muted", safe("▹ ", "muted"))
        case {"kind": "dag:node", "phase": "done", "outcome": dict(outcome)}:
            yield _marked(outcome.get("status") == "pass", event["node"], None)
        case {"kind": "dag:node"}:
            pass
        case {"kind": "job:end" | "loop:review" | "loop:end"}:
            yield from _ending(event)
        case {"kind": "condition:result" | "loop:condition", "result": dict(result)}:
            yield from _check(event.get("label") or event.get("which"), result)
        case {"kind": "dag:kickback"}:
            back = f"sent back to {event['to']}" if event.get("to") else "another round"
            yield Paragraph(back if event.get("accepted") else f"not {back}", "warn", safe("↺ ", "warn"))
        case {"kind": "loop:iteration"}:
            yield Paragraph(f"round {event['iteration']}", "bold", safe("↺ ", "accent"))
        case {"kind": "goal:check", "requirements": list(marks)} | {
            "kind": "rubric:marks",
            "marks": list(marks),
        }:
            if event["kind"] == "rubric:marks":
                yield Paragraph("rubric", "bold", safe("▸ ", "accent"))
            for mark in _mappings(marks):
                met = mark.get("verdict") == "met" or mark.get("met") is True
                yield _marked(met, mark.get("requirement") or mark.get("criterion"), mark.get("evidence"))
        case {"kind": "engine:usage"}:
            yield from _call(event)
        case {"kind": "agent:tools", "calls": list(calls)}:
            for call in _mappings(calls):
                given = safe(clip(_brief(call.get("command") or call.get("input") or ""), 2_000), "muted")
                yield Paragraph(safe(f"{call.get('tool', 'tool')} ") + given, lead=safe("  › ", "muted"))
        case {"kind": "limit:wait"}:
            wait = duration(event.get("waitMs", 0) / 1000)
            yield Paragraph(f"waits {wait} on a rate limit", "warn", safe("  ◔ ", "warn"))
        case {"kind": "log" | "error", "message": message}:
            tone = "bad" if "error" in (event["kind"], event.get("level")) else "muted"
            yield from paragraphs(clip(str(message), _LONGEST), tone, "  ")
        case _:
            yield Paragraph(event["kind"], "muted", "  ")
            yield from _fields(event)


def _ending(event: Event) -> Iterator[Paragraph]:
    outcome = _mapping(event.get("outcome"))
    if asked := _mapping(event.get("asked")):
        yield Paragraph(str(asked.get("question", "")), lead=safe("  ? ", "warn"))
    yield from _fields(event, "label", "outcome", "durationMs", "asked")
    data = outcome.get("data")
    if seats := _mappings(_mapping(data).get("results")):
        for seat in seats:
            yield _marked(seat.get("met") is True, seat.get("name"), None)
            yield from quoted(seat.get("findings"))
    else:
        yield from _fields(data) if isinstance(data, dict) else quoted(data)
    sign, tone = _STATUS.get(str(outcome.get("status")), ("·", "muted"))
    took = duration(ms / 1000) if isinstance(ms := event.get("durationMs"), int | float) else ""
    status = f"{'review: ' if event['kind'] == 'loop:review' else ''}{outcome.get('status', 'ended')}"
    yield Paragraph(joined([safe(status, tone), took], "muted"), lead=safe(f"  {sign} ", tone))


def _check(name: object, result: dict[str, Any]) -> Iterator[Paragraph]:
    yield _marked(result.get("met") is True, f"check {name}", result.get("reason"))
    for command in _mappings(result.get("commands") or [result.get("command")]):
        words = command.get("filled") or [command["command"], *command.get("args", [])]
        yield Paragraph(command_line(words), "muted", safe("  $ ", "muted"))
    yield from quoted(result.get("output"))


def _call(event: Event) -> Iterator[Paragraph]:
    usage, usd = _mapping(event.get("usage")), _mapping(event.get("cost")).get("usd")
    tokens = usage.get("inputTokens"), usage.get("outputTokens")
    parts = [
        str(event.get("model") or "model call"),
        f"{tokens[0]} in, {counted(tokens[1], 'token')} out" if isinstance(tokens[1], int) else "",
        "cost unknown" if usd is None else money(usd, 1, 0),
        "grading" if event.get("grading") else "",
        safe("failed", "bad") if event.get("failed") else "",
    ]
    yield Paragraph(joined(parts, "muted"), lead=safe("  ◆ ", "faint"))


def _marked(met: bool, name: object, why: object) -> Paragraph:
    sign, tone = _STATUS["pass" if met else "fail"]
    words = joined([str(name or ""), safe(clip(str(why or ""), 4_000), "muted")])
    return Paragraph(words, lead=safe(f"  {sign} ", tone))


def _fields(event: dict[str, Any], *told: str) -> Iterator[Paragraph]:
    """All that is not yet told: a long text as a quotation, anything else on a line."""
    for name, value in event.items():
        if name in _ENVELOPE or name in told or value in (None, "", [], {}):
            continue
        if len(brief := _brief(value)) > 60 or "\n" in brief:
            yield from quoted(value, name)
        else:
            yield Paragraph(safe(f"{name} ", "muted") + safe(brief), lead="  ")


def _brief(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _mappings(value: object) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
