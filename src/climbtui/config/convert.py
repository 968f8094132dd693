"""Turns YAML nodes into typed structs, with errors that name the line, the key and the fix.

The struct's types, not YAML's guesses, decide what a scalar is, so `no` and `007` are text wherever text
is expected. A field named `line` is filled with the line on which its mapping starts.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

from msgspec import inspect as kinds
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from climbtui.base.text import one_line, suggestion
from climbtui.config.document import entries, is_blank, mistake, plain

T = TypeVar("T")

_SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_SHAPES: dict[type[Node], tuple[type[kinds.Type], ...]] = {
    MappingNode: (kinds.StructType, kinds.DictType),
    SequenceNode: (kinds.ListType,),
    ScalarNode: (kinds.StrType, kinds.LiteralType, kinds.BoolType, kinds.IntType, kinds.FloatType),
}


def convert(node: Node, schema: type[T], key: str = "") -> T:
    """`node` as a `schema`. A ValueError from a struct's `__post_init__` is reported at its line."""
    return cast(T, _convert(node, _type_info(schema), key))


_type_info: Callable[[Any], kinds.Type] = cache(kinds.type_info)


def _convert(node: Node, kind: kinds.Type, key: str) -> Any:
    options = [_bare(option) for option in getattr(_bare(kind), "types", [kind])]
    if isinstance(options[0], kinds.AnyType):
        return plain(node)
    blank = isinstance(node, ScalarNode) and plain(node) is None
    if blank and any(isinstance(option, kinds.NoneType) for option in options):
        return None
    if isinstance(options[0], kinds.CustomType):  # a Node: its reader comes later
        return node
    fitting = [option for option in options if isinstance(option, _SHAPES[type(node)])]
    match fitting:
        case [kinds.StructType() as struct, *_]:
            return _struct(cast(MappingNode, node), struct, key)
        case [kinds.DictType(value_type=item_kind), *_]:
            items = entries(cast(MappingNode, node)).items()
            return {name: _convert(value, item_kind, f"{key}.{name}") for name, (_, value) in items}
        case [kinds.ListType(item_type=item_kind), *_]:
            return [_convert(item, item_kind, key) for item in node.value]
    for option in sorted(fitting, key=lambda option: isinstance(option, kinds.StrType)):
        if (value := _scalar(node.value, option)) is not None:
            return value
    wanted = " or ".join(dict.fromkeys(_describe(o) for o in options if not isinstance(o, kinds.NoneType)))
    found = {"mapping": "a mapping", "sequence": "a list"}.get(cast(ScalarNode, node).id)
    found = found or (f"`{one_line(node.value)}`" if node.value else "empty")
    hint = " Put quotes round text that holds `: ` or starts with `{`." if found == "a mapping" else ""
    raise mistake(node, f"{f'`{key}`' if key else 'the file'} must be {wanted}, not {found}.{hint}")


def _bare(kind: kinds.Type) -> kinds.Type:
    return kind.type if isinstance(kind, kinds.Metadata) else kind


def _struct(node: MappingNode, struct: kinds.StructType, key: str) -> Any:
    fields = {field.encode_name: field for field in struct.fields}
    values: dict[str, Any] = {}
    if fields.pop("line", None) and node.start_mark:
        values["line"] = node.start_mark.line + 1
    prefix = f"{key}." if key else ""
    for name, (name_node, value) in entries(node).items():
        if name not in fields:
            raise mistake(name_node, f"unknown key `{prefix}{name}`. {suggestion(name, list(fields))}")
        field = fields[name]
        if field.required and is_blank(value) and isinstance(_bare(field.type), kinds.StrType):
            raise mistake(name_node, f"`{prefix}{name}` is empty. Give it a value.")
        if field.required or not is_blank(value):
            values[field.name] = _convert(value, field.type, prefix + name)
    for name, field in fields.items():
        if field.required and field.name not in values:
            raise mistake(node, f"`{prefix}{name}` is missing. Add it.")
    try:
        return struct.cls(**values)
    except ValueError as error:
        at = entries(node).get(error.key, (node,))[0] if isinstance(error, KeyMistake) else node
        name = prefix + error.key if isinstance(error, KeyMistake) else key
        raise mistake(at, f"`{name}`: {error}." if name else f"{error}.") from None


class KeyMistake(ValueError):
    """Raised by a struct's `__post_init__` to point at one of its keys."""

    def __init__(self, key: str, message: object) -> None:
        super().__init__(message)
        self.key = key


def _scalar(text: str, kind: kinds.Type) -> object:
    match kind:
        case kinds.BoolType():
            return _SWITCHES.get(text.lower())
        case kinds.LiteralType(values=values):
            return text if text in values else None
        case kinds.IntType() | kinds.FloatType():
            try:
                number = int(text) if isinstance(kind, kinds.IntType) else float(text)
            except ValueError:
                return None
            low = (kind.gt is None or number > kind.gt) and (kind.ge is None or number >= kind.ge)
            high = (kind.lt is None or number < kind.lt) and (kind.le is None or number <= kind.le)
            return number if low and high and abs(number) < 2**63 else None
    return text


def _describe(kind: kinds.Type) -> str:
    match kind:
        case kinds.LiteralType(values=values):
            return " or ".join(f"`{value}`" for value in values)
        case kinds.IntType() | kinds.FloatType():
            bounds = {"above": kind.gt, "at least": kind.ge, "below": kind.lt, "at most": kind.le}
            limits = " and ".join(f"{word} {bound}" for word, bound in bounds.items() if bound is not None)
            noun = "a whole number" if isinstance(kind, kinds.IntType) else "a number"
            return f"{noun} ({limits})" if limits else noun
    names = {kinds.StrType: "text", kinds.BoolType: "true or false", kinds.ListType: "a list"}
    return names.get(type(kind), "a mapping")
