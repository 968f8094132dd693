from __future__ import annotations

import sys
from dataclasses import replace
from pathlib import Path

import click

from climbtui.base.errors import BadInput


class _NotHashed(BadInput):
    exit_status = 1


@click.command()
@click.argument("files", metavar="[FILE]...", nargs=-1)
def command(files: tuple[str, ...]) -> None:
    """Hash the files of an evaluation chain, and print one line of JSON.

    With no FILE, the names are read from standard input, one a line. `chain_hash` covers the files and
    the HEAD commit; `files_hash`, the files alone. A missing file exits 1.
    """
    from climbtui.cli.stored import print_json
    from climbtui.engine.stability.chain import chain_of_files

    if not files and not sys.stdin.isatty():
        lines = sys.stdin.buffer.read().decode("utf-8-sig", "surrogateescape").splitlines()
        files = tuple(line for line in lines if line.strip())
    if not files or not all(files):
        raise _NotHashed("Name the files to hash, as arguments or on standard input.")
    if any("\0" in name for name in files):
        raise _NotHashed("The names hold NUL bytes. Give them in UTF-8, one a line.")
    try:
        chain = chain_of_files(map(Path, files), Path.cwd())
    except BadInput as error:
        raise _NotHashed(str(error)) from None
    hashes = {"chain_hash": replace(chain, pinned=True).hash, "files_hash": chain.hash}
    print_json({**hashes, "inputs": sorted(chain.parts), "git_sha": chain.git_sha})
