"""The starters' files, which ship inside the package."""

from __future__ import annotations

from importlib.resources import files


def starter_texts(name: str) -> dict[str, str]:
    """Each file of one starter, by name."""
    entries = sorted((files("climbtui.starters") / "files" / name).iterdir(), key=lambda entry: entry.name)
    return {entry.name: entry.read_text("utf-8") for entry in entries if entry.is_file()}
