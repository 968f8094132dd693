import subprocess
import sys

from tests.support import Project


def test_the_change_to_an_imported_module_is_kept_and_committed_on_a_yes(tmp_path):
    project = Project.of_example("python-load", tmp_path / "example")
    done = subprocess.run(
        [sys.executable, "measure.py"], cwd=project.root, input="y\n", capture_output=True, text=True
    )
    assert done.stdout.endswith("keep, committed\n"), done.stderr
    assert project.git("show", "--name-only", "--format=") == "cleaning.py"
