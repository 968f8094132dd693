"""How a file names a model or a coding agent, and what a model costs.

Text fields may hold templates, which a workflow fills before the call. Structs raise ValueError for a
value that is wrong and holds no template.
"""

from __future__ import annotations

import math
import re
from typing import Annotated, Any

from msgspec import Meta, Struct

from climbtui.base.commands import Command
from climbtui.base.text import suggestion
from climbtui.config.convert import KeyMistake

PROVIDERS = ["openai", "anthropic", "scripted"]
AGENTS = ["claude", "codex", "gemini", "opencode"]

Dollars = Annotated[float, Meta(ge=0)]


class Price(Struct, frozen=True, omit_defaults=True):
    """Dollars per million tokens. Cached tokens cost as much as other input, unless given."""

    input: Dollars
    output: Dollars
    cache_read: Dollars | None = None
    cache_write: Dollars | None = None


class Model(Struct, frozen=True, omit_defaults=True):
    """A model behind an API, or the scripted stand-in."""

    name: str  # `openai:gpt-5-mini`, `anthropic:claude-haiku-4-5` or `scripted:replies.yaml`
    base_url: str | None = None
    key_env: str | None = None  # the variable that holds the key
    temperature: float | str | None = None  # text only so that a template can give it
    max_tokens: int | str | None = None
    timeout: Annotated[float, Meta(gt=0)] = 600.0  # seconds for one reply
    extra: dict[str, Any] = {}  # further fields of the request

    def __post_init__(self) -> None:
        if not self.name.strip() or self.name in [f"{p}{colon}" for p in PROVIDERS for colon in ("", ":")]:
            raise KeyMistake("name", "name a model, such as `openai:gpt-5-mini` or `scripted:replies.yaml`")
        if _settled(self.base_url) and not re.match(r"https?://[^/\s]", self.base_url or ""):
            raise KeyMistake("base_url", "it must start with http:// or https://")
        if _settled(self.key_env) and not re.fullmatch(r"[A-Z_][A-Z0-9_]*|[a-z_]+", self.key_env or ""):
            raise KeyMistake("key_env", "give the name of the variable that holds the key, not the key")
        if _settled(self.temperature) and not 0 <= _number(self.temperature) < math.inf:
            raise KeyMistake("temperature", f"it must be a number, at least 0, not `{self.temperature}`")
        if _settled(self.max_tokens) and not re.fullmatch(r"[1-9]\d*", str(self.max_tokens)):
            raise KeyMistake("max_tokens", f"it must be a whole number, at least 1, not `{self.max_tokens}`")
        if own := self.extra.keys() & {"model", "messages", "stream"}:
            raise KeyMistake("extra", f"climbtui sets `{min(own)}` itself. Remove it")


class Agent(Struct, frozen=True, omit_defaults=True):
    """A coding-agent CLI by `name`, any `command`, or that CLI started by that command."""

    name: str | None = None
    command: Command | None = None
    model: str | None = None
    args: list[str] = []
    personal_settings: bool = False

    def __post_init__(self) -> None:
        if self.name is None and not self.command:
            raise ValueError(f"give a `name` ({', '.join(AGENTS)}) or a `command`")
        if _settled(self.name) and self.name not in AGENTS:
            advice = suggestion(str(self.name), AGENTS)
            raise KeyMistake("name", f"`{self.name}` is not a known agent. {advice} Or give a `command`")
        if self.name is None and self.model:
            raise KeyMistake("model", "only a named agent takes it. Put the model in the command's arguments")


ModelRef = str | Model  # text is the model's name
AgentRef = str | Agent  # text is `claude`, `claude:MODEL` and the like, or else a command


def as_model(model: ModelRef) -> Model:
    return Model(model) if isinstance(model, str) else model


def as_agent(agent: AgentRef) -> Agent:
    if isinstance(agent, Agent):
        return agent
    name, _, model = agent.strip().partition(":")
    return Agent(name, model=model or None) if name in AGENTS else Agent(command=agent)


def _settled(value: object) -> bool:
    return value is not None and not re.search(r"\{[{%]", str(value))


def _number(value: object) -> float:
    try:
        return float(str(value))
    except ValueError:
        return math.nan
