r"""The scripted stand-in: a model that answers from a YAML file, named as `scripted:replies.yaml`.

The file is found relative to the folder of climb.yaml, in the run's checkout.

    usd: 0.002                # what each call costs. Left out, the cost is unknown
    seconds: [0.1, 0.4]       # how long each call takes: a number, or a range
    seed: 1                   # the same luck for the same task, attempt and prompt. Left out, always new
    replies:                  # the first that fits is given. If none fits, the run cannot be made
      - if: step by step      # text that the prompt must hold, or a list of such texts
        unless: [Be brief]    # text that it must not hold
        match: '(\d+) \+ (\d+)'   # a regular expression that it must hold
        chance: 0.9           # how often this reply is given when it fits; otherwise the search goes on
        say: "{{ match[1] | int + match[2] | int }}"
        usd: 0.004            # this reply's own cost, and likewise `seconds`
      - if: Review this
        say: {met: true, findings: []}    # a mapping is sent as JSON
      - say: [No idea, Perhaps 7]         # from a list, one at random

The prompt is every message, joined by blank lines. Text under `say` is a template that sees `prompt`,
`match`, and the `task` with its visible fields, as in `{{ task.city }}`.
"""

from __future__ import annotations

import json
import random
import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Annotated, Any
from weakref import WeakKeyDictionary

from msgspec import Meta, Struct, field

from climbtui.base.errors import BadInput, CannotRun
from climbtui.base.files import read_text
from climbtui.base.processes import Processes
from climbtui.base.text import one_line
from climbtui.config.convert import KeyMistake, convert
from climbtui.config.document import SIZE_LIMIT, parse_document
from climbtui.config.models import Dollars
from climbtui.workflow.calls.call import Caller, Message

if TYPE_CHECKING:
    from jinja2 import Template

Seconds = Annotated[float, Meta(ge=0)]
Saying = str | dict[str, Any]

_asked: WeakKeyDictionary[Processes, Counter[str]] = WeakKeyDictionary()


class ScriptedReply(Struct, frozen=True):
    say: Saying | list[Saying]
    if_: str | list[str] = field(default=[], name="if")
    unless: str | list[str] = []
    match: str = ""
    chance: Annotated[float, Meta(ge=0, le=1)] = 1.0
    usd: Dollars | None = None
    seconds: Seconds | list[Seconds] | None = None

    def __post_init__(self) -> None:
        if self.say == []:
            raise KeyMistake("say", "the list is empty. Give a reply")
        try:
            re.compile(self.match)
        except re.error as error:
            raise KeyMistake("match", f"not a regular expression: {error}") from None

    def fits(self, prompt: str) -> re.Match[str] | None:
        wanted = all(text in prompt for text in _listed(self.if_))
        unwanted = any(text in prompt for text in _listed(self.unless))
        return re.search(self.match, prompt) if wanted and not unwanted else None


class Script(Struct, frozen=True):
    replies: list[ScriptedReply]
    usd: Dollars | None = None
    seconds: Seconds | list[Seconds] = 0.0
    seed: int | None = None


def ask_stand_in(file: str, messages: Sequence[Message], caller: Caller) -> str:
    try:
        script = _parse(read_text(caller.context.folder / file, SIZE_LIMIT), file)
    except BadInput as error:
        raise CannotRun(f"the stand-in model's file cannot be used: {error}") from None
    prompt = "\n\n".join(message.content for message in messages)
    luck = _luck(script.seed, prompt, caller)
    for reply in script.replies:
        if (match := reply.fits(prompt)) and luck.random() < reply.chance:
            break
    else:
        raise CannotRun(f"{file} has no reply to `{one_line(prompt)}`. End `replies` with a plain `say`")
    text = _filled(
        luck.choice(_listed(reply.say)), file, prompt=prompt, match=match, task=caller.context.task
    )
    seconds = _listed(script.seconds if reply.seconds is None else reply.seconds) or [0]
    finished = False
    try:
        caller.sleep(luck.uniform(min(seconds), max(seconds)))
        finished = True
    finally:
        usd = script.usd if reply.usd is None else reply.usd
        caller.spent(f"scripted:{file}", usd=usd, standIn=True, failed=not finished)
    return text


@lru_cache(maxsize=64)
def _parse(text: str, file: str) -> Script:
    return convert(parse_document(text, file), Script)


def _luck(seed: int | None, prompt: str, caller: Caller) -> random.Random:
    if seed is None:
        return random.Random()
    context = caller.context
    question = json.dumps([seed, context.task, context.attempt, list(caller.path), prompt], default=str)
    asked = _asked.setdefault(context.processes, Counter())
    asked[question] += 1  # or a loop would meet the same luck in every round
    return random.Random(f"{asked[question]}{question}".encode(errors="replace"))


def _filled(saying: Saying, file: str, **values: object) -> str:
    if not isinstance(saying, str):
        return json.dumps(saying, ensure_ascii=False)
    if "{{" not in saying and "{%" not in saying:
        return saying
    try:
        return _template(saying).render(values)
    except Exception as error:  # a template can raise whatever its expressions do
        raise CannotRun(f"{file}: cannot fill `{one_line(saying)}`: {error}") from None


@lru_cache(maxsize=1024)
def _template(source: str) -> Template:
    from jinja2 import StrictUndefined
    from jinja2.sandbox import SandboxedEnvironment

    return SandboxedEnvironment(undefined=StrictUndefined).from_string(source)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
