"""Keeps the values of secret-looking environment variables out of all that is stored or shown."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping

_SECRET_NAME = re.compile(
    r"SECRET|PASSW(OR)?D|PASSPHRASE|CREDENTIAL|APIKEY|(TOKEN|KEY)S?($|_)|(^|_)(PASS|PAT|AUTH|DSN|COOKIE)($|_)",
    re.IGNORECASE,
)
_URL_PASSWORD = re.compile(r"://[^/@\s:]*:([^/@\s]+)@")
_PATH = re.compile(r"(/[\w.@ -]+){2,}")
_SHORTEST = 8  # shorter values, such as `true`, are settings and would match everywhere


class Secrets:
    def __init__(self, environment: Mapping[str, str]) -> None:
        self._names: dict[str, str] = {}
        for name, value in environment.items():
            values = _URL_PASSWORD.findall(value)
            if _SECRET_NAME.search(name) and not _is_path(name, value):
                values.append(value.strip())
            for secret in values:
                if len(secret) >= _SHORTEST:
                    # JSON inside an output holds the escaped form.
                    self._names |= dict.fromkeys((secret, json.dumps(secret)[1:-1]), name)
        longest_first = sorted(self._names, key=len, reverse=True)
        self._pattern = re.compile("|".join(map(re.escape, longest_first)) or "(?!)")

    def hide(self, text: str) -> str:
        if not any(secret in text for secret in self._names):
            return text
        return self._pattern.sub(lambda match: f"[secret {self._names[match[0]]}]", text)

    def name_in(self, text: str) -> str | None:
        """A variable whose value `text` holds. Plain words, such as `postgres`, do not count."""
        found = (secret for secret in self._names if secret in text)
        return next((self._names[s] for s in found if len(s) >= 16 or not s.isalpha()), None)


def _is_path(name: str, value: str) -> bool:
    """SSH_AUTH_SOCK and the like say where a secret is, not what it is."""
    return bool(_PATH.fullmatch(value)) and name.endswith(("SOCK", "FILE", "PATH", "DIR", "CREDENTIALS"))
