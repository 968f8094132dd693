import json

import pytest
from click.testing import CliRunner

from climbtui.cli.main import main


def hashed(*names, stdin=None):
    done = CliRunner().invoke(main, ["hash", *names], input=stdin)
    assert (done.exit_code, done.stdout.count("\n")) == (0, 1), done.output
    return json.loads(done.stdout)


@pytest.fixture(autouse=True)
def files(project, monkeypatch):
    project.commit({"a.md": "one", "in/b c.md": "two"})
    monkeypatch.chdir(project.root)


def test_order_spelling_and_folder_do_not_count(project, monkeypatch):
    first = hashed("a.md", "in/b c.md")
    assert (first["inputs"], first["git_sha"]) == (["a.md", "in/b c.md"], project.head)
    assert hashed(stdin="\ufeffin/b c.md\r\n\r\n./a.md\r\na.md") == first
    monkeypatch.chdir("in")
    assert hashed("b c.md", str(project.root / "a.md")) == first


def test_moving_bytes_to_the_next_file_counts(project):
    before = hashed("a.md", "in/b c.md")
    project.write({"a.md": "onet", "in/b c.md": "wo"})
    after = hashed("a.md", "in/b c.md")
    assert after["files_hash"] != before["files_hash"]
    assert after["chain_hash"] != before["chain_hash"]


def test_a_commit_changes_only_the_chain_hash(project):
    before = hashed("a.md")
    project.commit()
    after = hashed("a.md")
    assert after["files_hash"] == before["files_hash"]
    assert after["chain_hash"] != before["chain_hash"]


def test_it_needs_no_repository(outside, monkeypatch):
    inside = hashed("a.md")
    monkeypatch.chdir(outside)
    (outside / "a.md").write_text("one")
    assert (hashed("a.md")["files_hash"], hashed("a.md")["git_sha"]) == (inside["files_hash"], None)


@pytest.mark.parametrize(
    ("names", "stdin", "said"),
    [(["a.md", "gone.md"], "", "gone.md"), ([], "", "Name the files"), ([], "a.md\0in\0/b\0", "one a line")],
)
def test_a_missing_file_exits_1(names, stdin, said):
    done = CliRunner().invoke(main, ["hash", *names], input=stdin)
    assert (done.exit_code, done.stdout) == (1, "")
    assert said in done.stderr
