"""Jinja, sandboxed and strict, and what a template is seen to read. Imported only if a template needs it."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from jinja2 import StrictUndefined, Template, TemplateSyntaxError, meta, nodes
from jinja2.sandbox import ImmutableSandboxedEnvironment

from climbtui.workflow.source import wrong


class Read(NamedTuple):
    """`settings.a.b` reads ("settings", "a", "b"). A key that is computed ends the chain."""

    chain: tuple[Any, ...]
    line: int


class Compiled(NamedTuple):
    template: Template
    reads: list[Read]
    has_fallback: bool  # it uses `default` or `is defined`, so a missing key may be meant


class _Environment(ImmutableSandboxedEnvironment):
    def getattr(self, obj: Any, attribute: str) -> Any:
        """A key called `items` or `values` is the user's, not the dict's method."""
        if isinstance(obj, dict) and attribute in obj:
            return obj[attribute]
        return super().getattr(obj, attribute)


def _as_written(value: object) -> object:
    is_json = value is None or isinstance(value, bool | list | dict)
    return json.dumps(value, ensure_ascii=False) if is_json else value


# Comments are off, because `{#` is common in shell scripts and Markdown.
_environment = _Environment(
    undefined=StrictUndefined, keep_trailing_newline=True, finalize=_as_written, comment_start_string="\0#"
)


def compile_template(source: str) -> Compiled:
    try:
        tree = _environment.parse(str(source))
        for load in tree.find_all((nodes.Include, nodes.Import, nodes.FromImport, nodes.Extends)):
            raise wrong(source, "a template cannot load another. Use `prompt_file`.", load.lineno)
        free = meta.find_undeclared_variables(tree)
        reads = [read for read in _reads(tree) if read.chain[0] in free]
        tests = {use.name for use in tree.find_all((nodes.Filter, nodes.Test))}
        fallback = bool(tests & {"default", "d", "defined", "undefined"})
        return Compiled(_environment.from_string(tree), reads, fallback)
    except TemplateSyntaxError as error:
        problem = (error.message or "").rstrip(".")
        fix = "Mend it, or write {{ '{{' }} for plain braces."
        raise wrong(source, f"not a valid template: {problem}. {fix}", error.lineno) from None
    except (RecursionError, SyntaxError):
        raise wrong(source, "the template is nested too deeply. Simplify it.") from None


def evaluate(expression: str, values: dict[str, Any]) -> Any:
    value = _environment.compile_expression(expression, undefined_to_none=False)(values)
    return str(value) if isinstance(value, StrictUndefined) else value  # str() raises, naming what is missing


def _reads(node: nodes.Node) -> Iterator[Read]:
    if chain := _chain(node):
        yield Read(chain, node.lineno)
        return
    for child in node.iter_child_nodes():
        is_method = isinstance(node, nodes.Call) and child is node.node
        yield from _reads(child.node if is_method and isinstance(child, nodes.Getattr) else child)


def _chain(node: nodes.Node) -> tuple[Any, ...]:
    match node:
        case nodes.Name(name=name, ctx="load"):
            return (name,)
        case nodes.Getattr(node=owner, attr=key) | nodes.Getitem(node=owner, arg=nodes.Const(value=key)):
            return (*start, key) if (start := _chain(owner)) else ()
    return ()
