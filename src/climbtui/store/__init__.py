"""Climbs on disk."""
