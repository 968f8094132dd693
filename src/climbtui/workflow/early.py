"""Prepares a workflow's nodes: each value learns its line, and the keys that a run cannot vary are filled."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, cast

from yaml import MappingNode, Node, ScalarNode, SequenceNode

from climbtui.config.document import entries, node_of
from climbtui.config.models import AGENTS
from climbtui.workflow.source import Located
from climbtui.workflow.templates import Template, is_expression, is_template

_EARLY = {"model", "max", "pass_mark", "prompt_file", "system_file", "personal_settings"}


def prepared(node: Node, settings: Mapping[str, Any] | None, keys: tuple[str, ...] = ()) -> Node:
    """A copy of `node`, which stands under `keys`."""
    if isinstance(node, MappingNode):
        pairs = [
            (key, prepared(value, settings, (*keys, name))) for name, (key, value) in entries(node).items()
        ]
        return MappingNode("", pairs, node.start_mark)
    if isinstance(node, SequenceNode):
        return SequenceNode("", [prepared(item, settings, keys) for item in node.value], node.start_mark)
    scalar = _placed(node, node)
    if is_template(scalar.value) and _is_early(keys, scalar.value):
        return _placed(node_of(Template(scalar.value, settings).value()), node)
    return scalar


def _is_early(keys: tuple[str, ...], text: str) -> bool:
    if "env" in keys:
        return False
    if keys[-1:] == ("agent",):  # any other text is a command, which may hold the task
        return is_expression(text) or text.partition(":")[0] in AGENTS
    return keys[-2:] == ("agent", "name") or not _EARLY.isdisjoint(keys)


def _placed(node: Node, origin: Node) -> Node:
    mark = origin.start_mark
    assert mark is not None
    if isinstance(node, MappingNode):
        return MappingNode(
            "", [(_placed(key, origin), _placed(item, origin)) for key, item in node.value], mark
        )
    if isinstance(node, SequenceNode):
        return SequenceNode("", [_placed(item, origin) for item in node.value], mark)
    style = cast(ScalarNode, node).style
    block = style == "|"  # its text starts on the next line
    text = Located.at(node.value, mark.name, mark.line + 1 + block, keeps_lines=block)
    return ScalarNode("", text, mark, style=style)
