"""One question to a model, whoever serves it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from climbtui.base.errors import CannotRun
from climbtui.config.models import ModelRef, as_model
from climbtui.workflow.calls.call import Caller, Message
from climbtui.workflow.calls.stand_in import ask_stand_in
from climbtui.workflow.context import RunContext


def ask_model(
    model: ModelRef,
    messages: list[Message],
    context: RunContext,
    *,
    path: Sequence[str] = (),
    grading: bool = False,
    json_schema: dict[str, Any] | None = None,
) -> str:
    """The model's reply, even if it is empty or was cut at `max_tokens`. Each request enters the ledger.

    Raises CannotRun for whatever is not the model's own answer. A server that can is held to `json_schema`.
    """
    caller = Caller(context, path, grading)
    try:
        model = as_model(model)
    except ValueError as error:
        raise CannotRun(f"`model`: {error}") from None
    if model.name.startswith("scripted:"):
        return ask_stand_in(model.name.removeprefix("scripted:").strip(), messages, caller)

    from climbtui.workflow.calls.served import ask_server  # asyncio is slow to import

    return ask_server(model, messages, json_schema, caller)
