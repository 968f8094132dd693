"""The real command, in a real terminal."""

import os
import pty
import select
import signal
import subprocess
import threading

import psutil
import pytest

from climbtui.report.stored import read_report
from tests.support import CLIMBTUI, wait_for
from tests.tui.person import QUICK

LEFT_THE_APP = b"\x1b[?1049l"


class Terminal:
    def __init__(self, project, *args, stdin=None):
        self.keyboard, device = pty.openpty()
        self.shown = b""
        streams = {"stdin": stdin or device, "stdout": device, "stderr": device}
        environment = os.environ | {"TERM": "xterm", "COLUMNS": "80", "LINES": "24"}
        self.process = subprocess.Popen(
            [*CLIMBTUI, *args], cwd=project.root, env=environment, start_new_session=True, **streams
        )
        os.close(device)
        self._closed = False
        self._reader = threading.Thread(target=self._read)
        self._reader.start()

    def _read(self):
        while not self._closed:
            if select.select([self.keyboard], [], [], 0.05)[0]:
                try:
                    self.shown += os.read(self.keyboard, 65536)
                except OSError:
                    return

    def shows(self, text):
        assert self.process.poll() is None
        return text in self.shown

    def hang_up(self):
        if not self._closed:
            self._closed = True
            self._reader.join()
            os.close(self.keyboard)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        print(self.shown[-3000:])  # for a test that fails
        self.process.kill()
        self.process.wait()
        self.hang_up()


ENDINGS = {
    "q": lambda terminal: os.write(terminal.keyboard, b"q"),
    "ctrl+c": lambda terminal: os.write(terminal.keyboard, b"\x03"),
    "SIGTERM": lambda terminal: terminal.process.send_signal(signal.SIGTERM),
    "a closed terminal": Terminal.hang_up,
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_every_way_out_stops_the_runs_and_leaves_no_process(project, outside, ending):
    sleeps = 'touch "$OUT/$$"; exec sleep 600'
    project.versions(sleeps, f"{sleeps} # too", jobs=2, **QUICK)
    with Terminal(project, "run") as terminal:
        wait_for(lambda: terminal.shows(b"under way") and len(list(outside.iterdir())) == 2)
        ENDINGS[ending](terminal)
        assert terminal.process.wait(30) == 130
        if ending != "a closed terminal":
            wait_for(lambda: b"UNFINISHED" in terminal.shown.rpartition(LEFT_THE_APP)[2])
    assert not any(psutil.pid_exists(int(mark.name)) for mark in outside.iterdir())
    assert read_report(project.last).interrupted


def test_quitting_at_the_prompt_leaves_it_pending_even_with_the_diff_on_stdin(project, tmp_path):
    (tmp_path / "fix.diff").write_bytes(project.versions(**QUICK).take_diff())
    before = project.state()
    with (tmp_path / "fix.diff").open() as diff, Terminal(project, "run", "-", stdin=diff) as terminal:
        wait_for(lambda: terminal.shows(b"Approve") and terminal.shows(b"\x07"))
        os.write(terminal.keyboard, b"q")
        assert terminal.process.wait(30) == 75
    assert project.state() == before
