import shutil

import pytest

from climbtui.base.errors import BadInput
from climbtui.config.cluster import Cluster, Tls
from climbtui.config.load import load_config
from climbtui.config.settings import Settings
from climbtui.runners.cluster import settings as module
from climbtui.runners.cluster.local_cluster import make_certificate
from climbtui.runners.cluster.settings import check_cluster, chosen_cluster

PLAIN, TLS = "tcp://127.0.0.1:1", "tls://127.0.0.1:1"


def settings(cluster=None, **keys):
    return Settings(workflow="w.yaml", cluster=cluster, **keys)


@pytest.mark.parametrize(
    ("written", "option", "chosen"),
    [
        (None, None, None),
        (PLAIN, None, Cluster(PLAIN)),
        (Cluster(TLS, ["A"]), "local", Cluster("local", ["A"])),
        (Cluster(env=["A"]), None, None),
        (PLAIN, "none", None),
    ],
)
def test_the_option_wins_over_the_files_address(written, option, chosen):
    assert chosen_cluster(settings(written), option) == chosen


@pytest.mark.parametrize(
    ("given", "callbacks", "message"),
    [
        (settings("nonsense"), [], "is not a cluster's address"),
        (settings(PLAIN), ["load"], "`load` cannot be sent"),
        (settings(Cluster(PLAIN, ["NEVER_SET"])), [], "names NEVER_SET, which is not set"),
        (settings(PLAIN, env_file="empty"), [], "only the variables that you name"),
        (settings(TLS), [], "needs certificates"),
        (settings(Cluster(TLS, tls=Tls("ca.pem", "empty"))), [], "ca.pem, which is not there"),
        (settings(Cluster(TLS, tls=Tls("empty", "empty"))), [], "Cannot load the cluster's TLS files"),
    ],
)
def test_bad_input_names_its_cause(tmp_path, given, callbacks, message):
    (tmp_path / "empty").touch()
    with pytest.raises(BadInput, match=message):
        check_cluster(given, None, callbacks, tmp_path)
    check_cluster(given, "none", callbacks, tmp_path)


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is not installed")
def test_files_are_read_beside_the_config(tmp_path):
    make_certificate(tmp_path)
    (tmp_path / ".env").write_text("ONLY_IN_FILE=1\n")
    given = settings(Cluster(TLS, ["ONLY_IN_FILE"], Tls("cert.pem", "cert.pem", "key.pem")), env_file=".env")
    check_cluster(given, None, [], tmp_path)
    (tmp_path / ".env").write_text("")
    with pytest.raises(BadInput, match="ONLY_IN_FILE"):
        check_cluster(given, None, [], tmp_path)


def test_a_missing_extra_says_how_to_install_it(monkeypatch, tmp_path):
    monkeypatch.setattr(module, "find_spec", lambda name: None)
    with pytest.raises(BadInput, match="pip install distributed"):
        check_cluster(settings(), "local", [], tmp_path)


def test_a_value_among_the_names_is_refused_unseen(project):
    project.configure(cluster={"env": ["API_KEY=sk-0123456789"]})
    with pytest.raises(BadInput, match=r"`cluster\.env`: list only whole names") as raised:
        load_config(project.root / "climb.yaml", project.root, {})
    assert "sk-0123" not in str(raised.value)
