import pytest

from climbtui.base.commands import split_command


@pytest.mark.parametrize(
    ("command", "argv"),
    [
        ("python  agent.py --name 'a b'", ["python", "agent.py", "--name", "a b"]),
        ("grep -E 'a|b' \"c > d\" e\\&f\n", ["grep", "-E", "a|b", "c > d", "e&f"]),
        ('sh -c "echo $CLIMB_TASK | wc"', ["sh", "-c", "echo $CLIMB_TASK | wc"]),
        (["echo", "|"], ["echo", "|"]),
    ],
)
def test_a_command_is_split_as_a_shell_would(command, argv):
    assert split_command(command) == argv


@pytest.mark.parametrize(
    "command", ["a | b", "a&&b", "a > out", "a; b", "a $HOME", 'a "$CLIMB_TASK"', "A=1 b", "a\nb"]
)
def test_what_needs_a_shell_shows_the_sh_c_form(command):
    with pytest.raises(ValueError, match="needs a shell") as raised:
        split_command(command)
    assert str(raised.value).endswith(f"sh -c '{command}'")
