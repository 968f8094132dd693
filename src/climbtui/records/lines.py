"""A record as bytes: one JSON object a line."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from climbtui.base.files import MEGABYTE, read_bytes
from climbtui.records.events import LINE_LIMIT, Event, typed

RECORD_LIMIT = 200 * MEGABYTE
# Not msgspec, which refuses half a surrogate pair.
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


@dataclass
class Record:
    events: list[Event] = field(default_factory=list)
    broken: list[str] = field(default_factory=list)  # each may have been a cost or a check


def encode_line(event: Event) -> bytes:
    return _ENCODER.encode(event).encode(errors="replace") + b"\n"


def decode_line(line: bytes) -> Event:
    """Raises ValueError, saying what is wrong with the line."""
    if len(line) > LINE_LIMIT:
        raise ValueError(f"it is over the limit of {LINE_LIMIT // MEGABYTE} MB")
    try:
        event = msgspec.json.decode(line.decode("utf-8-sig", errors="replace"), type=Event)
        if not isinstance(event.get("kind"), str):
            raise ValueError("it has no `kind`")
        typed(event)
    except (msgspec.MsgspecError, RecursionError) as error:
        raise ValueError(str(error)) from None
    return event


def parse_record(data: bytes) -> Record:
    record = Record()
    lines = data.split(b"\n")
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                record.events.append(decode_line(line))
        except ValueError as error:
            if number < len(lines):  # a last line with no newline was torn by a kill
                record.broken.append(f"line {number} is not an event: {error}")
    return record


def read_record(path: Path) -> Record:
    return parse_record(read_bytes(path, RECORD_LIMIT))
