import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from tests.support import Project

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_settings(tmp_path_factory):
    """No test meets the developer's git settings, and `python` is the one that runs the tests."""
    config = tmp_path_factory.mktemp("home") / "gitconfig"
    config.write_text("[user]\nname = Test\nemail = test@localhost\n[gc]\nauto = 0\n")
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("GIT_", "CLIMB_"))]:
            patch.delenv(name)
        patch.setenv("GIT_CONFIG_GLOBAL", str(config))
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        patch.setenv("TMPDIR", str(tmp_path_factory.mktemp("tmp")))
        patch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
        yield


@pytest.fixture
def project(tmp_path):
    """An empty repository. `project.versions()` makes a climb of it."""
    return Project(tmp_path / "project")


@pytest.fixture
def outside(tmp_path, monkeypatch):
    """A folder that runs can leave marks in, as $OUT."""
    folder = tmp_path / "outside"
    folder.mkdir()
    monkeypatch.setenv("OUT", str(folder))
    return folder
