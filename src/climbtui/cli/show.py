from __future__ import annotations

from pathlib import Path

import click

from climbtui.cli.options import climb_argument, config_option, json_option


@click.command()
@climb_argument
@json_option
@click.option("--markdown", is_flag=True, help="Print it as Markdown, for a pull request.")
@click.option("--junit", is_flag=True, help="Print it as JUnit XML, for CI.")
@config_option
def command(climb_id: str, as_json: bool, markdown: bool, junit: bool, config: Path | None) -> None:
    """Print a climb's report.

    ID is a climb's id, a unique start of one, or `last`. The id of an improve prints its rounds.
    """
    from climbtui.cli.stored import open_store, print_report
    from climbtui.report.stored import read_report
    from climbtui.store.improve import find_loop

    if as_json + markdown + junit > 1:
        raise click.UsageError("Give one of --json, --markdown and --junit.")
    store = open_store(config)
    if climb_id != "last" and (loop := find_loop(store, climb_id)):
        from climbtui.cli.improve_watching import print_loop
        from climbtui.report.improve import read_loop_report

        if markdown or junit:
            raise click.UsageError(f"{loop.id} is an improve. Give the id of one of its climbs.")
        print_loop(loop, read_loop_report(loop), as_json=as_json)
        return
    report = read_report(store.find(climb_id))
    if markdown:
        from climbtui.report.markdown import format_markdown

        click.echo(format_markdown(report))
    elif junit:
        from climbtui.report.junit import format_junit

        click.echo(format_junit(report))
    else:
        print_report(report, as_json=as_json)
