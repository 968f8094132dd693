"""Workflow files: their steps, models and agents."""
