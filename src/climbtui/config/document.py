"""Reads a YAML file into nodes that keep their text as typed, and know their line."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from io import StringIO
from pathlib import Path
from typing import Any, cast

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from climbtui.base.errors import BadInput
from climbtui.base.files import MEGABYTE, read_text
from climbtui.base.text import one_line

SIZE_LIMIT = 20 * MEGABYTE
VALUE_LIMIT = 1_000_000  # keys, values and cells in one file
DEPTH_LIMIT = 50
ALIAS_LIMIT = 20 * MEGABYTE  # what aliases may add when written out

_Loader: type[yaml.BaseLoader] = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NUMBER = re.compile(r"-?(0|[1-9]\d{0,99})(\.\d+)?([eE][-+]?\d{1,2})?")
_ESCAPE = re.compile(r"(?i)(\\ud[89ab][\da-f]{2}\\ud[c-f][\da-f]{2})|\\\\")
_HINTS = {"\t": "Indent with spaces", "\xa0": "Replace its no-break spaces with plain ones"}
_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}


def read_document(path: Path, name: str | None = None) -> Node:
    return parse_document(read_text(path, SIZE_LIMIT), name or str(path))


def parse_document(text: str, name: str) -> Node:
    if name.lower().endswith(".json"):  # JSON is YAML, but for how it escapes an emoji
        text = _ESCAPE.sub(lambda escape: json.loads(f'"{escape[1]}"') if escape[1] else escape[0], text)
    source = StringIO(text)
    source.name = name  # PyYAML puts it in each node's mark
    try:
        _check_limits(text, name)
        node: Node | None = yaml.compose(source, _Loader)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        hint = next((hint for odd, hint in _HINTS.items() if odd in text), "Check the indentation")
        hint = "Remove the code fence" if text.lstrip().startswith("```") else hint
        problem = ", ".join(filter(None, (error.context, error.problem)))
        raise BadInput(
            f"{name}:{mark.line + 1 if mark else 1}: not valid YAML: {problem}. "
            f"{hint}, and quote text that holds `: ` or starts with punctuation."
        ) from None
    except yaml.YAMLError as error:
        raise BadInput(f"{name}: not valid YAML: {str(error).splitlines()[0]}. Remove it.") from None
    if node is None:
        raise BadInput(f"{name} is empty. Fill it in.")
    return node


def node_of(value: object) -> Node:
    """Python data as a document, so that arguments are checked as files are."""
    if isinstance(value, Mapping):
        return MappingNode("", [(node_of(str(key)), node_of(item)) for key, item in value.items()])
    if isinstance(value, list | tuple):
        return SequenceNode("", [node_of(item) for item in value])
    if value is None or isinstance(value, bool | int | float):
        return ScalarNode("", json.dumps(value))
    return ScalarNode("", str(value), style='"')


def mistake(node: Node, message: str) -> BadInput:
    where = f"{node.start_mark.name}:{node.start_mark.line + 1}: " if node.start_mark else ""
    return BadInput(where + message)


def too_deep(name: str) -> BadInput:
    return BadInput(f"{name} is nested deeper than the limit of {DEPTH_LIMIT} levels. Flatten it.")


def too_many_values(name: str) -> BadInput:
    return BadInput(f"{name} is over the limit of {VALUE_LIMIT:,} keys and values. Split it.")


def is_blank(node: Node) -> bool:
    """Whether nothing at all was written, not even quotes."""
    return isinstance(node, ScalarNode) and not node.value and not node.style


def entries(node: MappingNode) -> dict[str, tuple[Node, Node]]:
    """Each key's own node and its value, with `<<` merges applied. A repeated key is an error."""
    merged: dict[str, tuple[Node, Node]] = {}
    own: dict[str, tuple[Node, Node]] = {}
    for key, value in node.value:
        if not isinstance(key, ScalarNode):
            raise mistake(key, 'a key must be text. Put quotes round text that starts with `{`: "{{ … }}".')
        if key.value == "<<":
            for source in value.value if isinstance(value, SequenceNode) else [value]:
                if not isinstance(source, MappingNode):
                    raise mistake(key, "`<<` merges mappings only.")
                merged.update({name: item for name, item in entries(source).items() if name not in merged})
        elif node.flow_style and is_blank(value):  # as in `{expect: 1,000}`
            raise mistake(key, f"`{one_line(key.value)}` has no value. Put quotes round text that holds `,`.")
        elif key.value in own:
            raise mistake(key, f"`{key.value}` appears twice. Keep one.")
        else:
            own[key.value] = key, value
    return merged | own


def plain(node: Node, *, as_typed: bool = False) -> Any:
    """The node as JSON data. With `as_typed`, only what prints the same again is a number: not `1.10`."""
    if isinstance(node, MappingNode):
        return {key: plain(value, as_typed=as_typed) for key, (_, value) in entries(node).items()}
    if isinstance(node, SequenceNode):
        return [plain(item, as_typed=as_typed) for item in node.value]
    text = node.value
    if cast(ScalarNode, node).style:
        return text
    value = json.loads(text) if _NUMBER.fullmatch(text) else _WORDS.get(text.lower(), text)
    return text if as_typed and json.dumps(value) != text else value


def _check_limits(text: str, name: str) -> None:
    """Refuse what is too large or too deep from the flat event stream, before anything recurses."""
    opened: list[tuple[str | None, int]] = []
    anchors: dict[str | None, tuple[int, int]] = {}  # the size and depth that each stands for
    size = repeated = deepest = values = 0
    for event in yaml.parse(text, _Loader):
        values += isinstance(event, yaml.NodeEvent)
        if (tag := getattr(event, "tag", None)) and tag.startswith("!"):  # YAML would drop it from the text
            line = event.start_mark.line + 1 if event.start_mark else 1
            raise BadInput(
                f"{name}:{line}: `{one_line(tag)}` is a YAML tag. Quote text that starts with `!`."
            )
        if isinstance(event, yaml.ScalarEvent):
            size += len(event.value) + 50
            anchors[event.anchor] = len(event.value) + 50, 0
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, size))
            anchors[event.anchor] = ALIAS_LIMIT + 1, 0  # an alias inside its own anchor never ends
            size += 50
            deepest = max(deepest, len(opened))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = opened.pop()
            anchors[anchor] = size - start, deepest - len(opened)
        elif isinstance(event, yaml.AliasEvent):
            added, depth = anchors.get(event.anchor, (0, 0))
            size, repeated, deepest = size + added, repeated + added, max(deepest, len(opened) + depth)
        if deepest > DEPTH_LIMIT:
            raise too_deep(name)
        if values > VALUE_LIMIT:
            raise too_many_values(name)
        if repeated > ALIAS_LIMIT:
            raise BadInput(f"{name}: its aliases expand past the limit of 20 MB. Use fewer of them.")
