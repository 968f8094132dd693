"""Asks a model for JSON, and reads it out of whatever the model wraps it in."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

import msgspec

from climbtui.base.text import one_line
from climbtui.config.models import ModelRef
from climbtui.workflow.calls.call import Message
from climbtui.workflow.calls.models import ask_model
from climbtui.workflow.context import RunContext

T = TypeVar("T")

_THINKING = re.compile(r"\A\s*<think>.*?(</think>|\Z)", re.DOTALL)
_FENCE = re.compile(r"\A```\w*|```\Z")
_OPENING = re.compile(r'\{\s*["}]|\[')
_FALSE_STARTS = 200  # each one costs a pass over the text


class Unreadable(Exception):
    """A reply does not hold the one answer that was asked for. It is never a pass, and never a score."""


def ask_json(
    model: ModelRef,
    messages: list[Message],
    schema: type[T],
    context: RunContext,
    *,
    path: Sequence[str] = (),
    grading: bool = False,
    judged: str = "",
) -> T:
    """The reply as a `schema`, which `messages` should describe. An unreadable one is asked for once more.

    `judged` is the text under review, if any: see `read_json`.
    """
    shape = _json_schema(schema)
    reply = ask_model(model, messages, context, path=path, grading=grading, json_schema=shape)
    try:
        return read_json(reply, schema, judged=judged)
    except Unreadable as error:
        again = (
            f"That cannot be read: {error}. Reply with only JSON that fits this schema: {json.dumps(shape)}"
        )
    messages = [*messages, Message("assistant", reply.strip() or "(nothing)"), Message("user", again)]
    reply = ask_model(model, messages, context, path=path, grading=grading, json_schema=shape)
    try:
        return read_json(reply, schema, judged=judged)
    except Unreadable as error:
        raise Unreadable(f"{error}, in `{one_line(reply, 120)}`") from None


def read_json(reply: str, schema: type[T], *, judged: str = "") -> T:
    """The one value in `reply` that fits `schema`. Two that differ are unreadable: neither is picked.

    JSON that stands among prose and is also in `judged` is a quotation, and not the answer.
    """
    text = _FENCE.sub("", _THINKING.sub("", reply).strip()).strip()
    quoted = _squeezed(judged)
    answers: list[T] = []
    problem = "the reply holds no JSON" if text else "the reply is empty"
    for source, value in _json_values(text):
        if source != text and _squeezed(source) in quoted:
            continue
        try:
            answers.append(msgspec.convert(value, schema))
        except msgspec.ValidationError as error:
            problem = str(error)
    if not answers:
        raise Unreadable(problem)
    if any(answer != answers[0] for answer in answers):
        raise Unreadable("the reply holds answers that differ")
    return answers[0]


def _json_values(text: str) -> Iterator[tuple[str, Any]]:
    decoder = json.JSONDecoder(strict=False, object_pairs_hook=_without_repeats)
    position = false_starts = 0
    while opening := _OPENING.search(text, position):
        try:
            value, position = decoder.raw_decode(text, opening.start())
        except (ValueError, RecursionError) as error:
            # A value inside a broken one is a part of the answer, not the answer.
            position = max(getattr(error, "pos", 0), opening.start() + 1)
            false_starts += 1
            if false_starts > _FALSE_STARTS:
                raise Unreadable("the reply is mostly broken JSON") from None
        else:
            yield text[opening.start() : position], value


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(mapping := dict(pairs)) < len(pairs):
        raise Unreadable("the reply gives one key twice")
    return mapping


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _json_schema(schema: type) -> dict[str, Any]:
    """With the top type written out, because APIs want an object there and not a reference."""
    shape = msgspec.json.schema(schema)
    if reference := shape.pop("$ref", None):
        shape = shape["$defs"][reference.rpartition("/")[2]] | shape
    return shape
