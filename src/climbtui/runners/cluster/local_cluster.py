"""Starts a cluster on this machine, in a process of its own that ends when climbtui does."""

# mypy: allow-untyped-calls
from __future__ import annotations

import math
import os
import signal
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from distributed import LocalCluster, Security

from climbtui.base.errors import ClimbError
from climbtui.base.text import last_words
from climbtui.repo.area import temporary_area

# What a worker on another machine would have of its own. All else must be named, as for any cluster.
_MACHINE = {
    *("HOME", "USER", "LOGNAME", "SHELL", "TMPDIR", "TZ", "LANG", "LC_ALL", "LC_CTYPE"),
    *("PATH", "PYTHONPATH", "VIRTUAL_ENV", "CONDA_PREFIX", "LD_LIBRARY_PATH"),
    *("GIT_CONFIG_GLOBAL", "GIT_CONFIG_NOSYSTEM"),
}
_SLOTS_A_WORKER = 8


@contextmanager
def local_cluster(slots: int, variables: Mapping[str, str]) -> Iterator[tuple[str, Security]]:
    """Its address, and the way in: even on loopback, any other user could otherwise run code as this one."""
    with temporary_area() as area, (area / "log").open("w") as log:
        make_certificate(area)
        with subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(slots), area],
            env={name: value for name, value in variables.items() if name in _MACHINE},
            cwd=area,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
            start_new_session=True,
        ) as host:
            assert host.stdout
            if not (address := host.stdout.readline().strip()):
                raise ClimbError(f"The local cluster did not start{last_words((area / 'log').read_text())}")
            yield address, _security(area)


def make_certificate(folder: Path) -> None:
    """Writes cert.pem and key.pem. The certificate is its own authority."""
    command = "openssl req -x509 -newkey rsa:2048 -nodes -days 365 -subj /CN=climbtui"
    made = subprocess.run(
        [*command.split(), "-keyout", "key.pem", "-out", "cert.pem"],
        cwd=folder,
        capture_output=True,
        text=True,
        check=False,
    )
    if made.returncode:
        raise ClimbError(f"openssl made no certificate for the local cluster{last_words(made.stderr)}")


def _security(folder: Path) -> Security:
    files = {
        f"tls_{role}_{part}": str(folder / f"{part}.pem")
        for role in ("client", "scheduler", "worker")
        for part in ("cert", "key")
    }
    return Security(require_encryption=True, tls_ca_file=str(folder / "cert.pem"), **files)


def _host(slots: int, folder: Path) -> None:
    workers = min(os.cpu_count() or 1, math.ceil(slots / _SLOTS_A_WORKER))
    # Worker processes and a literal host: with anything else, Dask probes a public address for its own.
    cluster = LocalCluster(
        n_workers=workers,
        threads_per_worker=math.ceil(slots / workers),
        processes=True,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        security=_security(folder),
        local_directory=str(folder),
        memory_limit=0,
    )
    try:
        print(cluster.scheduler_address, flush=True)
        sys.stdin.read()
    finally:
        os.killpg(os.getpid(), signal.SIGKILL)  # each worker's wardens end its runs and clear its folders


if __name__ == "__main__":
    _host(int(sys.argv[1]), Path(sys.argv[2]))
