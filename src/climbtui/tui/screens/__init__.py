"""Screens: they arrange panes, and turn keys into requests to the engine."""
