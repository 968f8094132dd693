"""Panes: each shows one side of a climb."""
