"""How a file names a model or a coding agent, and what a model costs."""

from __future__ import annotations

import re
from typing import Annotated, Any

from msgspec import Meta, Struct

from climbtui.base.commands import Command
from climbtui.base.text import suggestion
from climbtui.config.convert import KeyMistake

PROVIDERS = ["openai", "anthropic", "scripted"]
AGENTS = ["claude", "codex", "gemini", "opencode"]
BASE_URL_FORM = "it must be like https://host/v1 or http://127.0.0.1:8080, with no password or query"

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
    temperature: Annotated[float, Meta(ge=0)] | None = None
    max_tokens: Annotated[int, Meta(ge=1)] | None = None
    timeout: Annotated[float, Meta(gt=0)] = 600.0  # seconds for one reply
    extra: dict[str, Any] = {}  # further fields of the request

    def __post_init__(self) -> None:
        if not self.name.strip() or self.name in [f"{p}{colon}" for p in PROVIDERS for colon in ("", ":")]:
            raise KeyMistake("name", "name a model, such as `openai:gpt-5-mini` or `scripted:replies.yaml`")
        if self.base_url is not None and not is_base_url(self.base_url):
            raise KeyMistake("base_url", f"{BASE_URL_FORM}. A key goes in the variable that `key_env` names")
        if self.key_env is not None and not re.fullmatch(r"[A-Z_][A-Z0-9_]*|[a-z_]+", self.key_env):
            raise KeyMistake("key_env", "give the name of the variable that holds the key, not the key")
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
        if self.name is not None and self.name not in AGENTS:
            advice = suggestion(self.name, AGENTS)
            raise KeyMistake("name", f"`{self.name}` is not a known agent. {advice} Or give a `command`")
        if self.name is None and self.model:
            raise KeyMistake("model", "only a named agent takes it. Put the model in the command's arguments")


ModelRef = str | Model  # text is the model's name
AgentRef = str | Agent  # text is `claude`, `claude:MODEL` and the like, or else a command


def is_base_url(text: str) -> bool:
    url = re.fullmatch(r"https?://([\w.-]+|\[[\da-f:.]+\])(?::(\d{1,5}))?(/[^\s?#]*)?", text, re.ASCII | re.I)
    return url is not None and int(url[2] or 0) < 2**16


def as_model(model: ModelRef) -> Model:
    return Model(model) if isinstance(model, str) else model


def as_agent(agent: AgentRef) -> Agent:
    if isinstance(agent, Agent):
        return agent
    name, _, model = agent.strip().partition(":")
    return Agent(name, model=model or None) if name in AGENTS else Agent(command=agent)
