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

    ID is a climb's id, a unique start of one, or `last`.
    """
    from climbtui.cli.stored import open_store, print_report
    from climbtui.report.stored import read_report

    if as_json + markdown + junit > 1:
        raise click.UsageError("Give one of --json, --markdown and --junit.")
    report = read_report(open_store(config).find(climb_id))
    if markdown:
        from climbtui.report.markdown import format_markdown

        click.echo(format_markdown(report))
    elif junit:
        from climbtui.report.junit import format_junit

        click.echo(format_junit(report))
    else:
        print_report(report, as_json=as_json)
