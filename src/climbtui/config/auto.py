"""The `auto` policy: which changes the numbers may decide without a person."""

from __future__ import annotations

from typing import Annotated, Any

from msgspec import Meta, Struct, field

from climbtui.config.convert import KeyMistake


class ValueRule(Struct, frozen=True, omit_defaults=True):
    one_of: list[Any] | None = field(default=None, name="oneOf")
    min: float | None = None
    max: float | None = None

    def __post_init__(self) -> None:
        if self.one_of == []:
            raise KeyMistake("oneOf", "it is empty. List the values to allow")
        if self.one_of is None and self.min is None and self.max is None:
            raise ValueError("the rule is empty. Give `oneOf`, `min` or `max`, or `true` for any value")
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError(f"`min` ({self.min:g}) is above `max` ({self.max:g}). Swap them")


class SettingsPolicy(Struct, frozen=True, omit_defaults=True):
    file: str
    may: dict[str, bool | ValueRule] = {}
    never: list[str] = []

    def __post_init__(self) -> None:
        for section, paths in (("may", self.may), ("never", self.never)):
            for path in paths:
                if "" in path.split("."):
                    raise KeyMistake(section, f"`{path}` has an empty segment. Write it as `a.b`")
                if any("*" in key and key != "*" for key in path.split(".")):
                    raise KeyMistake(section, f"in `{path}`, `*` must stand for one whole key, as in `a.*`")
        for path, rule in self.may.items():
            if rule is False:
                raise KeyMistake("may", f"`{path}` is false. List it under `never` instead")


class AutoPolicy(Struct, frozen=True, omit_defaults=True):
    files: list[str] = []
    settings: SettingsPolicy | None = None
    max_cost_ratio: Annotated[float, Meta(gt=0)] = 1.5
