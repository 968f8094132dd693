"""Estimates what a call cost from its tokens. A price that is not known for sure stays unknown."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct, field

from climbtui.config.models import Price
from climbtui.records.events import Event

Count = Annotated[int, Meta(ge=0, le=10**12)]

# Only their makers serve these, so the name alone tells the price. Open models run anywhere.
_CLOSED_MODELS = {
    "openai": re.compile(r"gpt-\d|o\d|chatgpt-|codex-"),
    "anthropic": re.compile(r"claude-"),
    "google": re.compile(r"gemini-"),
}
_SHORT_PROMPT = 100_000  # tokens, below every higher rate
_SNAPSHOT = re.compile(r"(-(\d{8}|\d{4}-\d\d-\d\d|\d{3,4}|\d\d-\d\d|latest|preview|0))+$")


class Tokens(Struct, frozen=True, omit_defaults=True):
    """Four counts that do not overlap: `input` leaves out what was read from or written to a cache."""

    input: Count = field(name="inputTokens")
    output: Count = field(name="outputTokens")
    cache_read: Count = field(default=0, name="cacheReadInputTokens")
    cache_write: Count = field(default=0, name="cacheCreationInputTokens")

    @classmethod
    def with_cached_input(cls, all_input: int, output: int, cached: int) -> Tokens:
        """For an API whose input count includes the cached tokens."""
        return cls(max(all_input - cached, 0), output, cached)

    @property
    def counted(self) -> bool:
        """Servers that do not count say 0."""
        return any(msgspec.structs.astuple(self))

    def as_usage(self) -> dict[str, Any]:
        return {"kind": "reported", **msgspec.to_builtins(self)}


def priced(event: Event, prices: Mapping[str, Price]) -> Event:
    """The event, with an estimated cost if it is a call that has tokens, a priced model and no figure.

    A call that the server `refused` used no tokens: it is free if its model has a price at all.
    """
    model, cost = event.get("model"), event.get("cost")
    has_figure = isinstance(cost, dict) and cost.get("kind") != "unknown" and cost.get("usd") is not None
    if event.get("kind") != "engine:usage" or has_figure or not isinstance(model, str) or not model:
        return event
    refused = event.get("refused") is True
    tokens = Tokens(0, 0) if refused else _tokens(event.get("usage"))
    if tokens is None:
        return event
    estimate = _by_user(model, tokens, prices) or _by_table(model, tokens, event)
    if estimate is None:
        return event
    return {**event, "cost": {"kind": "estimated", "usd": estimate[0], "entry": estimate[1]}}


def _tokens(usage: object) -> Tokens | None:
    if not isinstance(usage, dict) or usage.get("kind") == "unknown":
        return None
    try:
        tokens = msgspec.convert({k: v for k, v in usage.items() if v is not None}, Tokens, strict=False)
    except msgspec.ValidationError:
        return None
    return tokens if tokens.counted else None


def _by_user(model: str, tokens: Tokens, prices: Mapping[str, Price]) -> tuple[float, str] | None:
    name = next((name for name in (model, _bare(model)) if name in prices), None)
    name = name or next((name for name in prices if _bare(name) == model), None)
    if name is None:
        return None
    price = prices[name]
    millionths = (
        tokens.input * price.input
        + tokens.output * price.output
        + tokens.cache_read * (price.input if price.cache_read is None else price.cache_read)
        + tokens.cache_write * (price.input if price.cache_write is None else price.cache_write)
    )
    return millionths / 1e6, f"prices: {name}"


def _by_table(model: str, tokens: Tokens, event: Event) -> tuple[float, str] | None:
    seller: dict[str, Any]
    if base_url := event.get("baseUrl"):
        if not str(base_url).startswith("https://"):  # no seller takes keys in the clear
            return None
        seller = {"provider_api_url": str(base_url)}
    else:
        model = re.sub(r"^(openai|anthropic|google|gemini)[:/]", "", model.lower())
        maker = next((maker for maker, names in _CLOSED_MODELS.items() if names.match(model)), None)
        if maker is None:
            return None
        seller = {"provider_id": maker}

    import genai_prices

    all_input = tokens.input + tokens.cache_read + tokens.cache_write
    # An agent's tokens are a sum over many requests, which the rates for one long prompt do not fit.
    parts = 1 + all_input // _SHORT_PROMPT if event.get("agent") else 1
    usage = genai_prices.Usage(
        input_tokens=all_input // parts,
        output_tokens=tokens.output // parts,
        cache_read_tokens=tokens.cache_read // parts,
        cache_write_tokens=tokens.cache_write // parts,
    )
    try:
        found = genai_prices.calc_price(usage, model, **seller)
    except (LookupError, ValueError):
        return None
    # The table also matches by prefix and substring, and some of its entries hold no price.
    names = {_family(name) for name in (found.model.id, *_aliases(found.model.match))}
    if _family(model) not in names or not any(vars(found.model_price).values()):
        return None
    return float(found.total_price) * parts, f"genai-prices: {found.provider.id}/{found.model.id}"


def _aliases(clause: object) -> list[str]:
    """The whole names in a table entry's rule for matching."""
    own = [getattr(clause, kind) for kind in ("equals", "starts_with", "contains") if hasattr(clause, kind)]
    return own + [name for part in getattr(clause, "or_", []) for name in _aliases(part)]


def _bare(model: str) -> str:
    return re.sub(r"^(openai|anthropic):", "", model)


def _family(model: str) -> str:
    return _SNAPSHOT.sub("", model.lower().replace(".", "-"))
