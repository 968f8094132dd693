import pytest

from climbtui.tui.panes.patch import changed_words, file_patches

NAMES = ["plain.md", "with space.md", "naïve 漢.md", 'quo"te\\.md', "tab\there", "a b/c b/d.md", "new\nline"]


@pytest.mark.parametrize("quoting", ["true", "false"])
def test_every_name_is_the_one_that_git_changed(project, quoting):
    project.git("config", "core.quotePath", quoting)
    project.commit(dict.fromkeys(NAMES, "old\n") | {"from é.txt": "moved\n" * 9, "gone": "x\n", "run": "y\n"})
    project.write(dict.fromkeys(NAMES, "new\n") | {"image": b"\0\1", "empty": ""})
    project.git("mv", "from é.txt", "to é.txt")
    project.git("rm", "-q", "gone")
    (project.root / "run").chmod(0o755)
    files = {file.path: file for file in file_patches(project.take_diff("-M").decode())}
    assert set(files) == {*NAMES, "to é.txt", "gone", "run", "image", "empty"}
    assert files["to é.txt"].renamed_from == "from é.txt"
    assert files["run"].remarks == ["old mode 100644", "new mode 100755"]
    assert files["gone"].remarks == ["deleted file"]
    assert "Binary files" in files["image"].remarks[-1]


def test_lines_that_look_like_headers_are_lines_and_are_numbered(project):
    filler = [f"line {number}" for number in range(120)]
    before = ["-- a/x", *filler, "last\r"]
    after = ["++ b/x", "diff --git a/y b/y", "@@ -1 +1 @@", *filler, "last\x0c\u2028"]
    project.commit({"x": "\n".join(before)})
    project.write({"x": "\n".join(after)})
    (file,) = file_patches(project.take_diff().decode())
    assert (file.added, file.removed, file.digits) == (4, 2, 3)
    for at, line in enumerate(file.lines):
        if line[0] in "+- ":
            old, new, _ = file.numbered(at)
            assert line[1:] == (before[old - 1] if line[0] == "-" else after[new - 1])
    assert file.numbered(file.lines.index("-last\r")).partner == after[-1]


@pytest.mark.parametrize(
    ("line", "partner", "marked"),
    [
        ("Answer in one word.", "Answer in two words.", "one word"),
        ('"model": "large",', '"model": "small",', "large"),
        ("keep this", "keep this and more", ""),
        ("nothing alike", "quite different", ""),
    ],
)
def test_changed_words_are_marked(line, partner, marked):
    assert "".join(line[start:end] for start, end in changed_words(line, partner)) == marked
