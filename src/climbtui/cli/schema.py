"""`climbtui schema`."""

from __future__ import annotations

import click


@click.command("schema")
@click.argument("file", type=click.Choice(["climb", "workflow"]))
def command(file: str) -> None:
    """Print the JSON Schema of climb.yaml or of a workflow file."""
    from climbtui.config.json_schema import schema_text

    click.echo(schema_text(file), nl=False)
