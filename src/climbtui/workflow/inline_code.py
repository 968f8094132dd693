"""Keeps values from becoming code in arguments such as the script of `sh -c` or `python -c`.

Here each template tag stands as a mark, so that its own quotes and pipes are not taken for the shell's.
"""

from __future__ import annotations

import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress

MARK = re.compile("\ue000(\\d+)\ue001")

_SHELL = r"(ba|z|da|k|a)?sh"
_CODE_OPTIONS = {
    _SHELL: r"-[a-zA-Z]*c[a-zA-Z]*",
    r"python[\d.]*|pypy3?|fish|t?csh": r"-[a-zA-Z]*c",
    r"node|bun|tsx": r"-e|-p|-pe|--eval|--print",
    r"perl|ruby|lua|Rscript": r"-[a-zA-Z]*[eE]",
    r"php": r"-r",
}
_TAKES_A_VALUE = re.compile(r"[-+][a-z]*o|-[OWXr]|--require")
_TOKEN = re.compile(rf"{MARK.pattern}|\$\(\(|\$\(|<<<?|.", re.DOTALL)
_QUOTING = {"'": "'\"${{{}}}\"'", '"': "${{{}}}"}


def mark(number: int) -> str:
    return f"\ue000{number}\ue001"


def variable(number: int) -> str:
    return f"climb_value_{number}"


def code_arguments(argv: Sequence[str]) -> Iterator[tuple[int, bool]]:
    """The place of each argument that an interpreter would execute, and whether that is a POSIX shell."""
    for start, word in enumerate(argv):
        for program, option in _CODE_OPTIONS.items():
            if re.fullmatch(program, posixpath.basename(word)):
                yield from ((index, program == _SHELL) for index in _after(option, argv, start + 1))


def _after(option: str, argv: Sequence[str], start: int) -> Iterator[int]:
    wanted = False
    rest = iter(range(start, len(argv)))
    for index in rest:
        if not re.fullmatch(r"[-+][\w=.,:-]+", argv[index]):
            if wanted or re.match(f"({option})=", argv[index]):
                yield index
            return
        is_code_option = bool(re.fullmatch(option, argv[index]))
        wanted |= is_code_option
        if _TAKES_A_VALUE.fullmatch(argv[index]) and not (is_code_option and argv[index] == "-r"):
            next(rest, None)


def with_variables(script: str) -> str:
    """The shell script with a variable for each mark, quoted to fit. Raises ValueError where none can be."""
    _refuse_inner_code(script)
    opened: list[str] = []  # the quotes and brackets that the script is inside
    text = ""
    escaped = False
    for token in _TOKEN.finditer(script):
        piece, inside = token[0], opened[-1] if opened else ""
        if token[1]:
            if {"<<", "$(("} & {*opened} or escaped:
                raise ValueError("in arithmetic, after a backslash or after a here-document's start")
            piece = _QUOTING.get(inside, '"${{{}}}"').format(variable(int(token[1])))
        elif escaped:
            escaped = False
        elif inside in ("'", "#"):
            if piece == ("'" if inside == "'" else "\n"):
                opened.pop()
        elif piece == "\\":
            escaped = True
        elif (piece == inside and piece in '"`') or (piece == ")" and inside in ("(", "$(", "$((")):
            opened.pop()
        elif piece == "$((":
            opened += [piece, "("]
        elif piece in ("$(", "`") or (inside != '"' and _opens(piece, text)):
            opened.append(piece)
        text += piece
    return text


def _opens(piece: str, before: str) -> bool:
    return piece in ("'", '"', "(", "<<") or (piece == "#" and before[-1:] in " \t\n;")


def _refuse_inner_code(script: str) -> None:
    lexer = shlex.shlex(script, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    words: list[str] = []
    with suppress(ValueError):  # the shell will say what is wrong with its quotes
        words.extend(lexer)
    code = [words[index] for index, _ in code_arguments(words)]
    if "eval" in words:
        code += words[words.index("eval") :]
    if any(MARK.search(word) for word in code):
        raise ValueError("in code that the script hands to `eval` or another interpreter")
