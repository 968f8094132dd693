"""A temporary folder for checkouts, which goes, with every process started in it, when climbtui does."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from climbtui.base.files import remove
from climbtui.base.locks import is_locked, locked
from climbtui.base.processes import kill_marked

_PREFIX = "climbtui-area-"
# Waits for a line. If the pipe closes without one, climbtui was killed and its runs are still going.
_WARDEN = """
read -r _ || "$1" -m climbtui.repo.area "$2"
rm -rf "$2" || { chmod -R u+rwx "$2"; rm -rf "$2"; }
"""
_PATIENCE = 1.0  # seconds to wait for the removal; a very large one finishes behind our back


@contextmanager
def temporary_area() -> Iterator[Path]:
    """Processes whose mark starts with the folder's name belong to it."""
    area = Path(tempfile.mkdtemp(prefix=_PREFIX)).resolve()
    with locked(area / "lock"):
        (area / "claimed").touch()
        warden = subprocess.Popen(
            ["/bin/sh", "-c", _WARDEN, "climbtui-warden", sys.executable, area],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd="/",
            start_new_session=True,
        )
        try:
            yield area
        finally:
            with suppress(subprocess.TimeoutExpired):
                warden.communicate(b"\n", timeout=_PATIENCE)


def sweep_areas() -> int:
    """Clear the areas whose climbtui and warden are both gone, as after a power cut. Returns how many."""
    swept = 0
    for area in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(OSError):  # another climbtui, or the warden, may be sweeping it too
            if (
                area.lstat().st_uid == os.getuid()
                and (area / "claimed").exists()
                and not is_locked(area / "lock")
            ):
                kill_marked(area.name, set())
                remove(area)
                swept += 1
    return swept


if __name__ == "__main__":
    kill_marked(Path(sys.argv[1]).name, set())
