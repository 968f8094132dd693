"""The keys of a workflow file. Each docstring is also what an editor shows for that mapping."""

from __future__ import annotations

import re
from typing import Annotated, Any

from msgspec import Meta, Struct, field

from climbtui.config.convert import KeyMistake
from climbtui.config.models import Agent, ModelRef

ROUND_LIMIT = 100
KINDS = ("run", "ask", "agent", "check", "review", "goal", "approval", "loop", "workflow")

Rounds = Annotated[int, Meta(ge=1, le=ROUND_LIMIT)]

# Labels are built from names with `/`, `:` and brackets, so a name that held one could pose as another.
_NAME = re.compile(r"(?!\s)[^/:()\[\]{}]{1,80}")


class Combined(Struct, frozen=True):
    """Conditions combined. `all` stops at the first miss, `any` at the first hit."""

    all: list[Condition] | None = None
    any: list[Condition] | None = None
    not_: Condition | None = field(default=None, name="not")

    def __post_init__(self) -> None:
        key = _one_of({"all": self.all, "any": self.any, "not": self.not_})
        if self.all == [] or self.any == []:
            raise KeyMistake(key, "the list is empty. Give it a command")


Condition = str | list[str] | Combined  # a command, `always`, or a combination


class Prompted(Struct, frozen=True, kw_only=True):
    """A prompt for a model: the workflow's model, unless another is named."""

    prompt: str | None = None
    prompt_file: str | None = None
    model: ModelRef | None = None
    line: int = 0

    def __post_init__(self) -> None:
        _one_of({"prompt": self.prompt, "prompt_file": self.prompt_file}, required=False)


class Turn(Struct, frozen=True):
    """An earlier exchange, such as an example."""

    user: str
    assistant: str


class Ask(Prompted, frozen=True, kw_only=True):
    """One model call. With no prompt, the task is the prompt."""

    system: str | None = None
    system_file: str | None = None
    turns: list[Turn] = []

    def __post_init__(self) -> None:
        super().__post_init__()
        _one_of({"system": self.system, "system_file": self.system_file}, required=False)


class AgentWork(Agent, frozen=True):
    """A coding-agent CLI by `name`, or any `command`. With no prompt, the task is the prompt."""

    prompt: str | None = None
    prompt_file: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        _one_of({"prompt": self.prompt, "prompt_file": self.prompt_file}, required=False)


class Reviewing(Prompted, frozen=True, kw_only=True):
    person: str | None = None  # a yes-or-no question

    def __post_init__(self) -> None:
        super().__post_init__()
        for key in ("prompt", "prompt_file", "model"):
            _one_of({"person": self.person, key: getattr(self, key)}, required=False)


class Seat(Reviewing, frozen=True, kw_only=True):
    """One reviewer: a model with a prompt, or a `person` with a yes-or-no question."""

    name: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        _check_name(self.name)


class Review(Reviewing, frozen=True, kw_only=True):
    """One reviewer, or a `panel` that shares this prompt and model. A failure can `send_back` the work."""

    panel: list[Seat] | None = None
    pass_mark: Annotated[int, Meta(ge=1)] | None = None
    send_back: str | None = None
    max: Rounds | None = None
    judge: str | Prompted | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        _one_of({"panel": self.panel, "person": self.person}, required=False)
        if self.panel == []:
            raise KeyMistake("panel", "the list is empty. Give it a reviewer")
        if self.panel and len(self.seats()) < len(self.panel):
            raise KeyMistake("panel", "two reviewers have one name. Rename one")
        if (self.pass_mark or 0) > len(self.seats()):
            raise KeyMistake(
                "pass_mark", f"it is above the number of reviewers. Use 1 to {len(self.seats())}"
            )

    def seats(self) -> dict[str, Reviewing]:
        seats: list[Reviewing] = [*self.panel] if self.panel else [self]
        return {getattr(seat, "name", None) or f"reviewer-{n}": seat for n, seat in enumerate(seats, 1)}


class Loop(Struct, frozen=True):
    """Steps repeated until the condition holds and the review passes, for at most `max` rounds."""

    steps: list[Step]
    until: Condition | None = None
    review: str | Review | None = None
    max: Rounds = 3

    def __post_init__(self) -> None:
        _check_steps(self.steps)
        if self.until is None and self.review is None:
            raise ValueError("nothing ends the loop. Give it `until`, `review` or both")
        if isinstance(self.review, Review) and (self.review.send_back or self.review.max):
            raise KeyMistake("review", "the loop itself repeats the work. Remove `send_back` and `max` here")


class Step(Struct, frozen=True):
    """A name, and one of: run, ask, agent, check, review, goal, approval, loop, workflow."""

    name: str
    run: str | list[str] | None = None
    ask: str | Ask | None = None
    agent: str | AgentWork | None = None
    check: Condition | None = None
    review: str | Review | None = None
    goal: str | Prompted | None = None
    approval: str | None = None
    loop: Loop | None = None
    workflow: str | None = None
    when: Condition | None = None
    optional: bool = False
    cwd: str | None = None
    env: dict[str, str] = {}

    def __post_init__(self) -> None:
        _check_name(self.name)
        _one_of({kind: getattr(self, kind) for kind in KINDS})
        review = self.review
        if isinstance(review, Review) and not review.send_back and (review.max or review.judge is not None):
            raise KeyMistake("review", "`max` and `judge` need `send_back`. Name the step to go back to")
        for name in self.env:
            if not re.fullmatch(r"[A-Za-z_]\w*", name):
                raise KeyMistake("env", f"`{name}` cannot name a variable. Use letters, digits and `_`")


class WorkflowFile(Struct, frozen=True):
    """A workflow that climbtui runs itself. Its steps run in order."""

    name: str
    steps: list[Step]
    settings: str | None = None
    model: ModelRef | None = None

    def __post_init__(self) -> None:
        _check_name(self.name)
        _check_steps(self.steps)


def _one_of(keys: dict[str, Any], *, required: bool = True) -> str:
    given = [key for key, value in keys.items() if value is not None]
    if len(given) > 1:
        raise KeyMistake(given[1], f"it cannot stand beside `{given[0]}`. Keep one of them")
    if required and not given:
        raise ValueError(f"give one of {', '.join(f'`{key}`' for key in keys)}, with a value")
    return "".join(given)


def _check_name(name: str | None) -> None:
    if name is not None and not (_NAME.fullmatch(name) and name.isprintable()):
        raise KeyMistake("name", "use up to 80 characters, with plain spaces and no `/`, `:` or bracket")


def _check_steps(steps: list[Step]) -> None:
    if not steps:
        raise KeyMistake("steps", "the list is empty. Give it a step")
