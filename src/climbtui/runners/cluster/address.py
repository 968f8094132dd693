"""Reads a scheduler's or a worker's address, without looking any name up."""

from __future__ import annotations

import ipaddress
import re
from typing import NamedTuple

from climbtui.base.errors import BadInput
from climbtui.base.text import one_line

_ADDRESS = re.compile(r"(?:(tcp|tls)://)?([\w.-]+|\[[0-9a-fA-F:.]+\]):([0-9]{1,5})/?", re.ASCII)


class Address(NamedTuple):
    scheme: str
    host: str
    port: int

    def __str__(self) -> str:
        return f"{self.scheme}://{self.host}:{self.port}"


def safe_address(text: str) -> Address:
    """Raises BadInput unless it is TLS, or never leaves this machine."""
    match = _ADDRESS.fullmatch(text)
    if not match or not 0 < int(match[3]) < 65536:
        raise BadInput(
            f"`{one_line(text)}` is not a cluster's address. "
            "Write tls://HOST:PORT, tcp://127.0.0.1:PORT, `local` or `none`."
        )
    address = Address(match[1] or "tcp", match[2], int(match[3]))
    if address.scheme != "tls" and not _is_loopback(address.host):
        raise BadInput(
            f"{address} is not encrypted, and whoever reaches it can run code there and read your variables. "
            f"Start the cluster with TLS, and use tls://{address.host}:{address.port}."
        )
    return address


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"
