"""Every schema that a user writes, and the tasks."""
