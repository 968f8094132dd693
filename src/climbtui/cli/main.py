"""The `climbtui` command. Each subcommand is a module, imported only when it is used."""

from __future__ import annotations

import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from climbtui.base.errors import ClimbError
from climbtui.base.text import visible
from climbtui.cli.options import config_option, on_terminal

COMMANDS = {
    "demo": "See a whole climb, on a stand-in model: no key, no network.",
    "init": "Write a climb.yaml and tasks to start from.",
    "run": "Measure a change against the committed version.",
    "list": "List past climbs.",
    "show": "Print a climb's report.",
    "approve": "Commit a kept change.",
    "reject": "Turn down a kept change.",
    "resume": "Go on with an unfinished or inconclusive climb.",
    "improve": "Let a model propose changes, and climb each.",
    "stability": "Measure the noise and drift of one version.",
    "score": "Judge the stability of runs given as JSON.",
    "hash": "Hash the files of an evaluation chain.",
    "open": "Show a run's record in the app.",
    "record": "Record a check, cost, round or score from a shell script.",
    "schema": "Print the JSON Schema of climb.yaml or a workflow file.",
    "clean": "Free disk, keeping pending and unfinished climbs.",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"climbtui.cli.{cmd_name}").command
        command.name, command.short_help = cmd_name, COMMANDS[cmd_name]
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (ClimbError, OSError) as error:
            click.echo(f"climbtui: {visible(str(error))}", err=True)
            sys.exit(error.exit_status if isinstance(error, ClimbError) else 4)
        except KeyboardInterrupt:
            sys.exit(130)


@click.group(
    cls=_Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]}
)
@config_option
@click.version_option(package_name="climbtui")
@click.pass_context
def main(context: click.Context, config: Path | None) -> None:
    """Find out whether a change to an AI workflow made it better, and commit it if it did.

    With no command, open the app on past climbs.
    """
    if context.invoked_subcommand:
        context.default_map = {context.invoked_subcommand: {"config": config}} if config else None
    elif on_terminal():
        from climbtui.cli.stored import open_store
        from climbtui.config.find import CONFIG_NAME
        from climbtui.tui.launch import open_desk

        try:
            config = config or open_store(None).folder.with_name(CONFIG_NAME)
        except ClimbError:
            config = None
        open_desk(config)
    else:
        click.echo(context.get_help())
