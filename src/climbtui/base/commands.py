"""Commands as users write them: a list of arguments, or a string that no shell will run."""

from __future__ import annotations

import posixpath
import re
import shlex
from collections.abc import Sequence

Command = str | list[str]

_QUOTED = re.compile(r"""'[^']*'|"(?:\\.|[^"\\])*"|\\.""", re.DOTALL)
_SHELL_SYNTAX = re.compile(r"[|&;<>`]+|\$[({A-Za-z_]\w*|^\w+=|\n")
_VARIABLE_ARGUMENT = re.compile(r'(?<!-c )"(\$\{?\w+\}?)"')
_INTERPRETER = re.compile(r"(ba|z|da|k|fi)?sh|python[\d.]*|pypy3?|node|deno|bun|tsx|ruby|perl|php|Rscript")
_WRAPPERS = {"env", "timeout", "nice", "time", "exec", "uv", "uvx", "poetry", "pdm", "pipenv", "npx", "pnpm"}
_OPTIONS_WITH_A_VALUE = {"-o", "-W", "-X"}


def split_command(command: Command) -> list[str]:
    """The arguments. Raises ValueError for a command that is empty or needs a shell."""
    if isinstance(command, str):
        text = command.strip().replace("\\\n", " ")
        try:
            command = shlex.split(text)
        except ValueError as error:
            raise ValueError(f"cannot split `{text}`: {str(error).lower()}. Check its quotes") from None
        syntax = _SHELL_SYNTAX.search(_QUOTED.sub("_", text))
        if syntax or ("-c" not in command and (syntax := _VARIABLE_ARGUMENT.search(text))):
            what = "a second line" if syntax[0] == "\n" else f"`{syntax[0]}`"
            raise ValueError(f"{what} needs a shell, and none runs this. Write: sh -c {shlex.quote(text)}")
    if not command or not command[0]:
        raise ValueError("the command is empty. Name a program to run")
    return command


def simple_commands(argv: Sequence[str]) -> list[list[str]]:
    """The command itself or, for `sh -c '…'`, each command in the script."""
    for index, argument in enumerate(argv[1:-1], 1):
        if re.fullmatch(r"-[a-z]*c", argument) and any(word.endswith("sh") for word in argv[:index]):
            parts = re.split(r"[|&;\n()`]+", argv[index + 1])
            commands = [[word.strip("'\"<>") for word in part.split()] for part in parts if part.strip()]
            return [*commands, ["sh", "-c", *argv[index + 2 :]]]
    return [list(argv)]


def executed_files(argv: Sequence[str]) -> set[str]:
    """The scripts that a command executes, as it names them: `grade.sh` in `sh grade.sh`."""
    return {posixpath.normpath(name) for words in simple_commands(argv) for name in _scripts(words)}


def named_files(argv: Sequence[str]) -> set[str]:
    """Every word of a command that could be a file's name."""
    words = [*argv, *(word for words in simple_commands(argv) for word in words)]
    names = (word.partition("=")[2] if word.startswith("-") else word.partition("::")[0] for word in words)
    return {posixpath.normpath(name) for name in names if name} | executed_files(argv)


def _scripts(words: list[str]) -> list[str]:
    wrapped = False
    for index, word in enumerate(words):
        name = posixpath.basename(word)
        if _INTERPRETER.fullmatch(name) or (word in (".", "source") and not wrapped):
            return _interpreted(words[index + 1 :])
        if name in _WRAPPERS or "=" in word or word in ("!", "if", "then", "do"):
            wrapped = True
        elif "/" in word or (wrapped and word.endswith((".py", ".js", ".ts", ".sh"))):
            return [word]
        elif not wrapped or not (word in ("run", "exec") or word[:1] in "-0123456789"):
            break
    return []


def _interpreted(arguments: list[str]) -> list[str]:
    rest = iter(arguments)
    for argument in rest:
        if argument == "-m":
            module = next(rest, "").replace(".", "/")
            return [f"{module}.py", f"{module}/__main__.py"]
        if argument == "-c":
            break
        if argument in _OPTIONS_WITH_A_VALUE or re.fullmatch(r"-[a-z]+o", argument):
            next(rest, None)
        elif not argument.startswith("-") and argument != "run":
            return [argument]
    return []
