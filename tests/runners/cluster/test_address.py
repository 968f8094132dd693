"""Only the pure check is called, so even a broken one could reach nothing."""

import pytest

from climbtui.base.errors import BadInput
from climbtui.runners.cluster.address import safe_address


@pytest.mark.parametrize(
    ("written", "used"),
    [
        ("127.0.0.1:8786", "tcp://127.0.0.1:8786"),
        ("tcp://127.8.0.2:1/", "tcp://127.8.0.2:1"),
        ("localhost:8786", "tcp://localhost:8786"),
        ("tcp://[::1]:8786", "tcp://[::1]:8786"),
        ("tls://dask.invalid:8786", "tls://dask.invalid:8786"),
        ("tls://[2001:db8::1]:8786", "tls://[2001:db8::1]:8786"),
    ],
)
def test_loopback_and_tls_are_safe(written, used):
    assert str(safe_address(written)) == used


@pytest.mark.parametrize("scheme", ["", "tcp://"])
@pytest.mark.parametrize(
    "host",
    ["192.0.2.1", "dask.invalid", "0.0.0.0", "[::]", "localhost.invalid", "127.0.0.1.invalid", "127.1"],
)
def test_tls_is_required_off_loopback(scheme, host):
    with pytest.raises(BadInput, match="is not encrypted") as raised:
        safe_address(f"{scheme}{host}:8786")
    assert f"use tls://{host}:8786" in str(raised.value)


@pytest.mark.parametrize(
    "written",
    [
        *("", "Local", "127.0.0.1", "tcp://:8786", "127.0.0.1:0", "127.0.0.1:65536", "127.0.0.1:8786\n"),
        *(
            "ws://127.0.0.1:1",
            "inproc://127.0.0.1:1",
            "tls://a://dask.invalid:1",
            "127.0.0.1:1@dask.invalid:1",
        ),
    ],
)
def test_anything_else_is_no_address(written):
    with pytest.raises(BadInput, match="is not a cluster's address"):
        safe_address(written)
