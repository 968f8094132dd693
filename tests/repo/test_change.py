"""Every way of giving a change yields the intended tree, or a message."""

import re
import subprocess

import pytest

from climbtui.base.errors import BadInput
from climbtui.repo.change import change_of_diff
from climbtui.repo.repository import Repository

QUICK = {"rule": "means", "runs": 1}
LINES = "".join(f"line {n}\n" for n in range(1, 21))
TEXT = {
    "a.txt": LINES,
    "sub/a.txt": LINES,
    "sub/café notes.md": "one\n\n-- two\nthree",
    "dos.txt": "a\r\nb\r\n",
}
EDITS = {
    "sub/a.txt": LINES.replace("line 2\n", "two\nmore\n").replace("line 18\n", ""),
    "sub/café notes.md": "one\n\nthree\n++ four",
    "new.txt": "new\n",
}


def tree_of(project, diff, folders=()):
    diff = diff if isinstance(diff, bytes) else diff.encode()
    return change_of_diff(Repository.around(project.root), project.head, diff, "x.diff", list(folders)).tree


def edited(project, files):
    """The tree with these edits, which are left staged."""
    project.commit(TEXT)
    project.write(files)
    project.git("add", "-A")
    return project.git("write-tree")


def output(project, command):
    return subprocess.run(command, shell=True, cwd=project.root, capture_output=True).stdout


@pytest.mark.parametrize(
    "command",
    [
        "git diff HEAD",
        "git diff HEAD --no-prefix",
        "git -c diff.mnemonicPrefix=true diff HEAD",
        "git diff HEAD --src-prefix=old/ --dst-prefix=new/",
        "git diff HEAD --color=always",
        "git diff HEAD -U0",
        "git diff HEAD --stat --patch",
        "git commit -qm 'Edit\n\n- one\n- two' && git format-patch -1 --stdout && git reset -q --soft HEAD^",
        "git commit -qm Edit && git show && git reset -q --soft HEAD^",
    ],
)
def test_gits_own_diffs_with_renames_modes_and_binary_files(project, command):
    edited(project, EDITS | {"dos.txt": "a\r\nc\r\n", "blob": b"\0\1\2"})
    project.git("mv", "a.txt", "b c.txt")
    project.git("update-index", "--chmod=+x", "new.txt")
    (project.root / "new.txt").chmod(0o755)
    command = re.sub(r"(diff HEAD|show|--stdout)", r"\1 --binary", command)
    assert tree_of(project, output(project, command)) == project.git("write-tree")


def miscounted(diff, by):
    return re.sub(
        rb"@@ -(\d+),(\d+) \+(\d+),(\d+)",
        lambda m: b"@@ -%s,%d +%s,%d" % (m[1], int(m[2]) + by, m[3], int(m[4]) + by),
        diff,
    )


def fenced(diff):
    return b"Here is the change:\n\n```diff\n" + diff + b"```\n\nIt does two things:\n- one\n+ two\n"


@pytest.mark.parametrize(
    "mangle",
    [
        fenced,
        lambda diff: fenced(miscounted(diff, -2)),
        lambda diff: fenced(miscounted(diff, 3)),
        lambda diff: miscounted(diff, -1),
        lambda diff: diff.replace(b"\n", b"\r\n"),
        lambda diff: b"\xef\xbb\xbf" + diff,
        lambda diff: diff.rstrip(b"\n"),
        lambda diff: diff + b"\n\n",
        lambda diff: diff.replace(b"\n \n", b"\n\n"),
        lambda diff: re.sub(rb"(?m)^(diff|index|new file) .*\n", b"", diff),
    ],
)
def test_diffs_as_models_editors_and_mail_leave_them(project, mangle):
    tree = edited(project, EDITS)
    assert tree_of(project, mangle(output(project, "git diff HEAD"))) == tree


@pytest.mark.parametrize(
    "command",
    [
        "git show HEAD:sub/a.txt > sub/a.txt.orig; diff -u sub/a.txt.orig sub/a.txt",
        "git show HEAD:sub/a.txt > ../old; diff -u ../old sub/a.txt",
        (
            "mkdir ../x ../y; git archive HEAD | tar -xC ../x; "
            "git checkout-index -a --prefix=../y/; cd ..; diff -ruN x y"
        ),
    ],
)
def test_plain_unified_diffs(project, command):
    tree = edited(project, {"sub/a.txt": EDITS["sub/a.txt"]})
    assert tree_of(project, output(project, command)) == tree


def test_a_diff_with_lf_fits_a_file_with_crlf(project):
    tree = edited(project, {"dos.txt": "a\r\nc\r\n"})
    assert tree_of(project, output(project, "git diff HEAD").replace(b"\r", b"")) == tree


def test_names_count_from_the_root_before_the_current_folder(project):
    tree = edited(project, {"sub/café notes.md": "other\n"})
    assert tree_of(project, output(project, "cd sub; git diff HEAD --relative"), ["sub"]) == tree
    both = "--- a.txt\n+++ a.txt\n@@ -1,2 +1,2 @@\n-line 1\n+one\n line 2\n"
    with pytest.raises(BadInput, match="more than one folder"):
        tree_of(project, both, ["sub"])


HEAD = "--- a/a.txt\n+++ b/a.txt\n"


@pytest.mark.parametrize(
    ("diff", "said"),
    [
        ("", "empty"),
        ("Make the prompt shorter.\n", "no unified diff"),
        ((HEAD + "@@ -1 +1 @@\n-line 1\n+x\n").encode("utf-16"), "UTF-8"),
        (HEAD + "@@ -1,2 +1,2 @@\n-other\n+x\n line 2\n", "does not apply"),
        (HEAD + "@@ -1,2 +1,2 @@\n-line 1\n+line 1\n line 2\n", "empty"),
        (HEAD + "@@ ... @@\n-line 1\n+x\n", "no line numbers"),
        (HEAD + "@@ -1,3 +1,6 @@\n line 1\n+x\n", "cut off"),
        (HEAD + "@@ -1,3 +1,3 @@\n-line 1\n+x\nline 2\n-line 3\n+y\n", "x.diff:6: this line of a hunk"),
        ("Only in new: b.txt\n" + HEAD + "@@ -1 +1 @@\n-line 1\n+x\n", "leaves out part"),
        (
            HEAD + "@@ -1 +1 @@\n-line 1\n+x\n--- a/none\n+++ b/none\n@@ -1 +1 @@\n-a\n+b\n",
            "none: does not exist",
        ),
        ("--- /dev/null\n+++ b/../out\n@@ -0,0 +1 @@\n+x\n", "does not apply"),
        ("--- /dev/null\n+++ b/.git/hooks/x\n@@ -0,0 +1 @@\n+x\n", "does not apply"),
        (b"+" * 50_000_001, "limit of 50 MB"),
    ],
    ids=lambda value: value[-20:] if isinstance(value, str) else "bytes",
)
def test_a_diff_that_cannot_be_read_whole_says_why(project, diff, said):
    project.commit(TEXT)
    with pytest.raises(BadInput, match=re.escape(said)):
        tree_of(project, diff)


def paths(report):
    return [file.path for file in report.files]


def test_a_diff_on_stdin_from_a_subfolder_is_applied_from_the_root(project):
    diff = project.versions(files={"sub/keep": ""}, **QUICK).take_diff()
    assert (
        project.json("run", "-", stdin=diff.decode(), cwd="sub", status=75)["files"][0]["path"] == "brief.sh"
    )


def test_uncommitted_edits_are_those_to_tracked_files_and_only_narrows_them(project):
    project.versions(files={"other": "a", "gone": "a"}, **QUICK).write(
        {"other": "b", "staged": "", "untracked": ""}
    )
    (project.root / "gone").unlink()
    project.git("add", "staged")
    assert paths(project.climb()) == ["brief.sh", "gone", "other", "staged"]
    assert paths(project.climb(only=["brief.sh"], approve=lambda request: True)) == ["brief.sh"]
    assert project.git("status", "--porcelain") == " D gone\n M other\nA  staged\n?? untracked"


def test_from_takes_a_branchs_changes_since_it_forked(project):
    project.versions(**QUICK).git("switch", "-qc", "idea")
    project.commit()
    project.git("switch", "-q", "main")
    project.commit({"later": "on main"})
    assert paths(project.climb(from_rev="idea", approve=lambda request: True)) == ["brief.sh"]
    assert (project.read("brief.sh"), project.read("later")) == ("answer\n", "on main")


def test_a_branch_that_conflicts_is_bad_input(project):
    project.versions().git("switch", "-qc", "idea")
    project.commit()
    project.git("switch", "-q", "main")
    project.commit({"brief.sh": "echo other\n"})
    with pytest.raises(BadInput, match="conflicts with HEAD"):
        project.climb(from_rev="idea")


def test_base_measures_head_against_a_revision_and_commits_nothing(project):
    head = project.versions(mode="auto", auto={"files": ["*"]}, **QUICK).commit()
    report = project.json("run", "--base", "HEAD^", status=0)
    assert (report["verdict"], report["outcome"], project.head) == ("keep", "not_applied", head)


def test_a_diff_may_not_touch_uncommitted_edits_unless_they_are_the_change(project):
    diff = project.versions(**QUICK).take_diff()
    project.write({"brief.sh": "echo mine\n"})
    with pytest.raises(BadInput, match=r"brief\.sh, which has uncommitted edits"):
        project.climb(change=diff)
    project.write({"brief.sh": "answer\n"})
    assert project.climb(change=diff, approve=lambda request: True).outcome == "committed"


@pytest.mark.parametrize("mine", ["notes/new", "notes", "notes/new/inner"])
def test_a_diff_may_not_overwrite_an_untracked_file(project, mine):
    project.versions().write({"notes/new": "theirs"})
    diff = project.take_diff()
    project.write({mine: "mine"})
    with pytest.raises(BadInput, match="notes/new"):
        project.climb(change=diff)
