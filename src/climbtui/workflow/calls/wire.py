"""The requests and responses of the two APIs: OpenAI's chat completions and Anthropic's messages."""

from __future__ import annotations

import json
import math
import time
from collections.abc import Mapping, Sequence
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple

from climbtui.config.models import Model
from climbtui.workflow.calls.call import Message
from climbtui.workflow.calls.endpoints import Server
from climbtui.workflow.calls.loose import Loose
from climbtui.workflow.calls.prices import Tokens

ANTHROPIC_MAX_TOKENS = 8192  # that API has no default


class Answer(NamedTuple):
    text: str
    cut: bool  # at the limit on tokens
    tokens: Tokens
    usd: float | None


def request(
    server: Server, name: str, model: Model, messages: Sequence[Message]
) -> tuple[str, dict[str, Any]]:
    """The path to post to, and the body."""
    turns = [{"role": role, "content": text.encode(errors="replace").decode()} for role, text in messages]
    body: dict[str, Any] = {"model": name, "messages": turns}
    if model.temperature is not None:
        body["temperature"] = model.temperature
    if server.api == "anthropic":
        body["max_tokens"] = model.max_tokens or ANTHROPIC_MAX_TOKENS
        body["messages"] = [turn for turn in turns if turn["role"] != "system"]
        if system := [turn["content"] for turn in turns if turn["role"] == "system"]:
            body["system"] = "\n\n".join(system)
        return "/v1/messages", body | model.extra
    if model.max_tokens:
        # OpenAI's reasoning models refuse the older name, and some other servers ignore the newer.
        newer = any(host in server.url for host in (".openai.com/", ".azure.com/"))
        body["max_completion_tokens" if newer else "max_tokens"] = model.max_tokens
    return "/chat/completions", body | model.extra


def held_to(schema: dict[str, Any]) -> dict[str, Any]:
    return {"response_format": {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}}}


def read_answer(server: Server, body: bytes) -> Answer | None:
    """None if the body is no whole answer of that API."""
    reply = Loose.parse(body)
    usage = reply["usage"]
    if server.api == "anthropic":
        if not isinstance(reply["content"].value, list):
            return None
        cut = reply["stop_reason"].text in ("max_tokens", "model_context_window_exceeded")
        return Answer(_text(reply["content"]), cut, anthropic_tokens(usage), usage["cost"].amount)
    choice = next(iter(reply["choices"]), Loose())
    message, ending = choice["message"], choice["finish_reason"].text
    if not isinstance(message.value, dict) or ending == "error":
        return None
    tokens = Tokens.with_cached_input(
        usage["prompt_tokens"].count,
        # Some servers count reasoning in the total alone.
        max(usage["completion_tokens"].count, usage["total_tokens"].count - usage["prompt_tokens"].count),
        usage["prompt_tokens_details"]["cached_tokens"].count,
    )
    text = _text(message["content"]) or message["refusal"].text
    return Answer(text, ending == "length", tokens, usage["cost"].amount)


def anthropic_tokens(usage: Loose) -> Tokens:
    kinds = ("input", "output", "cache_read_input", "cache_creation_input")
    return Tokens(*(usage[f"{kind}_tokens"].count for kind in kinds))


def complaint(body: bytes) -> str:
    """What an error response says."""
    reply = Loose.parse(body)
    said = reply["error"]["message"].text or reply["error"].text or reply["message"].text
    return said or (json.dumps(reply.value) if reply.value else body.decode(errors="replace"))


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds that the server asks for, given as a number or a date."""
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        try:
            if math.isfinite(seconds := float(headers.get(name, "")) / per_second):
                return seconds
        except ValueError:
            continue
    try:
        return parsedate_to_datetime(headers.get("retry-after", "")).timestamp() - time.time()
    except ValueError:
        return None


def _text(content: Loose) -> str:
    return content.text or "".join(block["text"].text for block in content if block["type"].text == "text")
