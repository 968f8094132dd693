"""`climbtui init`."""

from __future__ import annotations

from pathlib import Path

import click

_OPTIONS = {"prompt": {"model"}, "agent": {"agent", "test"}, "program": set()}


@click.command("init")
@click.argument("kind", type=click.Choice(list(_OPTIONS)), required=False)
@click.option("--model", help="For prompt: such as openai:gpt-5-mini. By default, a scripted stand-in.")
@click.option("--agent", help="For agent: claude (the default), codex, gemini, opencode or a command.")
@click.option("--test", help="For agent: the command that runs your tests. By default, a guess.")
def command(kind: str | None, **options: str | None) -> None:
    """Write a climb.yaml and tasks that run as written.

    \b
    prompt   a prompt on a model API (the default; it needs no key)
    agent    AGENTS.md on a coding-agent CLI, checked by your tests
    program  your own program
    """
    from climbtui.starters.start import write_start

    given = {name: value for name, value in options.items() if value is not None}
    kind = kind or ("agent" if given.keys() & _OPTIONS["agent"] else "prompt")
    if stray := given.keys() - _OPTIONS[kind]:
        raise click.UsageError(f"--{min(stray)} does not go with `init {kind}`. Leave it out.")
    start = write_start(Path.cwd(), kind, **given)
    click.echo(f"Wrote {', '.join(start.written)}. Next:\n")
    for number, step in enumerate(start.next_steps, 1):
        click.echo(f"  {number}. {step}")
