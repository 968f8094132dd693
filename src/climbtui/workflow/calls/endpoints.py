"""Decides which server a model's calls go to, and which key may go with them."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from climbtui.base.errors import CannotRun
from climbtui.config.models import BASE_URL_FORM, PROVIDERS, Model, is_base_url

Api = Literal["openai", "anthropic"]

_MAKERS = {"openai": "https://api.openai.com/v1", "anthropic": "https://api.anthropic.com"}


@dataclass(frozen=True)
class Server:
    api: Api
    url: str
    key: str = field(repr=False)
    key_env: str | None  # where the key came from
    home: bool  # the provider's own server, or the one that the environment puts in its place

    @property
    def makers_own(self) -> bool:
        return self.url == _MAKERS[self.api]


def locate(model: Model, env: Mapping[str, str]) -> tuple[Server, str]:
    """The server, and its name for the model."""
    api, name = _split(model)
    home = env.get(f"{api.upper()}_BASE_URL", "").strip().rstrip("/") or _MAKERS[api]
    url = (model.base_url or home).rstrip("/")
    if not is_base_url(url):
        raise CannotRun(f"{api.upper()}_BASE_URL: {BASE_URL_FORM}")
    if url == _MAKERS[api] and re.match(rf"({'|'.join(PROVIDERS)})/", name):
        raise CannotRun(f"`{name}` is not a model's name. Write `{name.replace('/', ':', 1)}`")
    key_env = model.key_env or (f"{api.upper()}_API_KEY" if url == home else None)
    key = env.get(key_env, "").strip() if key_env else ""
    if not key and (model.key_env or url == _MAKERS[api]):
        fix = f"Set {key_env}, or put it in the `env_file`" if key_env else "Name its variable in `key_env`"
        raise CannotRun(f"{name} needs a key. {fix}")
    if not (key.isascii() and key.isprintable()):
        raise CannotRun(f"{key_env} holds characters that no key has. Set it again")
    return Server(api, url, key, key_env, home=url == home), name


def _split(model: Model) -> tuple[Api, str]:
    prefix, _, rest = model.name.strip().partition(":")
    if prefix == "openai":
        return "openai", rest
    if prefix == "anthropic":
        return "anthropic", rest
    claude = prefix.startswith("claude-") and not model.base_url
    return "anthropic" if claude else "openai", model.name.strip()
