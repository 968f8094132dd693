"""Decides which cluster a climb uses, and checks all that can be checked without connecting."""

# mypy: allow-untyped-calls
from __future__ import annotations

import shutil
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from climbtui.base.errors import BadInput
from climbtui.config.cluster import Cluster, Tls
from climbtui.config.settings import Settings
from climbtui.runners.cluster.address import safe_address
from climbtui.runners.environment import user_environment

if TYPE_CHECKING:
    from distributed import Security

LOCAL, NONE = "local", "none"


def chosen_cluster(settings: Settings, address: str | None) -> Cluster | None:
    """`address` wins over the file's. None if the runs stay on this machine."""
    cluster = settings.cluster if isinstance(settings.cluster, Cluster) else Cluster(settings.cluster)
    cluster = replace(cluster, address=address or cluster.address)
    return cluster if cluster.address and cluster.address != NONE else None


def check_cluster(settings: Settings, address: str | None, callbacks: list[str], folder: Path) -> None:
    """Raises BadInput. `folder` is the config's."""
    if not (cluster := chosen_cluster(settings, address)):
        return
    encrypted = cluster.address != LOCAL and safe_address(str(cluster.address)).scheme == "tls"
    if not find_spec("distributed"):
        raise BadInput(
            "Clusters need Dask. Install climbtui with its extra `cluster`, or: pip install distributed"
        )
    if cluster.address == LOCAL and not shutil.which("openssl"):
        raise BadInput("A local cluster needs `openssl`, to keep other users out of it. Install that.")
    if callbacks:
        raise BadInput(
            f"The Python function `{callbacks[0]}` cannot be sent to a cluster. "
            f"Commit it as a program, and name that in `{'run' if callbacks[0] == 'load' else 'score'}`."
        )
    if settings.env_file and cluster.env is None:
        raise BadInput(
            f"A cluster gets only the variables that you name, even of those in {settings.env_file}. "
            "List them as `cluster: {env: [NAME]}`, or write `env: []` to send none."
        )
    named_variables(cluster, user_environment(folder, settings.env_file))
    if encrypted:
        security(cluster.tls, folder)


def named_variables(cluster: Cluster, variables: Mapping[str, str]) -> dict[str, str]:
    if unset := [name for name in cluster.env or () if name not in variables]:
        raise BadInput(f"`cluster.env` names {unset[0]}, which is not set. Set it, or take it off the list.")
    return {name: variables[name] for name in cluster.env or ()}


def security(tls: Tls | None, folder: Path) -> Security:
    """From `cluster.tls`, or else from Dask's own configuration."""
    from distributed import Security

    files = {}
    if tls:
        names = {"tls_ca_file": tls.ca, "tls_client_cert": tls.cert, "tls_client_key": tls.key or tls.cert}
        files = {role: str(folder / Path(name).expanduser()) for role, name in names.items()}
    if missing := [file for file in files.values() if not Path(file).is_file()]:
        raise BadInput(f"`cluster.tls` names {missing[0]}, which is not there. Check the name.")
    found = Security(require_encryption=True, **files)
    try:
        context = found.get_connection_args("client")["ssl_context"]
    except OSError as error:
        raise BadInput(f"Cannot load the cluster's TLS files: {error}. Give matching PEM files.") from None
    if not context:
        raise BadInput("A tls:// address needs certificates. Add `cluster: {tls: {ca: …, cert: …, key: …}}`.")
    return found
