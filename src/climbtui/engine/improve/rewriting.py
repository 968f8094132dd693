"""A model as the proposer. It has no tools, so it is shown the files and sends back whole new texts."""

from __future__ import annotations

from typing import Any, Literal

from msgspec import defstruct

from climbtui.config.models import ModelRef
from climbtui.engine.improve.brief import Brief, brief_text
from climbtui.engine.improve.files import texts_to_show
from climbtui.workflow.calls.call import Message
from climbtui.workflow.calls.replies import Unreadable, ask_json
from climbtui.workflow.context import RunContext

_REPLY = """\
Reply with only JSON, in this form. Give only the files that you change, each with its whole new text.
{"reasoning": "why the runs failed, citing them by name, as in R1", "title": "the change in a few words", \
"files": [{"path": "…", "text": "…"}]}"""


def rewrite_files(model: ModelRef, brief: Brief, own: list[str], context: RunContext) -> tuple[str, str]:
    """The model's title and reasoning, and what was wrong with its reply, if anything was."""
    root = context.checkout
    texts = texts_to_show(root, brief.files, own)
    prompt = brief_text(brief, texts, _REPLY)
    context.emit({"kind": "job:text", "what": "prompt", "text": prompt})
    try:
        reply = ask_json(model, [Message("user", prompt)], _reply_type(brief.files), context)
    except Unreadable as error:
        return "", f"The model's reply cannot be read: {error}"
    for file in reply.files:
        old, text = texts[file.path], file.text.replace("\r\n", "\n").rstrip()
        if text != old.rstrip():  # the end of a file and the kind of its line ends are no part of a change
            newline = "\r\n" if b"\r\n" in (root / file.path).read_bytes() else "\n"
            ending = old[len(old.rstrip()) :]
            (root / file.path).write_text(text + ending, "utf-8", errors="replace", newline=newline)
    title = " ".join(reply.title.split()) or ", ".join(file.path for file in reply.files) or "No change"
    return f"{title}\n{reply.reasoning}", ""


def _reply_type(paths: list[str]) -> Any:
    """It admits no other path, so a reply cannot write outside the files that it was shown."""
    literal: Any = Literal
    listed: Any = list
    file = defstruct("File", [("path", literal[tuple(paths)]), ("text", str)])
    return defstruct("Reply", [("reasoning", str), ("title", str), ("files", listed[file])])
